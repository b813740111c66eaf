package desk

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/director/director"
	"github.com/director/director/phase"
	"github.com/director/director/phase/league"
)

func TestTheStewardsTokenRulesAndDoesNothingElse(t *testing.T) {
	r := startRig(t, setup{token: "a token"})
	v := r.until("a session", func(v director.View) bool { return v.SessionID != 0 })
	tokenIn := func(link string) string { return "token=" + url.QueryEscape(link[strings.Index(link, "=")+1:]) }
	own, car := tokenIn(r.links.Stewards), v.Race.Cars[0].Number
	want := func(status int, method, path, token string) string {
		t.Helper()
		got, body := ask(r.server.Config.Handler, method, path+map[bool]string{true: "&", false: "?"}[strings.Contains(path, "?")]+token, "")
		if got != status {
			t.Errorf("%s %s: %d %s, want %d", method, path, got, body, status)
		}
		return body
	}
	for name := range (&Desk{}).controls() {
		want(http.StatusUnauthorized, "POST", "/api/"+name, own)
	}
	want(http.StatusUnauthorized, "POST", "/api/session?counts=false", own)
	for _, path := range []string{"/", "/api/links", "/events/desk", "/commentary", "/overlay"} {
		want(http.StatusUnauthorized, "GET", path, own)
	}
	for _, link := range []string{r.links.Commentary, r.links.Overlay} {
		want(http.StatusUnauthorized, "POST", "/api/ruling?kind=disqualified&car="+car, tokenIn(link))
	}
	for _, misuse := range []string{"ruling?kind=seconds", "ruling?car=1&kind=seconds&amount=five", "ruling?car=1&kind=no-action&session=last", "undo"} {
		want(http.StatusBadRequest, "POST", "/api/"+misuse, own)
	}
	for _, wrong := range []string{"car=9999&kind=no-action", "kind=ban&car=" + car, "kind=seconds&amount=NaN&car=" + car} {
		want(http.StatusConflict, "POST", "/api/ruling?"+wrong, own)
	}
	for _, kind := range []string{"no-action", "seconds&amount=2.5", "places&amount=1", "points&amount=3", "disqualified", "investigation"} {
		want(http.StatusOK, "POST", "/api/ruling?car="+car+"&kind="+kind, own)
	}
	want(http.StatusOK, "POST", "/api/session?name=Sprint&counts=false", "token=a+token")
	var evening []eveningSession
	r.must(json.Unmarshal([]byte(want(http.StatusOK, "GET", "/api/evening", own)), &evening))
	if s := evening[0]; s.Name != "Sprint" || !s.LeftOut || len(s.Rulings) != 6 {
		t.Fatalf("the session is %+v", s)
	}
	want(http.StatusOK, "POST", fmt.Sprint("/api/undo?ruling=", evening[0].Rulings[4].ID), own)
	if got := phase.SanctionOf(r.View().Race.Rulings, car); got != (phase.Sanction{Investigated: true, Seconds: 2.5, Places: 1, Points: 3}) {
		t.Errorf("%+v stands against the car", got)
	}
}

func TestEachNewRulingAndUndoingHasItsCaptionOnce(t *testing.T) {
	v, s := twoClasses(), newScreen(t, Look{})
	old := phase.Ruling{ID: 1, Car: "2", Kind: phase.PointsDocked, Amount: 1}
	v.Evening, v.SessionID = league.Evening{{ID: 1, Renamed: "Heat", Rulings: []phase.Ruling{old}}, {ID: 2}}, 2
	amend := func(a league.Amendment) {
		var err error
		if v.Evening, err = v.Evening.Amend(a, 0); err != nil {
			t.Fatal(err)
		}
	}
	want := func(after time.Duration, want string) {
		t.Helper()
		var got string
		if c := s.watch(v, after).Ruling; c != nil {
			got = fmt.Sprintf("%s|%s|%s|%t", c.Session, c.Text, c.Detail, c.Undone)
		}
		if got != want {
			t.Errorf("the caption is %q, want %q", got, want)
		}
	}
	want(time.Second, "")
	amend(league.Amendment{Session: 1, Undo: 1})
	amend(league.Amendment{Session: 2, Ruling: &phase.Ruling{Car: "3", Kind: phase.SecondsAdded, Amount: 5, Reason: "Contact"}})
	v.Highlights = true
	want(2*rulingLasts, "")
	v.Highlights = false
	want(time.Second, "Heat|#2: 1 point docked||true")
	want(rulingLasts, "|#3: 5 s penalty|Contact|false")
	amend(league.Amendment{Session: 2, Undo: 1})
	want(0, "|#3: 5 s penalty|Contact|true")
	want(rulingLasts, "")
}

func TestTheChampionshipIsPagedAndTheTeamsFollow(t *testing.T) {
	v, l := twoClasses(), &league.League{Points: []float64{1}}
	for i := range 31 {
		l.Entries = append(l.Entries, league.Entry{Number: fmt.Sprint(100 + i), Class: "GT", Team: fmt.Sprint("Team ", i/2), Points: float64(50 - i)})
	}
	v.Rig.Setup.League = l
	var got []string
	for _, page := range after(t, v, show(overlayChampionship)).Results.Pages {
		got = append(got, fmt.Sprint(page.Teams, " ", page.Rows[0].Place, "+", len(page.Rows), " ", page.Rows[0].Points))
	}
	if got := strings.Join(got, ", "); got != "false 1+11 50, false 12+11 39, false 23+9 28, true 1+8 99, true 9+8 67" {
		t.Error(got)
	}
}
