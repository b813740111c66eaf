package moment

import (
	"cmp"
	"slices"

	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// This file fills in what a request lacks when it does not come from a Director, so that no rule need ask.

// A bare leaderboard is laid out on a lap of usualLapSec at usualSpeed. A gap that it does not give is farSec.
const usualLapSec, usualSpeed, farSec = 90, 50, 5

// completed returns the request, or a copy with what it lacks worked out.
func completed(r *Request) *Request {
	placed := r.Race.Session.TrackLengthM > 0 && slices.ContainsFunc(r.Race.Cars, func(c phase.Car) bool { return c.Pct != 0 })
	tracked := len(r.Race.Cars) == 0 || r.Race.Battles != nil && r.Race.Cars[0].ClassPosition > 0 && (placed || r.Airtime.Cars != nil)
	if tracked && r.Airtime.Cars != nil && r.Race.Session.TrackLengthM > 0 {
		return r
	}
	whole := *r
	if !tracked {
		whole.Race.Cars, whole.Race.Battles = slices.Clone(r.Race.Cars), r.Race.Fights()
		number(whole.Race.Cars)
		if !placed {
			giveClock(&whole)
			layOut(&whole)
		}
	}
	whole.Race.Session.TrackLengthM = cmp.Or(whole.Race.Session.TrackLengthM, usualLapSec*usualSpeed)
	if whole.Airtime.Cars == nil {
		whole.Airtime = airtimeOf(&whole)
	}
	return &whole
}

func number(cars []phase.Car) {
	counts := map[string]int{}
	for i := range cars {
		c := &cars[i]
		counts[c.Class]++
		c.Position, c.ClassPosition = cmp.Or(c.Position, i+1), cmp.Or(c.ClassPosition, counts[c.Class])
	}
}

// giveClock takes each sequence of a race with no clock to have lasted a usual time.
func giveClock(r *Request) {
	const usualSec = 25
	if r.Race.Time != 0 {
		return
	}
	r.History = slices.Clone(r.History)
	for i := range r.History {
		a := &r.History[i]
		a.Start, a.End, a.Ending, a.SpokenAt = r.Race.Time, r.Race.Time+usualSec, cmp.Or(a.Ending, sequence.Completed), nil
		a.Shots = []sequence.Shot{{Time: a.Start, Car: a.Story.Subject(), CameraCar: a.Story.Subject()}}
		r.Race.Time = a.End
	}
}

// layOut puts the cars on a lap by their gaps, and reads the end of a caution and of the race from the flags.
func layOut(r *Request) {
	race, behindSec := &r.Race, 0.0
	race.Session.TrackLengthM = usualLapSec * usualSpeed
	for i := range race.Cars {
		c := &race.Cars[i]
		if i > 0 {
			behindSec += cmp.Or(c.GapSec, farSec)
		}
		c.Pct = 1 - behindSec/usualLapSec
	}
	if n := len(r.History); race.Events == nil && n > 0 && r.History[n-1].Phase == phase.Caution && !race.Neutralised() {
		race.Events = []phase.Event{{Kind: phase.EventRestart, Time: race.Time}}
	}
	won := slices.ContainsFunc(r.History, func(a sequence.Aired) bool { return a.Story.Kind == sequence.StoryVictory })
	switch leader := &race.Cars[0]; {
	case !race.Session.Type.IsRace() || leader.ToLineSec > 0 || won:
	case race.Flags.Checkered:
		// It may be on either side of the line.
		leader.FinalLap = true
	case race.Flags.White || race.LapsRemain == 1:
		leader.FinalLap, leader.ToLineSec = true, usualLapSec/2
	}
}

// airtimeOf works the airtime out from the history.
func airtimeOf(r *Request) sequence.Airtime {
	air := sequence.Airtime{Cars: map[string]float64{}, Leads: map[string]float64{}}
	for i := range r.History {
		a := &r.History[i]
		end := a.End
		if a.Ending == "" {
			end = r.Race.Time
		}
		air.Cars[a.Story.Subject()] += end - a.Start
		for _, number := range a.Story.Cars[:min(2, len(a.Story.Cars))] {
			if car := r.Race.Car(number); car != nil && car.Place() == 1 && end-a.Start >= LookSec && a.Story.Kind != sequence.StoryReplay {
				air.Leads[car.Class] = end
			}
		}
	}
	return air
}
