package racecontrol_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/director/director"
	"github.com/director/director/drivers/racecontrol/api"
	"github.com/director/director/drivers/racecontrol/client"
	"github.com/director/director/drivers/racecontrol/internal/wire"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/executor/scorecard"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase"
	"github.com/director/director/phase/league"
)

const threeDrivers = "Number,Name,Points\n1,Ada Quill,80\n2,Ben Orrow,70\n3,Cy Tamsin,0"

// raced returns a race that begins in a minute.
func raced(cars ...int) league.Evening {
	time.Sleep(time.Minute)
	return finished(time.Now().UnixMilli(), cars...)
}

// finished returns a race that ended with some cars in this order, two seconds apart.
func finished(id int64, cars ...int) league.Evening {
	result := &phase.Result{Type: phase.Race, Stage: phase.Final}
	for i, car := range cars {
		result.Cars = append(result.Cars, phase.Placing{
			Position: i + 1, ClassPosition: i + 1, Number: fmt.Sprint(car), Driver: racetest.Name(car - 1), Laps: 5, Finished: true, IntervalSec: float64(2 * min(i, 1)),
		})
	}
	return league.Evening{{ID: id, Session: phase.Session{ID: fmt.Sprint(id), Type: phase.Race}, To: 400, Timed: result}}
}

func (s *site) firstRound() string {
	id := s.newSession(object{"name": "Round 1", "points": "10, 6, 4"})
	s.send("PUT /api/sessions/"+id+"/entries", threeDrivers).want(200)
	return id
}

func (s *site) copyOf(id string) string { return s.newSession(object{"copyOf": id}) }

func (s *site) upload(session string, e league.Evening) int64 {
	s.t.Helper()
	s.send("POST /api/sessions/"+session+"/history", director.Report{Evening: e}).want(204)
	return e[0].ID
}

func (s *site) rule(session string, race int64, car, kind string, amount float64) {
	s.t.Helper()
	s.send("POST /api/sessions/"+session+"/results", object{"session": race, "ruling": object{"car": car, "kind": kind, "amount": amount}}).want(200)
}

func (s *site) results(session string) api.Results {
	s.t.Helper()
	return read[api.Results](s.send("GET /api/sessions/"+session+"/results", nil).want(200))
}

func (s *site) wantTable(session, want string) {
	s.t.Helper()
	var rows []string
	for _, row := range s.results(session).Drivers {
		rows = append(rows, fmt.Sprintf("#%s %v", row.Number, row.Points))
	}
	if got := strings.Join(rows, ", "); got != want {
		s.t.Errorf("the table is %s, want %s", got, want)
	}
}

func TestASeasonFollowsCorrectionsAndOutlastsDeletions(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, nil)
		// The rounds are made before any is raced.
		first := s.firstRound()
		second := s.copyOf(first)
		third := s.copyOf(second)
		rig := s.client(third, client.Options{})
		checkIn(t, rig, rigBrief())
		race := s.upload(first, raced(1, 2, 3))
		s.upload(second, raced(3, 2, 1))
		s.wantTable(third, "#1 94, #2 82, #3 14")

		report(t, rig, director.Report{})
		s.edit("/api/sessions/"+first, object{"status": "completed"})
		s.rule(first, race, "1", "seconds", 3)
		s.wantTable(third, "#1 90, #2 86, #3 14")
		if c := report(t, rig, director.Report{}).Config; c == nil || c.League.Entries[1].Points != 86 {
			t.Errorf("a later round's rig is ordered %+v", c)
		}
		s.edit("/api/sessions/"+first, object{"scoring": object{"races": object{"Race": "20; 6; 4"}}})
		s.wantTable(third, "#2 96, #1 90, #3 14")

		s.send("DELETE /api/sessions/"+second, nil).want(204)
		s.rule(first, race, "3", "points", 1)
		s.wantTable(third, "#2 96, #1 90, #3 13")
		s.send("DELETE /api/sessions/"+first, nil).want(204)
		s.wantTable(s.copyOf(third), "#2 96, #1 90, #3 13")
		s.send("DELETE /api/sessions/"+third+"/carried", nil).want(204)
		s.wantTable(third, "#1 80, #2 70, #3 0")
	})
}

