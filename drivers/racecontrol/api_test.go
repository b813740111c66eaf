package racecontrol_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/director/director/drivers/racecontrol"
	"github.com/director/director/drivers/store"
	"github.com/director/director/drivers/store/memory"
)

func TestTwoEditorsDoNotOverwriteEachOther(t *testing.T) {
	s := newSite(t, nil)
	for path, key := range map[string]string{"/api/center": "directorNotes", "/api/sessions/" + s.newSession(nil): "summary"} {
		s.send("PATCH "+path, object{key: "\ufeff# Notes\r\nLong holds."}).want(200, `"# Notes\nLong holds."`, `"version":2`)
		s.send("PATCH "+path, object{key: "Mine", "version": 2}).want(200)
		s.send("PATCH "+path, object{key: "Theirs", "version": 2}).want(409, "someone else")
		s.send("PATCH "+path, object{key: "Unread"}).want(428, "version")
		s.send("PATCH "+path, object{"name": "Renamed", "unknown": 1}).want(200, `"Mine"`, "Renamed")
		s.send("PATCH "+path, object{"style": object{"pace": 9}}).want(400, "pace is 9")
		s.send("PATCH "+path, "\ufeff{\r\n\"Style\": {\"Pace\": \"1.5\", \"featured\": [4, \"#07\"], \"talk\": \"NONE\"}\r\n}").
			want(200, `"style":{"featured":["4","07"],"pace":1.5,"talk":"none"}`)
	}
}

func TestSessions(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, nil)
		s.send("GET /api/sessions", nil).want(200, "[]")
		s.send("POST /api/sessions", object{"name": " "}).want(400, "name is missing")
		s.send("POST /api/sessions", object{"name": "x", "status": "deleted"}).want(400, "status")
		s.send("POST /api/sessions", object{"name": "x", "drivers": []object{{"displayName": "Nobody"}}}).want(400, "driver 1")
		s.send("POST /api/sessions", object{"name": "x", "drivers": []object{{"carNumber": "7"}, {"carNumber": 7}}}).want(400, "two drivers")
		var ids []string
		for i := range 4 {
			time.Sleep(time.Second)
			ids = append(ids, s.newSession(object{"name": fmt.Sprint("Race ", i)}))
		}
		s.send("GET /api/sessions/"+ids[0], nil).want(200, `"drivers":[]`, "./rig -sim iracing -server http://example.com -session "+ids[0])
		s.send("GET http://a;b$(c)/api/sessions/"+ids[0], nil).want(200, "-server URL -session")

		c := join(s, ids[2], "d_inst_1")
		c.play(c.next(field("green")))
		s.send("POST /api/sessions/"+ids[2]+"/feedback", object{"kind": "like", "sequenceId": c.finished}).want(201)
		center := s.send("GET /api/sessions/"+ids[2], nil).want(200, `"checkin":{"directorId":"d_inst_1"`).text("centerId")
		s.send("DELETE /api/sessions/"+ids[2], nil).want(204)
		s.send("GET /api/sessions/"+ids[2], nil).want(404)
		for _, q := range []store.Query{{Kind: "aired", Session: ids[2]}, {Kind: "feedback", Session: ids[2]}, {Kind: "plan"}, {Kind: "state"}, {Kind: "brief"}} {
			q.Center = center
			if docs, err := s.store.List(t.Context(), q); err != nil || len(docs) > 0 {
				t.Errorf("%s outlives its session: %d, %v", q.Kind, len(docs), err)
			}
		}
		for query, want := range map[string][]string{"limit=2": {"Race 3", "Race 1"}, "before=" + ids[1]: {"Race 0"}} {
			var names []string
			for _, listed := range read[[]struct{ Name string }](s.send("GET /api/sessions?"+query, nil).want(200)) {
				names = append(names, listed.Name)
			}
			if diff := cmp.Diff(want, names); diff != "" {
				t.Errorf("%s: %s", query, diff)
			}
		}
	})
}

func TestLibrary(t *testing.T) {
	s := newSite(t, nil)
	s.send("GET /api/library", nil).want(200, "[]")
	timed := object{
		"id": "timed", "category": "builtin", "metadata": object{"ownKey": 1}, "variables": []object{{"name": "car", "default": "07"}},
		"steps": []object{{"intent": "broadcast.showLiveCam", "payload": object{"carNum": "${car}"}}},
	}
	s.send("POST /api/library", []object{sequenceFile("a/b"), timed}).want(200, `"imported":2,"total":2`)
	s.send("POST /api/library", sequenceFile("c")).want(200, `"imported":1,"total":3`)
	s.send("POST /api/library", []object{sequenceFile("d"), {"id": "e"}}).want(400, "sequence 2")
	s.send("POST /api/library", []object{sequenceFile("d"), sequenceFile("d")}).want(400, "two sequences")
	s.send("PUT /api/library/d", sequenceFile("e")).want(400, "path")
	s.send("GET /api/library/d", nil).want(404)
	s.send("GET /api/library/a%2Fb", nil).want(200)
	s.send("DELETE /api/library/c", nil).want(204)
	s.send("DELETE /api/library/c", nil).want(404)
	s.send("GET /api/director/v1/sequences?category=builtin", nil).want(200, "timed").without("a/b")
	s.send("GET /api/director/v1/sequences/timed", nil).want(200, `"carNum":"2007"`).without("variables")

	exported, other := s.send("GET /api/library", nil).want(200, `"ownKey":1`).Body.String(), newSite(t, nil)
	other.send("POST /api/library", exported).want(200)
	other.send("GET /api/library", nil).want(200, exported)

	var many []object
	for i := range 999 {
		many = append(many, object{"id": fmt.Sprint(i), "steps": []object{{"intent": "system.log", "payload": object{"message": "x"}}}})
	}
	s.send("POST /api/library", many).want(413, "1000 sequences")
}

func TestHistoryAndPlansExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, &racecontrol.Options{Retention: 8 * 24 * time.Hour})
		session := s.newSession(nil)
		upload := object{"aired": []object{
			{"sequence": object{"id": "seq_1", "name": "A", "metadata": object{"templateId": "a"}}, "start": 0, "end": 9, "ending": "completed"},
			{"sequence": object{"id": "seq_2", "name": "B", "metadata": object{"templateId": "b"}}, "start": 9, "end": 20, "ending": "completed"},
		}}
		path := "/api/sessions/" + session
		s.send("POST "+path+"/history", upload).want(204)
		s.send("POST "+path+"/history", upload).want(204)
		s.send("POST "+path+"/history", object{"aired": []object{{"start": 1}}}).want(400, "id")
		s.send("GET "+path+"/scorecard", nil).want(200, `"sequences":2,"airtimeSec":20`, `"figures":[{"group"`)
		s.send("GET "+path+"/history?before=seq_2", nil).want(200, "seq_1").without("seq_2")
		s.send("POST "+path+"/feedback", object{"kind": "Skip", "sequenceId": "seq_2"}).want(201, `"templateId":"b"`)
		s.send("POST "+path+"/feedback", object{"kind": "love", "sequenceId": "seq_2"}).want(400, "like, skip or override")
		s.send("GET "+path+"/feedback", nil).want(200, `"kind":"skip"`)

		c := join(s, session, "d_inst_1")
		s.send("DELETE "+c.path+"/checkin", nil, "X-Checkin-Id", c.id).want(204)
		held := join(s, s.newSession(nil), "d_inst_2")
		time.Sleep(6 * 24 * time.Hour)
		s.send("GET "+path+"/plan", nil).want(200, `"templates":[{`)
		time.Sleep(25 * time.Hour)
		s.send("GET "+path+"/plan", nil).want(200, `"templates":[]`)
		s.send("GET "+path+"/history", nil).want(200, "seq_1")
		held.next(field("green")).want(200, `"templateId":"builtin-`)
		time.Sleep(24 * time.Hour)
		s.send("GET "+path+"/history", nil).want(200, "[]")
		s.send("GET /api/lessons", nil).want(200, `{"templateId":"b","name":"B","used":1,"liked":0,"skipped":1}`)
	})
}

func TestLimits(t *testing.T) {
	s := newSite(t, nil)
	list := func(item string, n int) string { return "[" + strings.Repeat(item+",", n-1) + item + "]" }
	for body, want := range map[string]struct {
		status int
		phrase string
	}{
		`{"name":"` + strings.Repeat("x", 1<<20) + `"}`:               {413, "1024 KiB"},
		`{"x":` + strings.Repeat("[", 100_000):                        {400, "nests deeper"},
		`{"name":"x","x":` + list("1", 1001) + `}`:                    {400, "limit of 1000"},
		`{"name":"x","x":` + list(list("1", 600), 600) + `}`:          {400, "250000 values"},
		`{"name":"x","summary":"` + strings.Repeat("é", 20001) + `"}`: {400, "limit is 20000"},
		`{"name":"x","drivers":` + list(`{"rigId":"a"}`, 101) + `}`:   {400, "limit is 100"},
		`{"name":"\"` + strings.Repeat("[,", 90) + `"}`:               {201, "raceSessionId"},
		`{"name":"x","x":` + list("1", 1000) + `}`:                    {201, "raceSessionId"},
		"{\n\"name\": x}": {400, "line 2"},
		"":                {400, "not JSON"},
		`{"name":{}}`:     {400, "name: must be"},
	} {
		s.send("POST /api/sessions", body).want(want.status, want.phrase)
	}
	s.send("GET /api/sessions?limit=1001", nil).want(400, "limit")
	s.send("GET /api/sessions/%00%ff", nil).want(404)
}

