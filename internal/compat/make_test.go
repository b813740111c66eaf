package compat_test

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/director/director"
	"github.com/director/director/drivers/racecontrol"
	"github.com/director/director/drivers/racecontrol/client"
	"github.com/director/director/drivers/sim/recording"
	"github.com/director/director/drivers/store"
	"github.com/director/director/drivers/store/sqlite"
	"github.com/director/director/internal/harness/racegen"
	"github.com/director/director/sequence"
)

// make writes this version's recording and databases, and what it reads back.
func (f folder) make(t *testing.T) {
	if _, err := os.Stat(f.path("read.json.gz")); err == nil {
		t.Fatalf("%s is kept for good; choose another folder", f)
	}
	f.makeRecording(t)
	f.makeDatabase(t, "rig.db.gz", f.useAsRig)
	f.makeDatabase(t, "server.db.gz", f.useAsServer)
	read := object{}
	for name, reader := range readers {
		read[name] = reader(t, f)
	}
	f.pack(t, "read.json.gz", must(json.Marshal(read))(t))
}

func (f folder) makeRecording(t *testing.T) {
	race := must(racegen.Custom(racegen.Options{Seed: 1, Cars: 8, Classes: 2, Laps: 3, Hz: 1, RollingStart: true, Stops: 1, DriverSwaps: true}))(t)
	file := must(recording.Create(f.path("race.jsonl.gz")))(t)
	for {
		u, err := race.Next(t.Context())
		if errors.Is(err, io.EOF) {
			break
		}
		check(t, errors.Join(err, file.Write(u)))
	}
	check(t, file.Close())
}

func (f folder) makeDatabase(t *testing.T, name string, use func(*testing.T, store.Store)) {
	path := filepath.Join(t.TempDir(), "new.db")
	db := must(sqlite.Open(t.Context(), path))(t)
	use(t, db)
	check(t, db.Close())
	f.pack(t, name, must(os.ReadFile(path))(t))
}

func (f folder) useAsRig(t *testing.T, db store.Store) {
	h := rigHistory(db)
	first := f.direct(t, director.NewLocal(&director.LocalOptions{Store: db, Center: h.Center, Session: h.Session}), 0)[0]
	like := sequence.Feedback{ID: "like-1", Kind: "like", TemplateID: first.Sequence.Metadata.TemplateID, Story: first.Story}
	check(t, h.Report(t.Context(), nil, []sequence.Feedback{like}))
	check(t, h.Conclude(t.Context()))
}

func (f folder) useAsServer(t *testing.T, db store.Store) {
	s := serve(t, db)
	defer func() { check(t, s.Close()) }()
	must(s.Bootstrap(t.Context(), adminToken))(t)
	s.call("PATCH /api/center", object{
		"version": s.call("GET /api/center", nil).(object)["version"], "name": "Pit Straight", "directorNotes": "## Pacing\nLong holds.",
		"obsScenes": object{"s1": "Seat 1", "s2": "Race"}, "sceneRoles": object{"main": "s2"}, "style": f.config(t).Style,
	})
	s.call("POST /api/library", f.sequence(t))
	token := s.call("POST /api/tokens", object{"name": "Rig 1"}).(object)["token"].(string)
	id := s.call("POST /api/sessions", object{
		"name": "Friday", "summary": "Two rivals.", "style": object{"talk": "little"},
		"drivers": []object{{"carNumber": "07", "rigId": "rig-1", "obsSceneId": "s1", "displayName": "Inés"}},
	}).(object)["raceSessionId"].(string)
	control := must(racecontrol.NewClient("http://localhost", id, token, &client.Options{Name: "Rig 1", HTTPClient: &http.Client{Transport: s}}))(t)
	first := f.direct(t, control, 0)[0]
	s.call("POST /api/sessions/"+id+"/feedback", object{"kind": "skip", "sequenceId": first.Sequence.ID})
}

func (f folder) pack(t *testing.T, name string, data []byte) {
	file := must(os.Create(f.path(name)))(t)
	zipped := must(gzip.NewWriterLevel(file, gzip.BestCompression))(t)
	must(zipped.Write(data))(t)
	check(t, errors.Join(zipped.Close(), file.Close()))
}
