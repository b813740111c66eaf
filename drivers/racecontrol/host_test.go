package racecontrol_test

import (
	"errors"
	"net/http"
	"testing"

	"github.com/director/director/drivers/racecontrol"
	"github.com/director/director/drivers/racecontrol/api"
	"github.com/director/director/drivers/racecontrol/internal/wire"
)

func TestAHostsOwnUsers(t *testing.T) {
	members := map[string]api.User{
		"booth":   {UserID: "booth", Roles: []string{"Treasurer", api.RaceDirector}},
		"fan":     {UserID: "fan", Roles: []string{"admin"}},
		"visitor": {UserID: "visitor", Roles: []string{api.Admin}, CenterID: "elsewhere"},
	}
	s := newSite(t, &racecontrol.Options{Authenticate: func(r *http.Request) (api.User, error) {
		if r.Header.Get("Cookie") == "broken" {
			return members["booth"], errors.New("the members' database is down")
		}
		return members[r.Header.Get("Cookie")], nil
	}})
	browser, night := s.as(""), object{"name": "x"}
	browser.send("GET /api/auth/user", nil, "Cookie", "booth").want(200, `"displayName":"booth"`, `"roles":["RaceDirector"]`)
	browser.send("GET /api/tokens", nil, "Cookie", "booth").want(403)
	for cookie, status := range map[string]int{"stranger": 401, "fan": 403, "visitor": 403, "broken": 500} {
		browser.send("POST /api/sessions", night, "Cookie", cookie).want(status).without("database")
	}
	browser.send("POST /api/sessions", night, "Cookie", "booth", "Sec-Fetch-Site", "cross-site").want(403, "another site")
	browser.send("POST /api/sessions", night, "Cookie", "booth", "Sec-Fetch-Site", "same-origin").want(201)
	s.send("GET /api/tokens", nil, "Cookie", "broken").want(200)

	t.Log("the host is asked again about a rig that holds a lease")
	rig := "POST /api/sessions/" + s.newSession(night) + "/rig/"
	lease := browser.send(rig+"checkin", wire.RigCheckin{DirectorID: "rig", Brief: rigBrief()}, "Cookie", "booth").want(200).text("checkinId")
	for range 3 {
		browser.send(rig+"report", object{}, "Cookie", "booth", wire.CheckinHeader, lease).want(200)
	}
	delete(members, "booth")
	browser.send(rig+"report", object{}, "Cookie", "booth", wire.CheckinHeader, lease).want(401)
}
