package compat_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/director/director/drivers/rig"
	"github.com/director/director/internal/docstore"
)

// These are the values that were typed and uploaded on the set-up page of a0e51ff.
const typed = `{
	"settings": {"sim": "demo:sprint", "speed": 20, "seed": 7, "replays": true, "discord": false},
	"own": {"acc": "127.0.0.1:9001", "accPassword": "nor this"},
	"secrets": {"obsPassword": "not a \"real\" one"},
	"look": {"title": "Tuesday Cup", "accent": "#ff8000", "graphics": {"wipe": false}},
	"config": {
		"scenes": {"main": "Race"}, "style": {"pace": 1.3, "talk": "little"},
		"drivers": [{"number": "007", "name": "Ee-nez", "onboard": "Seat 1"}],
		"wordings": {"caption-win": ["${target.name} gewinnt"], "grid": []},
		"league": {"points": [25, 18, 15], "entries": [
			{"number": "007", "name": "Inés Apex", "team": "Orange", "class": "Pro", "points": 43},
			{"number": "7", "name": "Bo Brake", "team": "Blue", "class": "Am", "points": 12.5}
		]}
	}
}`

func TestASavedSetUpOpensWholeWithItsUploads(t *testing.T) {
	f, home := folder("testdata/second"), t.TempDir()
	check(t, os.CopyFS(home, os.DirFS(f.path("home"))))
	s := rig.NewSettings(rig.Simulator{Name: "acc", Settings: []rig.Setting{{Key: "acc"}, {Key: "accPassword", Variable: "ACC_PASSWORD"}}})
	s.Home = home
	check(t, s.LoadSaved())
	opened := must(must(rig.New(s, nil))(t).Rehearsal(t.Context()))(t)
	defer func() { check(t, opened.Close()) }()

	var got, want any
	check(t, json.Unmarshal([]byte(typed), &want))
	check(t, json.Unmarshal(must(json.Marshal(object{"settings": s, "own": s.Own, "secrets": s.Secrets, "look": s.Look, "config": opened.Options.Config}))(t), &got))
	check(t, holds(got, want, ""))
	check(t, s.Look.CheckFiles())
	if s.Delay != 8*time.Second || s.Highlights != 3*time.Minute || s.ModelTimeout != 3*time.Second || s.Look.Logo == "" || s.Look.Stylesheet == "" ||
		s.DB != filepath.Join(home, "likes.db") || s.Record != filepath.Join(home, "race.jsonl.gz") {
		t.Errorf("the settings are %+v", s)
	}
	if library := opened.Options.Library; len(library) != 1 || fmt.Sprint(library[0].Steps) != fmt.Sprint(f.sequence(t).Steps) {
		t.Errorf("the library is %+v", library)
	}
	liked := 0
	for _, lesson := range must(docstore.History{Store: openDatabase(t, f.unpack(t, "home/likes.db.gz"))}.Lessons(t.Context()))(t) {
		liked += lesson.Liked
	}
	if liked != 1 {
		t.Errorf("the database has %d likes, and was given one", liked)
	}
}
