package stories

import (
	"cmp"
	"slices"

	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/phase/corners"
	"github.com/director/director/sequence"
)

// The kinds in this file make offers only when the Style asks for them.

// standings is the order on screen. It takes a lull from three quarters of the Style's interval, and is a deadline at its end.
type standings struct{ field }

func (standings) traits() Traits {
	return Traits{Kind: sequence.StoryStandings, Once: true, Field: true}
}

func (standings) offer(m *Board) {
	// It is forced marginSec early, since a shot may have to be read first.
	const marginSec, lastsSec = 15, 20
	everySec, front := m.Style.StandingsEverySec, m.FirstRunning()
	if everySec == 0 || front == nil || !m.racing() || m.Race.Flags.Checkered || !m.canLeaveFor(lastsSec) {
		return
	}
	scene := m.Rig.SceneFor(sequence.SceneStandings)
	earliestSec := 0.75 * everySec
	cameUp, left := m.standingsShown(scene)
	for _, rule := range m.Style.Scenes {
		if scene != "" && m.Rig.SceneFor(rule.Scene) == scene {
			earliestSec = max(earliestSec, rule.MinIntervalSec+left-cameUp+1)
		}
	}
	if sinceSec := m.Now - cameUp; sinceSec >= earliestSec {
		late := min(1, (sinceSec-earliestSec+1)/max(1, everySec-marginSec-earliestSec))
		m.add(sequence.StoryStandings, fightPoints+mustPoints/5*late*late*late*late, front.Number)
	}
}

// standingsShown returns when the standings last came up and left: their scene or, on a rig without one, their story. Before that, both are the start of the history.
func (m *Board) standingsShown(scene string) (cameUp, left float64) {
	cameUp, left = m.Now, m.Now
	for i := len(m.History) - 1; i >= 0; i-- {
		a := &m.History[i]
		if at := slices.IndexFunc(a.Shots, func(s sequence.Shot) bool { return scene != "" && s.Scene == scene }); at >= 0 && at+1 < len(a.Shots) {
			return a.Shots[at].Time, a.Shots[at+1].Time
		} else if at >= 0 || a.Story.Kind == sequence.StoryStandings {
			return a.Start, m.EndOf(a)
		}
		cameUp, left = a.Start, a.Start
	}
	return cameUp, left
}

func (standings) explain(*Board, *sequence.Story, *phase.Car) string { return "The standings are due" }

// corner is a featured driver coming to a corner that has a favourite camera.
type corner struct{}

func (corner) traits() Traits { return Traits{Kind: sequence.StoryCorner, Once: true} }

func (corner) offer(m *Board) {
	// The camera comes up to approachSec before the corner, and then leaves corners alone for restSec.
	const approachSec, restSec = 5, 30
	if len(m.Style.FavouriteCameras) == 0 || m.Phase == phase.PreGreen || m.Phase == phase.Caution || m.AiredWithin(sequence.StoryCorner, restSec) {
		return
	}
	track := m.Rig.Track(&m.Race.Session)
	for _, f := range m.Style.FavouriteCameras {
		c := track.Find(f.Corner)
		if c == nil || !f.IsFor(&m.Race.Session) {
			continue
		}
		for _, number := range m.Featured {
			if car := m.Car(number); car != nil && car.Status.Running() && !car.OffTrack && corners.Ahead(car.Pct, c.From)*m.LapSec() < approachSec {
				m.add(sequence.StoryCorner, newsPoints, number).Facts = map[string]string{sequence.FactCorner: c.Name}
			}
		}
	}
}

func (corner) explain(m *Board, s *sequence.Story, car *phase.Car) string {
	return m.who(car.Number) + " comes to " + cmp.Or(s.Facts[sequence.FactCorner], "a corner")
}

func (corner) cue(_ *Board, s *sequence.Story, car *phase.Car) words.Cue {
	return words.Cue{Topic: "corner", Cars: []string{car.Number}, Facts: s.Facts}
}

// offTrack is a featured driver who has left the road, however harmlessly. The gate holds the onboard view.
type offTrack struct{}

func (offTrack) traits() Traits { return Traits{Kind: sequence.StoryOffTrack, Once: true} }

func (offTrack) offer(m *Board) {
	// A driver who keeps running wide is not cut to again for restSec.
	const restSec = 20
	if m.Style.OffTrackHoldMs == 0 || m.Phase == phase.PreGreen {
		return
	}
	for _, number := range m.Featured {
		// A spin is an incident, which has its own hold.
		if car := m.Car(number); car == nil || !car.OffTrack || !car.Status.Running() || m.Race.Last(phase.EventIncident, number, restSec) != nil {
			continue
		}
		if !m.Aired(func(a *sequence.Aired) bool {
			return a.Story.Kind == sequence.StoryOffTrack && a.Story.Subject() == number && m.Now-m.EndOf(a) < restSec
		}) {
			// It outranks a deadline, which can wait for it, but not a start, a caution or a finish.
			m.add(sequence.StoryOffTrack, passPoints/2+mustPoints/2*oneIf(m.canLeaveFor(float64(m.Style.OffTrackHoldMs)/1000)), number).sudden = true
		}
	}
}

func (offTrack) explain(m *Board, _ *sequence.Story, car *phase.Car) string {
	return m.who(car.Number) + " is off the track"
}

// cue leaves the sound to the driver.
func (offTrack) cue(*Board, *sequence.Story, *phase.Car) words.Cue { return words.Cue{} }
