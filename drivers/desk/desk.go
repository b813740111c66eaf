// Package desk serves a Director's live pages:
//
//   - the desk, where an operator watches the broadcast and steps in;
//   - a read-only page for commentators;
//   - the stewards' page, which makes and undoes rulings;
//   - the overlay, which holds the graphics and is a browser source in OBS;
//   - the monitor, a drawing of what the camera on air would see, with the overlay on top.
//
// Put one [Overlay] among the Director's devices, pass it to [New], and serve
// the [Desk] over HTTP. A [Look] gives the overlay a league's logo and colours.
// The desk's controls are plain POST requests, which a Stream Deck button can
// make too. docs/desk.md lists them, and docs/graphics.md describes the graphics.
//
// Without a token a Desk answers only this computer. It does no work while no page is open.
package desk

import (
	"embed"
	"errors"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"strings"
	"sync/atomic"

	"github.com/director/director"
	"github.com/director/director/executor/scorecard"
	"github.com/director/director/internal/web"
)

// Options adjust a Desk. Nil means the defaults.
type Options struct {
	// Overlay is the one among the Director's devices. With nil the graphics still come up by
	// themselves, but sequences cannot ask for any.
	Overlay *Overlay
	// Scorecard, such as a scorecard.Recorder's, is called about once a second while a desk is open. Nil shows no figures.
	Scorecard func() scorecard.Scorecard
	// Token admits other computers, and is then asked of every caller. Make it
	// long and random, as crypto/rand.Text does. Empty admits only this computer.
	Token string
	// Look dresses the overlay, until [Desk.SetLook] changes it. What cannot be used of it is reported in the Overlay's Status.
	Look Look
	// Tape lets the monitor replay any moment of the session, if the Director's
	// OnRace feeds it. With nil it can replay only what happened while a page was open.
	Tape *Tape
	// Health adds lamps of the program's own to the Director's. It is called about once a second while a desk is open.
	Health func() []director.Health
	// Setup serves all under /setup/ to the operator alone, and the desk links to it. It sees the whole path.
	Setup http.Handler
	// SetupFiles are the scripts and styles of those pages. They are served under
	// /setup/web/ without the token, which a browser cannot send for them, so they must hold no secret.
	SetupFiles fs.FS
}

// A Desk is the http.Handler of a Director's pages and controls.
type Desk struct {
	director *director.Director
	opts     Options
	guard    guard
	hub      *hub
	handler  http.Handler
}

//go:embed web
var pageFiles embed.FS

// New returns the Desk of d. It starts nothing.
func New(d *director.Director, opts *Options) *Desk {
	var o Options
	if opts != nil {
		o = *opts
	}
	if o.Overlay == nil {
		o.Overlay = NewOverlay()
	}
	if o.Tape == nil {
		o.Tape = &Tape{}
	}
	t := loadTheme(o.Look)
	t.fault = errors.Join(o.Look.Validate(), t.fault)
	o.Overlay.theme.Store(t)
	k := &Desk{director: d, opts: o, guard: guard{token: strings.TrimSpace(o.Token)}}
	k.hub = newHub((&composer{view: d.View, glance: d.Glance, opts: o}).compose)
	k.handler = k.guard.protect(k.routes())
	return k
}

func (k *Desk) routes() http.Handler {
	mux, o := http.NewServeMux(), &k.opts
	for _, a := range audiences() {
		page := func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, pageFiles, a.file()) }
		open := map[audience]*atomic.Int32{viewers: &o.Overlay.pages, monitor: &o.Overlay.monitors}[a]
		stream := func(w http.ResponseWriter, r *http.Request) {
			if open != nil {
				open.Add(1)
				defer open.Add(-1)
			}
			k.hub.serve(w, r, a)
		}
		pattern := "GET " + a.path()
		if a == operator {
			pattern += "{$}"
		}
		mux.Handle(pattern, k.guard.only(a, page))
		mux.Handle("GET /events/"+string(a), k.guard.only(a, stream))
	}
	mux.Handle("GET /look/logo", k.guard.only(viewers, func(w http.ResponseWriter, r *http.Request) {
		o.Overlay.theme.Load().logo.serve(w, r)
	}))
	mux.Handle("GET /look/stylesheet", k.guard.only(viewers, func(w http.ResponseWriter, r *http.Request) {
		o.Overlay.theme.Load().stylesheet.serve(w, r)
	}))
	mux.HandleFunc("GET /web/{file...}", func(w http.ResponseWriter, r *http.Request) {
		if file := r.PathValue("file"); path.Ext(file) != "" {
			web.Serve(w, r, pageFiles, "web", file)
		} else {
			http.NotFound(w, r)
		}
	})
	mux.Handle("GET /api/links", k.guard.only(operator, k.serveLinks))
	for name, c := range k.controls() {
		mux.Handle("POST /api/"+name, k.guard.only(operator, k.serveControl(c)))
	}
	k.routeEvening(mux)
	if o.Setup != nil {
		mux.Handle("/setup/", k.guard.only(operator, o.Setup.ServeHTTP))
	}
	if o.SetupFiles != nil {
		mux.Handle("GET /setup/web/", http.StripPrefix("/setup/web", http.FileServerFS(o.SetupFiles)))
	}
	return mux
}

// ServeHTTP implements http.Handler.
func (k *Desk) ServeHTTP(w http.ResponseWriter, r *http.Request) { k.handler.ServeHTTP(w, r) }

// Close ends the pages' streams, for which http.Server.Shutdown would wait for
// ever. Call it once the Director has stopped, and the pages keep the result. It returns nil.
func (k *Desk) Close() error {
	k.hub.close()
	return nil
}

// SetLook changes the look of the open pages at once, and reads the logo and the
// stylesheet afresh. After an error the look is as it was.
func (k *Desk) SetLook(look Look) error {
	if err := look.Validate(); err != nil {
		return err
	}
	t := loadTheme(look)
	if t.fault == nil {
		k.opts.Overlay.theme.Store(t)
		k.hub.nudge()
	}
	return t.fault
}

// Links are the addresses of the pages. With a token each carries its own
// secret, and only Desk gives control of the picture.
type Links struct {
	Desk       string `json:"desk"`
	Commentary string `json:"commentary"`
	Overlay    string `json:"overlay"`
	// Stewards can make and undo rulings, and nothing else.
	Stewards string `json:"stewards"`
	// Monitor is the drawn picture with the overlay on top. It takes the overlay's token.
	Monitor string `json:"monitor"`
	// Setup is empty without [Options.Setup]. It takes the desk's token.
	Setup string `json:"setup,omitempty"`
}

// Links returns the pages' addresses under base, such as "http://127.0.0.1:8080".
func (k *Desk) Links(base string) Links {
	link := func(page string, a audience) string {
		address := strings.TrimSuffix(base, "/") + page
		if k.guard.token != "" {
			address += "?token=" + url.QueryEscape(k.guard.tokenOf(a))
		}
		return address
	}
	links := Links{
		Desk: link("/", operator), Commentary: link("/commentary", commentary), Stewards: link("/stewards", stewards),
		Overlay: link("/overlay", viewers), Monitor: link("/monitor", viewers),
	}
	if k.opts.Setup != nil {
		links.Setup = link("/setup/", operator)
	}
	return links
}

func (k *Desk) serveLinks(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(encode(k.Links(".")))
}
