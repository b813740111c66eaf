package racecontrol

import (
	"embed"
	"fmt"
	"net/http"

	"github.com/director/director/internal/web"
)

//go:embed pages/web
var pageFiles embed.FS

const pagePolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// addPages serves the pages to anyone: they hold no data, and call the API with
// the token that is typed in. Their links are relative, so a path prefix works.
func (h *Handler) addPages() {
	h.mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) { servePageFile(w, r, "page.html") })
	h.mux.HandleFunc("GET /web/{file}", func(w http.ResponseWriter, r *http.Request) { servePageFile(w, r, r.PathValue("file")) })
	h.mux.HandleFunc("GET /web/host.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		w.Header().Set("Cache-Control", "no-cache")
		fmt.Fprintf(w, "export const hostHasUsers = %t;\n", h.opts.Authenticate != nil)
	})
	handle(h, route{on: "POST /api/markdown-previews", does: "Parse notes or a summary for display", typed: true}, previewMarkdown)
}

func servePageFile(w http.ResponseWriter, r *http.Request, name string) {
	w.Header().Set("Content-Security-Policy", pagePolicy)
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.Header().Set("Cache-Control", "no-cache")
	web.Serve(w, r, pageFiles, "pages/web", name)
}
