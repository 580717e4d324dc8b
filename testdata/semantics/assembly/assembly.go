// Package assembly has a function whose body is in assembly, which uses a constant from Go.
package assembly

const step = 2

func Twice(n int64) int64 { return next(n-step) * 2 }
