package compat_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/director/director/drivers/racecontrol"
	"github.com/director/director/drivers/store"
)

// adminToken is known only to the databases in testdata.
const adminToken = "a token for old test databases"

type object = map[string]any

// A server is Race Control without a network. It is also the transport of its clients.
type server struct {
	*racecontrol.Handler
	t *testing.T
}

func serve(t *testing.T, db store.Store) server {
	return server{must(racecontrol.NewHandler(db, nil))(t), t}
}

func (s server) RoundTrip(r *http.Request) (*http.Response, error) {
	reply := httptest.NewRecorder()
	s.ServeHTTP(reply, r)
	return reply.Result(), nil
}

// call sends a request such as "GET /api/center", and returns its reply.
func (s server) call(request string, body any) (reply any) {
	s.t.Helper()
	method, path, _ := strings.Cut(request, " ")
	r, w := httptest.NewRequest(method, path, bytes.NewReader(must(json.Marshal(body))(s.t))), httptest.NewRecorder()
	r.Header.Set("Authorization", "Bearer "+adminToken)
	if s.ServeHTTP(w, r); w.Code >= 300 {
		s.t.Fatalf("%s: %d %s", request, w.Code, w.Body)
	}
	check(s.t, json.Unmarshal(w.Body.Bytes(), &reply))
	return reply
}

func readServerDatabase(t *testing.T, f folder) any {
	return readServer(t, openDatabase(t, f.unpack(t, "server.db.gz")))
}

// readServer also checks that each stored session can be the first round of a season.
func readServer(t *testing.T, db store.Store) any {
	s := serve(t, db)
	defer func() { check(t, s.Close()) }()
	replies := object{}
	for _, part := range []string{"center", "tokens", "library", "lessons", "sessions"} {
		replies[part] = s.call("GET /api/"+part, nil)
	}
	for _, listed := range replies["sessions"].([]any) {
		session := listed.(object)
		delete(session, "rigCommand") // its wording is not stored
		for _, part := range []string{"history", "feedback", "plan"} {
			replies[session["name"].(string)+" "+part] = s.call("GET /api/sessions/"+session["raceSessionId"].(string)+"/"+part, nil)
		}
		next := s.call("POST /api/sessions", object{"copyOf": session["raceSessionId"]}).(object)
		results := s.call("GET /api/sessions/"+next["raceSessionId"].(string)+"/results", nil)
		check(t, holds(results, object{"follows": object{"name": session["name"]}}, "a copy's results"))
	}
	return replies
}
