package desk

import (
	"slices"
	"strings"

	"github.com/director/director"
	"github.com/director/director/internal/text"
	"github.com/director/director/phase"
)

// roster is who is in the session, and the timing that changes about once a lap.
type roster struct {
	Session phase.Session `json:"session"`
	// Oval is a guess from the name and the pace, since no source gives the shape of a track.
	Oval bool `json:"oval,omitempty"`
	// Classes is empty when there is only one.
	Classes []string `json:"classes"`
	// Entries is keyed by car number.
	Entries map[string]entry `json:"entries"`
}

type entry struct {
	Driver string `json:"driver"`
	// Short is the driver's name where there is little room.
	Short string `json:"short"`
	Team  string `json:"team,omitempty"`
	// Class is an index into the roster's Classes. Colour is the league's own for that class.
	Class    int     `json:"class"`
	Colour   string  `json:"colour,omitempty"`
	Featured bool    `json:"featured,omitempty"`
	Gained   int     `json:"gained,omitempty"`
	Stops    int     `json:"stops,omitempty"`
	Tyres    string  `json:"tyres,omitempty"`
	LastLap  float64 `json:"lastLap,omitempty"`
	BestLap  float64 `json:"bestLap,omitempty"`
}

func rosterOf(v *director.View, t *theme, names *shortNames) roster {
	cars := v.Race.Cars
	r := roster{Session: v.Race.Session, Oval: looksOval(&v.Race), Classes: classesOf(&v.Race), Entries: make(map[string]entry, len(cars))}
	drivers := make([]string, len(cars))
	for i := range cars {
		drivers[i] = cars[i].Driver
	}
	short := names.of(drivers)
	for i := range cars {
		c := &cars[i]
		e := entry{
			Driver: drivers[i], Short: short[drivers[i]], Class: max(0, slices.Index(r.Classes, c.Class)), Featured: slices.Contains(v.Featured, c.Number),
			Gained: c.Gained, Stops: c.Stops, Tyres: c.Tyres, LastLap: round(c.LastLapSec, 3), BestLap: round(c.BestLapSec, 3),
		}
		if c.Team != e.Driver {
			e.Team = c.Team
		}
		if len(t.classColours) > 0 {
			e.Colour = t.classColours[text.Squash(c.Class)]
		}
		r.Entries[c.Number] = e
	}
	return r
}

// classesOf orders the classes by name, so that each keeps its colour whoever leads.
func classesOf(r *phase.RaceContext) []string {
	classes := []string{}
	if !r.Multiclass() {
		return classes
	}
	for i := range r.Cars {
		if !slices.Contains(classes, r.Cars[i].Class) {
			classes = append(classes, r.Cars[i].Class)
		}
	}
	slices.Sort(classes)
	return classes
}

func looksOval(r *phase.RaceContext) bool {
	name := strings.ToLower(r.Session.Track)
	if strings.Contains(name, "road") || strings.Contains(name, "roval") {
		return false
	}
	// Few road courses are lapped faster than this many metres a second, or in less time.
	const roadSpeed, roadLapSec = 75, 40
	return strings.Contains(name, "oval") || strings.Contains(name, "speedway") ||
		r.LapSec > 0 && (r.LapSec < roadLapSec || r.Session.TrackLengthM/r.LapSec > roadSpeed)
}
