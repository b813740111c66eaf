package edit

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// What a moment is worth to its own driver. A pass adds its stake, which is 1 at most.
const (
	ownBestLap = 0.1
	ownStop    = 0.2
	ownTrouble = 0.3
	ownPass    = 1
)

// A reel is one car's edit while it is being made.
type reel struct {
	words.Speaker
	*carLog
	car *phase.Car
}

// Reel edits one car's own race to a length: its start and its finish, then its passes, troubles, stops and best
// lap as far as they fit, and then its fights and plain running. It has no clips if the car never drove.
func (l *Log) Reel(s words.Speaker, number string, length time.Duration) sequence.Edit {
	if !l.Drove(s.Race, number) {
		return sequence.Edit{}
	}
	s.Written = true
	r := reel{s, l.cars[number], s.Race.Car(number)}
	moments := r.moments()
	slices.SortStableFunc(moments, byWorth)
	// The log is a second coarse, and the car may leave as it takes the flag.
	filmed := tape{r.first, min(s.Race.Time, max(r.last, moments[0].Time+1))}
	var kept []moment
	edit := sequence.Edit{Car: number, Driver: r.car.Driver}
	for _, m := range moments {
		var usable bool
		if m.Clip, usable = filmed.trim(m.Clip); !usable {
			continue
		}
		if more := append(slices.Clone(kept), m); m.worth >= essential || (sequence.Edit{Clips: spliced(more)}).Duration() <= length {
			kept = more
		}
	}
	edit.Clips = spliced(kept)
	r.countPasses(edit.Clips)
	r.fill(&edit, length)
	filmed.lengthen(edit, length)
	varyCameras(edit.Clips)
	return edit
}

// varyCameras follows the car from behind in every other clip in which nothing happens, so that a quiet reel is not all one picture.
func varyCameras(clips []sequence.Clip) {
	for i := 1; i < len(clips); i++ {
		if clips[i].Event == "" && clips[i-1].Camera == sequence.CameraTrackside {
			clips[i].Camera = sequence.CameraChase
		}
	}
}

func (r *reel) moments() []moment {
	moments := []moment{{r.ending(), essential + 1}}
	for i := range r.Race.Events {
		e := &r.Race.Events[i]
		var worth float64
		switch own := e.Car == r.car.Number; {
		case e.Struck:
		case e.Kind == phase.EventStart:
			moments = append(moments, moment{r.start(e), essential})
		case e.Kind == phase.EventPass && own:
			worth = ownPass + phase.Stake(e.Place)
		case e.Kind == phase.EventIncident && e.Involves(r.car.Number):
			worth = ownTrouble
		case e.Kind == phase.EventPitStop && own:
			worth = ownStop
		}
		if worth > 0 {
			clip := clipOf(e, r.Speaker)
			if clip.Car != r.car.Number {
				clip.Car, clip.Other = clip.Other, clip.Car
			}
			if e.Kind == phase.EventPass {
				// As many as can be should fit. Time that is left over lengthens them again.
				clip.From, clip.To = e.Time-3.5, e.Time+2.5
			}
			moments = append(moments, moment{clip, worth})
		}
	}
	if lap := r.bestLap(); lap != nil {
		cue := words.Cue{Topic: "caption-best-lap", Drivers: []string{lap.Driver}, Facts: map[string]string{"time": phase.LapTime(r.car.BestLapSec)}}
		moments = append(moments, moment{r.clip("", lap.Time, 6, 2, cue), ownBestLap})
	}
	return moments
}

// clip frames the car at a time. The cue lists only a rival: the reel's car is put first.
func (r *reel) clip(kind phase.EventKind, at, before, after float64, cue words.Cue) sequence.Clip {
	c := sequence.Clip{Event: kind, Time: at, From: at - before, To: at + after, Car: r.car.Number, Camera: sequence.CameraTrackside}
	if len(cue.Cars) > 0 {
		c.Other = cue.Cars[0]
	}
	cue.Cars = append([]string{c.Car}, cue.Cars...)
	c.Caption = cmp.Or(r.Say(cue, 0), r.Say(words.Cue{Topic: "caption-other", Cars: cue.Cars, Drivers: cue.Drivers}, 0))
	return c
}

func (r *reel) start(e *phase.Event) sequence.Clip {
	return r.clip(e.Kind, e.Time, 2, 8, words.Cue{Topic: "caption-grid", Drivers: []string{r.glimpses[0].driver}, Place: r.car.Place() + r.car.Gained})
}

