package scorecard

import (
	"html/template"
	"io"
)

var page = template.Must(template.New("report").Parse(`<!doctype html><meta charset="utf-8"><title>Broadcast report</title><pre>{{.}}</pre>`))

// WriteReport writes one self-contained HTML page about the broadcast so far.
func (r *Recorder) WriteReport(w io.Writer) error { return page.Execute(w, r.Scorecard().String()) }
