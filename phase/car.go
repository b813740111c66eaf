package phase

// A Car is one competitor at one instant.
type Car struct {
	// Number identifies the car: "7", "07" and "007" are three cars.
	Number string `json:"number"`
	Driver string `json:"driver,omitempty"`
	// Account is the driver's id in the simulator's service.
	Account string `json:"account,omitempty"`
	Team    string `json:"team,omitempty"`
	Class   string `json:"class,omitempty"`
	// Position and ClassPosition count from 1.
	Position      int    `json:"position,omitempty"`
	ClassPosition int    `json:"classPosition,omitempty"`
	Status        Status `json:"status,omitempty"`
	// Unsure is set while its place is a guess, because telemetry has lost the car.
	Unsure bool `json:"unsure,omitempty"`
	// StatusSec is how long the car has had its Status.
	StatusSec float64 `json:"statusSec,omitempty"`
	// OffTrack is set while the car is off the racing surface, often harmlessly.
	OffTrack bool `json:"offTrack,omitempty"`
	// Laps is the number of laps completed and Pct the fraction of the current one.
	Laps int     `json:"laps,omitempty"`
	Pct  float64 `json:"pct,omitempty"`
	// Speed is in metres a second.
	Speed float64 `json:"speed,omitempty"`
	// Pace is that speed over the class's best at this point of the lap, smoothed over a second or two.
	Pace float64 `json:"pace,omitempty"`
	// GapSec is the time to the car one place ahead overall, ClassGapSec in class.
	GapSec      float64 `json:"gapSec,omitempty"`
	ClassGapSec float64 `json:"classGapSec,omitempty"`
	// Gained is the class places won since the start, or since the car was first seen.
	Gained     int     `json:"gained,omitempty"`
	Stops      int     `json:"stops,omitempty"`
	Tyres      string  `json:"tyres,omitempty"`
	Penalty    Penalty `json:"penalty,omitempty"`
	LastLapSec float64 `json:"lastLapSec,omitempty"`
	BestLapSec float64 `json:"bestLapSec,omitempty"`
	// Flying is set on a lap begun at speed that has not been abandoned.
	Flying bool `json:"flying,omitempty"`
	// DeltaSec compares a flying lap so far with the class's best: below zero is faster.
	DeltaSec float64 `json:"deltaSec,omitempty"`
	// ToLineSec estimates the time until the car next crosses the line.
	ToLineSec float64 `json:"toLineSec,omitempty"`
	// FinalLap is set when that crossing will end the car's race.
	FinalLap bool `json:"finalLap,omitempty"`
	// LapsDown is the number of whole laps behind the leader of its class.
	LapsDown int `json:"lapsDown,omitempty"`
	// Out is set for a car that will not come back. One that is only Gone may.
	Out bool `json:"out,omitempty"`
	// NonStarter is set while a race is under way that the car has not driven in.
	NonStarter bool `json:"nonStarter,omitempty"`
	// Provisional is set on a Finished car while another could still change its place, or the simulator has yet to agree.
	Provisional bool `json:"provisional,omitempty"`
	// Away is set on a Finished car that has parked or left the world.
	Away bool `json:"away,omitempty"`
}

// Place returns the class position, or the overall one where that is unknown.
func (c *Car) Place() int {
	if c.ClassPosition > 0 {
		return c.ClassPosition
	}
	return c.Position
}

// A Status is what a car is doing. Unknown counts as Running.
type Status string

// The statuses.
const (
	Running Status = "running"
	// PitLane is driving on pit road; PitStop is standing on it.
	PitLane Status = "pit-lane"
	PitStop Status = "pit-stop"
	// Stricken is a fall from racing speed to a crawl: a spin, a crash or a failure.
	Stricken Status = "stricken"
	// Parked is standing for longer than a spin or a pit stop takes.
	Parked Status = "parked"
	// Gone is not in the world: towed, in the garage or disconnected.
	Gone Status = "gone"
	// Finished has taken the flag. It stays Finished whatever it does next.
	Finished Status = "finished"
)

// Running reports whether the car is on track and in the race.
func (s Status) Running() bool { return s == Running || s == "" }

// InPits reports whether the car is on pit road for a stop.
func (s Status) InPits() bool { return s == PitLane || s == PitStop }

// Watchable reports whether a camera on the car would show something happening.
func (s Status) Watchable() bool { return s != Parked && s != Gone }

// A Penalty is a ruling against one car.
type Penalty string

// The penalties.
const (
	// BlackFlag stands until the car has served it in the pits.
	BlackFlag Penalty = "black"
	// Meatball calls a damaged car in for repairs.
	Meatball Penalty = "meatball"
	// LapDeleted takes a car's best lap away. Only events have it.
	LapDeleted Penalty = "lap-deleted"
	// Demoted is a finisher that is classified behind a car that it beat to the line.
	Demoted      Penalty = "demoted"
	Disqualified Penalty = "disqualified"
)
