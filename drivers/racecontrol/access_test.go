package racecontrol_test

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"github.com/director/director/drivers/racecontrol"
	"github.com/director/director/drivers/store"
	"github.com/director/director/drivers/store/memory"
)

// operations lists every call that the OpenAPI document does, which is every one that is routed.
func (s *site) operations() (calls []string) {
	document := read[struct{ Paths map[string]object }](s.as("").send("GET /openapi.json", nil).want(200))
	for path, methods := range document.Paths {
		for method := range methods {
			calls = append(calls, strings.ToUpper(method)+" "+path)
		}
	}
	slices.Sort(calls)
	return calls
}

func TestEveryRouteIsGuarded(t *testing.T) {
	ours := newSite(t, nil)
	ours.edit("/api/center", object{"directorNotes": "PRIVATE notes", "name": "PRIVATE centre"})
	session := ours.newSession(object{"name": "PRIVATE race", "drivers": []object{{"carNumber": "4", "displayName": "PRIVATE driver"}}})
	ours.send("PUT /api/library/PRIVATE", sequenceFile("PRIVATE")).want(200)
	made := ours.send("POST /api/tokens", object{"name": "PRIVATE rig"}).want(201)
	director, center := ours.as(made.text("token")), ours.send("GET /api/center", nil).text("id")
	steward := ours.as(ours.send("POST /api/tokens", object{"name": "Stewards", "role": "steward"}).want(201).text("token"))
	client := join(ours, session, "d_inst_1")
	client.next(race("green", "4", "33")).want(200)
	// The walk asks for a new plan, removes the entry list and begins a season, and must change nothing else.
	before, _, _ := strings.Cut(ours.send("GET /api/sessions/"+session, nil).Body.String(), `"expiresAt"`)
	before = strings.Replace(before, `"version":1`, `"version":3`, 1)

	_, theirToken, err := ours.handler.AddCenter(t.Context(), "Next door")
	check(t, err)
	theirs := ours.as(theirToken)
	adminOnly := []string{
		"PATCH /api/center", "GET /api/tokens", "POST /api/tokens", "DELETE /api/tokens/{tokenId}", "POST /api/library",
		"PUT /api/library/{sequenceId}", "DELETE /api/library/{sequenceId}", "DELETE /api/sessions/{raceSessionId}",
	}
	ids := strings.NewReplacer("{raceSessionId}", session, "{sequenceId}", "PRIVATE", "{tokenId}", made.text("id"))
	operations := ours.operations()
	if len(operations) < 40 || slices.ContainsFunc(adminOnly, func(op string) bool { return !slices.Contains(operations, op) }) {
		t.Fatalf("the document lacks routes: %q", operations)
	}
	for _, op := range operations {
		call := ids.Replace(op)
		if op == "GET /healthz" {
			ours.as("").send(call, nil).want(200)
			continue
		}
		for _, token := range []string{"", "dir_unknown", "a.b.c"} {
			if a := ours.as(token).send(call, "{}").want(401); a.Header().Get("WWW-Authenticate") == "" {
				t.Errorf("%s does not say how to sign in", op)
			}
		}
		if slices.Contains(adminOnly, op) {
			director.send(call, "{}").want(403, "Admin")
		} else if a := director.send(call, "["); a.Code == 401 || a.Code == 403 || a.Code == 500 {
			t.Errorf("%s as a RaceDirector: %d %s", op, a.Code, a.Body)
		}
		if a := steward.send(call, "["); (a.Code != 403) != (op == "GET /api/auth/user" || strings.HasSuffix(op, "/results")) {
			t.Errorf("%s as a Steward: %d %s", op, a.Code, a.Body)
		}
		theirs.send(call+"?centerId="+center, "{}").want(403)
		switch a := theirs.send(call, "{}", "X-Checkin-Id", client.id); {
		case op == "PUT /api/library/{sequenceId}":
			// They may use the same id in their own library.
			a.want(400)
		case call != op:
			a.want(404)
		default:
			a.without("PRIVATE")
			a.without(session)
		}
	}
	theirs.send("POST /api/telemetry/events", object{"events": []object{{"id": "e", "raceSessionId": session, "type": "FLAG_RED"}}}).want(202, `"invalid":1`)
	theirs.send("PUT /api/library/PRIVATE", object{"id": "PRIVATE", "steps": []object{{"intent": "system.log", "payload": object{"message": "x"}}}}).want(200)
	ours.send("GET /api/library/PRIVATE", nil).want(200, "Blimp")
	ours.send("GET /api/sessions/"+session, nil).want(200, before)
	ours.as("").send("GET /metrics", nil).want(200).without(session)
}

