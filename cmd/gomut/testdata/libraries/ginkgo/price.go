// Package price is tested with Ginkgo, which runs all its specs within one Go test and refuses to run twice in a process.
package price

func Shipping(total int) int {
	if total >= 50 { // want boundary=killed negate=killed
		return 0
	}
	return 5
}

func Bulk(items int) bool {
	return items > 100 // want boundary=survived negate=killed
}

func Gift(total int) bool {
	return total > 500 // want boundary=not-covered
}
