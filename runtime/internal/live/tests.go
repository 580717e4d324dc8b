package live

var (
	// AnnouncingTests is the number of test functions that begin with a call of [BeginTest].
	AnnouncingTests int
	// OnTest, unless it is nil, receives those calls.
	OnTest func(t any, name string)
)

// RegisterTests adds to AnnouncingTests.
func RegisterTests(n int) bool {
	AnnouncingTests += n
	return true
}

// BeginTest says that the test function of some name has been called with a *testing.T, by package testing or by other code.
func BeginTest(t any, name string) {
	if OnTest != nil {
		OnTest(t, name)
	}
}
