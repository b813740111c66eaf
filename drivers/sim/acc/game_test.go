package acc

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
)

const (
	trackM  = 2000.0
	stepSec = 0.1
)

var passwords = Options{ConnectionPassword: "let-me-in", CommandPassword: "let-me-cut"}

// A game is a stand-in for ACC. It shares no encoding with the adapter.
type game struct {
	send func([]byte)

	index         uint16
	kind, stage   uint8
	time, length  float64
	track         string
	rain, wetness uint8
	cars          []*gameCar

	focus       int32
	set, camera string
	// replayLeft is above zero in a replay, which began at replayStart.
	replayStart, replayLeft float64
	beforeReplay            func()
	// tapeBehind is how far cars, and with tapeClock the clock, are put back in a replay.
	tapeBehind float64
	tapeClock  bool

	connection int32
	registered bool
	writable   bool
	// deaf is how many commands to ignore.
	deaf int
	// replayKeepsView leaves out the car and camera of a request for a replay.
	replayKeepsView bool
	// log has a line for each datagram received.
	log []string
}

type gameCar struct {
	index            uint16
	number           int32
	model            uint8
	drivers          []string
	driver, position uint16
	// dist is in laps from the line, and the counter turns counterLag after the spline.
	dist, counterLag      float64
	speed                 float64
	location              uint8
	silent                bool
	crossedAt, last, best float64
	// cut is set while the current lap is invalid.
	cut bool
}

func newGame() *game {
	g := &game{kind: 10, stage: 5, time: 100, length: 600, track: "Monza", focus: 1001, set: "set1", camera: "CameraTV1"}
	for i, number := range []int32{7, 23, 911, 54} {
		g.cars = append(g.cars, &gameCar{
			index: uint16(1001 + i), number: number, model: 32, drivers: []string{fmt.Sprint("Driver", number), "Relief"},
			dist: 2.5 - float64(i)*0.01, speed: 50, location: 1, crossedAt: 80,
		})
	}
	return g
}

func (g *game) advance() {
	if g.stage >= 5 {
		g.time += stepSec
	}
	if g.replayLeft > 0 {
		if g.replayLeft -= stepSec; g.replayLeft <= 0 {
			g.beforeReplay()
		}
	}
	for _, c := range g.cars {
		before := c.counter()
		if c.dist += c.speed * stepSec / trackM; c.counter() > before && g.stage >= 5 {
			c.last, c.crossedAt = g.time-c.crossedAt, g.time
			if !c.cut && (c.best == 0 || c.last < c.best) {
				c.best = c.last
			}
			c.cut = false
		}
	}
}

func (c *gameCar) counter() uint16 { return uint16(max(0, math.Floor(c.dist-c.counterLag))) }

func encode(fields ...any) []byte {
	var out []byte
	for _, field := range fields {
		if s, ok := field.(string); ok {
			out = append(out, encode(uint16(len(s)), []byte(s))...)
			continue
		}
		var err error
		if out, err = binary.Append(out, binary.LittleEndian, field); err != nil {
			panic(err)
		}
	}
	return out
}

func encodeLap(seconds float64, invalid bool, splits ...int32) []byte {
	ms := int32(math.Round(seconds * 1000))
	if ms <= 0 {
		ms = math.MaxInt32
	}
	return encode(ms, uint16(0), uint16(0), uint8(len(splits)), splits, [4]bool{invalid, !invalid})
}

func (g *game) sessionUpdate() []byte {
	now, remain, replay := g.time, max(g.length-g.time, 0), encode(false)
	if g.length == 0 {
		remain = -0.001
	}
	if g.replayLeft > 0 {
		replay = encode(true, float32(g.replayStart*1000), float32(g.replayLeft*1000))
		if g.tapeClock {
			now -= g.tapeBehind
		}
	}
	return encode(uint8(2), uint16(0), g.index, g.kind, g.stage, float32(now*1000), float32(remain*1000), g.focus,
		g.set, g.camera, "Basic HUD", replay, float32(50400), []uint8{22, 30, 4, g.rain, g.wetness}, encodeLap(0, false))
}

func (g *game) carUpdate(c gameCar) []byte {
	if g.replayLeft > 0 {
		c.dist -= g.tapeBehind * c.speed / trackM
	}
	return encode(uint8(3), c.index, c.driver, uint8(len(c.drivers)), uint8(5), [3]float32{}, c.location, uint16(c.speed*3.6),
		[3]uint16{c.position}, float32(c.dist-math.Floor(c.dist)), c.counter(), int32(0),
		encodeLap(c.best, false, 1, 2, 3), encodeLap(c.last, false, 1, 2, math.MaxInt32), encodeLap(g.time-c.crossedAt, c.cut, 1))
}

