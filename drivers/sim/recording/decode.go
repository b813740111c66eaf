package recording

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/director/director/internal/text"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

const format = 1

// A wireLine is a session line or a frame. Its buffers serve line after line.
type wireLine struct {
	Format  value
	Session *wireSession

	T, State, LapsRemain, TimeRemainSec, Rain, Wet, OnCamera value
	Flags                                                    []value
	Laps, Pct, Pit, OffTrack, LastLapSec, BestLapSec         value
	Position, Retired, Finished, Accident, Invalid           value
	Penalty, Tyres                                           value

	items []value
	names names
}

type wireSession struct {
	ID, Type, Name, Track, TrackID, Series, TrackLengthM, TotalLaps, TotalTimeSec, Cautions value

	Cars         []struct{ Number, Driver, Class, Model, Account, Team, Grid value }
	CameraGroups []struct{ GroupNum, GroupName, Role value }
}

func looksGzipped(line []byte) bool { return bytes.HasPrefix(line, []byte{0x1f}) }

func (w *wireLine) parse(line []byte) error {
	if looksGzipped(line) {
		return errors.New("this is gzip data; unpack it, or give the file a name that ends in .gz")
	}
	if line[0] != '{' {
		return fmt.Errorf("want one JSON object a line, found %q", text.Line(string(line), 40))
	}
	w.Session, w.Flags = nil, w.Flags[:0]
	for _, v := range [...]*value{
		&w.Format, &w.T, &w.State, &w.LapsRemain, &w.TimeRemainSec, &w.Rain, &w.Wet, &w.OnCamera,
		&w.Laps, &w.Pct, &w.Pit, &w.OffTrack, &w.LastLapSec, &w.BestLapSec, &w.Position, &w.Retired, &w.Accident,
		&w.Finished, &w.Invalid, &w.Penalty, &w.Tyres,
	} {
		*v = (*v)[:0]
	}
	err := json.Unmarshal(line, w)

	// A newer format explains any other fault, so it is reported first.
	var c converter
	if n := c.whole("format", w.Format); n > format {
		return fmt.Errorf("format %d is newer than format %d, which this version reads; upgrade the program", n, format)
	} else if n != format && !w.Format.absent() {
		c.refuse("format", w.Format, "1")
	}
	if err == nil {
		return c.err
	}
	if shape, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s has the wrong shape: unexpected %s", bytes.ToLower([]byte(shape.Field)), shape.Value)
	}
	return fmt.Errorf("not one whole JSON object: %w", err)
}

func (w *wireSession) decode() (*timing.Session, error) {
	if w.Cars == nil {
		return nil, errors.New(`the session has no "cars"`)
	}
	var c converter
	s := &timing.Session{Session: phase.Session{
		ID:           c.text("id", w.ID),
		Type:         phase.SessionType(c.word("type", w.Type)),
		Name:         w.Name.optionalText(),
		Track:        c.text("track", w.Track),
		TrackID:      c.text("trackId", w.TrackID),
		Series:       c.text("series", w.Series),
		TrackLengthM: c.number("trackLengthM", w.TrackLengthM),
		TotalLaps:    c.whole("totalLaps", w.TotalLaps),
		TotalTimeSec: c.number("totalTimeSec", w.TotalTimeSec),
		Cautions:     phase.Cautions(c.word("cautions", w.Cautions)),
	}}
	for _, car := range w.Cars {
		s.Cars = append(s.Cars, timing.Entry{
			Number:  c.text("a car's number", car.Number),
			Driver:  c.text("a car's driver", car.Driver),
			Class:   c.text("a car's class", car.Class),
			Model:   c.text("a car's model", car.Model),
			Account: c.text("a car's account", car.Account),
			Team:    car.Team.optionalText(),
			Grid:    car.Grid.optionalPlace(),
		})
	}
	for _, group := range w.CameraGroups {
		s.CameraGroups = append(s.CameraGroups, timing.CameraGroup{
			Number: c.whole("groupNum", group.GroupNum),
			Name:   c.text("groupName", group.GroupName),
			Role:   group.Role.optionalText(),
		})
	}
	return s, cmp.Or(c.err, checkSession(s))
}

