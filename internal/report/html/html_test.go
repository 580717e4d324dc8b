package html

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/gomut/gomut/internal/report/reporttest"
	"github.com/gomut/gomut/internal/result"
)

func TestHighlight(t *testing.T) {
	// The scanner drops carriage returns from comments and raw strings, so their length cannot come from it.
	got := highlight([]byte("var s = f(`😀\r\n`, nil) // é\r\nx"))
	want := []int{0, int(unstyled), 4, int(keyword), 4, int(unstyled), 1, int(function), 1, int(unstyled), 6, int(quoted),
		2, int(unstyled), 3, int(constant), 2, int(unstyled), 6, int(comment), 1, int(unstyled)}
	reporttest.Equal(t, fmt.Sprint(got), fmt.Sprint(want))
}

func findingOf(kind result.FindingKind, message string, mutants ...string) result.Finding {
	return result.Finding{ID: "f-" + mutants[0], Kind: kind, Priority: result.Normal, Message: message, Mutants: mutants}
}

// shopWithFindings spells out the findings, so that these tests do not depend on how mutants are grouped or advice is worded.
func shopWithFindings(t *testing.T) *reporttest.Run {
	record := findingOf(result.AddAssertion, "No test checks what `record` does.", "m5", "m6")
	record.New, record.Priority, record.Reason = true, result.High, "it writes state"
	record.Closest = &result.TestPlace{Name: "TestTotal", File: "cart/total_test.go", Line: 7}
	total := findingOf(result.AddInput, "`Total` lacks two cases.", "m1", "m3", "m4")
	total.Cases = []result.Case{
		{Line: 5, Text: "Pass `age == 18`.", Mutants: []string{"m1"}},
		{Line: 10, Text: "Pass a price over 1000.", Mutants: []string{"m4"}},
	}
	r := reporttest.Shop(t)
	r.Findings = []result.Finding{record, total, findingOf(result.AddTest, "No test calls `Refund`.", "m7", "m8")}
	r.Gates = []result.Gate{{Name: "--baseline", Reason: "2 undetected mutants are not accepted:\n  the first\n  the second"}}
	return r
}

