package desk

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/director/director/internal/harness/browsertest"
)

// A browser reports that a dialog has closed only on its next frame. On a busy
// computer the operator's next keys come first, and they must still count.
func TestKeysCountStraightAfterADialogCloses(t *testing.T) {
	r := startRig(t, setup{})
	p := browsertest.Open(t, r.links.Desk)
	p.WaitText("#tower .car", "")
	for _, opener := range []string{"#browse", "#dress"} {
		p.Click(opener)
		p.WaitText("dialog[open]", "")
		focus := browsertest.Eval[struct{ AtClose, AfterDigit string }](p, `new Promise(resolve => {
			const dialog = document.querySelector('dialog[open]');
			dialog.close();
			const atClose = document.activeElement.id;
			document.dispatchEvent(new KeyboardEvent('keydown', {key: '7'}));
			dialog.addEventListener('close', () => resolve({atClose, afterDigit: document.activeElement.id}), {once: true});
		})`)
		if "#"+focus.AtClose == opener {
			t.Errorf("%s has the focus back, so Enter would open its dialog again", opener)
		}
		if focus.AfterDigit != "number" {
			t.Errorf("after the dialog of %s, a digit left the focus on %q and not on the car number", opener, focus.AfterDigit)
		}

		p.Click(opener)
		p.WaitText("dialog[open]", "")
		car := r.offAirCar()
		p.Keys(kb.Escape + car + "\r")
		r.untilTaken(car)
		p.WaitText(fmt.Sprintf(`#tower [data-car="%s"][data-tally="live"]`, car), "")
	}
}
