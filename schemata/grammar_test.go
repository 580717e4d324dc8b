package schemata_test

import (
	"regexp"
	"strconv"
	"strings"

	"pgregory.net/rapid"
)

// A rule gives the ways to write one kind of code, in which $kind stands for more code and @ for a fresh number.
// The names are those of testdata/property/kit.go and of the parameters below.
type rule struct{ leaves, branches string }

const parameters = "(e *Env, a, b int, u uint8, x float64, s string, ok bool, f Flag, p *Pair, q Pair, xs []int)"

// Alternatives are separated by " ¦ " or a new line. Calls on e leave a trace; bump and inc also change a variable.
func grammar() map[string]rule {
	return map[string]rule{
		"int": {"a ¦ b ¦ v ¦ e.n ¦ 0 ¦ 1 ¦ 2 ¦ p.a ¦ len(xs) ¦ e.bump(&v) ¦ e.bump(&e.n) ¦ limit ¦ q.a ¦ q.inc() ¦ global ¦ e.bump(&global)", `
			$int + $int ¦ e.int($int) ¦ $int - $int ¦ ($int) * ($int) ¦ $int / $int ¦ ($int) % ($int) ¦ -($int) ¦ ^($int)
			$int & $int ¦ $int | $int ¦ $int ^ $int ¦ $int &^ $int ¦ ($int) << ($int) ¦ $int >> u
			xs[$int] ¦ e.m[$string] ¦ int($uint8) ¦ len($string) ¦ min($int, $int) ¦ e.add($int, $int) ¦ $pair.b
			twice($int) ¦ func() int { return $int }() ¦ e.boxed($int).(int) ¦ <-e.ready($int) ¦ len(xs[$int:])
			func() int { b++; return $int }() ¦ [2]int{$int, $int}[u&1] ¦ copy(xs, []int{$int}) ¦ len(append(xs[:0], $int))`},
		"uint8":  {"u ¦ 1 ¦ 255 ¦ uint8(a)", "$uint8 + $uint8 ¦ $uint8 * $uint8 ¦ 1<<u ¦ -($uint8) ¦ $uint8 >> 1 ¦ uint8($int) ¦ s[$int]"},
		"float":  {"x ¦ e.x ¦ 0.0 ¦ 1.5 ¦ float64(b)", "$float + $float ¦ $float - $float ¦ float64($float * $float) ¦ $float / $float ¦ -($float) ¦ e.float($float)"},
		"string": {`s ¦ "" ¦ "k" ¦ e.s`, "$string + $string ¦ e.string($string) ¦ s[:$int] ¦ string(rune($int))"},
		"bool": {"ok ¦ a < b ¦ p != nil ¦ v > 0 ¦ true ¦ len(xs) > 0 ¦ e.bool(ok) ¦ e.bump(&v) > 1", `
			$bool && $bool ¦ $int < $int ¦ $bool || $bool ¦ $int == $int ¦ !($bool) ¦ ($bool || $bool) && $bool ¦ e.bool($bool)
			$int >= $int ¦ $float < $float ¦ $float >= $float ¦ $float != $float ¦ $string <= $string ¦ $uint8 > $uint8
			($bool) == ($bool) ¦ bool($flag) ¦ $pair == $pair ¦ e.boxed($int) == e.any ¦ $error != nil ¦ p != nil && p.a > $int`},
		"flag":  {"f ¦ a <= b ¦ false", "$int > $int ¦ $flag && $flag ¦ $flag || $flag ¦ !($flag) ¦ Flag($bool)"},
		"pair":  {"(*p) ¦ (Pair{}) ¦ e.pair ¦ q", "(Pair{a: $int, b: $int}) ¦ (Pair{b: $int, f: $flag}) ¦ (Pair{$int, $int, $flag})"},
		"error": {"e.err ¦ error(nil) ¦ errBad", "e.fail($bool)"},
		"place": {"a ¦ v ¦ e.n ¦ p.a ¦ b ¦ q.a ¦ global", "xs[$int] ¦ e.m[$string] ¦ *e.at($int)"},
		"simple": {"a++ ¦ v-- ¦ e.int(a) ¦ a = b", `
			$place = $int ¦ $place += $int ¦ e.int($int) ¦ $place++ ¦ $place -= $int ¦ $place *= $int ¦ $place /= $int ¦ $place |= $int
			$place <<= $uint8 ¦ $place, $place = $int, $int ¦ ok = $bool ¦ f = $flag ¦ x = $float ¦ e.x -= $float ¦ u += $uint8
			s = $string ¦ e.s += $string ¦ e.pair = $pair ¦ e.any = $int ¦ e.err = $error ¦ xs = append(xs, $int) ¦ p = nil
			e.add($int, $int) ¦ e.out <- $int ¦ delete(e.m, $string)`},
		"stmt": {"$simple", `
			$simple ¦ if $bool { $stmt } ¦ if $bool { $stmt } else { $stmt } ¦ if $bool { return $results }
			c@, d@ := $int, $bool; if d@ { $place = c@ } ¦ var c@ = $int; e.int(c@) ¦ if $simple; $flag { $stmt }
			for i := 0; i < 3; i++ { e.tick(); $round; $stmt } ¦ for i, w := range xs { $round; e.add(i, w) }
			for range uint8($int) & 3 { $stmt; $round } ¦ for w := range upTo($int) { $round; a += w }
			L@: for range 2 { for range 2 { if $bool { continue L@ }; $stmt; if $bool { break L@ } }; $simple }
			{ n := 0; L@: e.tick(); $simple; if n++; n < 2 { goto L@ } }
			switch $int { case 0, 2: $stmt; $simple; case $int: $simple; fallthrough; default: $stmt }
			switch { case $bool: $stmt; case $bool: $simple; $simple }
			switch w := e.boxed($int).(type) { case int: $place = w }
			select { case e.out <- $int: $stmt; default: } ¦ select { case $place = <-e.ready($int): $simple }
			defer e.int($int) ¦ defer func() { $simple }() ¦ defer func() { if $bool && recover() != nil { $simple } }()
			if $bool { panic($string) }`},
		"round":   {"$simple", "if $bool { continue } ¦ if $bool { break } ¦ switch { case $bool: continue; case $bool: break; default: $simple }"},
		"results": {"$int, $flag, $error", "$int, $flag, $error ¦ $int, $flag, nil ¦ e.three($int)"},
		"func": {"", `
			(int, Flag, error) { v := a; $stmt; $stmt; e.see(a, b, v, u, x, s, ok, f, q, xs); return $results }
			(n int, _ Flag, err error) { v := b; n, g, err := e.three($int); $stmt; if g { return }; return v + $int, $flag, err }
			(int, Flag, error) { v := 1; _ = v; return $results }`},
	}
}

// functions generates the text of a function after its name. It may not compile, since constants can overflow.
func functions() *rapid.Generator[string] {
	rules := grammar()
	separator, hole := regexp.MustCompile(` ¦ |\n\t*`), regexp.MustCompile(`\$[a-z0-9]+`)
	return rapid.Custom(func(t *rapid.T) string {
		fresh := 0
		var expand func(kind string, depth int) string
		expand = func(kind string, depth int) string {
			forms := rules[kind].branches
			if depth <= 0 || depth <= 2 && rapid.Bool().Draw(t, "leaf") {
				forms = rules[kind].leaves
			}
			choices := separator.Split(strings.TrimSpace(forms), -1)
			// rapid favours small numbers, and so would favour the first forms. Its coins are fair.
			pick := 0
			for range 10 {
				pick *= 2
				if rapid.Bool().Draw(t, kind) {
					pick++
				}
			}
			form := choices[pick%len(choices)]
			fresh++
			form = strings.ReplaceAll(form, "@", strconv.Itoa(fresh))
			return hole.ReplaceAllStringFunc(form, func(name string) string { return expand(name[1:], depth-1) })
		}
		return parameters + " " + expand("func", 5)
	})
}
