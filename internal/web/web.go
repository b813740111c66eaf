// Package web holds the script and the colours that the desk's and Race Control's pages share.
package web

import (
	"embed"
	"io/fs"
	"net/http"
	"path"
)

//go:embed dom.js palette.css
var shared embed.FS

// Serve answers with the shared file of this name, or else with the one in a folder of the caller's own.
func Serve(w http.ResponseWriter, r *http.Request, own fs.FS, folder, name string) {
	if info, err := fs.Stat(shared, name); err == nil && !info.IsDir() {
		own, folder = shared, ""
	}
	http.ServeFileFS(w, r, own, path.Join(folder, name))
}
