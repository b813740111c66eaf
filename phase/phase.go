package phase

// A Phase is the chapter of its story that a session is in.
type Phase string

// The phases.
const (
	PreGreen    Phase = "pre-green"
	Opening     Phase = "opening"
	Rhythm      Phase = "rhythm"
	Action      Phase = "action"
	PitCycle    Phase = "pit-cycle"
	Caution     Phase = "caution"
	ClosingLaps Phase = "closing"
)

// Phases lists every phase.
func Phases() []Phase {
	return []Phase{PreGreen, Opening, Rhythm, Action, PitCycle, Caution, ClosingLaps}
}

const (
	openingLaps = 3
	closingLaps = 5
	closingSec  = 300
	// Opening and closing each take at most this share of a short race.
	chapterShare = 0.2
	// pitWindowShare of the field must be on pit road or have left it lately.
	pitWindowShare = 0.1
	pitWindowSec   = 90
)

// Derive returns the first phase that fits, in this order: pre-green, caution,
// closing, opening, pit cycle, action, rhythm. An unknown limit never closes a
// race. Practice and qualifying have no opening, closing or pit cycle.
func Derive(r RaceContext) Phase {
	race := r.Session.Type.IsRace()
	switch {
	case race && r.State.BeforeStart():
		return PreGreen
	case r.Neutralised() && r.Session.Type != Qualify:
		return Caution
	case race && r.closing():
		return ClosingLaps
	case race && r.opening():
		return Opening
	case r.Pitting() > 0 && PitWindow(r):
		return PitCycle
	case len(r.Fights()) > 0:
		return Action
	}
	return Rhythm
}

// PitWindow reports whether stops are shaping the race: a tenth of the field,
// and at least two cars, are on pit road or left it in the last 90 seconds.
// A lone car in for repairs does not open the window.
func PitWindow(r RaceContext) bool {
	stops := r.Pitting()
	for e := range r.Recent(pitWindowSec) {
		if e.Kind == EventPitExit {
			stops++
		}
	}
	return r.Session.Type.IsRace() && stops >= 2 && float64(stops) >= pitWindowShare*float64(len(r.Cars))
}

func (r *RaceContext) closing() bool {
	if r.State == Checkered || r.State == Cooldown || r.Flags.White || r.Flags.Checkered {
		return true
	}
	limit := float64(closingSec)
	if total := r.Session.TotalTimeSec; total > 0 {
		limit = min(limit, total*chapterShare)
	}
	if r.TimeRemainSec > 0 && r.TimeRemainSec <= limit {
		return true
	}
	// While the clock still runs, an estimate of five long laps would close too early.
	timed := r.TimeRemainSec > 0 && r.Session.TotalLaps == 0
	return !timed && r.LapsRemain > 0 && r.LapsRemain <= r.chapterLaps(closingLaps)
}

func (r *RaceContext) opening() bool {
	return r.LeaderLap > 0 && r.LeaderLap <= r.chapterLaps(openingLaps)
}

func (r *RaceContext) chapterLaps(usual int) int {
	total := r.Session.TotalLaps
	if total == 0 && r.LeaderLap > 0 && r.LapsRemain > 0 {
		total = r.LeaderLap + r.LapsRemain - 1
	}
	if total == 0 {
		return usual
	}
	return max(1, min(usual, int(float64(total)*chapterShare)))
}

// Intensity rates the moment from 0, a field idling under caution, to 1, a
// last-lap fight for the lead. Shots get shorter as it rises.
func Intensity(r RaceContext) float64 {
	var level float64
	switch Derive(r) {
	case Caution:
		if r.Flags.OneToGreen {
			return 0.2
		}
		return 0
	case PreGreen:
		return 0.15
	case Opening, ClosingLaps:
		level = 0.5
	case Action, PitCycle:
		level = 0.35
	case Rhythm:
		level = 0.25
	}
	heat := 0.0
	for _, b := range r.Fights() {
		stake := 0.6 + 0.4/float64(max(1, b.Place))
		heat = max(heat, stake*(1-b.GapSec/BattleGapSec))
	}
	if r.LapsRemain == 1 {
		level += 0.15
	}
	return min(1, level+0.4*heat)
}
