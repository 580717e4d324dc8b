// Package retry is tested with testing/synctest, whose clock passes hours in no time.
package retry

import "time"

func Do(tries int, try func() bool) bool {
	for i := 0; i < tries; i++ { // want boundary=killed negate=killed
		if try() {
			return true
		}
		time.Sleep(time.Hour) // want statement=killed
	}
	return false
}

func After(d time.Duration) <-chan bool {
	done := make(chan bool)
	go func() {
		time.Sleep(d)         // want statement=survived
		done <- d > time.Hour // want statement=killed boundary=survived
	}()
	return done
}
