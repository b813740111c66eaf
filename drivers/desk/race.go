package desk

import (
	"math"
	"slices"
	"strings"

	"github.com/director/director"
	"github.com/director/director/phase"
)

// race is what moves from tick to tick.
type race struct {
	Time float64 `json:"time"`
	progress
	Phase phase.Phase `json:"phase"`
	Cars  []car       `json:"cars"`
}

// progress is how far the session has come, and under which flag.
type progress struct {
	Flag       string `json:"flag,omitempty"`
	Lap        int    `json:"lap,omitempty"`
	TotalLaps  int    `json:"totalLaps,omitempty"`
	LapsRemain int    `json:"lapsRemain,omitempty"`
	SecRemain  int    `json:"secRemain,omitempty"`
}

type car struct {
	Number string  `json:"n"`
	Pct    float64 `json:"pct"`
	standing
	// Fight is the trend of the car's battle with the one ahead, if it has one.
	Fight phase.Trend `json:"fight,omitempty"`
}

// A standing is a car's place in its class.
type standing struct {
	Place int `json:"place"`
	// Status is empty for a car that is running.
	Status phase.Status `json:"status,omitempty"`
	// Interval is to the car ahead and Gap to the leader. Outside a race they compare best laps.
	Interval float64 `json:"interval,omitempty"`
	Gap      float64 `json:"gap,omitempty"`
	LapsDown int     `json:"lapsDown,omitempty"`
}

// roster is what changes about once a lap.
type roster struct {
	Session phase.Session `json:"session"`
	// Oval is a guess from the name and the pace, since no source gives the shape of a track.
	Oval bool `json:"oval,omitempty"`
	// Classes is empty when there is only one.
	Classes []string `json:"classes"`
	// Entries is keyed by car number.
	Entries map[string]entry `json:"entries"`
}

type entry struct {
	Driver string `json:"driver"`
	// Class is an index into Classes.
	Class    int     `json:"class"`
	Featured bool    `json:"featured,omitempty"`
	Gained   int     `json:"gained,omitempty"`
	Stops    int     `json:"stops,omitempty"`
	LastLap  float64 `json:"lastLap,omitempty"`
	BestLap  float64 `json:"bestLap,omitempty"`
}

// round shortens a number on the wire, and makes one that JSON cannot hold unknown.
func round(x float64, decimals int) float64 {
	scale := math.Pow10(decimals)
	if x = math.Round(x*scale) / scale; math.IsNaN(x) || math.IsInf(x, 0) {
		return 0
	}
	return x
}

func raceOf(v *director.View) race {
	r := race{Time: round(v.Race.Time, 1), progress: progressOf(&v.Race), Phase: v.Phase, Cars: make([]car, len(v.Race.Cars))}
	fights := map[string]phase.Trend{}
	for _, b := range v.Race.Fights() {
		if fights[b.Behind] = b.Trend; b.Trend == "" {
			fights[b.Behind] = phase.Steady
		}
	}
	for i, s := range standingsOf(&v.Race) {
		c := &v.Race.Cars[i]
		r.Cars[i] = car{Number: c.Number, Pct: round(c.Pct, 4), standing: s, Fight: fights[c.Number]}
	}
	return r
}

// standingsOf runs parallel to r.Cars.
func standingsOf(r *phase.RaceContext) []standing {
	type class struct {
		leader, last *phase.Car
		count        int
		gap          float64
	}
	classes := map[string]class{}
	all := make([]standing, len(r.Cars))
	for i := range r.Cars {
		c, s := &r.Cars[i], &all[i]
		k := classes[c.Class]
		k.count++
		switch {
		case k.leader == nil:
			k.leader = c
		case !r.Session.Type.IsRace():
			if c.BestLapSec > 0 && k.last.BestLapSec > 0 {
				s.Interval, s.Gap = round(c.BestLapSec-k.last.BestLapSec, 3), round(c.BestLapSec-k.leader.BestLapSec, 3)
			}
		case !r.State.BeforeStart():
			k.gap += c.ClassGapSec
			s.Interval, s.Gap, s.LapsDown = round(c.ClassGapSec, 3), round(k.gap, 3), lapsBetween(k.leader, c)
		}
		if s.Place = k.count; !c.Status.Running() {
			s.Status = c.Status
		}
		k.last = c
		classes[c.Class] = k
	}
	return all
}

