package browsertest

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestPageActsAndHearsErrors(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "script-src 'unsafe-inline'; style-src 'none'")
		_, _ = io.WriteString(w, `<!doctype html><input id=name><p id=said hidden></p>
			<button id=greet onclick="said.textContent = 'hello ' + document.all.name.value; said.hidden = false">Greet</button>
			<button id=fail onclick="console.error('logged'); alert('alerted'); said.setAttribute('style', 'top:0'); said.hidden = true; throw Error('thrown')">Fail</button>`)
	}))
	t.Cleanup(server.Close)
	p := Open(t, server.URL)
	p.Type("#name", "Ada")
	p.Click("#greet")
	if got := p.Text("#said"); got != "hello Ada" || len(p.Errors()) > 0 {
		t.Fatalf("the page says %q, with errors %q", got, p.Errors())
	}

	second := p.Open(server.URL)
	second.Click("#greet")
	second.Click("#fail")
	second.WaitGone("#said")
	wanted := []string{"logged", "alerted", "Content Security Policy", "thrown"}
	heard := strings.Join(second.Errors(), "\n")
	for _, want := range wanted {
		if !strings.Contains(heard, want) {
			t.Errorf("no error says %q in:\n%s", want, heard)
		}
	}
	second.Allow(wanted...)
	if state := Eval[string](p, "document.visibilityState"); state != "visible" {
		t.Errorf("the first window is %s behind the second", state)
	}
}

// A witness notes a test's failure in place of ending it.
type witness struct {
	testing.TB
	failure string
}

func (w *witness) Fatalf(format string, args ...any) { w.failure = fmt.Sprintf(format, args...) }

func TestAButtonThatMovesFromUnderTheMouseFailsTheTest(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		// The buttons change places just after Click has taken its last look.
		_, _ = io.WriteString(w, `<!doctype html><button id=wanted>A</button><button id=other>B</button><p id=said>pressed:</p><script>
			document.body.onclick = event => said.append(' ' + event.target.id);
			window.addEventListener = (...args) => { delete window.addEventListener; addEventListener(...args); queueMicrotask(() => wanted.before(other)); };
			</script>`)
	}))
	t.Cleanup(server.Close)
	w := &witness{TB: t}
	p := Open(w, server.URL)
	p.Click("#wanted")
	if got := p.Text("#said"); got != "pressed: other" || w.failure != "#wanted moved from under the mouse" {
		t.Errorf("the page says %q, and the failure is %q", got, w.failure)
	}
}
