package live

var (
	// AnnouncingTests is the number of test functions that begin with a call of [BeginTest].
	AnnouncingTests int
	// HasTestMain says that a test file declares a TestMain function.
	HasTestMain bool
	// OnTest, unless it is nil, receives the calls of BeginTest.
	OnTest func(t any, name string) (stop *bool)
)

// RegisterTests announces what the test files of one package declare.
func RegisterTests(announcing int, hasTestMain bool) bool {
	AnnouncingTests, HasTestMain = AnnouncingTests+announcing, HasTestMain || hasTestMain
	return true
}

// BeginTest tells the harness that the test function called name has begun, with t as its *testing.T. The caller of that
// function may be package testing or other code. The test's loops check the result with [IsSet], and return from the test
// once it is set. It is nil if the test must not stop early.
func BeginTest(t any, name string) (stop *bool) {
	if OnTest == nil {
		return nil
	}
	return OnTest(t, name)
}

// IsSet reads a flag that may be nil.
func IsSet(flag *bool) bool { return flag != nil && *flag }