func TestTokens(t *testing.T) {
	s := newSite(t, nil)
	made := s.send("POST /api/tokens", object{"name": "Rig 1", "role": "race director"}).want(201, `"role":"RaceDirector"`)
	rig := s.as(made.text("token"))
	rig.send("GET /api/auth/user", nil).want(200, `"displayName":"Rig 1"`, `"roles":["RaceDirector"]`, `"centerId":"ctr_`)
	s.send("POST /api/tokens", object{"name": "x", "role": "Owner"}).want(400, "Admin or RaceDirector")
	listed := s.send("GET /api/tokens", nil).want(200, "Rig 1")
	listed.without(rig.token)
	listed.without("hash")

	docs, err := s.store.List(t.Context(), store.Query{Kind: "token-hash"})
	if check(t, err); len(docs) != 2 {
		t.Fatalf("%d tokens are stored, want 2", len(docs))
	}
	for _, doc := range docs {
		if stored := doc.ID + string(doc.Body); strings.Contains(stored, rig.token) || strings.Contains(stored, adminToken) {
			t.Errorf("a token is stored in the clear: %s", stored)
		}
	}

	s.send("DELETE /api/tokens/"+made.text("id"), nil).want(204)
	rig.send("GET /api/center", nil).want(401, "revoked")
	s.send("DELETE /api/tokens/"+made.text("id"), nil).want(404)
	first := s.send("GET /api/auth/user", nil).text("userId")
	s.send("DELETE /api/tokens/"+first, nil).want(409, "last Admin")

	second := s.as(s.send("POST /api/tokens", object{"name": "Second", "role": "Admin"}).text("token"))
	second.send("DELETE /api/tokens/"+first, nil).want(204)
	_, err = s.handler.Bootstrap(t.Context(), adminToken)
	check(t, err)
	s.send("GET /api/center", nil).want(401, "revoked")
	_, err = s.handler.Bootstrap(t.Context(), " a-new-token-after-losing-all\r\n")
	check(t, err)
	s.as("a-new-token-after-losing-all").send("GET /api/tokens", nil).want(200, "Second")
}

func TestServersStartingTogetherMakeOneCentre(t *testing.T) {
	db, tokens := memory.New(), make([]string, 8)
	var all sync.WaitGroup
	for i := range tokens {
		h, err := racecontrol.NewHandler(db, nil)
		check(t, err)
		defer h.Close()
		all.Go(func() {
			var err error
			if tokens[i], err = h.Bootstrap(t.Context(), ""); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if tokens = slices.DeleteFunc(tokens, func(token string) bool { return token == "" }); len(tokens) != 1 {
		t.Fatalf("%d tokens were made, want 1", len(tokens))
	}
	siteOn(t, db, nil).as(tokens[0]).send("GET /api/tokens", nil).want(200)
}

func TestOIDC(t *testing.T) {
	newKey := func() *rsa.PrivateKey {
		key, err := rsa.GenerateKey(rand.Reader, 2048)
		check(t, err)
		return key
	}
	key := newKey()
	issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(object{
			"issuer": "http://" + r.Host, "jwks_uri": "http://" + r.Host + "/keys",
			"keys": []jose.JSONWebKey{{Key: &key.PublicKey, Algorithm: "RS256", Use: "sig"}},
		})
	}))
	defer issuer.Close()
	s := newSite(t, &racecontrol.Options{OIDCIssuer: issuer.URL, OIDCAudience: "api://control"})
	signed := func(key *rsa.PrivateKey, changes object) *site {
		claims := object{
			"iss": issuer.URL, "aud": "api://control", "sub": "u1", "exp": time.Now().Add(time.Hour).Unix(),
			"name": "Night shift", "preferred_username": "night@example.com", "roles": []string{"RaceDirector"},
		}
		maps.Copy(claims, changes)
		signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.RS256, Key: key}, nil)
		check(t, err)
		token, err := jwt.Signed(signer).Claims(claims).Serialize()
		check(t, err)
		return s.as(token)
	}
	other, _, err := s.handler.AddCenter(t.Context(), "Next door")
	check(t, err)
	const who = "GET /api/auth/user"
	signed(key, nil).send(who, nil).want(200, s.send("GET /api/center", nil).text("id"), "Night shift", "night@example.com")
	signed(key, nil).send("GET /api/tokens", nil).want(403)
	signed(key, object{"roles": []string{"Admin"}}).send("GET /api/tokens", nil).want(200)
	signed(key, object{"centerId": other}).send(who, nil).want(200, "Next door")
	signed(key, object{"centerId": "ctr_nowhere"}).send(who, nil).want(403)
	signed(key, object{"roles": []string{"Viewer"}}).send(who, nil).want(403, "roles claim")
	signed(key, object{"aud": "api://another"}).send(who, nil).want(401, "audience")
	signed(key, object{"iss": "https://another.example"}).send(who, nil).want(401)
	signed(key, object{"exp": time.Now().Add(-time.Hour).Unix()}).send(who, nil).want(401, "expired")
	signed(newKey(), nil).send(who, nil).want(401, "signature")

	// A server whose issuer is down still serves its own tokens.
	missing := httptest.NewServer(http.NotFoundHandler())
	defer missing.Close()
	cutOff := newSite(t, &racecontrol.Options{OIDCIssuer: missing.URL, OIDCAudience: "api://control"})
	cutOff.as(signed(key, nil).token).send(who, nil).want(503)
	cutOff.send(who, nil).want(200)
}
