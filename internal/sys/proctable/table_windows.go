package proctable

import "errors"

// All fails on Windows, where a job object keeps track of processes instead.
func All() ([]Process, error) { return nil, errors.ErrUnsupported }
