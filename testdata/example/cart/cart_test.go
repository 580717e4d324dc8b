package cart

import "testing"

func TestTotal(t *testing.T) {
	for _, c := range []struct {
		item      Item
		age, want int
	}{
		{Item{1000, 2}, 30, 2495},
		{Item{4000, 2}, 30, 8000},
		{Item{4000, 2}, 70, 7200},
	} {
		if got, err := Total([]Item{c.item}, c.age); got != c.want || err != nil {
			t.Errorf("Total(%v, %d) = %d, %v; want %d", c.item, c.age, got, err, c.want)
		}
	}
}

func TestEmpty(t *testing.T) {
	if _, err := Total(nil, 30); err == nil {
		t.Error("an empty cart has a total")
	}
}

func TestPoints(t *testing.T) {
	if Points(2495) < 0 {
		t.Error("negative points")
	}
}