// No body, however wrong, is the server's fault.
func TestOddBodiesAreRefusedOrServed(t *testing.T) {
	s := newSite(t, nil)
	session := s.newSession(nil)
	c := join(s, session, "d_inst_1")
	ids := strings.NewReplacer("{raceSessionId}", session, "{sequenceId}", "x", "{tokenId}", "x")
	for _, op := range s.operations() {
		if strings.HasPrefix(op, "DELETE") {
			continue
		}
		for _, body := range []string{
			"null", "[]", "[null]", "7", `""`, "{}", `{"events":[null,7],"sequences":[null],"drivers":[null],"aired":[null],"style":null,"payload":null}`,
			`{"id":"\u0000","aired":[{"sequence":{"id":"\u0000"}}],"race":{"cars":[{}]},"story":{"kind":"replay"},"history":[{}]}`,
			`{"raceContext":{"drivers":[{},{"carNumber":"x","pos":-1,"lapsCompleted":-1}],"battles":[{"cars":[]}],"recentEvents":[{}],"sessionTimeElapsedSec":1e300}}`,
			`{"id":"a","race":{"cars":[{"number":"1"}],"battles":[{}],"events":[{"kind":"pass"}]},"stage":{"intents":["broadcast.showLiveCam"]},"story":{"kind":"battle"},"maxMs":-1}`,
		} {
			if a := s.send(ids.Replace(op), body, "X-Checkin-Id", c.id); a.Code == 500 {
				t.Errorf("%s fails on %s", op, body)
			}
		}
	}
}

func TestRepliesMatchTheOpenAPIDocument(t *testing.T) {
	s := newSite(t, nil)
	session := s.newSession(object{"name": "x", "drivers": []object{{"carNumber": "4", "displayName": "Lando"}}})
	s.send("POST /api/library", sequenceFile("x")).want(200)
	c := join(s, session, "d_inst_1")
	c.play(c.next(field("green")))
	c.play(c.next(field("green")))
	s.send("POST /api/sessions/"+session+"/history", object{"broadcast": object{"id": "b"}, "page": "<p>"}).want(204)
	s.edit("/api/sessions/"+session, object{"points": "10 6", "scoring": object{"poleBonus": 1}})
	s.send("PUT /api/sessions/"+session+"/entries", threeDrivers).want(200)
	s.rule(session, s.upload(session, finished(1, 1, 2)), "1", "seconds", 5)
	compiler := jsonschema.NewCompiler()
	check(t, compiler.AddResource("mem://api", s.send("GET /openapi.json", nil).want(200, `"openapi":"3.1.0"`, "directorNotes").Body))
	for _, op := range s.operations() {
		path, isGet := strings.CutPrefix(op, "GET ")
		if !isGet || strings.HasSuffix(path, ".csv") {
			continue
		}
		schema, err := compiler.Compile("mem://api#/paths/" + strings.ReplaceAll(path, "/", "~1") + "/get/responses/200/content/application~1json/schema")
		check(t, err)
		reply := s.send(strings.NewReplacer("{raceSessionId}", session, "{sequenceId}", "x", "{broadcastId}", "b").Replace(op), nil).want(200)
		if err := schema.Validate(read[any](reply)); err != nil || schema.Validate("text") == nil {
			t.Errorf("%s: %#v", op, err)
		}
	}
}

type failingStore struct {
	store.Store
	err error
}

func (f *failingStore) Get(ctx context.Context, key store.Key) (store.Document, error) {
	if f.err != nil {
		return store.Document{}, f.err
	}
	return f.Store.Get(ctx, key)
}

func TestAStoreThatFailsIsLoggedAndNotShown(t *testing.T) {
	db, log := &failingStore{Store: memory.New()}, &bytes.Buffer{}
	s := siteOn(t, db, &racecontrol.Options{Logger: slog.New(slog.NewTextHandler(log, nil))})
	db.err = errors.New("db.internal is down")
	s.send("GET /healthz", nil).want(503).without("db.internal")
	s.send("GET /api/center", nil).want(500).without("db.internal")
	if !strings.Contains(log.String(), "db.internal is down") || strings.Contains(log.String(), adminToken) {
		t.Errorf("the log is %s", log)
	}
	db.err = nil
	s.send("GET /healthz", nil).want(200)
	check(t, s.handler.Close())
	s.send("GET /healthz", nil).want(503)
}

func TestOptionsAreChecked(t *testing.T) {
	for _, opts := range []racecontrol.Options{
		{OIDCIssuer: "https://login.example"}, {OIDCIssuer: "login.example", OIDCAudience: "a"}, {PublicURL: "control.example"}, {Retention: -1},
		{OIDCIssuer: "https://login.microsoftonline.com/common/v2.0", OIDCAudience: "a"},
	} {
		if _, err := racecontrol.NewHandler(memory.New(), &opts); err == nil {
			t.Errorf("%+v is accepted", opts)
		}
	}
	s := newSite(t, &racecontrol.Options{PublicURL: "https://example.com/control/"})
	s.send("POST /api/sessions", object{"name": "x"}).want(201, "-server https://example.com/control -session")
}
