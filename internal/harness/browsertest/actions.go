package browsertest

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/chromedp/chromedp"
)

// Run performs any chromedp action on the page.
func Run[T any](p *Page, action chromedp.Action[T]) T {
	p.t.Helper()
	value, err := try(p, action)
	if err != nil {
		p.t.Fatalf("browser: %v", err)
	}
	return value
}

func try[T any](p *Page, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

// Eval returns the value of a JavaScript expression, or of the promise that it gives.
func Eval[T any](p *Page, expression string) T {
	p.t.Helper()
	return Run(p, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Goto loads url.
func (p *Page) Goto(url string) {
	p.t.Helper()
	Run(p, chromedp.Navigate(url))
}

// Resize sets the size of the window in CSS pixels.
func (p *Page) Resize(width, height int) {
	p.t.Helper()
	Run(p, chromedp.EmulateViewport(int64(width), int64(height)))
}

// Wait blocks until a JavaScript expression is truthy. It outlasts navigations.
func (p *Page) Wait(expression string) {
	p.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(40 * time.Millisecond) {
		holds, err := try(p, chromedp.Evaluate[bool]("Boolean("+expression+")"))
		if holds {
			return
		}
		if time.Now().After(deadline) {
			p.t.Fatalf("never true: %s\nlast error: %v\nthe page reads:\n%.3000s", expression, err, Eval[string](p, `document.body.innerText.replace(/\s+/g, " ")`))
		}
	}
}

// WaitText blocks until a visible element that matches the CSS selector contains text.
func (p *Page) WaitText(selector, text string) {
	p.t.Helper()
	p.Wait(fmt.Sprintf("%s.some(e => e.textContent.includes(%s))", visible(selector), quote(text)))
}

// WaitGone blocks until no element that matches the selector is visible.
func (p *Page) WaitGone(selector string) {
	p.t.Helper()
	p.Wait(visible(selector) + ".length == 0")
}

// Text waits for a visible match of the selector, and returns the text of the first.
func (p *Page) Text(selector string) string {
	p.t.Helper()
	p.WaitText(selector, "")
	return Eval[string](p, visible(selector)+"[0]?.textContent ?? ''")
}

// Click waits until the first visible match of the selector can be reached by the mouse, and clicks it.
// If the page moves in between, the click is kept from whatever is there instead, and is made again.
func (p *Page) Click(selector string) {
	p.t.Helper()
	const tries = 5
	for range tries {
		p.Wait(`(e => {
			e.scrollIntoView({block: 'nearest', behavior: 'instant'});
			const box = e.getClientRects()[0];
			window.clickAt = [box.x + box.width / 2, box.y + box.height / 2];
			window.clickOn = e;
			return !e.disabled && e.contains(document.elementFromPoint(...clickAt));
		})(` + visible(selector) + `[0])`)
		at := Eval[[2]float64](p, `(window.clickMissed = false, addEventListener('click', event => {
			if (clickOn.contains(event.target)) return;
			clickMissed = true;
			event.preventDefault();
			event.stopImmediatePropagation();
		}, {capture: true, once: true}), clickAt)`)
		Run(p, chromedp.MouseClickXY(at[0], at[1]))
		// An error here means that the click has led to another page.
		if missed, _ := try(p, chromedp.Evaluate[bool]("Boolean(window.clickMissed)")); !missed {
			return
		}
	}
	p.t.Fatalf("%s moved from under the mouse %d times", selector, tries)
}

// Type replaces the text of a field by typing.
func (p *Page) Type(selector, text string) {
	p.t.Helper()
	p.Wait("(e => (e.focus(), e.value = '', true))(" + visible(selector) + "[0])")
	p.Keys(text)
}

// Keys presses keys on whatever has the focus. "\r" is Enter; chromedp's package kb names the others.
func (p *Page) Keys(keys string) {
	p.t.Helper()
	Run(p, chromedp.KeyEvent(keys))
}

func visible(selector string) string {
	return "[...document.querySelectorAll(" + quote(selector) + ")].filter(e => e.checkVisibility({visibilityProperty: true}))"
}

func quote(s string) string {
	quoted, _ := json.Marshal(s) // a string always encodes
	return string(quoted)
}