func lapsBetween(ahead, behind *phase.Car) int {
	laps := float64(ahead.Laps-behind.Laps) + ahead.Pct - behind.Pct
	if ahead.Status == phase.Finished && behind.Status == phase.Finished {
		laps = float64(ahead.Laps - behind.Laps)
	} else if ahead.Status == phase.Finished {
		laps = float64(ahead.Laps - behind.Laps - 1)
	} else if behind.Laps == 0 && ahead.Laps == 0 {
		return 0
	}
	return max(0, int(round(laps, 4)))
}

func progressOf(r *phase.RaceContext) progress {
	p := progress{Flag: flagOf(r), SecRemain: int(round(r.TimeRemainSec, 0))}
	if r.Session.Type.IsRace() {
		p.Lap, p.TotalLaps, p.LapsRemain = r.LeaderLap, r.Session.TotalLaps, r.LapsRemain
	}
	return p
}

// flagOf names the one flag that matters most, or the stage before the start.
func flagOf(r *phase.RaceContext) string {
	switch f := r.Flags; {
	case len(r.Cars) == 0:
		return ""
	case f.Red:
		return "red"
	case f.Checkered || r.State == phase.Checkered || r.State == phase.Cooldown:
		return "checkered"
	case r.State.BeforeStart():
		return string(r.State)
	case f.Caution && f.OneToGreen:
		return "one-to-green"
	case f.Caution || r.Slowed:
		return "caution"
	case f.White:
		return "white"
	case f.Yellow:
		return "yellow"
	}
	return "green"
}

// classesOf orders the classes by name, so that each keeps its colour whoever leads.
func classesOf(r *phase.RaceContext) []string {
	classes := []string{}
	if !r.Multiclass() {
		return classes
	}
	for i := range r.Cars {
		if !slices.Contains(classes, r.Cars[i].Class) {
			classes = append(classes, r.Cars[i].Class)
		}
	}
	slices.Sort(classes)
	return classes
}

func entryOf(v *director.View, classes []string, c *phase.Car) entry {
	e := entry{
		Driver: c.Driver, Class: max(0, slices.Index(classes, c.Class)),
		Gained: c.Gained, Stops: c.Stops, LastLap: round(c.LastLapSec, 3), BestLap: round(c.BestLapSec, 3),
	}
	if d := v.Rig.Driver(c.Number); d != nil && d.Name != "" {
		e.Driver = d.Name
	}
	return e
}

func rosterOf(v *director.View) roster {
	r := roster{Session: v.Race.Session, Oval: looksOval(&v.Race), Classes: classesOf(&v.Race), Entries: map[string]entry{}}
	for i := range v.Race.Cars {
		c := &v.Race.Cars[i]
		e := entryOf(v, r.Classes, c)
		e.Featured = slices.Contains(v.Featured, c.Number)
		r.Entries[c.Number] = e
	}
	return r
}

func looksOval(r *phase.RaceContext) bool {
	name := strings.ToLower(r.Session.Track)
	if strings.Contains(name, "road") || strings.Contains(name, "roval") {
		return false
	}
	// Few road courses are lapped faster than this many metres a second, or in less time.
	const roadSpeed, roadLapSec = 75, 40
	return strings.Contains(name, "oval") || strings.Contains(name, "speedway") ||
		r.LapSec > 0 && (r.LapSec < roadLapSec || r.Session.TrackLengthM/r.LapSec > roadSpeed)
}

const listedEvents = 20

// eventsOf lists the newest first, and leaves out the comings and goings on pit road.
func eventsOf(r *phase.RaceContext) []phase.Event {
	events := []phase.Event{}
	for _, e := range slices.Backward(r.Events) {
		if len(events) < listedEvents && e.Kind != phase.EventPitEntry && e.Kind != phase.EventPitExit {
			events = append(events, e)
		}
	}
	return events
}
