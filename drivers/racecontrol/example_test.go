package racecontrol_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/director/director"
	"github.com/director/director/drivers/racecontrol"
	"github.com/director/director/drivers/sim/synthetic"
	"github.com/director/director/drivers/store/memory"
	"github.com/director/director/sequence"
)

// A centre's server, a session on it, and a rig that directs a race through it.
func Example() {
	must := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	ctx := context.Background()
	handler, err := racecontrol.NewHandler(memory.New(), nil)
	must(err)
	defer handler.Close()
	token, err := handler.Bootstrap(ctx, "")
	must(err)
	server := httptest.NewServer(handler)
	defer server.Close()

	request, err := http.NewRequest(http.MethodPost, server.URL+"/api/sessions", strings.NewReader(`{"name": "Friday sprint"}`))
	must(err)
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := server.Client().Do(request)
	must(err)
	defer response.Body.Close()
	var session struct{ RaceSessionID string }
	must(json.NewDecoder(response.Body).Decode(&session))

	control, err := racecontrol.NewClient(server.URL, session.RaceSessionID, token, nil)
	must(err)
	race, err := synthetic.Custom(synthetic.Options{Cars: 6, Laps: 1})
	must(err)
	_, err = director.Rehearse(ctx, race, &director.Options{
		Control: control,
		OnPlan:  func(p sequence.Plan) { fmt.Println("plan", p.Revision, "for a", p.SessionType) },
	})
	must(err)
	// Output: plan 1 for a race
}