// decodeFrame fills f, whose Cars already have the roster's length.
func (w *wireLine) decodeFrame(f *timing.Frame, roster []timing.Entry) error {
	if w.T.absent() {
		return errors.New(`the line has neither "session" nor a frame's "t"`)
	}
	if w.Laps.absent() || w.Pct.absent() {
		return errors.New(`a frame needs both "laps" and "pct"`)
	}
	var c converter
	f.Time = c.number("t", w.T)
	f.State = phase.State(c.word("state", w.State))
	f.LapsRemain = c.whole("lapsRemain", w.LapsRemain)
	f.TimeRemainSec = c.number("timeRemainSec", w.TimeRemainSec)
	f.TimesLaps = len(w.BestLapSec) > 0 && w.BestLapSec[0] == '['
	f.Rain = c.truth("rain", w.Rain)
	f.Wet = new(converter).truth("wet", w.Wet)
	f.OnCamera = c.text("onCamera", w.OnCamera)
	for _, v := range w.Flags {
		name := c.word("a flag", v)
		for _, flag := range namedFlags(&f.Flags) {
			*flag.shown = *flag.shown || flag.name == name
		}
	}
	w.decodeSamples(&c, f.Cars)
	return cmp.Or(c.err, checkFrame(f, roster))
}

func (w *wireLine) decodeSamples(c *converter, cars []timing.Sample) {
	each := func(c *converter, key string, array value, counts func(timing.Sample) bool, set func(*timing.Sample, string, value)) {
		w.items = c.column(key, array, len(cars), w.items)
		for i, v := range w.items {
			if counts(cars[i]) {
				set(&cars[i], key, v)
			}
		}
	}
	each(c, "pct", w.Pct, anyCar, func(car *timing.Sample, key string, v value) {
		*car = timing.Sample{Present: !v.absent(), Pct: c.number(key, v)}
	})
	// Format 1 gained these keys after files could already use them for other
	// things, so a value of another shape is ignored like an unknown key.
	var added converter
	each(&added, "position", w.Position, anyCar, func(car *timing.Sample, _ string, v value) { car.Position = v.optionalPlace() })
	each(&added, "retired", w.Retired, anyCar, func(car *timing.Sample, key string, v value) { car.Retired = added.truth(key, v) })
	each(&added, "finished", w.Finished, anyCar, func(car *timing.Sample, key string, v value) { car.Finished = added.truth(key, v) })
	each(&added, "accident", w.Accident, anyCar, func(car *timing.Sample, key string, v value) { car.Accident = added.truth(key, v) })
	each(&added, "invalid", w.Invalid, anyCar, func(car *timing.Sample, key string, v value) { car.Invalid = added.truth(key, v) })
	each(&added, "penalty", w.Penalty, anyCar, func(car *timing.Sample, _ string, v value) { car.Penalty = penaltyNamed(w.names.of(v)) })
	each(&added, "tyres", w.Tyres, anyCar, func(car *timing.Sample, _ string, v value) { car.Tyres = w.names.of(v) })

	each(c, "laps", w.Laps, hasLaps, func(car *timing.Sample, key string, v value) {
		if v.absent() && car.Present {
			c.refuse(key, v, "a number for every car that has a pct")
		}
		car.Laps = c.whole(key, v)
	})
	each(c, "pit", w.Pit, inWorld, func(car *timing.Sample, key string, v value) { car.Pit = c.truth(key, v) })
	each(c, "offTrack", w.OffTrack, inWorld, func(car *timing.Sample, key string, v value) { car.OffTrack = c.truth(key, v) })
	each(c, "lastLapSec", w.LastLapSec, anyCar, func(car *timing.Sample, key string, v value) { car.LastLapSec = c.number(key, v) })
	each(c, "bestLapSec", w.BestLapSec, anyCar, func(car *timing.Sample, key string, v value) { car.BestLapSec = c.number(key, v) })
}

// penaltyNamed is empty for a word that format 1 does not have.
func penaltyNamed(word string) phase.Penalty {
	for _, p := range [...]phase.Penalty{phase.BlackFlag, phase.Meatball, phase.Disqualified} {
		if strings.EqualFold(word, string(p)) {
			return p
		}
	}
	return ""
}

type namedFlag struct {
	name  string
	shown *bool
}

func namedFlags(f *phase.Flags) [7]namedFlag {
	return [...]namedFlag{
		{"green", &f.Green}, {"yellow", &f.Yellow}, {"caution", &f.Caution}, {"one-to-green", &f.OneToGreen},
		{"red", &f.Red}, {"white", &f.White}, {"checkered", &f.Checkered},
	}
}
