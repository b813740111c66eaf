// Package league holds what a league knows and the simulator does not: the
// names, teams and classes on its entry list, and its championship.
//
// [Load] reads the entry list from a CSV file, and package entrylist from an Excel workbook too.
// [League.Apply] puts its names on
// a simulator's roster, and [League.Standings] works out the championship as it
// would stand if the race ended now. An [Evening] keeps the results of a night's sessions and the
// stewards' rulings; [League.Table] adds them up, and [League.After] carries them on. Every method may be called on a nil League.
package league

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"unicode/utf8"
)

// The limits of a League, and of the file that it is read from.
const (
	MaxEntries   = 1000    // drivers, and also places in the points table
	MaxText      = 100     // characters in a name, a team or a class
	MaxFileBytes = 1 << 20 // size of an entries file
)

const maxPoints, maxResultsBytes, maxNote = 1e6, 4000, 300

// A League is an entry list and a points table. Do not change one that is in use.
type League struct {
	// Entries has one Entry for each driver. Drivers with the same Number share a car,
	// unless their classes or teams differ or they are seen racing two cars.
	Entries []Entry `json:"entries,omitempty"`
	// Points is what each place in class scores, the winner first. Without it there is no championship.
	Points PointsTable `json:"points,omitempty"`
	Scoring
}

// An Entry is one driver of one car. An empty text leaves what the simulator says.
type Entry struct {
	// Number is the car's number. Spreadsheets drop leading zeros, so "7" also
	// stands for car "07" when that car is not listed and no car "7" is racing.
	// It may be empty if the Name or the Account is the simulator's.
	Number string `json:"number"`
	// Account is the driver's id in the simulator's service. It finds the car whatever its number.
	Account string `json:"account,omitempty"`
	// Name is shown in place of the simulator's name for the driver.
	Name string `json:"name,omitempty"`
	// Spoken is the name as speech should say it.
	Spoken string `json:"spoken,omitempty"`
	// Team is the team that entered the car.
	Team string `json:"team,omitempty"`
	// Class is the league's own class, such as Pro or Am. It replaces the simulator's.
	Class string `json:"class,omitempty"`
	// Points were scored before this evening. A shared car has the highest of its drivers' totals.
	Points float64 `json:"points,omitempty"`
	// Results are the season's places so far, such as "P1 P6 P2". They decide between cars that are level on points.
	Results string `json:"results,omitempty"`
	// Includes is what the latest evening added to Points and Results, as [League.After] writes it.
	// If the list is used again with that same evening, the evening still counts once.
	Includes string `json:"includes,omitempty"`
	// Note is a sentence about the driver, for the commentary.
	Note string `json:"note,omitempty"`
}

// Validate reports the first thing that is wrong with l, or nil.
func (l *League) Validate() error {
	if l == nil {
		return nil
	}
	if len(l.Entries) > MaxEntries {
		return fmt.Errorf("the entry list has more than the limit of %d drivers", MaxEntries)
	}
	for i, e := range l.Entries {
		if err := e.check(); err != nil {
			return fmt.Errorf("entry %d: %w", i+1, err)
		}
	}
	if len(l.Races) > MaxSessions {
		return fmt.Errorf("more than the limit of %d races have a points table of their own", MaxSessions)
	}
	for _, name := range slices.Sorted(maps.Keys(l.Races)) {
		if err := l.Races[name].check(); err != nil {
			return fmt.Errorf("for %.40q, %w", name, err)
		}
	}
	return cmp.Or(l.Points.check(),
		need(l.PoleBonus >= 0 && l.FastestLapBonus >= 0 && l.PoleBonus+l.FastestLapBonus <= maxPoints, "a bonus must be a number of points, from 0"),
		need(l.MinDistancePercent == 0 || l.MinDistancePercent >= 1 && l.MinDistancePercent <= 100, "the distance that a car must run is a percentage from 1 to 100, such as 75"))
}

func (t PointsTable) check() error {
	if len(t) > MaxEntries {
		return fmt.Errorf("the points table has more than the limit of %d places", MaxEntries)
	}
	for i, p := range t {
		if !(p >= 0 && p <= maxPoints) {
			return fmt.Errorf("the points table gives %v for place %d; use 0 to %.0f", p, i+1, maxPoints)
		}
	}
	return nil
}

// check reports what is wrong with e.
func (e Entry) check() error {
	if !isCarNumber(e.Number) && (e.Number != "" || e.Name+e.Account == "") {
		return fmt.Errorf("%.20q is not a car number; write one such as 7 or 07", e.Number)
	}
	for _, s := range []string{e.Name, e.Account, e.Spoken, e.Team, e.Class, e.Includes} {
		if utf8.RuneCountInString(s) > MaxText {
			return fmt.Errorf("%.20q... is longer than the limit of %d characters", s, MaxText)
		}
	}
	if len(e.Results) > maxResultsBytes || utf8.RuneCountInString(e.Note) > maxNote {
		return fmt.Errorf("car %s has results longer than the limit of %d bytes, or a note longer than %d characters", e.Number, maxResultsBytes, maxNote)
	}
	if !(math.Abs(e.Points) <= maxPoints) {
		return fmt.Errorf("car %s has %v points; the limit is %.0f", e.Number, e.Points, maxPoints)
	}
	return nil
}

// isCarNumber accepts up to eight digits and letters, starting with a digit.
func isCarNumber(s string) bool {
	for i, r := range s {
		digit, letter := r >= '0' && r <= '9', r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z'
		if !digit && (!letter || i == 0) {
			return false
		}
	}
	return s != "" && len(s) <= 8
}
