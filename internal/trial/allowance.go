package trial

// An Allowance is one trial's share of the memory and processes that the whole run may use. Unlike [Limits],
// it never decides a verdict: a trial that needs more is stopped, and its outcome says RanShort.
// A zero amount is no bound.
type Allowance struct {
	Memory    uint64 // in bytes, for all the trial's processes together
	Processes int
	// Idle, unless it is nil, is called with true when the processes have stopped using a processor, and with
	// false when they compute again. The calls alternate, and come from the goroutine that runs the trial.
	// None marks the end of the trial, which may come in either state.
	Idle func(idle bool)
}
