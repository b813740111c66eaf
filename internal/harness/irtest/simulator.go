// Package irtest stands in for iRacing in tests. A [Simulator] writes a race
// into memory as iRacing does and obeys its commands; [Wine.StartSim] runs one
// as a Windows process, with real shared memory and window messages.
//
// It shares no code with the adapter that it tests.
package irtest

import (
	"slices"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/phase/timing"
)

// The pace car and the user, a spectator, take the slots before the competitors'.
const (
	paceCarSlot = 0
	userSlot    = 1
	firstSlot   = 2
)

// A Simulator is for one goroutine. Its fields may change between rows, except where they say otherwise.
type Simulator struct {
	// SubSession identifies the event; zero means offline.
	SubSession int
	// Saved says that a replay file is playing.
	Saved bool
	// InCar makes it ignore commands and say why. Deaf does not say, as when iRacing runs as administrator.
	InCar, Deaf bool
	// SeekSec is how long any but a short jump of the tape takes. Meanwhile the
	// replay's variables are void, and so is SessionNum unless KeepsSessionNum is set.
	SeekSec         float64
	KeepsSessionNum bool
	// TimingFollowsTape rewinds the session's clock with the picture.
	TimingFollowsTape bool
	// Unsent are the numbers of cars that race and are scored but left out of the telemetry, as by Max Cars.
	Unsent []string
	// Demoted are the numbers of cars that a penalty puts behind the rest in the results.
	Demoted []string
	// Raw overrides the first elements of variables, by name.
	Raw map[string][]float64
	// EditText changes the session text before it is written.
	EditText func(string) string
	// Slots is the length of the arrays and OldLayout omits the fields of 2026. Set them before the first row.
	Slots     int
	OldLayout bool
	// TapeFrom is the session time at which the tape starts. Set it before the first row.
	TapeFrom float64

	memory
	sessions []timing.Session
	frame    timing.Frame
	// roster runs parallel to the frame's cars.
	roster []timing.Entry
	saved  []savedFrame
	// numbers are the cars by slot, from firstSlot.
	numbers []string
	// scores are the official results, leader first.
	scores   []score
	scoredAt float64

	slot, group int
	cameraState int
	tape        tape
}

// NewSimulator writes to mem, which holds [MemorySize] bytes. As iRacing can,
// it starts with its interface showing and its picture behind live.
func NewSimulator(mem []byte) *Simulator {
	clear(mem[:headerSize])
	return &Simulator{
		SubSession: 1, SeekSec: 0.4, Slots: 72, Raw: map[string][]float64{}, memory: memory{bytes: mem},
		slot: userSlot, cameraState: 0x51, tape: tape{step: 1, sinceSeek: 1, absences: map[int][]absence{}},
	}
}

// Publish writes a row, after the session text if that has changed. The first Update has a Session.
func (s *Simulator) Publish(u sim.Update) {
	s.take(u)
	// The results are renewed every two seconds.
	if u.Session != nil || s.frame.Time-s.scoredAt >= 2 {
		s.scoredAt = s.frame.Time
		s.writeText(s.text())
	}
	s.writeRow(s.Slots, s.OldLayout, s.values)
}

func (s *Simulator) take(u sim.Update) {
	elapsed := max(0, u.Frame.Time-s.frame.Time)
	if u.Session != nil {
		s.setSession(*u.Session, u.Frame.Time)
	}
	cars := append(s.frame.Cars[:0], u.Frame.Cars...)
	s.frame, s.roster = u.Frame, s.session().Cars
	s.frame.Cars = cars
	s.tape.record(s.frame.Time, elapsed)
	for i, entry := range s.session().Cars {
		s.tape.see(s.Slot(entry.Number), s.frame.Cars[i].Present)
	}
	s.leaveAbsentCar()
	s.keepScore()
}

func (s *Simulator) setSession(next timing.Session, time float64) {
	if len(next.CameraGroups) == 0 {
		next.CameraGroups = sim.UsualCameras()
	}
	switch {
	case len(s.sessions) == 0:
		s.sessions, s.group = append(s.sessions, next), next.CameraGroups[0].Number
		s.tape.begin(s.TapeFrom, time)
	case next.Continues(*s.session()):
		*s.session() = next
	default:
		s.sessions, s.scores = append(s.sessions, next), nil
		s.tape.nextSession(time)
	}
	for _, entry := range next.Cars {
		if !slices.Contains(s.numbers, entry.Number) {
			s.numbers = append(s.numbers, entry.Number)
		}
	}
}

func (s *Simulator) session() *timing.Session { return &s.sessions[len(s.sessions)-1] }

// Slot returns the CarIdx of a car, or -1.
func (s *Simulator) Slot(number string) int {
	if i := slices.Index(s.numbers, number); i >= 0 {
		return firstSlot + i
	}
	return -1
}

func (s *Simulator) leaveAbsentCar() {
	if s.tape.shows(s.slot) {
		return
	}
	for _, entry := range s.session().Cars {
		if slot := s.Slot(entry.Number); s.tape.shows(slot) {
			s.slot = slot
			return
		}
	}
}

// Quit marks the memory as disconnected.
func (s *Simulator) Quit() { s.putInt(4, 0) }

// A State is what a Simulator is showing.
type State struct {
	// Time is the session time of the telemetry, and PictureTime that on screen.
	Time, PictureTime float64
	// Car is a number, or empty for the pace car and the user.
	Car, Group string
	// Speed is a multiple of normal; zero is paused.
	Speed float64
	// Live is set while it plays at the live edge, one second behind the telemetry.
	Live            bool
	InterfaceHidden bool
	// CameraFixed is set while the shot stays on one camera of its group.
	CameraFixed bool
	// Seeking is set during a seek, and BrokenSeeks counts those that a command ended early.
	Seeking     bool
	BrokenSeeks int
}

// State returns what is on screen.
func (s *Simulator) State() State {
	_, picture := s.tape.moment()
	return State{
		Time: s.frame.Time, PictureTime: picture, Car: s.numberIn(s.slot), Group: s.groupName(s.group),
		Speed: s.tape.speed(), Live: !s.tape.seeking() && s.tape.speed() == 1 && s.tape.edge()-s.tape.head <= 0.5,
		InterfaceHidden: s.cameraState&0x8 != 0, CameraFixed: s.cameraState&autoShots == 0,
		Seeking: s.tape.seeking(), BrokenSeeks: s.tape.brokenSeeks,
	}
}

func (s *Simulator) numberIn(slot int) string {
	if slot < firstSlot {
		return ""
	}
	return s.numbers[slot-firstSlot]
}

func (s *Simulator) groupName(number int) string {
	for _, g := range s.session().CameraGroups {
		if g.Number == number {
			return g.Name
		}
	}
	return ""
}
