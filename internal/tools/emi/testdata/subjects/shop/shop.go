package shop

import "strconv"

func Total(price, count int) int {
	if count < 0 {
		println("negative")
		if price > 0 {
			println("trigger")
		}
		return 0
	}
	return price * count
}

func Label(total int) string { return strconv.Itoa(total) + " EUR" }
