package recording

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/director/director/internal/text"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

// Reader and Writer share these checks, so whatever is written can be read. The
// bounds pass a simulator's glitches and stop values in the wrong unit.
const (
	maxSeconds = 1e10 // leaves room for Unix time
	maxLaps    = 1e6
	maxTrackM  = 1e6
	maxGroup   = 1e6
	maxPlace   = 1e6
	minPct     = -0.5
	maxPct     = 2
)

var errNoSession = errors.New(`a frame comes before any session; start with {"format":1,"session":{...}}`)

func checkSession(s *timing.Session) error {
	if len(s.Cars) > timing.MaxCars {
		return fmt.Errorf("the session has %d cars; the limit is %d", len(s.Cars), timing.MaxCars)
	}
	seen := make(map[string]bool, len(s.Cars))
	for i, car := range s.Cars {
		if strings.TrimSpace(car.Number) == "" {
			return fmt.Errorf("car %d of the roster has no number", i+1)
		}
		if seen[car.Number] {
			return fmt.Errorf("two cars have the number %q; each needs its own", text.Line(car.Number, 40))
		}
		seen[car.Number] = true
		if err := within("grid", float64(car.Grid), 0, maxPlace); err != nil {
			return fmt.Errorf("car %q: %w", text.Line(car.Number, 40), err)
		}
	}
	for _, group := range s.CameraGroups {
		if err := within("groupNum", float64(group.Number), -maxGroup, maxGroup); err != nil {
			return err
		}
	}
	return cmp.Or(
		oneOf("type", s.Type, phase.Practice, phase.Qualify, phase.Race),
		oneOf("cautions", s.Cautions, phase.NoCautions, phase.LocalCautions, phase.FullCautions),
		within("trackLengthM", s.TrackLengthM, 0, maxTrackM),
		within("totalLaps", float64(s.TotalLaps), 0, maxLaps),
		within("totalTimeSec", s.TotalTimeSec, 0, maxSeconds),
	)
}

func checkFrame(f *timing.Frame, roster []timing.Entry) error {
	if len(f.Cars) != len(roster) {
		return fmt.Errorf("the frame has %d cars and its session %d", len(f.Cars), len(roster))
	}
	for i, car := range f.Cars {
		if !hasLaps(car) {
			car.Laps = 0
		}
		if !car.Present {
			car.Pct = 0
		}
		if err := cmp.Or(
			within("pct", car.Pct, minPct, maxPct),
			within("laps", float64(car.Laps), -1, maxLaps),
			within("lastLapSec", car.LastLapSec, -1, maxSeconds),
			within("bestLapSec", car.BestLapSec, -1, maxSeconds),
			within("position", float64(car.Position), 0, maxPlace),
		); err != nil {
			return fmt.Errorf("car %q: %w", text.Line(roster[i].Number, 40), err)
		}
	}
	if f.Time > maxSeconds {
		return fmt.Errorf("t is %g; give it in seconds, not milliseconds", f.Time)
	}
	return cmp.Or(
		within("t", f.Time, -maxSeconds, maxSeconds),
		oneOf("state", f.State, phase.Grid, phase.Pacing, phase.Racing, phase.Checkered, phase.Cooldown),
		within("lapsRemain", float64(f.LapsRemain), -maxLaps, maxLaps),
		within("timeRemainSec", f.TimeRemainSec, -maxSeconds, maxSeconds),
	)
}

func within(key string, x, least, most float64) error {
	if x >= least && x <= most {
		return nil
	}
	return fmt.Errorf("%s is %g; want %g to %g", key, x, least, most)
}

// oneOf accepts the known words and the empty one, which means unknown.
func oneOf[T ~string](key string, word T, known ...T) error {
	if word == "" || slices.Contains(known, word) {
		return nil
	}
	names := make([]string, len(known))
	for i, name := range known {
		names[i] = string(name)
	}
	return fmt.Errorf("unknown %s %q; want one of %s", key, text.Line(string(word), 40), strings.Join(names, ", "))
}