func TestRulingsMadeAtOnceInSeveralRoundsAllCount(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, nil)
		id, races := s.firstRound(), map[string]int64{}
		for range 4 {
			races[id], id = s.upload(id, raced(1, 2, 3)), s.copyOf(id)
		}
		var all sync.WaitGroup
		for round, race := range races {
			for range 5 {
				all.Go(func() { siteOn(t, s.store, nil).rule(round, race, "1", "points", 1) })
			}
		}
		all.Wait()
		s.wantTable(id, "#1 100, #2 94, #3 16")
	})
}

func TestANewEntryListNeverGetsItsPointsTwice(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, nil)
		first := s.firstRound()
		race := s.upload(first, raced(1, 2, 3))
		second := s.copyOf(first)
		entries := "/api/sessions/" + second + "/entries"
		for _, file := range []string{
			threeDrivers, s.send("GET "+entries+".csv", nil).want(200, "Ada Quill,,,,,90,P1").Body.String(),
			s.send("GET /api/sessions/"+first+"/entries.csv?after=true", nil).want(200, ",90,").Body.String(),
		} {
			s.send("PUT "+entries+"?points=ask", file).want(200)
			s.wantTable(second, "#1 90, #2 76, #3 4")
		}

		t.Log("a driver misses a round, and another takes the number")
		s.send("PUT "+entries, "Number,Name\n1,Ada Quill\n2,Di Falk").want(200)
		third := s.copyOf(second)
		s.send("PUT /api/sessions/"+third+"/entries", "Number,Name\n1,Ada Quill\n2,Di Falk\n9,Ben Orrow").want(200)
		s.rule(first, race, "2", "points", 1)
		s.wantTable(third, "#1 90, #9 75, #2 0")

		const ownSums = "Number,Name,Points\n1,Ada Quill,85"
		s.send("PUT "+entries+"?points=ask", ownSums).want(409, "Ada Quill 85 points, and the earlier rounds 90")
		s.send("PUT "+entries, ownSums).want(200)
		s.rule(first, race, "1", "points", 1)
		s.wantTable(second, "#1 85")
	})
}

func TestNoRaceCountsTwiceThroughAnotherNightOrRound(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// A bubble begins in 2000, when an id is too small to be taken for a time.
		time.Sleep(time.Until(time.Date(2027, 3, 19, 20, 0, 0, 0, time.UTC)))
		s := newSite(t, nil)
		id := s.firstRound()
		path, old := "/api/sessions/"+id, raced(1, 2, 3)
		s.upload(id, old)
		next := s.copyOf(id)
		s.upload(next, old)
		s.wantTable(next, "#1 90, #2 76, #3 4")

		time.Sleep(24 * time.Hour)
		practice := raced(3)
		practice[0].Session.Type, practice[0].Timed.Type = phase.Practice, phase.Practice
		s.upload(id, practice)
		s.wantTable(id, "#1 90, #2 76, #3 4")
		s.upload(id, raced(2, 1, 3))
		s.wantTable(id, "#1 86, #2 80, #3 4")
		s.send("GET "+path, nil).want(200, "earlier night")

		s.send("POST "+path+"/results", object{"session": old[0].ID, "leftOut": false}).want(200)
		s.upload(id, raced(3))
		s.wantTable(id, "#1 96, #2 86, #3 18")
		s.send("GET "+path, nil).without("earlier night")

		t.Log("the session is given its own standings, and raced again")
		s.send("PUT "+path+"/entries", s.send("GET "+path+"/entries.csv?after=true", nil).Body.String()).want(200)
		s.wantTable(id, "#1 96, #2 86, #3 18")
		time.Sleep(24 * time.Hour)
		s.upload(id, raced(1, 2, 3))
		s.wantTable(id, "#1 106, #2 92, #3 22")
	})
}

