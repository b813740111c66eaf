package racecontrol_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/director/director/drivers/racecontrol"
	"github.com/director/director/drivers/racecontrol/api"
	"github.com/director/director/drivers/store/memory"
)

// A league's site lets its own members in by their cookie, and calls the API with its types.
func ExampleOptions_authenticate() {
	must := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	signedIn := map[string]api.User{"k3y": {UserID: "steward", Roles: []string{api.RaceDirector}}}
	handler, err := racecontrol.NewHandler(memory.New(), &racecontrol.Options{
		Authenticate: func(r *http.Request) (member api.User, _ error) {
			if cookie, missing := r.Cookie("league"); missing == nil {
				member = signedIn[cookie.Value]
			}
			return member, nil
		},
	})
	must(err)
	defer handler.Close()
	_, err = handler.Bootstrap(context.Background(), "")
	must(err)

	body, err := json.Marshal(api.NewSession{SessionEdit: api.SessionEdit{Name: new("Friday sprint")}})
	must(err)
	for _, cookie := range []string{"k3y", "guess"} {
		request, response := httptest.NewRequest(http.MethodPost, "/api/sessions", bytes.NewReader(body)), httptest.NewRecorder()
		request.AddCookie(&http.Cookie{Name: "league", Value: cookie})
		handler.ServeHTTP(response, request)
		var session api.SessionView
		must(json.NewDecoder(response.Body).Decode(&session))
		fmt.Printf("%d %q %q\n", response.Code, session.Name, session.Status)
	}
	// Output:
	// 201 "Friday sprint" "planned"
	// 401 "" ""
}
