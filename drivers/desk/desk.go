// Package desk serves a Director's live pages: the operator's desk, a
// read-only view for commentators, and a transparent overlay for an OBS
// browser source. The desk's controls are plain POST requests, which a Stream
// Deck button can make too; docs/desk.md lists them.
//
// Without a token a Desk answers only this computer. It does no work while no page is open.
package desk

import (
	"embed"
	"net/http"
	"net/url"
	"strings"

	"github.com/director/director"
	"github.com/director/director/executor/scorecard"
)

// Options adjust a Desk. Nil means the defaults.
type Options struct {
	// Overlay is the one among the Director's devices. With nil the overlay page shows only its REPLAY label.
	Overlay *Overlay
	// Scorecard, such as a scorecard.Recorder's, is called about once a second while a desk is open. Nil shows no figures.
	Scorecard func() scorecard.Scorecard
	// Token admits other computers, and is then asked of every caller. Make it
	// long and random, as crypto/rand.Text does. Empty admits only this computer.
	Token string
}

// A Desk is the http.Handler of a Director's pages and controls.
type Desk struct {
	director *director.Director
	guard    guard
	hub      *hub
	handler  http.Handler
}

//go:embed web
var web embed.FS

// An audience is a page, its stream and the token that opens them.
type audience string

const (
	operator   audience = "desk"
	commentary audience = "commentary"
	viewers    audience = "overlay"
)

func (a audience) path() string {
	if a == operator {
		return "/"
	}
	return "/" + string(a)
}

// New returns the Desk of d. It starts nothing.
func New(d *director.Director, opts *Options) *Desk {
	var o Options
	if opts != nil {
		o = *opts
	}
	if o.Overlay == nil {
		o.Overlay = NewOverlay()
	}
	k := &Desk{director: d, guard: guard{token: strings.TrimSpace(o.Token)}}
	k.hub = newHub((&composer{view: d.View, opts: o}).compose)

	mux := http.NewServeMux()
	for _, a := range []audience{operator, commentary, viewers} {
		page := func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, web, "web/"+string(a)+".html") }
		stream := func(w http.ResponseWriter, r *http.Request) {
			if a == viewers {
				o.Overlay.pages.Add(1)
				defer o.Overlay.pages.Add(-1)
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
	mux.HandleFunc("GET /web/{file}", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, web, "web/"+r.PathValue("file"))
	})
	mux.Handle("GET /api/links", k.guard.only(operator, k.serveLinks))
	for name, c := range k.controls() {
		mux.Handle("POST /api/"+name, k.guard.only(operator, k.serveControl(c)))
	}
	k.handler = k.guard.protect(mux)
	return k
}

// ServeHTTP implements http.Handler.
func (k *Desk) ServeHTTP(w http.ResponseWriter, r *http.Request) { k.handler.ServeHTTP(w, r) }

// Close ends the pages' streams, for which http.Server.Shutdown would wait for ever. It returns nil.
func (k *Desk) Close() error {
	k.hub.close()
	return nil
}

// Links are the addresses of the pages. With a token each carries its own
// secret, and only Desk gives control.
type Links struct {
	Desk       string `json:"desk"`
	Commentary string `json:"commentary"`
	Overlay    string `json:"overlay"`
}

// Links returns the pages' addresses under base, such as "http://127.0.0.1:8080".
func (k *Desk) Links(base string) Links {
	link := func(a audience) string {
		address := strings.TrimSuffix(base, "/") + a.path()
		if k.guard.token != "" {
			address += "?token=" + url.QueryEscape(k.guard.tokenOf(a))
		}
		return address
	}
	return Links{Desk: link(operator), Commentary: link(commentary), Overlay: link(viewers)}
}

func (k *Desk) serveLinks(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(encode(k.Links(".")))
}