// ending is the car's finish or its retirement or, when the timing stops before either, the last that was seen of it.
func (r *reel) ending() sequence.Clip {
	if e := r.Race.Last(phase.EventFinish, r.car.Number, math.Inf(1)); e != nil {
		c := r.clip(e.Kind, e.Time, 6, 3, words.Cue{})
		if r.car.Penalty != phase.Disqualified {
			c.Caption = r.Caption(e)
		}
		return c
	}
	if e := r.Race.Last(phase.EventRetirement, r.car.Number, math.Inf(1)); e != nil {
		return r.clip(e.Kind, min(e.Time, r.last), 6, 3, words.Cue{Topic: "caption-retirement"})
	}
	var cue words.Cue
	if g := r.glimpses[len(r.glimpses)-1]; g.run.last == r.last {
		cue = words.Cue{Topic: "caption-running", Count: g.lap, Place: g.place}
	}
	return r.clip("", r.last, 8, 0, cue)
}

// bestLap returns the lap on which the car set its best time, or nil.
func (r *reel) bestLap() *phase.Lap {
	// Our own timing of a lap is within offSec of the simulator's.
	offSec := 0.15
	var best *phase.Lap
	for i := range r.Race.Laps {
		if lap := &r.Race.Laps[i]; lap.Car == r.car.Number && lap.Seconds > 0 && !lap.Caution && !lap.Pit && math.Abs(lap.Seconds-r.car.BestLapSec) < offSec {
			best, offSec = lap, math.Abs(lap.Seconds-r.car.BestLapSec)
		}
	}
	return best
}

// spliced puts one car's moments in order. Those that touch become one clip, with the caption of the best.
func spliced(moments []moment) (clips []sequence.Clip) {
	var best float64
	for _, m := range slices.SortedFunc(slices.Values(moments), func(a, b moment) int { return cmp.Compare(a.From, b.From) }) {
		if len(clips) == 0 || m.From >= clips[len(clips)-1].To+joinSec {
			clips, best = append(clips, m.Clip), m.worth
			continue
		}
		last := &clips[len(clips)-1]
		from, to := last.From, max(last.To, m.To)
		if m.worth > best {
			*last, best = m.Clip, m.worth
		}
		last.From, last.To = from, to
	}
	return clips
}

// countPasses captions a clip of several passes as that.
func (r *reel) countPasses(clips []sequence.Clip) {
	for i := range clips {
		c, cue := &clips[i], words.Cue{Topic: "caption-passes", Cars: []string{r.car.Number}}
		for j := range r.Race.Events {
			if e := &r.Race.Events[j]; e.Kind == phase.EventPass && e.Car == c.Car && !e.Struck && e.Time > c.From && e.Time < c.To {
				cue.Count, cue.Place, cue.Drivers = cue.Count+1, min(e.Place, cmp.Or(cue.Place, e.Place)), []string{e.Driver}
			}
		}
		if c.Event == phase.EventPass && cue.Count > 1 {
			c.Caption = cmp.Or(r.Say(cue, 0), c.Caption)
		}
	}
}

// fill spends the time that is left on the car's running. Each clip is as far from the others as can be, and a fight counts for more.
func (r *reel) fill(edit *sequence.Edit, length time.Duration) {
	const clipsWanted, shortestSec, longestSec = 15, 8, 30
	apart := slices.Repeat([]float64{math.Inf(1)}, len(r.glimpses))
	for known := 0; ; {
		for ; known < len(edit.Clips); known++ {
			for i := range r.glimpses {
				apart[i] = min(apart[i], max(edit.Clips[known].From-r.glimpses[i].time, r.glimpses[i].time-edit.Clips[known].To))
			}
		}
		half := min((length-edit.Duration()).Seconds(), max(shortestSec, min(longestSec, length.Seconds()/clipsWanted))) / 2
		var best *glimpse
		var most float64
		for i := range r.glimpses {
			g := &r.glimpses[i]
			if worth := apart[i] * g.appeal(); worth > most && apart[i] >= half && g.run.first <= g.time-half && g.time+half <= g.run.last {
				best, most = g, worth
			}
		}
		if best == nil || 2*half < shortestClipSec {
			break
		}
		edit.Clips = append(edit.Clips, r.clip("", best.time, half, half, best.cue()))
	}
	slices.SortFunc(edit.Clips, func(a, b sequence.Clip) int { return cmp.Compare(a.From, b.From) })
}

func (g *glimpse) appeal() float64 {
	switch {
	case g.slowed:
		return 0.1
	case g.rival != "":
		return 3
	}
	return 1
}

func (g *glimpse) cue() words.Cue {
	if g.rival != "" {
		return words.Cue{Topic: "caption-fight", Cars: []string{g.rival}, Drivers: []string{g.driver, g.rivalDriver}, Place: g.stake}
	}
	return words.Cue{Topic: "caption-running", Drivers: []string{g.driver}, Count: g.lap, Place: g.place}
}
