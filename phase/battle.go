package phase

// BattleGapSec is the usual gap within which two cars are fighting.
const BattleGapSec = 1.0

// A Battle is two neighbours in class order that are close on the road.
type Battle struct {
	Ahead  string  `json:"ahead"`
	Behind string  `json:"behind"`
	GapSec float64 `json:"gapSec"`
	// Place is the class position at stake.
	Place int `json:"place,omitempty"`
	// Trend covers the last quarter of a minute.
	Trend Trend `json:"trend,omitempty"`
	// Closing is the seconds gained per second just now; below zero the gap grows.
	Closing float64 `json:"closing,omitempty"`
	// Zone is how often passes happen on the stretch ahead, as a multiple of the lap's average.
	Zone float64 `json:"zone,omitempty"`
	// BrakingSec is the time to the slowest point of the next seconds, where the speed is Braking below the present one, as a share of it.
	BrakingSec float64 `json:"brakingSec,omitempty"`
	Braking    float64 `json:"braking,omitempty"`
	// PaceGap is the attacker's pace less the defender's, just now.
	PaceGap float64 `json:"paceGap,omitempty"`
	// Laps is how many the two have been fighting for.
	Laps float64 `json:"laps,omitempty"`
	// Swapped is set while the two have changed places too lately to call it a pass.
	Swapped bool `json:"swapped,omitempty"`
}

// A Trend is the way that a gap is going.
type Trend string

// The trends.
const (
	Closing Trend = "closing"
	Steady  Trend = "steady"
	Fading  Trend = "fading"
)

// Fights returns r.Battles or, when that is nil, the battles that the
// leaderboard's gaps show: running cars of one class within [BattleGapSec].
// Outside a race the gaps compare lap times, so they show none.
func (r *RaceContext) Fights() []Battle {
	if r.Battles != nil || !r.Session.Type.IsRace() || r.Neutralised() || r.State.BeforeStart() {
		return r.Battles
	}
	var battles []Battle
	for i := range r.Cars {
		behind, gap := &r.Cars[i], 0.0
		for j := i - 1; j >= 0 && behind.Status.Running() && r.Cars[j+1].GapSec > 0; j-- {
			if gap += r.Cars[j+1].GapSec; gap > BattleGapSec {
				break
			}
			if ahead := &r.Cars[j]; ahead.Class == behind.Class && ahead.Status.Running() {
				place := ahead.Place()
				if place == 0 {
					place = j + 1
				}
				battles = append(battles, Battle{Ahead: ahead.Number, Behind: behind.Number, GapSec: gap, Place: place})
				break
			}
		}
	}
	return battles
}
