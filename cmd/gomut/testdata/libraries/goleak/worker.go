// Package worker is tested with goleak, which would object to any goroutine that gomut left running in a test binary.
package worker

func Start() (stop func()) {
	quit := make(chan struct{})
	go func() { <-quit }()
	return func() {
		close(quit) // want statement=killed
	}
}

func Busy(jobs int) bool {
	return jobs > 8 // want boundary=survived negate=killed
}
