package racecontrol_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/director/director/drivers/racecontrol"
	"github.com/director/director/drivers/racecontrol/client"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/store"
	"github.com/director/director/drivers/store/memory"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
	"github.com/director/director/planner"
	"github.com/director/director/sequence"
)

const adminToken = "an-admin-token-for-tests"

// An object is JSON as a caller writes it, which these tests must not take from the server's types.
type object = map[string]any

// A site is a handler called in process, so that it also works in a synctest bubble.
type site struct {
	t       *testing.T
	handler *racecontrol.Handler
	store   store.Store
	token   string
	// down fails requests before they arrive, and deaf after they are served.
	down, deaf *atomic.Bool
}

func newSite(t *testing.T, opts *racecontrol.Options) *site { return siteOn(t, memory.New(), opts) }

func siteOn(t *testing.T, db store.Store, opts *racecontrol.Options) *site {
	t.Helper()
	h, err := racecontrol.NewHandler(db, opts)
	check(t, err)
	t.Cleanup(func() { check(t, h.Close()) })
	_, err = h.Bootstrap(t.Context(), adminToken)
	check(t, err)
	return &site{t, h, db, adminToken, new(atomic.Bool), new(atomic.Bool)}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (s *site) as(token string) *site {
	other := *s
	other.token = token
	return &other
}

func (s *site) RoundTrip(r *http.Request) (*http.Response, error) {
	if s.down.Load() {
		return nil, errors.New("connection refused")
	}
	w := httptest.NewRecorder()
	s.handler.ServeHTTP(w, r.Clone(r.Context()))
	if s.deaf.Load() {
		return nil, io.ErrUnexpectedEOF
	}
	return w.Result(), nil
}

type answer struct {
	*httptest.ResponseRecorder
	t    *testing.T
	call string
}

// send makes a call such as "GET /api/center". A string is sent as it is. Headers come in pairs.
func (s *site) send(call string, body any, headers ...string) answer {
	s.t.Helper()
	raw, isRaw := body.(string)
	if !isRaw && body != nil {
		data, err := json.Marshal(body)
		check(s.t, err)
		raw = string(data)
	}
	method, path, _ := strings.Cut(call, " ")
	r := httptest.NewRequestWithContext(context.Background(), method, path, strings.NewReader(raw))
	if s.token != "" {
		r.Header.Set("Authorization", "Bearer "+s.token)
	}
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	w := httptest.NewRecorder()
	s.handler.ServeHTTP(w, r)
	return answer{w, s.t, call}
}

// want checks the status, and that the body holds some phrases.
func (a answer) want(status int, phrases ...string) answer {
	a.t.Helper()
	if a.Code != status {
		a.t.Fatalf("%s: status %d, want %d: %.400s", a.call, a.Code, status, a.Body)
	}
	for _, phrase := range phrases {
		if !bytes.Contains(a.Body.Bytes(), []byte(phrase)) {
			a.t.Fatalf("%s: no %s in %.1000s", a.call, phrase, a.Body)
		}
	}
	return a
}

func (a answer) without(phrase string) {
	a.t.Helper()
	if bytes.Contains(a.Body.Bytes(), []byte(phrase)) {
		a.t.Fatalf("%s: %s is in %.1000s", a.call, phrase, a.Body)
	}
}

func read[T any](a answer) (value T) {
	a.t.Helper()
	check(a.t, json.Unmarshal(a.Body.Bytes(), &value))
	return value
}

func (a answer) text(key string) string {
	a.t.Helper()
	value, _ := read[object](a)[key].(string)
	if value == "" {
		a.t.Fatalf("%s: no %s in %.400s", a.call, key, a.Body)
	}
	return value
}

func (s *site) newSession(fields object) string {
	s.t.Helper()
	if fields == nil {
		fields = object{"name": "Friday sprint"}
	}
	return s.send("POST /api/sessions", fields).want(201).text("raceSessionId")
}

// edit patches a centre or a session as an editor does: it reads the version first.
func (s *site) edit(path string, fields object) {
	s.t.Helper()
	fields["version"] = read[object](s.send("GET "+path, nil).want(200))["version"]
	s.send("PATCH "+path, fields).want(200)
}

type planReply struct {
	sequence.Plan
	Planning bool
	Trouble  string
}

func (s *site) plan(session string) planReply {
	s.t.Helper()
	return read[planReply](s.send("GET /api/sessions/"+session+"/plan", nil).want(200))
}

func (s *site) history(session string) []sequence.Aired {
	s.t.Helper()
	return read[[]sequence.Aired](s.send("GET /api/sessions/"+session+"/history?limit=1000", nil).want(200))
}

func (s *site) client(session string, opts client.Options) *client.Client {
	s.t.Helper()
	opts.HTTPClient = &http.Client{Transport: s}
	c, err := racecontrol.NewClient("http://control.test/", session, s.token, &opts)
	check(s.t, err)
	return c
}

func rigBrief() planner.Brief {
	return planner.Brief{
		Session: timing.Session{Session: phase.Session{Type: phase.Race}, Cars: []timing.Entry{{Number: "4", Account: "1004"}, {Number: "33"}}},
		Rig: sequence.Rig{Capabilities: sequence.Capabilities{
			Intents:      []sequence.Capability{{Intent: sequence.IntentShowLiveCam, Active: true}, {Intent: sequence.IntentSwitchScene, Active: true}},
			CameraGroups: sim.UsualCameras(), Scenes: []string{"Race_Director", "Rig 1 Onboard"},
		}},
	}
}

func sequenceFile(id string) object {
	return object{"id": id, "name": "Signature " + id, "category": "custom", "steps": []object{
		{"id": "a", "intent": "broadcast.showLiveCam", "payload": object{"carNum": "${targetDriver}", "camGroup": "Blimp"}},
		{"id": "b", "intent": "system.wait", "payload": object{"durationMs": 7000}},
	}}
}
