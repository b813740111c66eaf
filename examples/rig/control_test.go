package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/director/director/drivers/racecontrol"
	"github.com/director/director/drivers/store/memory"
	"github.com/director/director/sequence"
)

func TestDirectsThroughAServer(t *testing.T) {
	handler, err := racecontrol.NewHandler(memory.New(), nil)
	must(t, err)
	defer handler.Close()
	token, err := handler.Bootstrap(t.Context(), "")
	must(t, err)
	server := httptest.NewServer(handler)
	defer server.Close()
	call := func(method, path, body string, answer any) {
		request, reply := httptest.NewRequest(method, path, strings.NewReader(body)), httptest.NewRecorder()
		request.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}}
		handler.ServeHTTP(reply, request)
		must(t, json.Unmarshal(reply.Body.Bytes(), answer))
	}
	var session struct{ RaceSessionID string }
	call(http.MethodPost, "/api/sessions", `{"name": "Club night"}`, &session)
	check := func(id string) string {
		return start(t, "-check", "-server", server.URL, "-session", id).succeeds().stderr.String()
	}

	t.Setenv("DIRECTOR_TOKEN", "not-the-one")
	wantText(t, check(session.RaceSessionID), "MISSING  server", "token was refused")
	t.Setenv("DIRECTOR_TOKEN", token)
	wantText(t, check("misspelt"), `no session "misspelt"`)
	wantText(t, check(session.RaceSessionID), "has the session", "Ready.")

	rig := start(t, "-server", server.URL, "-session", session.RaceSessionID, "-speed", "30", "-listen", anyPort)
	eventually(t, "what aired to reach the server", func() bool {
		var history []sequence.Aired
		call(http.MethodGet, "/api/sessions/"+session.RaceSessionID+"/history?demo=true", "", &history)
		return slices.ContainsFunc(history, func(a sequence.Aired) bool { return !a.Unconfirmed && len(a.Shots) > 0 })
	})

	rig.awaitNotice("this is a demo")

	standby := start(t, "-server", server.URL, "-session", session.RaceSessionID, "-speed", "30", "-listen", anyPort, "-force")
	rig.awaitNotice("is directing this session")
	standby.stop()

	server.Close()
	rig.awaitNotice("no answer from Race Control")
	rig.awaitSequences(2)
	rig.stop()
	if said := rig.stdout.String() + rig.stderr.String(); strings.Contains(said, token) {
		t.Errorf("the token was printed:\n%s", said)
	}
	wantText(t, check(session.RaceSessionID), "MISSING  server", "start the server")
}
