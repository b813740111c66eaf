package phase

import (
	"fmt"
	"math"
	"slices"
)

// A Result is the order of a session: the director's own timing, corrected by the simulator's rulings.
type Result struct {
	Type  SessionType `json:"type,omitempty"`
	Track string      `json:"track,omitempty"`
	Stage Stage       `json:"stage"`
	// Cars are in overall order.
	Cars []Placing `json:"cars"`
}

// A Stage says how far a session's order can be trusted. Unknown counts as Unfinished.
type Stage string

// The stages.
const (
	// Unfinished is the running order before the flag.
	Unfinished Stage = "unfinished"
	// Provisional lasts from the flag until every car is home, and the simulator's result agrees or can no longer come.
	Provisional Stage = "provisional"
	// Final changes only if the simulator rules again.
	Final Stage = "final"
)

// Flagged reports whether the session has had its flag.
func (s Stage) Flagged() bool { return s == Provisional || s == Final }

// A Placing is one car's line in a Result.
type Placing struct {
	// Position and ClassPosition count from 1.
	Position      int    `json:"position"`
	ClassPosition int    `json:"classPosition"`
	Number        string `json:"number"`
	// Driver and Account are those of the last to have driven the car.
	Driver  string `json:"driver,omitempty"`
	Account string `json:"account,omitempty"`
	Team    string `json:"team,omitempty"`
	Class   string `json:"class,omitempty"`
	Laps    int    `json:"laps"`
	// LapsDown and GapSec are behind the first car of the class. Outside a race
	// GapSec compares best laps. It is zero for a car that is lapped or has no time.
	LapsDown int     `json:"lapsDown,omitempty"`
	GapSec   float64 `json:"gapSec,omitempty"`
	// IntervalSec is the time on the road to the car before it in class, as it was timed.
	IntervalSec float64 `json:"intervalSec,omitempty"`
	BestLapSec  float64 `json:"bestLapSec,omitempty"`
	Stops       int     `json:"stops,omitempty"`
	// Gained is the class places gained since the start.
	Gained int `json:"gained,omitempty"`
	// Finished is set once it has taken the flag, and Provisional while its place could still change.
	Finished    bool `json:"finished,omitempty"`
	Provisional bool `json:"provisional,omitempty"`
	// Out is set for a car that will not finish, and NonStarter for one that has not joined the race.
	Out        bool `json:"out,omitempty"`
	NonStarter bool `json:"nonStarter,omitempty"`
	// Penalty is Demoted or Disqualified when a ruling has moved the car down.
	Penalty Penalty `json:"penalty,omitempty"`
	// Sanction is what the stewards have ruled. The other fields allow for it.
	Sanction Sanction `json:"sanction,omitzero"`
	// Summary words its time, as in "20 laps", "+1.204", "+2 laps", "Out" or "1:31.502".
	Summary string `json:"summary"`
}

// Result returns the order as it stands, or nil until the cars have started.
func (r *RaceContext) Result() *Result {
	if len(r.Cars) == 0 || r.State.BeforeStart() {
		return nil
	}
	if r.Official != nil {
		official := *r.Official
		official.Cars = slices.Clone(official.Cars)
		return &official
	}
	result := &Result{Type: r.Session.Type, Track: r.Session.Track, Stage: r.Stage, Cars: make([]Placing, len(r.Cars))}
	if !r.Stage.Flagged() {
		result.Stage = Unfinished
	}
	type class struct {
		first  *Car
		count  int
		gapSec float64
	}
	classes := map[string]class{}
	for i := range r.Cars {
		c := &r.Cars[i]
		k := classes[c.Class]
		if k.count++; k.first == nil {
			k.first = c
		} else {
			k.gapSec += c.ClassGapSec
		}
		classes[c.Class] = k
		p := Placing{
			Position: i + 1, ClassPosition: k.count, Number: c.Number, Driver: c.Driver, Account: c.Account, Team: c.Team, Class: c.Class,
			Laps: c.Laps, LapsDown: c.LapsDown, BestLapSec: thousandths(c.BestLapSec), Stops: c.Stops, Gained: c.Gained,
			Finished: c.Status == Finished, Provisional: c.Provisional, Out: c.Out, NonStarter: c.NonStarter,
		}
		if c.Penalty == Demoted || c.Penalty == Disqualified {
			p.Penalty = c.Penalty
		}
		if k.count > 1 && p.Penalty == "" && r.Session.Type.IsRace() {
			p.IntervalSec = thousandths(c.ClassGapSec)
		}
		if !r.Session.Type.IsRace() {
			p.GapSec = thousandths(max(0, c.BestLapSec-k.first.BestLapSec))
		} else if c.LapsDown == 0 && !c.Out && p.Penalty == "" {
			p.GapSec = thousandths(k.gapSec)
		}
		result.Cars[i] = p
	}
	result.Summarise()
	return result
}

// Summarise words each car's Summary from its other fields.
func (r *Result) Summarise() {
	for i := range r.Cars {
		r.Cars[i].Summary = r.Cars[i].summary(r.Type)
	}
}

func (p *Placing) summary(session SessionType) string {
	switch {
	case p.Penalty == Disqualified:
		return "Disqualified"
	case !session.IsRace() && p.BestLapSec <= 0:
		return "No time"
	case !session.IsRace():
		return LapTime(p.BestLapSec)
	case p.NonStarter:
		return "Did not start"
	case p.Out:
		return "Out"
	case p.LapsDown > 0:
		return "+" + laps(p.LapsDown)
	case p.GapSec >= 60:
		return "+" + LapTime(p.GapSec)
	case p.GapSec > 0:
		return fmt.Sprintf("+%.3f", p.GapSec)
	case p.Penalty == Demoted:
		return "Penalty"
	}
	return laps(p.Laps)
}

func laps(n int) string {
	if n == 1 {
		return "1 lap"
	}
	return fmt.Sprintf("%d laps", n)
}

// LapTime writes a time as a timing screen does, such as "1:31.502".
func LapTime(seconds float64) string {
	ms := int(math.Round(seconds * 1000))
	return fmt.Sprintf("%d:%02d.%03d", ms/60000, ms/1000%60, ms%1000)
}

func thousandths(x float64) float64 { return math.Round(x*1000) / 1000 }
