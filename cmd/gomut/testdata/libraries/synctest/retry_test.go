package retry

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestDo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		if Do(3, func() bool { return false }) || time.Since(start) != 3*time.Hour {
			t.Errorf("gave up after %v", time.Since(start))
		}
	})
}

func TestAfter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { <-After(time.Minute) })
}
