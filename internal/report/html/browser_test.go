package html

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/gomut/gomut/internal/report/reporttest"
)

// patience bounds each step, so that a page which hangs fails its test. It allows for a browser's first start beside compilers.
const patience = 2 * time.Minute

type browser struct {
	t   testing.TB
	ctx context.Context
}

func newBrowser(t testing.TB) browser {
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("the page is tested in a browser, and chromium is not on PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], // they turn background networking off
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WindowSize(1280, 900),
		chromedp.StartTimeout(patience), chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stopBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stopBrowser)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	// The first action starts the browser, which lives only as long as that action's context.
	if err := chromedp.Do(ctx, chromedp.Navigate("about:blank")); err != nil {
		t.Fatal(err)
	}

	// The page writes nothing to the console, so any message is an exception or a refused request.
	listening, stop := context.WithCancel(ctx)
	messages, done := chromedp.Console(listening), make(chan struct{})
	go func() {
		defer close(done)
		for message, err := range messages {
			if err != nil {
				return
			}
			t.Errorf("console: %v", message)
		}
	}()
	t.Cleanup(func() { stop(); <-done })
	return browser{t, ctx}
}

// save writes the run's page and returns its address.
func save(t testing.TB, run *reporttest.Run) string {
	path := filepath.Join(run.Repo, "report.html")
	if err := os.WriteFile(path, []byte(run.Render(Page{MaxFindings: 12}.Write)), 0o666); err != nil {
		t.Fatal(err)
	}
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

// open loads a page anew. Without a query of its own, an address that differs only after the # would keep the loaded page.
func (b browser) open(address string) {
	b.t.Helper()
	page, place, _ := strings.Cut(address, "#")
	b.do(chromedp.Navigate(page + "?" + rand.Text() + "#" + place))
}

func (b browser) press(keys string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys))
}

func (b browser) click(selector string) {
	b.t.Helper()
	b.expect("document.querySelector(`"+selector+"`) !== null", "true")
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// choose picks an option of a list. The list's popup is no part of the page, so it cannot be clicked.
func (b browser) choose(selector, value string) {
	b.t.Helper()
	b.expect("(e => (e.value = `"+value+"`, e.dispatchEvent(new Event('input'))))(document.querySelector(`"+selector+"`))", "true")
}

// reload reloads the page once it has noted how far it is scrolled.
func (b browser) reload() {
	b.t.Helper()
	b.expect("history.state?.scroll === scrollY", "true")
	b.expect("window.isOld = true, setTimeout(() => location.reload()), true", "true")
	b.expect("window.isOld", "undefined")
}

// value returns a JavaScript expression as a string.
func (b browser) value(expression string) string {
	b.t.Helper()
	got, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String(("+expression+"))"))
	if err != nil {
		b.t.Fatal(err)
	}
	return got
}

// expect waits until a JavaScript expression, as a string, is want.
func (b browser) expect(expression, want string) {
	b.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		got, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String(("+expression+"))"))
		if err == nil && got == want {
			return
		}
		if time.Now().After(deadline) {
			b.t.Fatalf("%s\n got %q (error: %v)\nwant %q", expression, got, err, want)
		}
	}
}

// shows waits until the texts of the elements that match a selector, joined by "|", are want.
func (b browser) shows(selector, want string) {
	b.t.Helper()
	b.expect("[...document.querySelectorAll(`"+selector+"`)].map(e => e.textContent).join('|')", want)
}
