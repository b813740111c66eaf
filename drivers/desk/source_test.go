package desk

import (
	"net/http/httptest"
	"testing"

	"github.com/director/director/internal/harness/browsertest"
)

func TestOBSCanStyleTheOverlay(t *testing.T) {
	_, k := idle(t, nil)
	server := httptest.NewServer(k)
	t.Cleanup(server.Close)
	p := browsertest.Open(t, "about:blank")
	for _, page := range []audience{monitor, viewers} {
		p.Goto(server.URL + page.path())
		opacity := browsertest.Eval[string](p, `(() => {
			const custom = document.createElement('style');
			custom.innerHTML = 'body { opacity: 0.5 }';
			document.head.append(custom);
			return getComputedStyle(document.body).opacity;
		})()`)
		if opacity != "0.5" {
			t.Errorf("Custom CSS left the %s's opacity at %s", page, opacity)
		}
	}
}

func TestOnlyAnOverlayPageCountsAsListening(t *testing.T) {
	r := startRig(t, setup{})
	for _, page := range []audience{operator, preview, monitor, viewers} {
		r.listen(page)()
		if got := r.overlay.Listening(); got != (page == viewers) {
			t.Errorf("once the %s is open, Listening is %v", page, got)
		}
	}
}
