package shop

var limit = 10 * 2

func Price(n int) int {
	switch {
	case n < 0:
		n = -n

		n += 100
	case n > 1000:
	}
	if n > limit {
		return n - 1
	} else if n == 7 {
		return 70
	}
	refund := func() int { return n / 3 }
	_ = refund
	return n * 2
}

func Unused(n int) int {
	// Nothing calls this.
	switch n {
	case 1:
		return n + 5
	}
	return 0
}
