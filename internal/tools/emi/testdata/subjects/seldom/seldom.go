package seldom

func Clamp(n int) int {
	if n > 12 {
		return 12
	}
	return n
}
