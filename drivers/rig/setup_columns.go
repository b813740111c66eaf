package rig

import (
	"net/http"

	"github.com/director/director/drivers/entrylist"
)

// serveColumns says how the entry list in use is read or, for a POST, how the body would be. It answers
// for a faulty list too, since another choice of columns may mend it. Putting the list to use names the fault.
func (s *setup) serveColumns(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodPost {
		sheet, _ := entrylist.Read(r.Body, r.URL.Query().Get("columns"))
		sendJSON(w, sheet)
		return
	}
	set := s.rig.settings.Load()
	sheet, _ := entrylist.Load(set.Entries, set.Columns)
	sendJSON(w, sheet)
}
