package original

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/director/director/phase"
	"github.com/director/director/phase/league"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// noTimeLimit is the week that iRacing gives an untimed session, less what may have run of it.
const noTimeLimit = 500_000

// A ClientContext is the client's latest sample of the race.
type ClientContext struct {
	SessionType      string         `json:"sessionType,omitempty"`
	SessionFlags     string         `json:"sessionFlags,omitempty"`
	LapsRemain       int            `json:"lapsRemain,omitempty"`
	CarCount         *int           `json:"carCount,omitempty"`
	Timestamp        time.Time      `json:"contextTimestamp,omitzero"`
	TimeRemainSec    float64        `json:"timeRemainSec,omitempty"`
	ElapsedSec       float64        `json:"sessionTimeElapsedSec,omitempty"`
	TotalSec         float64        `json:"sessionTimeTotalSec,omitempty"`
	LeaderLap        int            `json:"leaderLap,omitempty"`
	TotalLaps        int            `json:"totalLaps,omitempty"`
	TrackName        string         `json:"trackName,omitempty"`
	Drivers          []ClientCar    `json:"drivers,omitempty"`
	Pitting          []string       `json:"pitting,omitempty"`
	Battles          []ClientBattle `json:"battles,omitempty"`
	FocusedCarNumber string         `json:"focusedCarNumber,omitempty"`
	RecentEvents     []ClientNews   `json:"recentEvents,omitempty"`
}

// A ClientCar is one of the first twenty.
type ClientCar struct {
	CarNumber     string  `json:"carNumber"`
	Pos           int     `json:"pos,omitempty"`
	ClassPosition int     `json:"classPosition,omitempty"`
	DriverName    string  `json:"driverName,omitempty"`
	CarClass      string  `json:"carClass,omitempty"`
	LapsCompleted int     `json:"lapsCompleted,omitempty"`
	BestLap       float64 `json:"bestLap,omitempty"`
	LastLap       float64 `json:"lastLap,omitempty"`
	// IsOnTrack only means that it is not on pit road.
	IsOnTrack  *bool   `json:"isOnTrack,omitempty"`
	GapToAhead float64 `json:"gapToAhead,omitempty"`
}

// A ClientBattle is two neighbours, the one ahead first, whatever their class.
type ClientBattle struct {
	Cars   []string `json:"cars"`
	GapSec float64  `json:"gapSec"`
}

// ClientNews is something that the client noticed since its last request.
type ClientNews struct {
	Type string           `json:"type"`
	Data sequence.Payload `json:"data,omitempty"`
}

// Session returns what does not change while the session runs.
func (c *ClientContext) Session() phase.Session {
	s := phase.Session{Type: phase.Race, Track: c.TrackName, TotalTimeSec: limited(c.TotalSec)}
	switch name := strings.ToLower(c.SessionType); {
	case strings.Contains(name, "qual"):
		s.Type = phase.Qualify
	case strings.Contains(name, "practice"), strings.Contains(name, "warm"), strings.Contains(name, "test"):
		s.Type = phase.Practice
	default:
		// The other sessions of an event are sent its race's length too.
		s.TotalLaps = max(0, c.TotalLaps)
	}
	return s
}

// Empty reports whether there is no car to show.
func (c *ClientContext) Empty() bool {
	return len(c.Drivers) == 0 || c.CarCount != nil && *c.CarCount == 0 || c.flag("disconnected")
}

// Rename gives the cars the names on a league's entry list. Classes stay, since the client's places count by the simulator's.
func (c *ClientContext) Rename(l *league.League) {
	var roster timing.Session
	for _, d := range c.Drivers {
		roster.Cars = append(roster.Cars, timing.Entry{Number: d.CarNumber, Driver: d.DriverName})
	}
	for i, entry := range l.Apply(roster).Cars {
		c.Drivers[i].DriverName = entry.Driver
	}
}

// Red reports whether the red flag is out.
func (c *ClientContext) Red() bool { return c.flag("red") }

func (c *ClientContext) flag(name string) bool { return strings.EqualFold(c.SessionFlags, name) }

func limited(seconds float64) float64 {
	if seconds < 0 || seconds > noTimeLimit {
		return 0
	}
	return seconds
}

// leaderboard converts what one sample says by itself.
func (c *ClientContext) leaderboard() phase.RaceContext {
	r := phase.RaceContext{
		Session: c.Session(), LapsRemain: max(0, c.LapsRemain), TimeRemainSec: limited(c.TimeRemainSec), OnCamera: c.FocusedCarNumber,
		LeaderLap: max(0, c.LeaderLap) + 1, Cars: make([]phase.Car, 0, len(c.Drivers)),
	}
	for _, d := range c.Drivers {
		if d.CarNumber == "" || r.Car(d.CarNumber) != nil {
			continue
		}
		car := phase.Car{
			Number: d.CarNumber, Driver: d.DriverName, Class: d.CarClass, Position: max(0, d.Pos), ClassPosition: max(0, d.ClassPosition),
			Status: phase.Running, Laps: max(0, d.LapsCompleted), LastLapSec: max(0, d.LastLap), BestLapSec: max(0, d.BestLap),
		}
		if d.IsOnTrack != nil && !*d.IsOnTrack || slices.Contains(c.Pitting, d.CarNumber) {
			car.Status = phase.PitLane
		}
		// Outside a race the gaps compare lap times.
		if r.Session.Type.IsRace() {
			car.GapSec = cmp.Or(max(0, d.GapToAhead), c.battleGap(d.CarNumber))
		}
		r.Cars = append(r.Cars, car)
	}
	if len(r.Cars) > 0 {
		r.LapSec, r.LeaderLap = r.Cars[0].BestLapSec, max(r.LeaderLap, r.Cars[0].Laps+1)
	}
	return r
}

func (c *ClientContext) battleGap(behind string) float64 {
	for _, b := range c.Battles {
		if len(b.Cars) == 2 && b.Cars[1] == behind {
			return max(0, b.GapSec)
		}
	}
	return 0
}
