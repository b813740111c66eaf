package racecontrol_test

import (
	"errors"
	"io"
	"slices"
	"testing"

	"github.com/director/director/drivers/sim/synthetic"
	"github.com/director/director/executor/scorecard"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// sample says of a race only what the original client would.
func sample(r *phase.RaceContext) object {
	flags := "green"
	if r.Flags.Caution || r.Flags.Yellow {
		flags = "caution"
	}
	context := object{"sessionType": "Race", "sessionFlags": flags, "lapsRemain": r.LapsRemain, "totalLaps": r.Session.TotalLaps, "carCount": len(r.Cars)}
	var drivers []object
	for _, car := range r.Cars[:min(20, len(r.Cars))] {
		if r.State.BeforeStart() {
			car.Laps = -1
		}
		drivers = append(drivers, object{
			"carNumber": car.Number, "pos": car.Position, "classPosition": car.ClassPosition, "driverName": car.Driver, "carClass": car.Class,
			"lapsCompleted": car.Laps, "bestLap": car.BestLapSec, "lastLap": car.LastLapSec, "isOnTrack": !car.Status.InPits(), "gapToAhead": car.GapSec,
		})
	}
	if context["drivers"] = drivers; r.LeaderLap > 1 {
		context["leaderLap"] = r.LeaderLap - 1
	}
	return context
}

func TestOriginalClientRunsAWholeRace(t *testing.T) {
	s := newSite(t, nil)
	s.newSession(nil)
	center := s.send("GET /api/auth/user", nil).want(200).text("centerId")
	session, _ := read[[]object](s.send("GET /api/director/v1/sessions?centerId="+center, nil).want(200))[0]["raceSessionId"].(string)
	c := join(s, session, "d_inst_1")
	for _, template := range read[[]object](s.send("GET "+c.path+"/templates?checkinId="+c.id, nil).want(200, `"source":"ai-planner"`)) {
		if _, prose := template["applicability"].(string); !prose || template["checkinId"] != c.id {
			t.Fatalf("the client would discard %v", template)
		}
	}

	source, err := synthetic.New("oval", 1)
	check(t, err)
	var tracker timing.Tracker
	var was phase.RaceContext
	var spun []string
	var freeAt, longest float64
	var sent, incidents, shown int
	for {
		u, err := source.Next(t.Context())
		if errors.Is(err, io.EOF) {
			break
		}
		check(t, err)
		if u.Session != nil {
			check(t, tracker.SetSession(*u.Session))
		}
		events, err := tracker.Update(u.Frame)
		check(t, err)
		now := tracker.Snapshot()
		c.elapsed = now.Time
		for _, e := range events {
			if e.Kind == phase.EventIncident {
				c.publish("SPIN_DETECTED", e.Car, now.Time-e.Time)
				spun = append(spun, e.Car)
			}
		}
		for kind, raised := range map[string]bool{
			"FLAG_YELLOW_FULL_COURSE": now.Flags.Caution && !was.Flags.Caution, "FLAG_WHITE": now.Flags.White && !was.Flags.White,
			"RACE_CHECKERED": now.Flags.Checkered && !was.Flags.Checkered, "RACE_GREEN": was.State.BeforeStart() && !now.State.BeforeStart(),
		} {
			if raised {
				c.publish(kind, "", 0)
			}
		}
		if was = now; now.Time < freeAt {
			continue
		}
		p := c.play(c.next(sample(&now)))
		sent, freeAt, longest = sent+1, c.elapsed, max(longest, p.seconds)
		if len(p.cars) == 0 || slices.ContainsFunc(p.cars, func(car string) bool { return now.Car(car) == nil }) {
			t.Fatalf("at %.0f s the camera goes to %q", now.Time, p.cars)
		}
		if len(spun) > 0 {
			if incidents++; slices.Contains(spun, p.cars[0]) {
				shown++
			}
		}
		spun = nil
	}
	s.send("DELETE "+c.path+"/checkin", nil, "X-Checkin-Id", c.id).want(204)

	history := s.history(session)
	card := read[scorecard.Scorecard](s.send("GET /api/sessions/"+session+"/scorecard", nil).want(200))
	t.Logf("%d sequences of at most %.1f s; %d of %d incidents opened the next\n%s", sent, longest, shown, incidents, card)
	if longest > 10.001 || incidents == 0 || shown*10 < incidents*8 {
		t.Errorf("the longest sequence took %.1f s, and %d of %d incidents opened the next one", longest, shown, incidents)
	}
	if len(history) != sent || card.Unconfirmed != 1 || card.Templates < 10 || card.AirtimeSec < was.Time*0.98 {
		t.Errorf("%d sequences were sent in %.0f s, and the history has %d", sent, was.Time, len(history))
	}
	for _, kind := range []sequence.StoryKind{
		sequence.StoryGrid, sequence.StoryStart, sequence.StoryBattle, sequence.StoryCaution, sequence.StoryRestart, sequence.StoryVictory,
	} {
		if !slices.ContainsFunc(history, func(a sequence.Aired) bool { return a.Story.Kind == kind }) {
			t.Errorf("no sequence tells of the %s", kind)
		}
	}
	if !slices.IsSortedFunc(history, func(a, b sequence.Aired) int { return int(a.Start - b.Start) }) {
		t.Error("the history is out of order")
	}
	s.send("GET /api/lessons", nil).want(200, card.TopTemplate)
}