func TestAStewardOnlyRules(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, nil)
		id := s.firstRound()
		race := s.upload(id, raced(1, 2, 3))
		steward := s.as(s.send("POST /api/tokens", object{"name": "Stewards", "role": "Steward"}).text("token")).client(id, client.Options{})
		docked := league.Amendment{Session: race, Ruling: &phase.Ruling{ID: 7, Car: "1", Kind: phase.PointsDocked, Amount: 2}}
		for _, a := range []league.Amendment{docked, docked} {
			racetest.Must(steward.Amend(t.Context(), a))(t)
		}
		s.wantTable(id, "#1 88, #2 76, #3 4")
		for want, a := range map[string]league.Amendment{
			"only make and undo": {Session: race, LeftOut: new(true)}, "no car": {Session: race, Ruling: &phase.Ruling{Car: "8", Kind: phase.NoAction}},
		} {
			if _, err := steward.Amend(t.Context(), a); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
		racetest.Must(steward.Amend(t.Context(), league.Amendment{Session: race, Undo: 7}))(t)
		if got := racetest.Must(steward.Results(t.Context()))(t); got.Drivers[0].Points != 90 {
			t.Errorf("after the undo: %+v", got.Drivers)
		}
	})
}

func TestResultsOutlastAnOutageAndADemoLeavesNone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, nil)
		id := s.firstRound()
		demo := s.client(id, client.Options{Demo: true})
		checkIn(t, demo, rigBrief())
		report(t, demo, director.Report{Evening: raced(3, 2, 1)})
		rig := s.client(id, client.Options{Outbox: t.TempDir()})
		checkIn(t, rig, rigBrief())
		s.down.Store(true)
		for range 2 {
			if _, err := rig.Report(t.Context(), director.Report{Evening: raced(1, 2, 3)}); !errors.Is(err, director.ErrNoResend) {
				t.Fatal(err)
			}
		}
		s.down.Store(false)
		beat(t, rig, 2*time.Second)
		s.wantTable(id, "#1 100, #2 82, #3 8")
	})
}

// direct runs a rig that remembers nothing on a race from one second of it, until stop.
func direct(t *testing.T, c *client.Client, tape racetest.Tape, from int, config director.Config) (d *director.Director, stop func()) {
	rest := append(racetest.Tape{}, tape[5*from:]...)
	rest[0].Session = tape[0].Session
	score := &scorecard.Recorder{}
	c.ShareScorecard(score)
	d = racetest.Must(director.New(sim.Paced(rest.Play(), 1), &director.Options{Control: c, Config: config, OnRace: score.Race, OnAired: score.Aired}))(t)
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- d.Run(ctx) }()
	return d, func() {
		cancel()
		check(t, <-done)
	}
}

func TestARestartedRigTakesUpItsRaceAndRulingsGoBothWays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, nil)
		id := s.firstRound()
		race := racetest.NewScript(3, 300)
		race.Session.TotalLaps, race.Session.Cars[2].Account = 6, "303"
		tape, own := racetest.Record(race, 0), director.Config{}
		own.League = &league.League{Points: []float64{99}, Scoring: league.Scoring{MinDistancePercent: 50}}
		_, stop := direct(t, s.client(id, client.Options{}), tape, 0, own)
		time.Sleep(120 * time.Second)
		s.rule(id, s.results(id).Sessions[0].ID, "1", "seconds", 5)
		stop()
		s.send("GET /api/sessions/"+id, nil).want(200, `"points":[10,6,4]`, `"minDistancePercent":50`)

		s = siteOn(t, s.store, nil)
		d, stop := direct(t, s.client(id, client.Options{}), tape, 125, own)
		time.Sleep(60 * time.Second)
		check(t, d.Amend(league.Amendment{Ruling: &phase.Ruling{Car: "3", Kind: phase.PointsDocked, Amount: 1}}))
		s.rule(id, s.results(id).Sessions[0].ID, "2", "points", 2)
		time.Sleep(2 * time.Second)
		s.wantTable(id, "#1 86, #2 78, #3 3")
		if e := d.View().Evening; len(e) != 1 || len(e[0].Rulings) != 3 || len(s.results(id).Sessions) != 1 {
			t.Errorf("the rig's evening is %+v", e)
		}
		stop()

		view, seconds := read[api.ScorecardView](s.send("GET /api/sessions/"+id+"/scorecard", nil).want(200)), 0.0
		for _, car := range view.Airtime {
			seconds += car.Seconds
		}
		if view.AirtimeSec > 100 || view.Result.Cars[0].Number != "2" || seconds < 160 || view.Broadcast.Accounts["303"] != "3" {
			t.Errorf("the scorecard is of %.0f s with %.0f s of airtime, and its result is %+v", view.AirtimeSec, seconds, view.Result)
		}
	})
}

