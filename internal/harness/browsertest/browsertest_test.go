package browsertest

import (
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

func TestAClickFollowsAButtonThatMoves(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		// The buttons change places just after Click has looked for the wanted one.
		_, _ = io.WriteString(w, `<!doctype html><button id=wanted>A</button><button id=other>B</button><p id=said>pressed:</p><script>
			document.body.onclick = event => said.append(' ' + event.target.id);
			document.elementFromPoint = () => { delete document.elementFromPoint; wanted.before(other); return wanted; };
			</script>`)
	}))
	t.Cleanup(server.Close)
	p := Open(t, server.URL)
	p.Click("#wanted")
	if got := p.Text("#said"); got != "pressed: wanted" {
		t.Errorf("the page says %q", got)
	}
}
