package browsertest

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/input"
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

// Click waits until the first visible match of the selector can be reached, brings the mouse to it and clicks
// once, as a person would. A control that moves from under the mouse fails the test.
func (p *Page) Click(selector string) {
	p.t.Helper()
	p.click(selector, 1)
}

// DoubleClick is Click with a second press in the same place, after a person's usual pause.
func (p *Page) DoubleClick(selector string) {
	p.t.Helper()
	p.click(selector, 2)
}

func (p *Page) click(selector string, presses int) {
	p.t.Helper()
	const pause = 250 * time.Millisecond
	p.Wait(`(e => {
		e.scrollIntoView({block: 'nearest', behavior: 'instant'});
		window.clickOn = e;
		window.clickAt = () => (box => [box.x + box.width / 2, box.y + box.height / 2])(e.getClientRects()[0]);
		return !e.disabled && e.contains(document.elementFromPoint(...clickAt()));
	})(` + visible(selector) + `[0])`)
	at := Eval[[2]float64](p, "clickAt()")
	Run(p, chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, at[0], at[1]))
	// A list holds still only once the mouse has come to it.
	at = Eval[[2]float64](p, `(addEventListener('mousedown', event => { window.clickMissed = !clickOn.contains(event.target); }, {capture: true, once: true}), clickAt())`)
	for press := 1; press <= presses; press++ {
		if press > 1 {
			time.Sleep(pause)
		}
		Run(p, chromedp.MouseClickXY(at[0], at[1], chromedp.ClickCount(press)))
	}
	// An error here means that the click has led to another page.
	if missed, _ := try(p, chromedp.Evaluate[bool]("Boolean(window.clickMissed)")); missed {
		p.t.Fatalf("%s moved from under the mouse", selector)
	}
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
