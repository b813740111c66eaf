package scorecard

import (
	"fmt"
	"math"
	"slices"

	"github.com/director/director/phase"
)

// A Result is the order of a session by the director's own timing. It knows of no penalties.
type Result struct {
	Type  phase.SessionType `json:"type,omitempty"`
	Track string            `json:"track,omitempty"`
	Stage Stage             `json:"stage"`
	// Cars are in overall order.
	Cars []Placing `json:"cars"`
}

// A Stage says how far a Result can be trusted.
type Stage string

// The stages.
const (
	// Unfinished is the running order of a session that was last seen before its flag.
	Unfinished Stage = "unfinished"
	// Provisional comes after the flag, while cars are still on their way to it.
	Provisional Stage = "provisional"
	Final       Stage = "final"
)

// A Placing is one car's line in a Result.
type Placing struct {
	// Position and ClassPosition count from 1.
	Position      int    `json:"position"`
	ClassPosition int    `json:"classPosition"`
	Number        string `json:"number"`
	// Driver is the last to have driven the car.
	Driver string `json:"driver,omitempty"`
	Team   string `json:"team,omitempty"`
	Class  string `json:"class,omitempty"`
	Laps   int    `json:"laps"`
	// LapsDown and GapSec are behind the first car of the class. Outside a race
	// GapSec compares best laps. It is zero for a car that is lapped or has no time.
	LapsDown   int     `json:"lapsDown,omitempty"`
	GapSec     float64 `json:"gapSec,omitempty"`
	BestLapSec float64 `json:"bestLapSec,omitempty"`
	Stops      int     `json:"stops,omitempty"`
	// Gained is the class places gained since the start.
	Gained int `json:"gained,omitempty"`
	// Finished is set once it has taken the flag, and Provisional while its place could still change.
	Finished    bool `json:"finished,omitempty"`
	Provisional bool `json:"provisional,omitempty"`
	// Out is set for a car that will not finish.
	Out bool `json:"out,omitempty"`
	// Summary words its time, as in "20 laps", "+1.204", "+2 laps", "Out" or "1:31.502".
	Summary string `json:"summary"`
}

// resultOf returns nil until the cars have started.
func resultOf(r *phase.RaceContext) *Result {
	if len(r.Cars) == 0 || r.State.BeforeStart() {
		return nil
	}
	result := &Result{Type: r.Session.Type, Track: r.Session.Track, Stage: stageOf(r), Cars: make([]Placing, len(r.Cars))}
	type class struct {
		first  *phase.Car
		count  int
		gapSec float64
	}
	classes := map[string]*class{}
	for i := range r.Cars {
		c := &r.Cars[i]
		k := classes[c.Class]
		if k == nil {
			k = &class{first: c}
			classes[c.Class] = k
		}
		k.count, k.gapSec = k.count+1, k.gapSec+c.ClassGapSec
		p := Placing{
			Position: i + 1, ClassPosition: k.count, Number: c.Number, Driver: c.Driver, Team: c.Team, Class: c.Class,
			Laps: c.Laps, LapsDown: c.LapsDown, BestLapSec: thousandths(c.BestLapSec), Stops: c.Stops, Gained: c.Gained,
			Finished: c.Status == phase.Finished, Provisional: c.Provisional, Out: c.Out,
		}
		if !r.Session.Type.IsRace() {
			p.GapSec = thousandths(max(0, c.BestLapSec-k.first.BestLapSec))
			p.Summary = lapTime(c.BestLapSec)
		} else {
			// The gap to a car that has slowed down after the flag means nothing.
			if alike := p.Finished == (k.first.Status == phase.Finished); alike && c.LapsDown == 0 && !c.Out {
				p.GapSec = thousandths(k.gapSec)
			}
			p.Summary = p.raceSummary()
		}
		result.Cars[i] = p
	}
	return result
}

func stageOf(r *phase.RaceContext) Stage {
	finished := func(c phase.Car) bool { return c.Status == phase.Finished }
	awaited := func(c phase.Car) bool {
		return c.Provisional || !finished(c) && !c.Out && c.Status != phase.Gone && c.Status != phase.Parked
	}
	switch {
	case r.State == phase.Cooldown:
		return Final
	case !r.Session.Type.IsRace() && (r.State == phase.Checkered || r.Flags.Checkered):
		return Provisional
	case !slices.ContainsFunc(r.Cars, finished):
		return Unfinished
	case slices.ContainsFunc(r.Cars, awaited):
		return Provisional
	}
	return Final
}

func (p *Placing) raceSummary() string {
	switch {
	case p.Out:
		return "Out"
	case p.LapsDown > 0:
		return "+" + counted(p.LapsDown, "lap")
	case p.GapSec >= 60:
		return "+" + lapTime(p.GapSec)
	case p.GapSec > 0:
		return fmt.Sprintf("+%.3f", p.GapSec)
	}
	return counted(p.Laps, "lap")
}

func lapTime(seconds float64) string {
	if !(seconds > 0) {
		return "No time"
	}
	ms := int(math.Round(seconds * 1000))
	return fmt.Sprintf("%s.%03d", clock(float64(ms/1000)), ms%1000)
}

func thousandths(x float64) float64 { return math.Round(x*1000) / 1000 }
