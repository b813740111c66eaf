package lmu

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/director/director/phase/league"
	"github.com/director/director/phase/timing"
)

// A script feeds a session one reading a second.
type script struct {
	*session
	info sessionInfo
}

func newScript(name string) *script {
	info := sessionInfo{sessionKey: sessionKey{Session: name}, Phase: phaseGreen, LengthM: 5000}
	return &script{newSession(time.Time{}, info.sessionKey), info}
}

func (s *script) next(rows ...row) timing.Frame {
	s.info.Time++
	u, _ := s.take(&reading{sessionInfo: s.info, rows: oncePerSlot(rows)}, teamList{})
	return u.Frame
}

// listed names each car that is in the latest reading.
func (s *script) listed() (cars []string) {
	for _, c := range s.roster.cars {
		if c.listed {
			cars = append(cars, c.entry.Number+" "+c.entry.Driver)
		}
	}
	return cars
}

func TestACarKeepsItsNumber(t *testing.T) {
	car := func(slot int, driver string, laps int) row {
		return row{Slot: slot, Driver: driver, Livery: "Custom Team #397", Laps: laps, InGarage: laps == 0}
	}
	s := newScript("RACE1")
	for _, step := range []struct {
		what string
		rows []row
		want []string
	}{
		{"two with one name", []row{car(2, "Bo#12", 3), car(0, "Al", 3), car(1, "Al", 3)}, []string{"397 Al", "397-2 Al", "397-3 Bo"}},
		{"the first leaves", []row{car(1, "Al", 3), car(2, "Bo#12", 3)}, []string{"397-2 Al", "397-3 Bo"}},
		{"its slot is reused", []row{car(0, "Cy", 0), car(1, "Al", 3), car(2, "Bo#12", 3)}, []string{"397-2 Al", "397-3 Bo", "397-4 Cy"}},
		{"and again at once", []row{car(0, "Di", 0), car(1, "Al", 3), car(2, "Bo#12", 3)}, []string{"397-2 Al", "397-3 Bo", "397-5 Di"}},
		{"a swap", []row{car(1, "Al", 3), car(2, "Ed", 4)}, []string{"397-2 Al", "397-3 Ed"}},
		{"a row twice", []row{car(1, "Al", 3), car(1, "Al", 3)}, []string{"397-2 Al"}},
		{"a rejoin in another's slot", []row{car(0, "Ed", 4), car(1, "Al", 4), car(2, "Cy", 0)}, []string{"397-2 Al", "397-3 Ed", "397-4 Cy"}},
		{"a newcomer where laps were run", []row{car(0, "Flo", 0)}, []string{"397-6 Flo"}},
	} {
		s.next(step.rows...)
		want(t, step.what, s.listed(), step.want)
	}
}

func TestWhereANumberComesFrom(t *testing.T) {
	teams := teamList{Teams: map[string]team{
		"utid0": {Number: "12", Name: "Twelve", Drivers: map[string]struct{}{"Bo": {}, "Twin": {}}},
		"utid1": {Number: "13", Drivers: map[string]struct{}{"Al": {}, "Twin": {}}},
	}}
	ro := roster{claims: map[string]int{}}
	var got []string
	for _, c := range ro.seat([]row{
		{Driver: "Al", Number: "007", Team: "Own\nTeam", Livery: "A #1"}, {Driver: "Bo#99", Livery: "B #2"}, {Driver: "Twin", Livery: "#1 Racing #3:LM"},
		{Driver: "Di", Number: "<b>", Livery: "None"}, {Driver: "Ed"}, {Driver: "Flo", Number: "7"},
	}, teams) {
		got = append(got, c.entry.Number+" "+c.entry.Team)
	}
	want(t, "the cars", got, []string{"007 Own Team", "12 Twelve", "3 ", "0 ", "0-2 ", "7 "})
}

func TestAnOpenServerNeverOverfillsTheRoster(t *testing.T) {
	s, numbers := newScript("PRACTICE1"), map[string]bool{}
	for i := range 600 {
		s.next(row{Driver: "Stayer", Livery: "#1"}, row{Slot: 1, Driver: fmt.Sprint("Guest ", i), Livery: "#1", InGarage: true})
		numbers[s.roster.inSlot(1).entry.Number] = true
	}
	if len(numbers) != 600 || len(s.roster.cars) > timing.MaxCars || len(s.published.Cars) > 1+lingerSec || !slices.Contains(s.listed(), "1 Stayer") {
		t.Errorf("%d numbers were given, %d cars are remembered, and the roster is %v", len(numbers), len(s.roster.cars), s.published.Cars)
	}
}

func TestAnAccountGoesWithItsDriver(t *testing.T) {
	s := newScript("RACE1")
	var accounts []string
	for _, r := range []row{{Driver: "Al", SteamID: 5}, {Driver: "Bo", SteamID: 5}, {Driver: "Bo", SteamID: 6}, {Driver: "Cy"}} {
		s.next(r)
		accounts = append(accounts, s.published.Cars[0].Account)
	}
	want(t, "the accounts", accounts, []string{"5", "", "6", ""})
}

func TestAnEntryListFindsItsDriversByName(t *testing.T) {
	// The league has given Ada the number that the game gives to Ben.
	list, err := league.Read(strings.NewReader("Number,Name,Team\n33,Ada Quill,Red\n8,Ben Orrow,Blue\n"), "entries.csv")
	must(t, err)
	s := newScript("RACE1")
	s.next(row{Driver: "Ben Orrow#1234", Livery: "#33"}, row{Slot: 1, Driver: "Ada Quill", Livery: "#33"}, row{Slot: 2, Driver: "Cy Marsh", Livery: "#8"})
	want(t, "the cars", list.Apply(*s.published).Cars, []timing.Entry{
		{Number: "33", Driver: "Ben Orrow", Team: "Blue"}, {Number: "33-2", Driver: "Ada Quill", Team: "Red"}, {Number: "8", Driver: "Cy Marsh"},
	})
}
