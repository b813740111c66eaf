// Package browsertest drives pages in headless Chromium. A page fails its test
// if it logs an error, throws, breaks its content security policy or opens a dialog.
package browsertest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/director/director/internal/harness/testenv"
)

// patience bounds each action and wait, on a machine that may be very busy.
const patience = time.Minute

// A Page is one window of 1600 by 900. Its methods end the test when they fail.
type Page struct {
	t   testing.TB
	ctx context.Context

	mu              sync.Mutex
	errors, allowed []string
}

// Open starts a browser with an empty profile, for the rest of the test, and loads url.
// Start the server first, so that the browser is gone before it is closed.
func Open(t testing.TB, url string) *Page {
	t.Helper()
	// chromedp turns the sandbox off by itself when it runs as root, and only then.
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testenv.Program(t, "chromium")), chromedp.DisableGPU, chromedp.StartTimeout(patience),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"),
	)
	browser, quit := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(quit)
	return open(t, browser, url)
}

// Open loads url in another window of the same browser, which shares its cookies.
func (p *Page) Open(url string) *Page {
	p.t.Helper()
	return open(p.t, p.ctx, url, chromedp.WithNewWindow(true))
}

func open(t testing.TB, browser context.Context, url string, options ...chromedp.ContextOption) *Page {
	t.Helper()
	ctx, closeWindow := chromedp.NewContext(browser, options...)
	t.Cleanup(closeWindow)
	p := &Page{t: t, ctx: ctx}
	if err := chromedp.Listen(ctx, p.hear); err != nil {
		t.Fatalf("starting Chromium: %v", err)
	}
	t.Cleanup(func() {
		for _, problem := range p.Errors() {
			t.Errorf("browser console: %s", problem)
		}
	})
	p.Resize(1600, 900)
	p.Goto(url)
	return p
}

func (p *Page) hear(event any) {
	var problem string
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		if problem = e.ExceptionDetails.Text; e.ExceptionDetails.Exception != nil {
			problem += " " + e.ExceptionDetails.Exception.Description
		}
	case *runtime.EventConsoleAPICalled:
		if e.Type == "error" || e.Type == "assert" {
			problem = "console." + string(e.Type)
			for _, arg := range e.Args {
				problem += fmt.Sprintf(" %s%s", arg.Value, arg.Description)
			}
		}
	case *log.EventEntryAdded:
		if e.Entry.Level == "error" {
			problem = e.Entry.Text + " " + e.Entry.URL
		}
	case *page.EventJavascriptDialogOpening:
		problem = "a dialog opened: " + e.Message
		go func() {
			_, _ = chromedp.Call(p.ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true})
		}()
	}
	if problem != "" {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.errors = append(p.errors, problem)
	}
}

// Allow excuses the errors that contain any of these texts, such as "status of 409".
func (p *Page) Allow(texts ...string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.allowed = append(p.allowed, texts...)
}

// Errors returns the errors so far that are not allowed.
func (p *Page) Errors() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(p.errors), func(problem string) bool {
		return slices.ContainsFunc(p.allowed, func(text string) bool { return strings.Contains(problem, text) })
	})
}

// Screenshot saves the window as name.png in the directory that
// DIRECTOR_SCREENSHOTS names, and does nothing when that is not set.
func (p *Page) Screenshot(name string) {
	p.t.Helper()
	dir := os.Getenv("DIRECTOR_SCREENSHOTS")
	if dir == "" {
		return
	}
	const transitionsEnd = 700 * time.Millisecond
	Run(p, chromedp.Sleep(transitionsEnd))
	if err := os.WriteFile(filepath.Join(dir, name+".png"), Run(p, chromedp.CaptureScreenshot()), 0o644); err != nil {
		p.t.Fatal(err)
	}
}
