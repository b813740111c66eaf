package lmutest

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"math"
	"slices"

	"github.com/director/director/internal/harness/racegen"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

const stepSec = 0.2

// scoring tells a generated race as the game would.
type scoring struct {
	race    *racegen.Race
	session *timing.Session
	frame   timing.Frame
	// cars are by slot.
	cars    []Car
	touches []contact
	greenAt float64
}

// advance plays the race up to a time. After its end the clock runs on, with the cars in their garages.
func (s *scoring) advance(to float64) {
	for s.session == nil || s.frame.Time+stepSec <= to+1e-6 {
		u, err := s.race.Next(context.Background())
		if err != nil {
			s.frame.Time += stepSec
			for i := range s.cars {
				s.cars[i].park()
			}
			continue
		}
		if s.session, s.frame = cmp.Or(u.Session, s.session), u.Frame; s.cars == nil {
			s.cars = make([]Car, len(s.session.Cars))
		}
		if s.frame.State.BeforeStart() {
			s.greenAt = s.frame.Time
		}
		for i, standing := range s.race.Standings() {
			slot := s.slotOf(standing.Car)
			s.cars[slot] = s.score(slot, i+1, standing)
		}
	}
}

func (s *scoring) slotOf(number string) int {
	return slices.IndexFunc(s.session.Cars, func(e timing.Entry) bool { return e.Number == number })
}

// score gives each slot its own share of the quirks.
func (s *scoring) score(slot, position int, standing racegen.Standing) Car {
	entry, sample, was, lapM := s.session.Cars[slot], s.frame.Cars[slot], s.cars[slot], s.session.TrackLengthM
	c := Car{
		Slot: slot, Driver: entry.Driver, SteamID: 76561190000000000 + int64(crc32.ChecksumIEEE([]byte(entry.Driver))),
		Livery:   [...]string{"Custom Team 2025 #397", "Works Racing #33:LM", "Privateer 2024 #" + entry.Number + ":ELMS"}[slot%3],
		Class:    map[string]string{"Prototype": "Hyper", "Sport": "LMP2_ELMS", "GT": "GT3", "Touring": "GTE"}[entry.Class],
		Position: position, Grid: standing.Grid, Laps: sample.Laps, DistanceM: sample.Pct * lapM, LapBeganAt: was.LapBeganAt,
		LastLapSec: sample.LastLapSec, BestLapSec: cmp.Or(sample.BestLapSec, -1), LapCounts: "COUNT_LAP_AND_TIME",
		LateralM: -2, EdgeM: -6, PitState: "NONE", Stops: standing.Stops, Finish: "FSTAT_NONE", Control: 2,
	}
	if slot%4 == 1 {
		c.Driver += fmt.Sprintf("#%d", 1000+slot)
	}
	if sample.OffTrack {
		c.LateralM = -9
	}
	// The counter turns before or after the line, and the distance may be negative before it.
	if sample.Present && s.session.Type.IsRace() {
		c.Laps = int(math.Floor(float64(sample.Laps) + sample.Pct + [...]float64{0, 20, -20, 0, -120}[slot%5]/lapM))
	}
	if slot%2 == 0 && c.DistanceM > lapM-300 {
		c.DistanceM -= lapM
	}
	if c.Laps = max(c.Laps, was.Laps); s.frame.State.BeforeStart() {
		c.Laps, c.LapBeganAt, c.LapCounts = 0, s.frame.Time, "COUNT_NEITHER"
	} else if c.Laps > was.Laps {
		c.LapBeganAt = s.frame.Time
	}
	switch laps := int(standing.Distance); {
	case standing.FinishedAt > 0 && c.Laps >= laps:
		c.Laps, c.Finish = laps, [...]string{"FSTAT_FINISHED", "FSTAT_CHECKERED"}[slot%2]
	case standing.Retired:
		c.Finish = "FSTAT_DNF"
	}
	switch stands := c.DistanceM == was.DistanceM; {
	case !sample.Present:
		c.park()
	case sample.Pit && stands && c.Driver != was.Driver, sample.Pit && stands && was.PitState == "NONE":
		c.Pitting = slot%4 != 3 // the state reads NONE from a swap until the car leaves
	case sample.Pit:
		c.Pitting, c.PitState = slot%4 != 3, "ENTERING"
		if stands {
			c.PitState = "STOPPED"
		} else if standing.Stops > 0 && was.PitState != "ENTERING" && was.PitState != "REQUEST" {
			c.PitState = "EXITING"
		}
	case sample.Pct > 0.5:
		c.PitState = "REQUEST"
	}
	return c
}

func (c *Car) park() { c.InGarage, c.Pitting, c.PitState, c.DistanceM = true, true, "EXITING", 1290 }

func (s *scoring) timing(focus int) Timing {
	about, f := s.session, s.frame
	t := Timing{Cars: slices.Clone(s.cars), Info: Info{
		Session: map[phase.SessionType]string{phase.Race: "RACE1", phase.Qualify: "QUALIFY1", phase.Practice: "PRACTICE1"}[about.Type],
		Track:   about.Track, Server: "Stand-in", LengthM: about.TrackLengthM, Phase: 5, Time: f.Time,
		EndTime: -2147483648, MaxTime: about.TotalTimeSec, MaxLaps: cmp.Or(int64(about.TotalLaps), math.MaxUint32),
		SectorFlags: []string{"UNKNOWN", "UNKNOWN", "UNKNOWN"}, YellowState: "NONE",
	}}
	timed := about.TotalTimeSec > 0
	if timed {
		t.Info.EndTime = s.greenAt + about.TotalTimeSec
	}
	if f.Flags.Yellow {
		t.Info.SectorFlags[1] = "YELLOW"
	}
	switch {
	case f.State == phase.Grid:
		t.Info.Phase = 2
	case f.State == phase.Pacing:
		t.Info.Phase = 3
	case f.State != phase.Racing, timed && f.Time >= t.Info.EndTime:
		t.Info.Phase = 8 // though the leader has yet to finish
	case f.Flags.Caution:
		t.Info.Phase = 6
	}
	for i := range t.Cars {
		t.Cars[i].Focused = i == focus
	}
	// Now and then one car is listed twice, and another not at all.
	if step := int(math.Round(f.Time / stepSec)); step%211 == 210 && len(t.Cars) > 1 {
		t.Cars[step%len(t.Cars)] = t.Cars[(step+1)%len(t.Cars)]
	}
	return t
}

func (s *scoring) contacts() []contact {
	list := append([]contact{}, s.touches...)
	for _, spin := range s.race.Truth().Incidents {
		list = append(list, contact{spin.Time, s.cars[s.slotOf(spin.Car)].Driver, "Immovable"})
	}
	return list
}

// teams lists only the first car, under a key that is not its slot.
func (s *scoring) teams() map[string]map[string]team {
	drivers := map[string]member{s.cars[0].Driver: {Roles: []string{"Driver"}}}
	return map[string]map[string]team{"teams": {"utid1": {Number: "501", Name: "Online Team", Drivers: drivers}}}
}
