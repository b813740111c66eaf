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
	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/synthetic"
	"github.com/director/director/drivers/store/memory"
	"github.com/director/director/sequence"
)

// Race Control under a path of your own server, and a director that joins it on air.
func ExampleNewHandler_prefix() {
	must := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	mux := http.NewServeMux()
	server := httptest.NewServer(mux)

	// The handler never sees the prefix, so PublicURL must name it.
	base := server.URL + "/race-control"
	handler, err := racecontrol.NewHandler(memory.New(), &racecontrol.Options{PublicURL: base})
	must(err)
	defer handler.Close()
	defer server.Close()
	mux.Handle("/race-control/", http.StripPrefix("/race-control", handler))
	token, err := handler.Bootstrap(ctx, "")
	must(err)

	request, err := http.NewRequestWithContext(ctx, http.MethodPost, base+"/api/sessions", strings.NewReader(`{"name": "Club night"}`))
	must(err)
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := server.Client().Do(request)
	must(err)
	defer response.Body.Close()
	var session struct{ RaceSessionID, RigCommand string }
	must(json.NewDecoder(response.Body).Decode(&session))
	fmt.Println("rigs are sent to the prefix:", strings.Contains(session.RigCommand, base))

	control, err := racecontrol.NewClient(base, session.RaceSessionID, token, nil)
	must(err)
	race, err := synthetic.Custom(synthetic.Options{Cars: 6, Minutes: 1})
	must(err)
	d, err := director.New(sim.Paced(race, 1), &director.Options{
		Control: control,
		OnPlan: func(p sequence.Plan) {
			fmt.Println("joined, with a plan for a", p.SessionType)
			stop()
		},
	})
	must(err)
	must(d.Run(ctx))
	// Output:
	// rigs are sent to the prefix: true
	// joined, with a plan for a race
}
