// These tests use the pages in Chromium, as the handler serves them under a path prefix.
package pages_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/director/director/drivers/racecontrol"
	"github.com/director/director/drivers/store"
	"github.com/director/director/drivers/store/memory"
	"github.com/director/director/internal/harness/browsertest"
)

const (
	adminToken = "an-admin-token-for-tests"
	prefix     = "/centre/control"
	// markup would open a dialog or break the content policy, either of which fails a test.
	markup = `<script>alert(1)</script><img src=x onerror=alert(2)>`
)

// An object is JSON as a caller writes it.
type object = map[string]any

// A site is a server on loopback that can be restarted.
type site struct {
	t            *testing.T
	opts         *racecontrol.Options
	store        store.Store
	address, url string
	stop         func()
}

func newSite(t *testing.T, opts *racecontrol.Options) *site {
	s := &site{t: t, opts: opts, store: memory.New(), address: "127.0.0.1:0"}
	s.start()
	t.Cleanup(func() { s.stop() })
	return s
}

func (s *site) start() {
	h, err := racecontrol.NewHandler(s.store, s.opts)
	check(s.t, err)
	_, err = h.Bootstrap(s.t.Context(), adminToken)
	check(s.t, err)
	mux := http.NewServeMux()
	mux.Handle(prefix+"/", http.StripPrefix(prefix, h))
	listener, err := net.Listen("tcp", s.address)
	check(s.t, err)
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: mux}}
	server.Start()
	s.address, s.url = listener.Addr().String(), server.URL+prefix
	s.stop = sync.OnceFunc(func() {
		server.Close()
		check(s.t, h.Close())
	})
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// send makes a call such as "GET /api/center" as the admin.
func (s *site) send(call string, body object) (status int, header http.Header, reply []byte) {
	s.t.Helper()
	data, err := json.Marshal(body)
	check(s.t, err)
	method, path, _ := strings.Cut(call, " ")
	request, err := http.NewRequest(method, s.url+path, bytes.NewReader(data))
	check(s.t, err)
	request.Header.Set("Authorization", "Bearer "+adminToken)
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	check(s.t, err)
	defer response.Body.Close()
	data, err = io.ReadAll(response.Body)
	check(s.t, err)
	return response.StatusCode, response.Header, data
}

// ask is send for a call that must succeed.
func ask[T any](s *site, call string, body object) (value T) {
	s.t.Helper()
	status, _, data := s.send(call, body)
	if status >= 300 {
		s.t.Fatalf("%s: %d %s", call, status, data)
	}
	if len(data) > 0 {
		check(s.t, json.Unmarshal(data, &value))
	}
	return value
}

// editCentre changes the centre as someone at another screen would.
func (s *site) editCentre(fields object) {
	s.t.Helper()
	fields["version"] = ask[object](s, "GET "+centre, nil)["version"]
	ask[object](s, "PATCH "+centre, fields)
}

func (s *site) want(path, field string, want any) {
	s.t.Helper()
	if got := ask[object](s, "GET "+path, nil)[field]; fmt.Sprint(got) != fmt.Sprint(want) {
		s.t.Fatalf("%s has %s %q, want %q", path, field, got, want)
	}
}

func (s *site) newSession(fields object) string {
	s.t.Helper()
	return ask[struct{ RaceSessionID string }](s, "POST /api/sessions", fields).RaceSessionID
}

func until(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never happened: %s", what)
		}
	}
}

type page struct {
	*browsertest.Page
	t *testing.T
}

// open signs in as the admin, at an address such as "#/library".
func (s *site) open(address string) page {
	p := page{browsertest.Open(s.t, s.url+"/"+address), s.t}
	p.signIn(adminToken)
	p.ready()
	return p
}

func (p page) signIn(token string) {
	p.t.Helper()
	p.write("#token", token)
	p.Keys("\r")
}

func (p page) ready() {
	p.t.Helper()
	p.Wait(`document.querySelector("main:not([inert]) h1")`)
}

// follow presses a link, and waits for its page.
func (p page) follow(selector string) {
	p.t.Helper()
	browsertest.Eval[bool](p.Page, `Boolean(window.left = document.querySelector("main > *"))`)
	p.Click(selector)
	p.Wait("!left.isConnected")
	p.ready()
}

// write replaces a field's text as pasting does, which is quicker than typing.
func (p page) write(selector, text string) {
	p.t.Helper()
	p.Wait(fmt.Sprintf("(e => (e.focus(), e.select(), document.activeElement === e))(document.querySelector(%q))", selector))
	browsertest.Run(p.Page, func(ctx context.Context, _ *chromedp.Target) (chromedp.Void, error) {
		_, err := chromedp.Call(ctx, input.InsertText, input.InsertTextParams{Text: text})
		return chromedp.Void{}, err
	})
}

// choose picks an option by typing its wording.
func (p page) choose(selector, words string) {
	p.t.Helper()
	p.Wait(fmt.Sprintf("(e => (e.focus(), document.activeElement === e))(document.querySelector(%q))", selector))
	p.Keys(words)
}

func (p page) waitValue(selector, want string) {
	p.t.Helper()
	p.Wait(fmt.Sprintf("document.querySelector(%q).value === %q", selector, want))
}

func (p page) save() {
	p.t.Helper()
	p.Click(".submit")
	p.WaitText(".state", "All saved")
}

// addRow adds a row to a list, and returns a function that gives the selector of one of its fields.
func (p page) addRow(list string) func(field string) string {
	p.t.Helper()
	p.Click("[data-rows=" + list + "] > .add")
	return func(field string) string { return "[data-rows=" + list + "] .row:last-child [name=" + field + "]" }
}

// look checks that the page fits a phone, a tablet and a desktop, and that no text has become markup. It takes the screenshots.
func (p page) look(name string) {
	p.t.Helper()
	for _, size := range []struct {
		name          string
		width, height int
	}{{"phone", 390, 844}, {"tablet", 820, 1180}, {"desktop", 1600, 900}} {
		p.Resize(size.width, size.height)
		p.Wait(fmt.Sprintf("innerWidth === %d && (scrollTo(0, 0), true)", size.width))
		if browsertest.Eval[bool](p.Page, `document.documentElement.scrollWidth > innerWidth || document.querySelector("body script, img") !== null`) {
			p.t.Errorf("%s is wider than a %s, or holds a script or an image", name, size.name)
		}
		if browsertest.Eval[bool](p.Page, `document.querySelector("main nav")?.getBoundingClientRect().bottom > innerHeight * 0.8`) {
			p.t.Errorf("on a %s, %s has no room under its tabs", size.name, name)
		}
		p.Screenshot("control-" + name + "-" + size.name)
	}
}
