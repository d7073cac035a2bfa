// Package browser drives a real headless Chromium in tests. Any error on a
// page's console, and any alert, fails the test.
package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/redrain/redrain/internal/testrig"
)

const patience = time.Minute

// Browser is one tab. Its methods take CSS selectors, and end the test when they fail.
type Browser struct {
	t   testing.TB
	ctx context.Context
}

// Start opens a browser that speaks English, at a desktop's size.
func Start(t testing.TB) *Browser {
	t.Helper()
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(find(t)), chromedp.DisableGPU, chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true), chromedp.Flag("accept-lang", "en"),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), // pages must work without internet
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),                             // root cannot start it otherwise
	})
	allocator, quit := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(allocator)
	b := &Browser{t, ctx}
	watchers := b.watch()
	t.Cleanup(func() {
		closeTab()
		quit()
		watchers.Wait()
	})
	b.Do(chromedp.EmulateViewport(desktopWidth, desktopHeight))
	return b
}

func find(t testing.TB) string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	testrig.Missing(t, "Chromium is not installed")
	return ""
}

// watch reports errors and alerts, and says yes to every question.
func (b *Browser) watch() *sync.WaitGroup {
	var watchers sync.WaitGroup
	messages, dialogs := chromedp.Console(b.ctx), chromedp.Events(b.ctx, page.JavascriptDialogOpening)
	watchers.Go(func() {
		for message, err := range messages {
			if err == nil && (message.Type == "error" || message.Type == chromedp.ConsoleException) {
				b.t.Errorf("on the console: %s (%s)", message.Text, message.URL)
			}
		}
	})
	watchers.Go(func() {
		for dialog, err := range dialogs {
			if err != nil {
				return
			}
			if dialog.Type == page.DialogTypeAlert {
				b.t.Errorf("a page ran alert(%q)", dialog.Message)
			}
			if _, err := chromedp.Call(b.ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true}); err != nil {
				return
			}
		}
	})
	return &watchers
}

// Do runs any of chromedp's actions.
func (b *Browser) Do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	Run(b, "act", chromedp.Steps(steps...))
}

// Run returns what an action yields.
func Run[T any](b *Browser, what string, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		b.t.Fatalf("%s: %v\n%s", what, err, b.describe())
	}
	return result
}

func (b *Browser) describe() string {
	ctx, cancel := context.WithTimeout(b.ctx, 5*time.Second)
	defer cancel()
	text, err := chromedp.Run(ctx, chromedp.Evaluate[string](`location.href + "\n" + document.body.innerText.slice(0, 2000)`))
	return fmt.Sprint(text, " ", err)
}

// Open loads a page.
func (b *Browser) Open(url string) {
	b.t.Helper()
	Run(b, "open "+url, chromedp.Navigate(url))
}

// Click waits until an element is shown and enabled, and clicks it. It aims at
// the element and not at a pixel, which a page that is still filling in may move.
func (b *Browser) Click(selector string) {
	b.t.Helper()
	Run(b, "click "+selector, click(selector))
	Run(b, "wait for the click", chromedp.Evaluate[bool](`new Promise(done => setTimeout(done, 0, true))`, chromedp.EvalAwaitPromise))
}

// ClickMiddle clicks with the mouse, for an element that cares where.
func (b *Browser) ClickMiddle(selector string) {
	b.t.Helper()
	Run(b, "click "+selector, chromedp.Click(chromedp.CSS(selector)))
}

// Follow clicks what loads another page, and waits for it.
func (b *Browser) Follow(selector string) {
	b.t.Helper()
	Run(b, "follow "+selector, chromedp.WaitEvent(page.LoadEventFired, nil, click(selector)))
}

func click(selector string) chromedp.Action[chromedp.Void] {
	// The click comes after the script has answered, since it may end the page.
	script := fmt.Sprintf(`{
		const find = () => document.querySelector(%s), ready = Boolean(find()?.checkVisibility() && !find().disabled);
		if (ready) { find().focus(); setTimeout(() => find().click()); }
		ready }`, quote(selector))
	return chromedp.Func(func(ctx context.Context, tab *chromedp.Target) error {
		for ; ; time.Sleep(50 * time.Millisecond) {
			if clicked, err := chromedp.Evaluate[bool](script)(ctx, tab); clicked || err != nil {
				return err
			}
		}
	})
}

// Fill sets the fields with some names, each followed by its value.
func (b *Browser) Fill(namesAndValues ...string) {
	b.t.Helper()
	for pair := range slices.Chunk(namesAndValues, 2) {
		b.Text(fmt.Sprintf(`{ const field = document.getElementsByName(%s)[0]; field.value = %s;
			for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, {bubbles: true})); "" }`, quote(pair[0]), quote(pair[1])))
	}
}

// Upload chooses a file.
func (b *Browser) Upload(selector, path string) {
	b.t.Helper()
	Run(b, "upload "+path, chromedp.SetUploadFiles(chromedp.CSS(selector), []string{path}))
}

// Text evaluates a script whose value is a string.
func (b *Browser) Text(script string) string {
	b.t.Helper()
	return Run(b, script, chromedp.Evaluate[string](script))
}

// See waits until an element shows a text, also over a reload.
func (b *Browser) See(selector, text string) {
	b.t.Helper()
	b.Until(fmt.Sprintf(`[...document.querySelectorAll(%s)].some(e => e.checkVisibility() && (e.innerText ?? e.textContent).includes(%s))`, quote(selector), quote(text)))
}

// Until waits until a script is true.
func (b *Browser) Until(script string) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	for ; ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
		if holds, err := chromedp.Run(ctx, chromedp.Evaluate[bool]("Boolean("+script+")")); err == nil && holds {
			return
		}
	}
	b.t.Fatalf("gave up waiting until %s\n%s", script, b.describe())
}

func quote(text string) []byte {
	quoted, _ := json.Marshal(text) // cannot fail for a string
	return quoted
}
