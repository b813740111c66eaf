// Package phase describes a race at one instant and derives its narrative
// phase and intensity. Times and gaps are seconds of session time. In every
// type the zero value of a field means unknown.
package phase

// A RaceContext is a snapshot of a session. Treat it as immutable: copies share
// their slices. The smallest useful one is a leaderboard of Cars with numbers
// and gaps.
type RaceContext struct {
	// Time is the session time of the snapshot, and Began that of the first that was taken of this session.
	Time    float64 `json:"time,omitempty"`
	Began   float64 `json:"began,omitempty"`
	Session Session `json:"session,omitzero"`
	State   State   `json:"state,omitempty"`
	Flags   Flags   `json:"flags,omitzero"`
	// Stage says how far the order can be trusted as a result.
	Stage Stage `json:"stage,omitempty"`
	// Settling is set in the first seconds of timing, when a simulator may still give the values of the session before.
	Settling bool `json:"settling,omitempty"`
	// Frozen is set while frames arrive in which no car moves from where it was at speed. The timing is lost.
	Frozen bool `json:"frozen,omitempty"`
	// Overtime is set once a race has been extended past its laps. Session.TotalLaps is then the new distance, or zero until that is known.
	Overtime bool `json:"overtime,omitempty"`
	// LeaderLap is the lap that the leader is on, from 1.
	LeaderLap int `json:"leaderLap,omitempty"`
	// LapsRemain counts the leader's current lap. In a timed race it is an estimate.
	LapsRemain    int     `json:"lapsRemain,omitempty"`
	TimeRemainSec float64 `json:"timeRemainSec,omitempty"`
	// LapSec is a typical racing lap of the fastest class.
	LapSec float64 `json:"lapSec,omitempty"`
	// Slowed is set while most of the field runs far below racing speed with no flag out.
	Slowed bool `json:"slowed,omitempty"`
	// Pace is the mean of the cars' that are on track.
	Pace float64 `json:"pace,omitempty"`
	// Rain is set while it falls, and Wet while the track needs wet tyres.
	Rain bool `json:"rain,omitempty"`
	Wet  bool `json:"wet,omitempty"`
	// OnCamera is the car that the simulator shows.
	OnCamera string `json:"onCamera,omitempty"`
	// Cars are in running order; in practice and qualifying, by best lap.
	Cars []Car `json:"cars,omitempty"`
	// Battles is nil when nobody has looked for them: see [RaceContext.Fights].
	Battles []Battle `json:"battles,omitzero"`
	// Events and Laps are the session's journal, oldest first. A request to a server carries only the latest events.
	Events []Event `json:"events,omitempty"`
	Laps   []Lap   `json:"-"`
	// Rulings are the stewards' in this session. Until the flag the Cars stay in their order on the
	// road. After it they are in that of Official, which is nil while the timing's own result stands.
	Rulings  []Ruling `json:"rulings,omitempty"`
	Official *Result  `json:"-"`
	// CarData holds a program's own facts about cars, by car number and then by name.
	// A template reads the fact "tyres" of its subject as ${target.tyres}.
	CarData map[string]map[string]string `json:"carData,omitempty"`
}

// A Session holds what does not change while a session runs.
type Session struct {
	ID   string      `json:"id,omitempty"`
	Type SessionType `json:"type,omitempty"`
	// Name is the simulator's, such as "Heat 1", when it says more than the Type.
	Name  string `json:"name,omitempty"`
	Track string `json:"track,omitempty"`
	// TrackID is the simulator's id for the layout, where the Track's name does not tell it.
	TrackID      string   `json:"trackId,omitempty"`
	Series       string   `json:"series,omitempty"`
	TrackLengthM float64  `json:"trackLengthM,omitempty"`
	TotalLaps    int      `json:"totalLaps,omitempty"`
	TotalTimeSec float64  `json:"totalTimeSec,omitempty"`
	Cautions     Cautions `json:"cautions,omitempty"`
}

// A SessionType says what the cars are on track for. Unknown is directed as a race.
type SessionType string

// The session types.
const (
	Practice SessionType = "practice"
	Qualify  SessionType = "qualify"
	Race     SessionType = "race"
)

// IsRace reports whether cars are ranked by distance and not by lap time.
func (t SessionType) IsRace() bool { return t != Practice && t != Qualify }

// Cautions is a session's rule for accidents.
type Cautions string

// The caution rules. Only full-course cautions bring out a pace car.
const (
	NoCautions    Cautions = "none"
	LocalCautions Cautions = "local"
	FullCautions  Cautions = "full"
)

// A State is a stage in a session's life. Unknown counts as Racing.
type State string

// The states, in the order that a race passes through them.
const (
	Grid      State = "grid"
	Pacing    State = "pacing"
	Racing    State = "racing"
	Checkered State = "checkered"
	Cooldown  State = "cooldown"
)

// BeforeStart reports whether the field is on the grid or its pace laps.
func (s State) BeforeStart() bool { return s == Grid || s == Pacing }

// Flags are those shown to the whole field.
type Flags struct {
	Green bool `json:"green,omitempty"`
	// Yellow is a local yellow, which does not stop the racing.
	Yellow bool `json:"yellow,omitempty"`
	// Caution is a full-course yellow.
	Caution    bool `json:"caution,omitempty"`
	OneToGreen bool `json:"oneToGreen,omitempty"`
	Red        bool `json:"red,omitempty"`
	White      bool `json:"white,omitempty"`
	Checkered  bool `json:"checkered,omitempty"`
}

// Neutralised reports whether racing is suspended, with or without a flag.
func (r *RaceContext) Neutralised() bool { return r.Flags.Caution || r.Flags.Red || r.Slowed }

// Car returns the car with this number, or nil. It points into r.Cars.
func (r *RaceContext) Car(number string) *Car {
	for i := range r.Cars {
		if r.Cars[i].Number == number {
			return &r.Cars[i]
		}
	}
	return nil
}

// Pitting counts the cars that are on pit road for a stop.
func (r *RaceContext) Pitting() int {
	n := 0
	for i := range r.Cars {
		if r.Cars[i].Status.InPits() {
			n++
		}
	}
	return n
}

// OnTrack counts the cars that are running.
func (r *RaceContext) OnTrack() int {
	n := 0
	for i := range r.Cars {
		if r.Cars[i].Status.Running() {
			n++
		}
	}
	return n
}

// Multiclass reports whether the cars belong to more than one class.
func (r *RaceContext) Multiclass() bool {
	for i := range r.Cars {
		if r.Cars[i].Class != r.Cars[0].Class {
			return true
		}
	}
	return false
}

// OnLastLap reports whether the leader is certainly on its last lap, or past it. While a clock decides, LapsRemain is only an estimate.
func (r *RaceContext) OnLastLap() bool {
	return r.Flags.White || r.Flags.Checkered || r.State == Checkered || r.Session.TotalLaps > 0 && r.LeaderLap >= r.Session.TotalLaps
}
