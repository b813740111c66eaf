package desk

import (
	"cmp"
	"slices"

	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// A plate names a car on screen.
type plate struct {
	Number string `json:"n"`
	// ClassName is empty when there is only one class.
	ClassName string `json:"className,omitempty"`
	entry
	standing
	OnAir bool `json:"onAir,omitempty"`
}

type battle struct {
	Ahead  plate       `json:"ahead"`
	Behind plate       `json:"behind"`
	GapSec float64     `json:"gapSec"`
	Trend  phase.Trend `json:"trend,omitempty"`
}

type pitStop struct {
	Car plate `json:"car"`
	// LaneSec is the time on pit road and StopSec the time stood still; both run while they last.
	LaneSec float64 `json:"laneSec"`
	StopSec float64 `json:"stopSec"`
	// Rejoin is a forecast.
	Rejoin *rejoin `json:"rejoin,omitempty"`
}

// platesOf returns a plate for each of r.Cars, in their order.
func (m *moment) platesOf(r *phase.RaceContext) []plate {
	plates, rival, multiclass := make([]plate, len(r.Cars)), m.rival(), r.Multiclass()
	for i, s := range standingsOf(r) {
		c := &r.Cars[i]
		plates[i] = plate{Number: c.Number, entry: m.roster.Entries[c.Number], standing: s, OnAir: c.Number == m.Program.Car || c.Number == rival}
		if multiclass {
			plates[i].ClassName = c.Class
		}
	}
	return plates
}

func (m *moment) indexOf(number string) int {
	return slices.IndexFunc(m.plates, func(p plate) bool { return p.Number == number })
}

// rival returns the car that the one on air is fighting, if the story on air is about the two of them.
// With no story, as when a person works the cameras, it is the nearer of the car's fights.
func (m *moment) rival() string {
	car, nearest, rival := m.Program.Car, 0.0, ""
	for _, fight := range m.Race.Fights() {
		other := fight.Ahead
		if other == car {
			other = fight.Behind
		} else if fight.Behind != car {
			continue
		}
		if m.OnAir != nil && !m.Suggested {
			if cast := m.OnAir.Story.Cars; slices.Contains(cast, other) && (rival == "" || slices.Index(cast, other) < slices.Index(cast, rival)) {
				rival = other
			}
		} else if rival == "" || fight.GapSec < nearest {
			rival, nearest = other, fight.GapSec
		}
	}
	return rival
}

// A lowerThird is the plate of the car on air. At most one of its fields is set.
type lowerThird struct {
	Driver    *plate     `json:"driver,omitempty"`
	Battle    *battle    `json:"battle,omitempty"`
	Chase     *chase     `json:"chase,omitempty"`
	PitStop   *pitStop   `json:"pitStop,omitempty"`
	FlyingLap *flyingLap `json:"flyingLap,omitempty"`
}

// lowerThird returns what has been asked for, or else the first plate that suits the car on air.
// A request lapses while the picture shows some other car.
func (m *moment) lowerThird() (up lowerThird) {
	onAir, rival := m.Program.Car, m.rival()
	try := func(suits bool, id, car, other string) {
		if suits && up == (lowerThird{}) {
			up = m.plateOfKind(id, car, other)
		}
	}
	for _, id := range lowerThirds() {
		r := m.asked[id]
		car, ofTwo := cmp.Or(r.car, onAir), id == sequence.OverlayBattle || id == sequence.OverlayChase
		// A lap's plate names the driver too, so a request for the name must not hide it.
		shown := m.wants(id) && (onAir == "" || onAir == car || onAir == r.otherCar && ofTwo)
		try(shown && id == sequence.OverlayDriver, overlayFlyingLap, car, "")
		try(shown, id, car, r.otherCar)
	}
	car := m.Race.Car(onAir)
	try(car != nil && car.Status.InPits() && m.Race.Session.Type.IsRace() && !m.Race.State.BeforeStart(), sequence.OverlayPitStop, onAir, "")
	try(true, overlayFlyingLap, onAir, "")
	try(rival != "", sequence.OverlayBattle, onAir, rival)
	try(true, sequence.OverlayChase, onAir, "")
	try(true, sequence.OverlayDriver, onAir, "")
	return up
}

func (m *moment) plateOfKind(id, car, other string) (up lowerThird) {
	switch subject := m.indexOf(car); {
	case subject < 0 || m.off[id]:
	case id == sequence.OverlayBattle:
		up.Battle = m.battle(subject, other)
	case id == sequence.OverlayChase:
		up.Chase = m.chase(subject)
	case id == sequence.OverlayPitStop:
		up.PitStop = pitStopOf(&m.Race, m.plates[subject])
		up.PitStop.Rejoin = m.rejoin(car)
	case id == overlayFlyingLap:
		up.FlyingLap = m.flyingLap(subject)
	default:
		up.Driver = &m.plates[subject]
	}
	return up
}

// battle pairs the subject with the other car or, when none is named, with its neighbour in class.
// There is none while the field is not racing.
func (m *moment) battle(subject int, other string) *battle {
	rival := m.indexOf(other)
	if s := m.plates[subject]; other == "" {
		place := cmp.Or(s.Place-1, 2)
		rival = slices.IndexFunc(m.plates, func(p plate) bool { return p.Class == s.Class && p.Place == place })
	}
	racing := !m.Race.State.BeforeStart() && !m.Race.Neutralised()
	if rival < 0 || rival == subject || !racing || m.plates[subject].Place == 0 || m.plates[rival].Place == 0 {
		return nil
	}
	ahead, behind := min(subject, rival), max(subject, rival)
	b := &battle{Ahead: m.plates[ahead], Behind: m.plates[behind]}
	for i := ahead + 1; i <= behind; i++ {
		if b.Ahead.Class != b.Behind.Class {
			b.GapSec += m.Race.Cars[i].GapSec
		} else if m.plates[i].Class == b.Ahead.Class {
			b.GapSec += m.plates[i].Interval
		}
	}
	b.GapSec = round(max(0, b.GapSec), 2)
	for _, fight := range m.Race.Fights() {
		if fight.Ahead == b.Ahead.Number && fight.Behind == b.Behind.Number {
			b.Trend = fight.Trend
		}
	}
	return b
}

// pitStopOf times the car's latest visit to the pits.
func pitStopOf(r *phase.RaceContext, p plate) *pitStop {
	const longestSec = 600
	var entered, left, stood float64
	for e := range r.Recent(longestSec) {
		switch {
		case e.Car != p.Number || entered > 0:
		case e.Kind == phase.EventPitEntry:
			entered = e.Time
		case e.Kind == phase.EventPitStop:
			stood += e.Seconds
		case e.Kind == phase.EventPitExit:
			left = e.Time
		}
	}
	if p.Status == phase.PitStop {
		stood += r.Car(p.Number).StatusSec
	}
	stop := &pitStop{Car: p, StopSec: round(stood, 1)}
	if entered > 0 && (left > 0 || p.Status.InPits()) {
		stop.LaneSec = round(cmp.Or(left, r.Time)-entered, 1)
	}
	return stop
}
