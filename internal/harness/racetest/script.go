// Package racetest builds races and rigs for tests.
package racetest

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

// A scripted race is run at Speed on a lap of LapM, so that a lap takes 80 s.
const (
	Speed = 50.0
	LapM  = 4000.0
)

// A Script is a race whose cars do exactly as told. It is a sim.Source. Car "1"
// leads, a tenth of the way round its fifth lap at time 0, and each car is 3 s behind the last.
type Script struct {
	Session timing.Session
	Sec, Hz float64
	// Gain is the metres that a car has gained on its usual place by time t.
	Gain map[string]func(t float64) float64
	// Edit changes a frame before it is delivered.
	Edit func(f *timing.Frame)

	frames int
}

// NewScript returns a race of cars numbered from "1", at 5 Hz.
func NewScript(cars int, seconds float64) *Script {
	s := &Script{Sec: seconds, Hz: 5, Gain: map[string]func(float64) float64{}}
	s.Session.Session = phase.Session{Type: phase.Race, Track: "Elm Park", TrackLengthM: LapM, Cautions: phase.FullCautions}
	for i := range cars {
		s.Session.Cars = append(s.Session.Cars, timing.Entry{Number: strconv.Itoa(i + 1), Driver: Name(i)})
	}
	return s
}

// Name returns a different driver's name for each i.
func Name(i int) string {
	names := []string{"Ada Quill", "Ben Orrow", "Cy Tamsin", "Di Falk", "Ed Norrin", "Flo Vance", "Gus Ilford", "Hal Petrie"}
	if i < len(names) {
		return names[i]
	}
	return fmt.Sprintf("Racer %d", i+1)
}

// Ramp gains metres evenly between two times.
func Ramp(from, to, metres float64) func(float64) float64 {
	return func(t float64) float64 { return metres * max(0, min(1, (t-from)/(to-from))) }
}

// Halt stands still between two times.
func Halt(from, to float64) func(float64) float64 { return Ramp(from, to, -Speed*(to-from)) }

// Sum adds gains up.
func Sum(gains ...func(float64) float64) func(float64) float64 {
	return func(t float64) (metres float64) {
		for _, gain := range gains {
			metres += gain(t)
		}
		return metres
	}
}

// Next implements sim.Source.
func (s *Script) Next(context.Context) (sim.Update, error) {
	t := float64(s.frames) / s.Hz
	if t > s.Sec {
		return sim.Update{}, io.EOF
	}
	u := sim.Update{Frame: timing.Frame{Time: t, State: phase.Racing}}
	if s.frames++; s.frames == 1 {
		u.Session = &s.Session
	}
	for i, entry := range s.Session.Cars {
		metres := 4.1*LapM + Speed*(t-3*float64(i))
		if gain := s.Gain[entry.Number]; gain != nil {
			metres += gain(t)
		}
		laps := math.Floor(metres / LapM)
		u.Frame.Cars = append(u.Frame.Cars, timing.Sample{Present: true, Laps: int(laps), Pct: metres/LapM - laps})
	}
	if s.Edit != nil {
		s.Edit(&u.Frame)
	}
	return u, nil
}

// A Tape is a race held in memory. It is a sim.Source.
type Tape []sim.Update

// Record reads src to its end, or for at most seconds of session time when that is above zero.
func Record(src sim.Source, seconds float64) Tape {
	var tape Tape
	for {
		u, err := src.Next(context.Background())
		if err != nil || seconds > 0 && len(tape) > 0 && u.Frame.Time-tape[0].Frame.Time > seconds {
			return tape
		}
		u.Frame.Cars = slices.Clone(u.Frame.Cars)
		tape = append(tape, u)
	}
}

// Play returns a Source that plays the tape from its start.
func (t Tape) Play() sim.Source { return &t }

// Next implements sim.Source.
func (t *Tape) Next(context.Context) (sim.Update, error) {
	if len(*t) == 0 {
		return sim.Update{}, io.EOF
	}
	u := (*t)[0]
	*t = (*t)[1:]
	return u, nil
}
