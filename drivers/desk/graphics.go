package desk

import (
	"cmp"
	"slices"

	"github.com/director/director"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// graphics is all that the overlay is told: what is up, as the picture's race has it.
type graphics struct {
	Replay    bool       `json:"replay,omitempty"`
	Flag      *progress  `json:"flag,omitempty"`
	Standings *standings `json:"standings,omitempty"`
	Driver    *plate     `json:"driver,omitempty"`
	Battle    *battle    `json:"battle,omitempty"`
	PitStop   *pitStop   `json:"pitStop,omitempty"`
}

// A plate names a car on screen.
type plate struct {
	Number string `json:"n"`
	// ClassName is empty when there is only one class.
	ClassName string `json:"className,omitempty"`
	entry
	standing
	OnAir bool `json:"onAir,omitempty"`
}

type standings struct {
	progress
	Type phase.SessionType `json:"type,omitempty"`
	// Rows are the top of each class, class by class.
	Rows []plate `json:"rows"`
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
}

// graphicsOf lowers the timing graphics in a replay and while timing is lost, when they would be false.
func graphicsOf(v *director.View, up map[string]sequence.ShowOverlay) graphics {
	g := graphics{Replay: v.Shot.Replay() && !v.Suggested}
	if g.Replay || len(up) == 0 || !hasTiming(v) {
		return g
	}
	plates := platesOf(v)
	for id, show := range up {
		subject := indexOf(plates, cmp.Or(show.CarNum, v.Shot.Car))
		switch {
		case id == sequence.OverlayFlag:
			g.Flag = new(progressOf(&v.Race))
		case id == sequence.OverlayStandings:
			g.Standings = &standings{progressOf(&v.Race), v.Race.Session.Type, leaders(plates)}
		case subject < 0:
		case id == sequence.OverlayDriver:
			g.Driver = &plates[subject]
		case id == sequence.OverlayBattle:
			g.Battle = battleOf(&v.Race, plates, subject, show.OtherCarNum)
		case id == sequence.OverlayPitStop:
			g.PitStop = pitStopOf(&v.Race, plates[subject])
		}
	}
	return g
}

// platesOf runs parallel to the race's cars.
func platesOf(v *director.View) []plate {
	classes, plates := classesOf(&v.Race), make([]plate, len(v.Race.Cars))
	for i, s := range standingsOf(&v.Race) {
		c := &v.Race.Cars[i]
		plates[i] = plate{Number: c.Number, entry: entryOf(v, classes, c), standing: s, OnAir: c.Number == v.Shot.Car && !v.Suggested}
		if len(classes) > 0 {
			plates[i].ClassName = c.Class
		}
	}
	return plates
}

func indexOf(plates []plate, number string) int {
	return slices.IndexFunc(plates, func(p plate) bool { return p.Number == number })
}

const standingsRows = 15

func leaders(plates []plate) []plate {
	var order []int
	for _, p := range plates {
		if p.Place == 1 {
			order = append(order, p.Class)
		}
	}
	rows := slices.DeleteFunc(slices.Clone(plates), func(p plate) bool { return p.Place > max(1, standingsRows/len(order)) })
	slices.SortStableFunc(rows, func(a, b plate) int { return slices.Index(order, a.Class) - slices.Index(order, b.Class) })
	return rows[:min(len(rows), standingsRows)]
}

// battleOf pairs the subject with the other car or, when none is named, with its neighbour in class.
func battleOf(r *phase.RaceContext, plates []plate, subject int, other string) *battle {
	rival := indexOf(plates, other)
	if s := plates[subject]; other == "" {
		place := cmp.Or(s.Place-1, 2)
		rival = slices.IndexFunc(plates, func(p plate) bool { return p.Class == s.Class && p.Place == place })
	}
	if rival < 0 || rival == subject {
		return nil
	}
	ahead, behind := min(subject, rival), max(subject, rival)
	b := &battle{Ahead: plates[ahead], Behind: plates[behind], GapSec: plates[behind].Gap - plates[ahead].Gap}
	if b.Ahead.Class != b.Behind.Class {
		b.GapSec = 0
		for _, c := range r.Cars[ahead+1 : behind+1] {
			b.GapSec += c.GapSec
		}
	}
	b.GapSec = round(max(0, b.GapSec), 2)
	for _, fight := range r.Fights() {
		if fight.Ahead == b.Ahead.Number && fight.Behind == b.Behind.Number {
			b.Trend = fight.Trend
		}
	}
	return b
}

// pitStopOf times the car's latest visit to the pits.
func pitStopOf(r *phase.RaceContext, p plate) *pitStop {
	var entered, left, stood float64
	for _, e := range r.Events {
		switch {
		case e.Car != p.Number:
		case e.Kind == phase.EventPitEntry:
			entered, left, stood = e.Time, 0, 0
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
