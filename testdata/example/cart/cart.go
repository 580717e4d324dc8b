// Package cart prices an order. Its tests pass and cover most of it, and still have gaps for gomut to find.
package cart

import "errors"

// An Item is one line of an order. Prices are in cents.
type Item struct {
	Price, Quantity int
}

// ErrEmpty is the error for an order without items.
var ErrEmpty = errors.New("the cart is empty")

// Total returns what the customer pays.
func Total(items []Item, age int) (int, error) {
	if len(items) == 0 {
		return 0, ErrEmpty
	}
	sum := 0
	for _, item := range items {
		sum += item.Price * item.Quantity
	}
	if age >= 65 {
		sum -= sum / 10
	}
	return sum + Shipping(sum), nil
}

// Shipping is free from 50.00 on.
func Shipping(sum int) int {
	if sum < 5000 {
		return 495
	}
	return 0
}

// Points returns the loyalty points for a payment.
func Points(total int) int {
	return total / 100
}

// Refund returns what is paid back for a returned item.
func Refund(item Item) int {
	return item.Price * item.Quantity
}
