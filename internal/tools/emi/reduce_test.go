package emi

import (
	"slices"
	"testing"

	"github.com/gomut/gomut/internal/tools/emi/prune"
	"github.com/gomut/gomut/schemata"
)

func TestReduce(t *testing.T) {
	const text = `package p
func f() {
	print(0); print(1); print(2)
	if true { print(4); if true { print(6); print(7) } }
	print(8); print(9)
}`
	p, err := prune.Parse(schemata.Input{Sources: []schemata.Source{{Path: "p.go", Text: []byte(text)}}})
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct{ mustBeGone, want prune.Set }{
		"one":                   {prune.Set{2}, prune.Set{2}},
		"two far apart":         {prune.Set{0, 9}, prune.Set{0, 9}},
		"one deep inside":       {prune.Set{7}, prune.Set{7}},
		"two under one":         {prune.Set{6, 7}, prune.Set{5}},
		"one inside, one apart": {prune.Set{1, 4}, prune.Set{1, 4}},
	} {
		got, err := reduce(p, p.Settle(p.All()), func(set prune.Set) (bool, error) {
			return !slices.ContainsFunc(c.mustBeGone, func(j int) bool {
				return !slices.ContainsFunc(set, func(i int) bool { return p.Contains(i, j) })
			}), nil
		})
		if err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, %v; want %v", name, got, err, c.want)
		}
	}
}