func TestARegisteredNameIsShownAndARespeltOneIsNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, nil)
		id := s.newSession(object{"name": "x", "drivers": []object{{"carNumber": "1", "displayName": "Ay-da"}, {"carNumber": "2", "rigId": "rig-2"}}})
		d, stop := direct(t, s.client(id, client.Options{}), racetest.Record(racetest.NewScript(3, 60), 0), 0, director.Config{})
		defer stop()
		time.Sleep(5 * time.Second)
		s.send("POST /api/publisher/sessions/"+id+"/register", object{"rigId": "rig-2", "driverName": "Flo Vance"}).want(200)
		time.Sleep(3 * time.Second)
		if cars := d.View().Race.Cars; cars[0].Driver != "Ada Quill" || cars[1].Driver != "Flo Vance" {
			t.Errorf("%s and %s are shown", cars[0].Driver, cars[1].Driver)
		}
	})
}

func TestASegmentIsScheduled(t *testing.T) {
	s := newSite(t, nil)
	s.send("POST /api/sessions", object{"name": "x", "segments": []object{{"sequence": "sponsor", "when": "soon"}}}).want(400, "segments.when")
	id := s.newSession(object{"name": "x", "segments": []object{{"sequence": "sponsor", "everyMin": 15}}})
	s.send("GET /api/sessions/"+id, nil).want(200, "no sequence")
	s.send("POST /api/library", sequenceFile("sponsor")).want(200)
	s.send("GET /api/sessions/"+id, nil).without("no sequence")
	rig := s.client(id, client.Options{})
	checkIn(t, rig, rigBrief())
	if got := report(t, rig, director.Report{}).Config.Segments; len(got) != 1 || got[0].EveryMin != 15 {
		t.Errorf("the rig is ordered %+v", got)
	}
}

func TestALargeReportIsKeptOrRefusedAloud(t *testing.T) {
	s := newSite(t, nil)
	path, page := "/api/sessions/"+s.newSession(nil), strings.Repeat("<td>A lap</td>", 600_000)
	u := wire.Upload{Broadcast: api.Broadcast{ID: "day"}}
	check(t, u.SetPage([]byte(page)))
	s.send("POST "+path+"/history", u).want(204)
	if got := read[api.ReportPage](s.send("GET "+path+"/broadcasts/day/report", nil).want(200)); got.HTML != page {
		t.Errorf("%d bytes of %d came back", len(got.HTML), len(page))
	}
	if err := u.SetPage(make([]byte, 25<<20)); err == nil || !strings.Contains(err.Error(), "24 MiB") {
		t.Errorf("a report over the limit: %v", err)
	}
}

func TestSearchFindsTheDateAsShownAndEnteredNames(t *testing.T) {
	s := newSite(t, nil)
	id := s.firstRound()
	s.edit("/api/sessions/"+id, object{"raceDate": "2027-09-19"})
	for _, q := range []string{"19+Sept+2027", "Sep+19,+2027", "19.09.2027", "orrow+sep"} {
		s.send("GET /api/sessions?q="+q, nil).want(200, id)
	}
	s.send("GET /api/sessions?q=orrow+oct", nil).want(200).without(id)
}
