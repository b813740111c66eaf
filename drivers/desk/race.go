package desk

import (
	"math"
	"slices"

	"github.com/director/director"
	"github.com/director/director/phase"
)

// race is the timing that changes from one tick to the next.
type race struct {
	Time float64 `json:"time"`
	progress
	Phase phase.Phase `json:"phase"`
	Cars  []car       `json:"cars"`
}

// progress is how far the session has come, and under which flag.
type progress struct {
	Type       phase.SessionType `json:"type,omitempty"`
	Name       string            `json:"name,omitempty"`
	Flag       string            `json:"flag,omitempty"`
	Lap        int               `json:"lap,omitempty"`
	TotalLaps  int               `json:"totalLaps,omitempty"`
	LapsRemain int               `json:"lapsRemain,omitempty"`
	SecRemain  int               `json:"secRemain,omitempty"`
}

type car struct {
	Number string  `json:"n"`
	Pct    float64 `json:"pct"`
	standing
	// Fight is the trend of the car's battle with the one ahead, if it has one.
	Fight phase.Trend `json:"fight,omitempty"`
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

func progressOf(r *phase.RaceContext) progress {
	p := progress{Type: r.Session.Type, Name: sessionName(r), Flag: flagOf(r), SecRemain: int(round(r.TimeRemainSec, 0))}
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
	case flagHasFallen(r):
		return "checkered"
	case r.State.BeforeStart():
		return string(r.State)
	case f.Caution && f.OneToGreen:
		return "one-to-green"
	case f.Caution || r.Slowed:
		return "caution"
	case f.White || r.Session.Type.IsRace() && r.OnLastLap():
		return "white"
	case f.Yellow:
		return "yellow"
	}
	return "green"
}

func flagHasFallen(r *phase.RaceContext) bool {
	return r.Flags.Checkered || r.State == phase.Checkered || r.State == phase.Cooldown
}

// isOver reports whether the session has a result to show.
func isOver(v *director.View) bool {
	r := &v.Race
	return r.Stage == phase.Final || r.Stage.Flagged() && (v.Ended || r.State == phase.Cooldown || !slices.ContainsFunc(r.Cars, stillRacing))
}

func stillRacing(c phase.Car) bool {
	return c.Status != phase.Finished && c.Status.Watchable() && !c.Out
}

// showsRacing reports whether the picture is of a session that cars are still contesting.
func showsRacing(v *director.View) bool {
	r := &v.Race
	return !v.Ended && !v.Program.Replay() && !v.Highlights && r.State != phase.Grid && r.Stage != phase.Final && slices.ContainsFunc(r.Cars, stillRacing)
}

func hasTiming(v *director.View) bool {
	return slices.ContainsFunc(v.Health, func(h director.Health) bool { return h.Name == "timing" && h.OK })
}
