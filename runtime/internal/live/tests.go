package live

var (
	// AnnouncingTests is the number of test functions that begin with a call of [BeginTest].
	AnnouncingTests int
	// HasTestMain says that a test file declares that function.
	HasTestMain bool
	// OnTest, unless it is nil, receives the calls of BeginTest.
	OnTest func(t any, name string) (stop *bool)
)

// RegisterTests announces what the test files of one package declare.
func RegisterTests(announcing int, hasTestMain bool) bool {
	AnnouncingTests, HasTestMain = AnnouncingTests+announcing, HasTestMain || hasTestMain
	return true
}

// BeginTest says that the test function of some name has been called with a *testing.T, by package testing or by other code.
// The function returns early once the flag that it gets [IsSet].
func BeginTest(t any, name string) (stop *bool) {
	if OnTest == nil {
		return nil
	}
	return OnTest(t, name)
}

// IsSet reads a flag that may be nil.
func IsSet(flag *bool) bool { return flag != nil && *flag }
