package price

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
)

func TestPrice(t *testing.T) { RunSpecs(t, "price") }

var _ = Describe("price", func() {
	DescribeTable("shipping", func(total, want int) {
		if Shipping(total) != want {
			Fail("wrong shipping")
		}
	}, Entry("below the limit", 49, 5), Entry("at the limit", 50, 0))

	It("does not call one item bulk", func() {
		if Bulk(1) {
			Fail("one item is bulk")
		}
	})

	PIt("is pending, and so reaches nothing", func() { Gift(1) })
})
