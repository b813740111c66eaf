package racecontrol_test

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/director/director"
	"github.com/director/director/drivers/racecontrol"
	"github.com/director/director/drivers/sim/synthetic"
	"github.com/director/director/drivers/store/sqlite"
)

// Every version must open the databases in testdata. To add one, run
//
//	go test ./drivers/racecontrol -run Databases -new-fixture NAME
var newFixture = flag.String("new-fixture", "", "write testdata/`NAME`.db and NAME.json, which must not exist, as this version stores things")

// A fixture is what a database's server answered when it was written. Both files are kept for good.
type fixture struct {
	// Replies are by call. A later version may add fields to them.
	Replies                     map[string]any
	Session, CheckinID          string
	DirectorToken, RevokedToken string
}

func openCopy(t *testing.T, path string) *site {
	data, err := os.ReadFile(path)
	check(t, err)
	path = filepath.Join(t.TempDir(), "copy.db")
	check(t, os.WriteFile(path, data, 0o600))
	db, err := sqlite.Open(t.Context(), path)
	check(t, err)
	t.Cleanup(func() { check(t, db.Close()) })
	h, err := racecontrol.NewHandler(db, &racecontrol.Options{Voice: echo{}})
	check(t, err)
	t.Cleanup(func() { check(t, h.Close()) })
	return &site{t: t, handler: h, store: db, token: adminToken}
}

// lacks returns the path of something in want that got does not have, or "".
func lacks(got, want any, path string) string {
	switch want := want.(type) {
	case object:
		fields, _ := got.(object)
		for key, value := range want {
			if at := lacks(fields[key], value, path+"."+key); at != "" {
				return at
			}
		}
	case []any:
		items, isList := got.([]any)
		if !isList || len(items) != len(want) {
			return path
		}
		for i := range want {
			if at := lacks(items[i], want[i], path+"[]"); at != "" {
				return at
			}
		}
	default:
		if got != want {
			return path
		}
	}
	return ""
}

// A bubble's clock always starts at the same instant, so a fixture's plan and lease have not expired.
func TestDatabasesOfEveryVersionOpenWhole(t *testing.T) {
	if *newFixture != "" {
		synctest.Test(t, func(t *testing.T) { writeFixture(t, filepath.Join("testdata", *newFixture)) })
	}
	paths, _ := filepath.Glob("testdata/*.db")
	if len(paths) == 0 {
		t.Fatal("there is no fixture")
	}
	for _, path := range paths {
		synctest.Test(t, func(t *testing.T) {
			var f fixture
			data, err := os.ReadFile(strings.TrimSuffix(path, ".db") + ".json")
			check(t, err)
			check(t, json.Unmarshal(data, &f))
			s := openCopy(t, path)
			for call, want := range f.Replies {
				if at := lacks(read[any](s.send(call, nil).want(200)), want, "reply"); at != "" {
					t.Errorf("%s: %s differs at %s", path, call, at)
				}
			}
			if token, err := s.handler.Bootstrap(t.Context(), ""); token != "" || err != nil {
				t.Errorf("%s is taken for an empty database (%v)", path, err)
			}
			s.as(f.RevokedToken).send("GET /api/center", nil).want(401, "revoked")
			s.send("POST /api/tts", object{"text": "Green"}).want(200, "Kore says")
			c := &originalClient{site: s.as(f.DirectorToken), path: "/api/director/v1/sessions/" + f.Session, id: f.CheckinID, elapsed: 625}
			c.next(field("green")).want(200, "A queued command", `"carNum":"2007"`)
		})
	}
}

func writeFixture(t *testing.T, name string) {
	if _, err := os.Stat(name + ".db"); err == nil {
		t.Fatalf("%s.db is kept for good; choose another name", name)
	}
	db, err := sqlite.Open(t.Context(), name+".db")
	check(t, err)
	t.Cleanup(func() { check(t, db.Close()) })
	s := siteOn(t, db, nil)
	s.edit("/api/center", object{
		"name": "Pit Straight", "directorNotes": "## Pacing\nLong holds. Café lights stay on.", "style": object{"pace": 0.8},
		"obsScenes": object{"s1": "Rig 1 Onboard", "s2": "Race_Director"}, "sceneRoles": object{"main": "s2"},
	})
	s.send("POST /api/library", sequenceFile("signature")).want(200)
	s.send("PATCH /api/auth/user/voice", object{"voice": "Kore"}).want(200)
	revoked := s.send("POST /api/tokens", object{"name": "Old rig"})
	s.send("DELETE /api/tokens/"+revoked.text("id"), nil).want(204)
	f := fixture{Replies: object{}, RevokedToken: revoked.text("token"), DirectorToken: s.send("POST /api/tokens", object{"name": "Rig 1"}).text("token")}

	past := s.newSession(nil)
	source, err := synthetic.Custom(synthetic.Options{Cars: 4, Laps: 1})
	check(t, err)
	aired, err := director.Rehearse(t.Context(), source, nil)
	check(t, err)
	s.send("POST /api/sessions/"+past+"/history", director.Report{Aired: aired[:3]}).want(204)
	s.send("POST /api/sessions/"+past+"/feedback", object{"kind": "like", "sequenceId": aired[0].Sequence.ID}).want(201)
	s.edit("/api/sessions/"+past, object{"status": "completed"})

	f.Session = s.newSession(object{"name": "Duo", "summary": "Two rivals.", "style": object{"talk": "little"}, "drivers": []object{
		{"carNumber": "4", "rigId": "rig-1", "obsSceneId": "s1", "displayName": "Team Orange"},
	}})
	c := join(s, f.Session, "d_inst_1")
	c.play(c.next(field("green")))
	c.play(c.next(field("green")))
	c.publish("SPIN_DETECTED", "07", 0)
	s.send("POST "+c.path+"/commands", object{"intent": "system.log", "payload": object{"message": "A queued command"}}).want(201)
	f.CheckinID = c.id
	for _, path := range []string{
		"center", "tokens", "library", "lessons", "sessions", "sessions/" + past + "/history", "sessions/" + past + "/feedback",
		"sessions/" + f.Session + "/history", "sessions/" + f.Session + "/plan",
	} {
		f.Replies["GET /api/"+path] = read[any](s.send("GET /api/"+path, nil).want(200))
	}
	// The command's wording is not stored.
	for _, session := range f.Replies["GET /api/sessions"].([]any) {
		delete(session.(object), "rigCommand")
	}
	data, err := json.Marshal(f)
	check(t, err)
	check(t, os.WriteFile(name+".json", append(data, '\n'), 0o644))
}
