package acc

import (
	"encoding/binary"
	"math"
	"strings"
)

// A message is a registration, sessionUpdate, carUpdate, entryList, trackData, entry or accident.
type message interface{ isMessage() }

type registration struct {
	id                 int32
	accepted, writable bool
	reason             string
}

type sessionUpdate struct {
	key   sessionKey
	stage stage
	// time counts from the green light, and remain is negative with no limit.
	time, remain float64
	view         view
	replaying    bool
	rain, wet    bool
}

// wetTenths is the wetness from which the track is taken to need wet tyres.
const wetTenths = 3

// A sessionKey changes with the session, except when that is restarted.
type sessionKey struct{ event, index, kind int }

// A stage is what the protocol calls a phase.
type stage int

const (
	stageFormation  stage = 3
	stagePreSession stage = 4
	stageSession    stage = 5
	// stageOvertime runs from when the clock ends until the cars have finished.
	stageOvertime stage = 6
)

type carUpdate struct {
	index, driver, drivers int
	location               location
	kmh                    int
	spline                 float64
	laps                   int
	// position is the game's own, which changes only at sector lines.
	position int
	// The lap times are zero when there is none.
	bestSec, lastSec, currentSec float64
	// invalid is the ruling on the current lap.
	invalid bool
}

type location int

const (
	nowhere  location = 0
	pitLane  location = 2
	pitEntry location = 3
	pitExit  location = 4
)

func (l location) inPits() bool { return l == pitLane || l == pitEntry || l == pitExit }

type entryList struct{ indexes []int }

type trackData struct {
	name    string
	lengthM float64
	sets    []cameraSet
}

type cameraSet struct {
	name    string
	cameras []string
}

type entry struct {
	index, model, raceNumber, driver int
	team                             string
	drivers                          []string
}

// An accident is the game's report of one for a car. It comes about five seconds late.
type accident struct{ index int }

func (registration) isMessage()  {}
func (sessionUpdate) isMessage() {}
func (carUpdate) isMessage()     {}
func (entryList) isMessage()     {}
func (trackData) isMessage()     {}
func (entry) isMessage()         {}
func (accident) isMessage()      {}

// parse returns nil for a datagram that is cut short, absurd or of no use.
func parse(datagram []byte) message {
	r := &reader{rest: datagram}
	var m message
	switch r.u8() {
	case 1:
		m = registration{id: r.i32(), accepted: r.flag(), writable: r.flag(), reason: r.str()}
	case 2:
		m = r.sessionUpdate()
	case 3:
		m = r.carUpdate()
	case 4:
		r.take(4) // connection
		m = entryList{list(r, r.u16(), r.u16)}
	case 5:
		m = r.trackData()
	case 6:
		m = r.entry()
	case 7:
		m = r.event()
	}
	if r.failed {
		return nil
	}
	return m
}

func (r *reader) sessionUpdate() sessionUpdate {
	u := sessionUpdate{
		key:    sessionKey{event: r.u16(), index: r.u16(), kind: r.u8()},
		stage:  stage(r.u8()),
		time:   r.f32() / 1000,
		remain: r.f32() / 1000,
		view:   view{car: int(r.i32()), camera: camera{set: r.str(), name: r.str()}},
	}
	r.str() // HUD page
	if u.replaying = r.flag(); u.replaying {
		r.take(8) // the replay's own times
	}
	r.take(7) // time of day, temperatures, clouds
	u.rain = r.u8() > 0
	u.wet = r.u8() >= wetTenths
	r.lap() // best of the session
	r.failed = r.failed || math.Abs(u.time) > 1e8
	return u
}

func (r *reader) carUpdate() carUpdate {
	u := carUpdate{index: r.u16(), driver: r.u16(), drivers: r.u8()}
	r.take(13) // gear, and three floats that are not a position
	u.location, u.kmh = location(r.u8()), r.u16()
	u.position = r.u16()
	r.take(4) // positions in the cup and on the track
	u.spline, u.laps = r.f32(), r.u16()
	r.take(4) // delta
	best, last, current := r.lap(), r.lap(), r.lap()
	u.lastSec, u.currentSec, u.invalid = last.sec, current.sec, current.invalid
	if !best.invalid {
		u.bestSec = best.sec
	}
	r.failed = r.failed || u.spline < -0.1 || u.spline > 1.1
	u.spline = min(max(u.spline, 0), 1)
	return u
}

func (r *reader) trackData() trackData {
	r.take(4) // connection
	t := trackData{name: r.str()}
	r.take(4) // track id
	t.lengthM = float64(max(r.i32(), 0))
	t.sets = list(r, r.u8(), func() cameraSet { return cameraSet{name: r.str(), cameras: list(r, r.u8(), r.str)} })
	list(r, r.u8(), r.str) // HUD pages
	return t
}

func (r *reader) entry() entry {
	e := entry{index: r.u16(), model: r.u8()}
	e.team = r.str()
	e.raceNumber = int(r.i32())
	r.take(1) // cup
	e.driver = r.u8()
	r.take(2) // nationality
	e.drivers = list(r, r.u8(), func() string {
		first, last := r.str(), r.str()
		r.str()   // short name
		r.take(3) // category, nationality
		return first + " " + last
	})
	return e
}

// event returns nil for all but an accident: the others come late or never.
func (r *reader) event() message {
	const kindAccident = 4
	kind := r.u8()
	r.str()   // message
	r.take(4) // time, on a clock of its own
	if index := int(r.i32()); kind == kindAccident {
		return accident{index}
	}
	return nil
}

type lap struct {
	// sec is zero for no lap.
	sec     float64
	invalid bool
}

func (r *reader) lap() lap {
	ms := r.i32()
	r.take(4)          // car, driver
	r.take(4 * r.u8()) // splits
	l := lap{invalid: r.flag()}
	r.take(3) // valid for best, out lap, in lap
	if ms >= 0 && ms != math.MaxInt32 {
		l.sec = float64(ms) / 1000
	}
	return l
}

// A reader yields zeros once it has failed.
type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) take(n int) []byte {
	if r.failed = r.failed || n > len(r.rest); r.failed {
		return nil
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) uint(size int) uint32 {
	var word [4]byte
	copy(word[:], r.take(size))
	return binary.LittleEndian.Uint32(word[:])
}

func (r *reader) u8() int     { return int(r.uint(1)) }
func (r *reader) u16() int    { return int(r.uint(2)) }
func (r *reader) i32() int32  { return int32(r.uint(4)) }
func (r *reader) flag() bool  { return r.u8() != 0 }
func (r *reader) str() string { return strings.ToValidUTF8(string(r.take(r.u16())), "\uFFFD") }

func (r *reader) f32() float64 {
	f := float64(math.Float32frombits(r.uint(4)))
	r.failed = r.failed || math.IsNaN(f) || math.IsInf(f, 0)
	return f
}

func list[T any](r *reader, count int, item func() T) []T {
	var items []T
	for len(items) < count && !r.failed {
		items = append(items, item())
	}
	return items
}
