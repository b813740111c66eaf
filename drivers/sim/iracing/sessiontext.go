package iracing

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

// maxItems bounds the elements of all lists in a session text together.
const maxItems = 50_000

var errUnfinished = errors.New("iRacing has not finished describing the session: wait for it to load")

// sessionInfo is what a director needs of the session text. It does not change once parsed.
type sessionInfo struct {
	track, trackID string
	trackLengthM   float64
	// subSession is zero offline.
	subSession int
	// saved is set when iRacing plays a replay file, whose timing follows the tape.
	saved bool
	// heats is set for an event of several races, each with its own grid.
	heats      bool
	qualifying []gridPlace
	cautions   phase.Cautions
	sessions   []scheduled
	drivers    []driver
	groups     []group
	// user is the slot of whoever runs the simulator, and tyres are that car's.
	user  slot
	tyres []tyre
}

// scheduled is one session of the event.
type scheduled struct {
	number  int
	kind    phase.SessionType
	name    string
	laps    int
	seconds float64
	results []result
	grid    []gridPlace
}

type driver struct {
	slot                                 slot
	raw                                  rawNumber
	number, name, team, className, model string
	account, class                       int
	paceCar, spectator                   bool
}

type tyre struct {
	index int
	name  string
}

type group struct {
	timing.CameraGroup
	// scenic cameras follow no car.
	scenic bool
}

func parseSession(text []byte) (*sessionInfo, error) {
	if !bytes.HasSuffix(bytes.TrimSpace(text), []byte("\n...")) {
		return nil, errUnfinished
	}
	info, isUTF8, items := &sessionInfo{}, declaresUTF8(text), 0
	for l := range lines(text) {
		if l.item {
			if items++; items > maxItems {
				return nil, fmt.Errorf("iRacing's session text lists more than the limit of %d items", maxItems)
			}
		}
		switch string(l.parent) {
		case "WeekendInfo", "WeekendOptions":
			info.setWeekend(l, isUTF8)
		case "Sessions":
			element(&info.sessions, l.item).set(l, isUTF8)
		case "ResultsPositions":
			element(&element(&info.sessions, false).results, l.item).set(l)
		case "QualifyPositions":
			element(&element(&info.sessions, false).grid, l.item).set(l)
		case "Results":
			element(&info.qualifying, l.item).set(l)
		case "Drivers":
			element(&info.drivers, l.item).set(l, isUTF8)
		case "DriverInfo":
			if string(l.key) == "DriverCarIdx" {
				info.user = slot(l.int())
			}
		case "DriverTires":
			element(&info.tyres, l.item).set(l, isUTF8)
		case "Groups":
			element(&info.groups, l.item).set(l, isUTF8)
		}
	}
	if len(info.sessions) == 0 || len(info.drivers) == 0 {
		return nil, errUnfinished
	}
	return info, nil
}

func declaresUTF8(text []byte) bool {
	for l := range lines(text) {
		if string(l.parent) == "WeekendInfo" && string(l.key) == "Encoding" {
			return l.is("UTF8")
		}
	}
	return false
}

// element returns the last of a list, after adding one if asked to or if there is none.
func element[T any](list *[]T, add bool) *T {
	if add || len(*list) == 0 {
		var zero T
		*list = append(*list, zero)
	}
	return &(*list)[len(*list)-1]
}

func (s *sessionInfo) setWeekend(l line, isUTF8 bool) {
	switch string(l.key) {
	case "TrackDisplayName":
		s.track = l.text(isUTF8)
	case "TrackName":
		s.trackID = l.text(isUTF8)
	case "TrackLength":
		s.trackLengthM = max(0, l.number()*1000)
	case "SubSessionID":
		s.subSession = l.int()
	case "SimMode":
		s.saved = l.is("replay")
	case "HeatRacing":
		s.heats = l.bool()
	case "CourseCautions":
		switch {
		case l.is("off"):
			s.cautions = phase.NoCautions
		case l.is("local"), l.is("advisory"):
			s.cautions = phase.LocalCautions
		case l.is("full"):
			s.cautions = phase.FullCautions
		}
	}
}

// sessionName turns "HEAT 1" into "Heat 1". It returns "" for a name that says no more than the session's type.
func sessionName(written string) string {
	switch written {
	case "PRACTICE", "QUALIFY", "RACE", "TESTING":
		return ""
	case strings.ToUpper(written):
		return cases.Title(language.English).String(written)
	}
	return written
}

func (s *scheduled) set(l line, isUTF8 bool) {
	switch string(l.key) {
	case "SessionNum":
		s.number = l.int()
	case "SessionLaps":
		if laps := l.int(); laps > 0 && laps < unlimitedLaps {
			s.laps = laps
		}
	case "SessionTime":
		if sec := l.number(); sec > 0 && sec < unlimitedSec {
			s.seconds = sec
		}
	case "SessionName":
		s.name = sessionName(l.text(isUTF8))
	case "SessionType":
		switch kind := strings.ToLower(string(l.value)); {
		case strings.Contains(kind, "qualify"):
			s.kind = phase.Qualify
		case strings.Contains(kind, "race"):
			s.kind = phase.Race
		default:
			s.kind = phase.Practice
		}
	}
}

func (d *driver) set(l line, isUTF8 bool) {
	switch string(l.key) {
	case "CarIdx":
		d.slot = slot(l.int())
	case "CarNumber":
		d.number = l.text(isUTF8)
	case "CarNumberRaw":
		d.raw = rawNumber(l.int())
	case "UserName":
		d.name = l.text(isUTF8)
	case "TeamName":
		d.team = l.text(isUTF8)
	case "UserID":
		d.account = l.int()
	case "CarClassID":
		d.class = l.int()
	case "CarClassShortName":
		d.className = l.text(isUTF8)
	case "CarScreenName":
		d.model = l.text(isUTF8)
	case "CarIsPaceCar":
		d.paceCar = l.bool()
	case "IsSpectator":
		d.spectator = l.bool()
	}
}

func (t *tyre) set(l line, isUTF8 bool) {
	switch string(l.key) {
	case "TireIndex":
		t.index = l.int()
	case "TireCompoundType":
		t.name = l.text(isUTF8)
	}
}

func (g *group) set(l line, isUTF8 bool) {
	switch string(l.key) {
	case "GroupNum":
		g.Number = l.int()
	case "GroupName":
		g.Name = l.text(isUTF8)
	case "IsScenic":
		g.scenic = l.bool()
	}
}

// session returns the session with this number, or an unknown one.
func (s *sessionInfo) session(number int) scheduled {
	for _, session := range s.sessions {
		if session.number == number {
			return session
		}
	}
	return scheduled{}
}
