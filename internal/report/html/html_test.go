package html

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/gomut/gomut/internal/report/reporttest"
)

func TestHighlight(t *testing.T) {
	// The scanner drops carriage returns from comments and raw strings, so their length cannot come from it.
	got := highlight([]byte("var s = f(`😀\r\n`, nil) // é\r\nx"))
	want := []int{0, int(plain), 4, int(keyword), 4, int(plain), 1, int(function), 1, int(plain), 6, int(quoted),
		2, int(plain), 3, int(constant), 2, int(plain), 6, int(comment), 1, int(plain)}
	reporttest.Equal(t, fmt.Sprint(got), fmt.Sprint(want))
}

func TestPage(t *testing.T) {
	chromium := newBrowser(t)
	shop := save(t, reporttest.Shop(t))
	run := func(name string, test func(t *testing.T, b browser)) {
		t.Run(name, func(t *testing.T) { test(t, browser{t, chromium.ctx}) })
	}

	run("overview", func(_ *testing.T, b browser) {
		b.open(shop)
		b.shows("#score", "22.2%")
		b.shows(".tile", "total.go5 undetected16.6%|refund.go2 undetected33.3%")
		b.shows("#findings li:first-child b", "the whole body of record can go unnoticed (2 mutants)")
		b.click("#findings a")
		b.expect("location.hash", "#mutant=m5")
	})

	run("tree", func(_ *testing.T, b browser) {
		b.open(shop)
		b.shows("#tree a", "total.go|refund.go")
		b.click("[data-key=not-covered]")
		b.shows("#tree a", "refund.go|total.go")
		b.click("[data-key=not-covered]")
		b.shows("#tree a", "total.go|refund.go")
		b.click("#tree .package button")
		b.shows("#tree a", "refund.go")
		b.click("#tree a")
		b.shows("h1", "shop/pay/refund.go")
	})

	run("link to a mutant", func(_ *testing.T, b browser) {
		b.open(shop + "#mutant=m2")
		b.shows(".mark.selected", "price / |2")
		b.shows(".diff > span", "- price = price / 2|+ price = price * 2")
		b.shows("#panel dd", "killed/test-failed: a test failed|example.com/shop/cart.TestTotal|m2 (arithmetic)|gomut run --fresh --mutant m2 Copy")
		b.shows(".output", "total_test.go:9: got 200, want 50")
		b.click(".mark.survived")
		b.shows(".advice", "no test has age == 18 here: add a case that does")
		b.open(shop + "#mutant=gone")
		b.shows("main > .warning", "This report has no mutant gone.")
	})

	run("keys", func(_ *testing.T, b browser) {
		b.open(shop)
		for _, step := range [][2]string{{"n", "m1"}, {"n", "m3"}, {"k", "m2"}, {"pp", "m6"}, {"j", "m7"}} {
			b.press(step[0])
			b.shows("#panel dd a", step[1])
		}
		b.press(kb.Escape)
		b.shows("#panel", "")
		b.press("o")
		b.shows("#score", "22.2%")
		b.expect("window.before = getComputedStyle(document.body).color, true", "true")
		b.press("t")
		b.expect("getComputedStyle(document.body).color !== before", "true")
	})

	run("filters", func(_ *testing.T, b browser) {
		const pins = "[...document.querySelectorAll('.pin')].map(e => e.dataset.sign).join('')"
		b.open(shop + "#file=shop/cart/total.go")
		b.expect(pins, "✕✓✕○✕✕")
		b.click(".chip.survived")
		b.expect(pins, "✓○")
		b.click(".chip.survived")
		b.expect("operator.value = 'incdec', operator.dispatchEvent(new Event('change'))", "true")
		b.expect(pins, "✕")
		b.shows("#position", "1 survivor")
		b.press("o")
		b.shows("#score", "50.0%")
	})

	run("text stays text", func(t *testing.T, b browser) {
		page := save(t, reporttest.Awkward(t))
		b.open(page)
		b.shows(".notes li", strings.NewReplacer("\x1b", "␛", "\u202e", "\ufffd").Replace(reporttest.Markup)+"\n::error::second line")
		b.click("#tree a")
		b.press("n")
		b.shows(".mark.selected", "!=")
		b.shows(".keyword", "package |var |var |var ")
		b.press("jj")
		b.shows(".mark.selected", "7")
		b.expect("document.querySelector('.output').textContent.startsWith('</script><img src=x>')", "true")
		b.expect("document.images.length", "0")
	})

	run("changed source", func(t *testing.T, b browser) {
		changed := reporttest.Shop(t)
		changed.Write("cart/total.go", "package cart\n")
		b.open(save(t, changed) + "#mutant=m1")
		b.shows(".diff > span", "- <|+ <=")
		b.expect("document.querySelectorAll('.pin').length + document.querySelector('.warning').textContent.slice(0, 21)", "6This file was missing")
	})

	run("no mutants", func(t *testing.T, b browser) {
		b.open(save(t, reporttest.New(t)))
		b.press("n")
		b.shows("h1, .warning", "No mutants to judge.")
	})

	run("end of a long file", func(t *testing.T, b browser) {
		b.open(save(t, reporttest.Large(t, 1, 300)) + "#mutant=m1400")
		b.expect("(box => box.top > 0 && box.bottom < innerHeight)(panel.getBoundingClientRect())", "true")
	})

	run("phone", func(_ *testing.T, b browser) {
		b.do(chromedp.EmulateViewport(360, 740))
		for _, place := range []string{"", "#mutant=m5"} {
			b.open(shop + place)
			b.expect("document.querySelector('h1') && document.documentElement.scrollWidth <= innerWidth", "true")
		}
	})
}

// BenchmarkOpen times a page of 50,000 mutants from navigation to its first drawn frame.
func BenchmarkOpen(b *testing.B) {
	for _, c := range []struct {
		name, place, ready string
		files, functions   int
	}{
		{"overview", "", "#tree", 200, 50},
		{"mutant", "#mutant=m49996", "#panel", 200, 50},
		{"mutant in 8000 lines", "#mutant=m49996", "#panel", 10, 1000},
	} {
		b.Run(c.name, func(b *testing.B) {
			chromium := newBrowser(b)
			page := save(b, reporttest.Large(b, c.files, c.functions))
			for b.Loop() {
				chromium.open(page + c.place)
				chromium.expect("document.querySelector('"+c.ready+"') !== null", "true")
				chromium.expect("requestAnimationFrame(() => setTimeout(() => window.drawn = true)), window.drawn", "true")
			}
		})
	}
}