func (c *gameCar) entry() []byte {
	out := encode(uint8(6), c.index, c.model, "Team", c.number, uint8(0), uint8(c.driver), uint16(1), uint8(len(c.drivers)))
	for _, name := range c.drivers {
		out = append(out, encode("Zoë", name, "ZOE", uint8(255), uint16(1))...)
	}
	return out
}

func (g *game) entryList() []byte {
	out := encode(uint8(4), g.connection, uint16(len(g.cars)))
	for _, c := range g.cars {
		out = append(out, encode(c.index)...)
	}
	return out
}

var gameCameras = [][]string{
	{"Drivable", "Chase", "Cockpit"}, {"Helicam", "Helicam"}, {"Onboard", "Onboard0", "Onboard3"}, {"pitlane", "CameraPit1"},
	{"set1", "CameraTV1", "CameraTV2"}, {"set2", "CameraB1", "CameraB2"}, {"setVR", "CameraVR1"}, {"empty"},
}

func (g *game) trackData() []byte {
	out := encode(uint8(5), g.connection, g.track, int32(3), int32(trackM), uint8(len(gameCameras)))
	for _, set := range gameCameras {
		out = append(out, encode(set[0], uint8(len(set)-1))...)
		for _, name := range set[1:] {
			out = append(out, encode(name)...)
		}
	}
	return append(out, encode(uint8(2), "Blank", "Basic HUD")...)
}

func (g *game) report() {
	if !g.registered {
		return
	}
	g.send(g.sessionUpdate())
	for _, c := range g.cars {
		if !c.silent {
			g.send(g.carUpdate(*c))
		}
	}
}

// A request panics when it is cut short.
type request struct{ *bytes.Buffer }

func field[T any](r request) (value T) {
	if err := binary.Read(r, binary.LittleEndian, &value); err != nil {
		panic(err)
	}
	return value
}

func (r request) str() string { return string(r.Next(int(field[uint16](r)))) }

func (g *game) logf(format string, args ...any) { g.log = append(g.log, fmt.Sprintf(format, args...)) }

func (g *game) handle(datagram []byte) {
	r := request{bytes.NewBuffer(datagram)}
	kind := field[uint8](r)
	if kind == 1 {
		g.register(r)
		return
	}
	switch id := field[int32](r); {
	case kind == 9:
		g.logf("unregister %d", id)
		g.registered = g.registered && id != g.connection
	case id != g.connection || !g.registered:
		g.logf("stranger")
	case kind == 10:
		g.logf("entries")
		g.send(g.entryList())
		for _, c := range g.cars {
			g.send(c.entry())
		}
	case kind == 11:
		g.logf("track")
		g.send(g.trackData())
	case kind == 50:
		car, set, camera := int32(-1), "", ""
		if field[bool](r) {
			car = int32(field[uint16](r))
		}
		if field[bool](r) {
			set, camera = r.str(), r.str()
		}
		if g.logf("focus %d %s/%s", car, set, camera); g.obeys() {
			g.point(car, set, camera)
		}
	case kind == 51:
		g.replay(r)
	}
}

func (g *game) register(r request) {
	version, _, password, _, command := field[uint8](r), r.str(), r.str(), field[int32](r), r.str()
	g.logf("register")
	g.connection++
	g.registered, g.writable = version == 4 && password == passwords.ConnectionPassword, command == passwords.CommandPassword
	reason := ""
	if !g.registered {
		reason = "Password " + password + " is wrong"
	}
	g.send(encode(uint8(1), g.connection, g.registered, g.writable, reason))
}

func (g *game) replay(r request) {
	start, duration := float64(field[float32](r))/1000, float64(field[float32](r))/1000
	car, set, camera := field[int32](r), r.str(), r.str()
	if g.logf("replay %.1f %.1f %d %s/%s", start, duration, car, set, camera); !g.obeys() {
		return
	}
	if g.replayLeft <= 0 {
		focus, set, camera := g.focus, g.set, g.camera
		g.beforeReplay = func() { g.point(focus, set, camera) }
	}
	// Even the shortest replay takes a moment to end.
	g.replayStart, g.replayLeft = start, max(duration, 2.5*stepSec)
	if !g.replayKeepsView {
		g.point(car, set, camera)
	}
}

func (g *game) obeys() bool {
	g.deaf--
	return g.writable && g.deaf < 0
}

func (g *game) point(car int32, set, camera string) {
	if car >= 0 {
		g.focus = car
	}
	if slices.ContainsFunc(gameCameras, func(s []string) bool { return s[0] == set && slices.Contains(s[1:], camera) }) {
		g.set, g.camera = set, camera
	}
}
