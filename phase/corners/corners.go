// Package corners names the parts of a lap. No simulator does, so the names come from the operator, or from a file that [Load] reads.
package corners

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/director/director/internal/text"
	"github.com/director/director/phase"
)

// A Track is one layout of a circuit, with its corners.
type Track struct {
	// Names are the simulators' ids or names for it, or parts of those names. With none, it is every track.
	Names []string `json:"names,omitempty"`
	// LengthM tells it from the circuit's other layouts. Zero means unknown.
	LengthM float64 `json:"lengthM,omitempty"`
	// Metres is set when its corners are placed in metres from the line, and not in fractions of the lap.
	Metres  bool     `json:"metres,omitempty"`
	Corners []Corner `json:"corners"`
}

// A Corner is a named part of the lap.
type Corner struct {
	// Name is spoken after "at".
	Name string `json:"name"`
	// Number lets a Style ask for it as "Turn 3". Zero means unknown.
	Number int `json:"number,omitempty"`
	// From and To are where it begins and ends. With To below From, it crosses the line.
	From float64 `json:"from"`
	To   float64 `json:"to"`
}

const (
	maxTracks, maxCorners, maxNameBytes = 2000, 300, 60
	// Two measures of one layout differ by up to lengthShare.
	lengthShare = 0.02
	// A car within marginM of a corner is braking for it, or leaving it.
	marginM, usualLengthM = 50, 5000
)

// Validate names the first corner of each track that has no name, or lies outside the lap.
func Validate(tracks []Track) error {
	if len(tracks) > maxTracks {
		return fmt.Errorf("there are more than the limit of %d tracks", maxTracks)
	}
	var faults []error
	for i := range tracks {
		if err := tracks[i].validate(); err != nil {
			faults = append(faults, fmt.Errorf("track %d: %w", i+1, err))
		}
	}
	return errors.Join(faults...)
}

func (t *Track) validate() error {
	if len(t.Corners) > maxCorners {
		return fmt.Errorf("it has more than the limit of %d corners", maxCorners)
	}
	if !(t.LengthM >= 0) || math.IsInf(t.LengthM, 0) {
		return fmt.Errorf("lengthM is %v; give the length of the lap in metres", t.LengthM)
	}
	for i, c := range t.Corners {
		switch {
		case strings.TrimSpace(c.Name) == "" || len(c.Name) > maxNameBytes:
			return fmt.Errorf("corner %d needs a name of at most %d bytes", i+1, maxNameBytes)
		case !(min(c.From, c.To) >= 0) || math.IsInf(c.From+c.To, 0) || !t.Metres && max(c.From, c.To) > 1:
			return fmt.Errorf("%q runs from %v to %v; give fractions of the lap, from 0 to 1, or set metres = true", c.Name, c.From, c.To)
		case c.From+c.To == 0 || !t.Metres && c.span() > 0.5 || t.Metres && c.From > c.To && c.From < 2*c.To:
			return fmt.Errorf("%q runs from %v to %v; give where it begins and then where it ends, within half a lap", c.Name, c.From, c.To)
		}
	}
	return nil
}

// span is the part of the lap that a corner covers.
func (c *Corner) span() float64 { return Ahead(c.From, c.To) }

// Ahead is the part of a lap from one fraction of it forward to another.
func Ahead(from, to float64) float64 { return to - from - math.Floor(to-from) }

// Of returns the track that a session is held on, with its corners in fractions of the lap. It has none if no track is sure to be that one.
func Of(tracks []Track, s *phase.Session) Track {
	var best *Track
	bestFit := noFit
	for i := range tracks {
		t := &tracks[i]
		if f := t.fit(s); f > bestFit || f == bestFit && f != noFit && f != byOperator && t.misses(s) < best.misses(s) {
			best, bestFit = t, f
		}
	}
	here := Track{LengthM: s.TrackLengthM}
	switch {
	case best == nil:
	case !best.Metres:
		here.Corners = best.Corners
	default:
		lengthM := cmp.Or(s.TrackLengthM, best.LengthM)
		for _, c := range best.Corners {
			if c.From, c.To = c.From/lengthM, min(1, c.To/lengthM); c.From < 1 && c.span() <= 0.5 {
				here.Corners = append(here.Corners, c)
			}
		}
	}
	return here
}

// A fit is how sure it is that a track is a session's.
type fit int

const (
	noFit fit = iota
	byPartOfName
	byName
	byID
	// byOperator is a track in fractions that gives no length to check, as one in a config does.
	byOperator
)

func (t *Track) fit(s *phase.Session) fit {
	track, id := text.Squash(s.Track), text.Squash(s.TrackID)
	named := func(matches func(name string) bool) bool {
		return slices.ContainsFunc(t.Names, func(name string) bool { return text.Squash(name) != "" && matches(text.Squash(name)) })
	}
	hasID := named(func(name string) bool { return name == id })
	inName := len(t.Names) == 0 || named(func(name string) bool { return strings.Contains(track, name) })
	switch {
	case (hasID || inName) && !t.Metres && t.LengthM == 0:
		return byOperator
	case hasID:
		return byID
	// A layout that is run backwards has the same name and length, so where there is an id only that will do.
	case !inName, id != "" && len(t.Names) > 0, t.misses(s) > lengthShare:
		return noFit
	case len(t.Names) == 0 || named(func(name string) bool { return name == track }):
		return byName
	case t.LengthM > 0 && s.TrackLengthM > 0:
		return byPartOfName
	}
	return noFit
}

// misses is the share by which a track is known to differ in length from a session's.
func (t *Track) misses(s *phase.Session) (share float64) {
	if s.TrackLengthM <= 0 {
		return 0
	}
	if t.LengthM > 0 {
		return math.Abs(t.LengthM/s.TrackLengthM - 1)
	}
	for _, c := range t.Corners {
		share = max(share, c.From/s.TrackLengthM-1)
	}
	return share
}

// At returns the name of the corner at a fraction of the lap, or "". Zero is an unknown place. The track is one from [Of].
func (t Track) At(pct float64) (name string) {
	nearest := marginM / cmp.Or(t.LengthM, usualLengthM)
	for i := 0; i < len(t.Corners) && pct > 0; i++ {
		c := &t.Corners[i]
		if c.Holds(pct) {
			return c.Name
		}
		if apart := min(Ahead(pct, c.From), Ahead(c.To, pct)); apart < nearest {
			name, nearest = c.Name, apart
		}
	}
	return name
}

// Holds reports whether a fraction of the lap is in the corner.
func (c *Corner) Holds(pct float64) bool { return Ahead(c.From, pct) <= c.span() }

// Find returns the corner with a name, or else with a number given as "3", "T3" or "Turn 3". It is nil if there is none.
func (t Track) Find(name string) *Corner {
	at := slices.IndexFunc(t.Corners, func(c Corner) bool { return text.Squash(c.Name) == text.Squash(name) })
	if n := number(name); at < 0 && n > 0 {
		at = slices.IndexFunc(t.Corners, func(c Corner) bool { return cmp.Or(c.Number, number(c.Name)) == n })
	}
	if at < 0 {
		return nil
	}
	return &t.Corners[at]
}

// Called returns the names of the track's corners.
func (t Track) Called() (names []string) {
	for _, c := range t.Corners {
		names = append(names, c.Name)
	}
	return names
}

// number reads a name that is only a number, such as "turn3". It is zero for any other.
func number(name string) int {
	n, _ := strconv.Atoi(strings.TrimPrefix(strings.TrimPrefix(text.Squash(name), "turn"), "t"))
	return n
}