func TestPage(t *testing.T) {
	chromium := newBrowser(t)
	shop := save(t, shopWithFindings(t))
	run := func(name string, test func(t *testing.T, b browser)) {
		t.Run(name, func(t *testing.T) { test(t, browser{t, chromium.ctx}) })
	}

	run("overview", func(_ *testing.T, b browser) {
		b.open(shop)
		b.shows("#score", "22.2%")
		b.shows(".tile", "shop/cart/total.go5 undetected · 16.6%|shop/pay/refund.go2 undetected · 33.3%")
		b.shows("h2", "Tests to write next|Where the tests are weak|Packages and files")
		b.shows(".gate", "✕ --baseline failed: 2 undetected mutants are not accepted")
		b.shows("#tally", "3 findings. The 1 that the baseline does not accept comes first.")
		b.shows(".where b", "record|Total|Refund")
		b.shows(".finding:first-child .tag", "New|high priority|Add an assertion")
		b.shows(".finding:first-child .message code", "record")
		b.shows(".finding:first-child .facts span", "Ranked high: it writes state.|Closest test: TestTotal in cart/total_test.go:7.")
		b.shows(".finding .diff > span", "- if age < 18 {|+ if age <= 18 {")
		b.shows("#guide dt:not(:has(.badge))", "Mutant|Finding|Score|Efficacy|Coverage")
		b.click(".finding summary")
		b.shows(".members .quiet", "line\u00a015|line\u00a016")
		b.click(".where")
		b.shows("#panel .id", "m5")
		b.shows(".advice", "No test checks what record does.")
		b.click("#panel dd a:last-child[data-replace]")
		b.shows("#panel .id", "m1")
		b.click("#panel dd a")
		b.shows(".finding[aria-current] .where b", "Total")
	})

	run("a filtered finding opens the mutant that it describes", func(_ *testing.T, b browser) {
		for _, filter := range []string{"operator=incdec", "search=incdec"} {
			b.open(shop + "#" + filter)
			b.shows(".where, .message, .diff", "record shop/cart/total.go:16|The tests still pass if ++ becomes --.")
			b.click(".where")
			b.shows("#panel .heading b, #panel .id", "++ becomes --|m6")
		}
		b.open(shop + "#hide=survived")
		b.shows(".finding:first-child :is(.where, .cases li)", "Total shop/cart/total.go:10|Pass a price over 1000. line\u00a010")
		b.click(".cases a")
		b.shows(".advice, #panel .id", "Pass a price over 1000.|m4")
	})

	run("a finding that spans files", func(t *testing.T, b browser) {
		r := reporttest.Shop(t)
		f := findingOf(result.AddTest, "Two cases.", "m4", "m8")
		f.Cases = []result.Case{{Text: "Here.", Mutants: []string{"m4"}}, {Text: "There.", Mutants: []string{"m8"}}}
		r.Findings = []result.Finding{f}
		b.open(save(t, r) + "#finding=f-m4")
		b.shows("[aria-current] .cases a", "line\u00a010|refund.go:4")
	})

	run("search, package and clearing", func(_ *testing.T, b browser) {
		b.open(shop)
		b.press("/")
		b.expect("document.activeElement.select(), document.activeElement.id", "search") // Unlike a keyboard, chromedp types the slash too.
		b.press("AGE 18")
		b.shows(".where b", "Total")
		b.shows("#score", "22.2%")
		b.press("zz")
		b.shows("#tally", "No finding matches the filters. Clear the filters")
		b.click("#tally a")
		b.shows(".where b", "record|Total|Refund")
		b.expect("search.value", "")
		b.choose("#package", "example.com/shop/pay")
		b.shows("#score, .where b, #tree a", "33.3%|Refund|refund.go")
		b.click(".chip.not-covered")
		b.shows(".where b", "")
		b.click("#clear")
		b.shows("#score, .where b", "22.2%|record|Total|Refund")
		b.expect("location.hash + document.getElementById('package').value", "")
	})

	run("controls keep the focus and their keys", func(_ *testing.T, b browser) {
		const focus = "document.activeElement.id || document.activeElement.className"
		b.open(shop + "#mutant=m1")
		b.click("#next")
		b.shows("#panel .id", "m3")
		b.press(kb.Enter)
		b.shows("#panel .id", "m5")
		b.expect(focus, "next")
		b.click(".chip.killed")
		b.shows(".pin.killed", "")
		b.expect(focus, "chip killed")

		b.expect("window.before = document.documentElement.dataset.theme, operator.focus(), true", "true")
		b.press("n")
		b.expect("location.hash", "#mutant=m5&operator=negate&hide=killed")
		b.expect(focus, "operator")
		b.click("#search")
		b.press("not jk/p")
		b.expect("search.value", "not jk/p")
		b.expect(focus, "search")
		b.shows("#panel .id", "m5")
		b.expect("document.documentElement.dataset.theme === before", "true")
	})

	run("reload and Back", func(t *testing.T, b browser) {
		large := reporttest.Large(t, 2, 30)
		for _, m := range large.Mutants {
			if m.Status.Undetected() {
				large.Findings = append(large.Findings, findingOf(result.AddInput, "Add a case.", m.ID))
			}
		}
		const state = "[location.hash, search.value, operator.value, document.documentElement.dataset.theme, " +
			"document.querySelectorAll('.finding').length, document.querySelectorAll('.members').length, scrollY]"
		b.open(save(t, large) + "#search=f1.go")
		b.choose("#operator", "boundary")
		b.click("#theme")
		theme := b.value("document.documentElement.dataset.theme")
		b.shows("#more", "Show more (18 left)")
		b.click("#more")
		b.click(".finding:nth-child(20) summary")
		b.shows(".members .badge", "✕ survived")
		want := "#search=f1.go&operator=boundary,f1.go,boundary," + theme + ",30,1," + b.value("scrollY")
		b.expect("scrollY > 1000", "true")

		b.click(".members a")
		b.shows("#position", "20 of 30")
		b.press("nn")
		b.shows("#position", "22 of 30")
		b.expect("scrollBy(0, 70), true", "true")
		inSource := b.value("scrollY")
		b.reload()
		b.shows("#position", "22 of 30")
		b.expect("scrollY", inSource)
		b.expect("history.back(), true", "true")
		b.expect(state, want)
		b.reload()
		b.expect(state, want)
	})

	run("kill outside any test", func(t *testing.T, b browser) {
		r := reporttest.Shop(t)
		r.Mutants[1].Verdict = reporttest.Caught("TestMain")
		r.Mutants[1].Reason = result.Panic
		b.open(save(t, r) + "#mutant=m2")
		b.shows("#panel dd:nth-of-type(-n+2)",
			"killed/panic: the test process panicked|code outside any test of example.com/shop/cart (an initialiser or TestMain)")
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
		b.shows("#place, h1", "shop/pay/refund.go|shop/pay/refund.go")
		b.click("#home")
		b.shows("#tree a", "refund.go")
	})

	run("link to a mutant", func(_ *testing.T, b browser) {
		b.open(shop + "#mutant=m2")
		b.shows(".mark.selected", "price / |2")
		b.shows(".diff > span", "- price = price / 2|+ price = price * 2")
		b.shows("#panel dd", "killed/test-failed: a test failed|example.com/shop/cart.TestTotal|m2 (arithmetic)|gomut run --fresh --mutant m2 Copy")
		b.shows(".output", "total_test.go:9: got 200, want 50")
		b.click(".mark.survived")
		b.shows(".advice", "Pass age == 18.")
		b.open(shop + "#mutant=gone")
		b.shows("main > .warning", "This report has no mutant gone.")
	})

	run("keys", func(_ *testing.T, b browser) {
		b.open(shop)
		for _, step := range [][2]string{{"n", "m1"}, {"n", "m3"}, {"k", "m2"}, {"pp", "m6"}, {"j", "m7"}} {
			b.press(step[0])
			b.shows("#panel .id", step[1])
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
		b.choose("#operator", "incdec")
		b.expect(pins, "✕")
		b.shows("#position", "1 survivor")
		b.press("o")
		b.shows("#score", "50.0%")
	})

	run("text stays text", func(t *testing.T, b browser) {
		awkward := reporttest.Awkward(t)
		awkward.Findings = []result.Finding{findingOf(result.AddInput, "<img src=x> `<img src=y>` `", "m1", "m2")}
		b.open(save(t, awkward) + "#search=<img")
		b.shows(".message, .message code", "<img src=x> <img src=y> `|<img src=y>")
		b.click(".finding summary")
		b.expect("document.querySelectorAll('.members li').length + ' ' + document.images.length", "2 0")
		b.click("#clear")
		b.shows(".notes li", strings.NewReplacer("\x1b", "␛", "\u202e", "\ufffd").Replace(reporttest.Markup)+" [flaky-test]\n::error::second line")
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

	run("nothing is cut off", func(t *testing.T, b browser) {
		// An element is cut off if it leaves the window, or is an item of the header or of the map that is too small for its text.
		const cutOff = `document.querySelector("h1") && [...document.querySelectorAll("header :not(#place, option), main *")].filter((e) => {
			const box = e.getBoundingClientRect();
			const overflows = e.scrollWidth > e.clientWidth + 1 || e.scrollHeight > e.clientHeight + 1;
			return box.left < 0 || box.right > document.documentElement.clientWidth || e.matches("#filters, .chip, .tile") && overflows;
		}).map((e) => e.outerHTML.slice(0, 60))`
		many := save(t, reporttest.Large(t, 30, 1))
		for _, address := range []string{shop, shop + "#mutant=m5", many} {
			b.open(address)
			for _, width := range []int64{1280, 390, 320} {
				b.do(chromedp.EmulateViewport(width, 740))
				b.expect(cutOff, "")
			}
		}
		b.expect("[...document.querySelectorAll('.tile span')].filter((e) => e.checkVisibility()).length", "24")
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
