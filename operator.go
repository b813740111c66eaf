package director

import (
	"errors"

	"github.com/director/director/internal/loop"
	"github.com/director/director/sequence"
)

// A Mode is how much a Director does by itself. The operator's own calls act in every mode.
type Mode string

// The modes.
const (
	// Auto directs the broadcast.
	Auto Mode = "auto"
	// Suggest decides as Auto does, for the [View] alone, and moves no device.
	Suggest Mode = "suggest"
	// Off decides nothing.
	Off Mode = "off"
)

// An Operator is what a person has set at the desk, and would want back after a restart.
type Operator struct {
	// Mode is Auto when empty.
	Mode Mode `json:"mode,omitempty"`
	// Featured and Unfeatured are the cars added to the Config's featured ones, and taken from them.
	Featured   []string `json:"featured,omitempty"`
	Unfeatured []string `json:"unfeatured,omitempty"`
}

// ErrOffAir refuses a control while the Director is not running, or has no race or no camera.
var ErrOffAir = errors.New("the director is not on air; check that the simulator is connected")

// anyTime runs an operator's call inside the loop.
func (d *Director) anyTime(do func() error) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	defer d.carryOut()
	return do()
}

// control runs a call that needs a race and a camera.
func (d *Director) control(do func() error) error {
	return d.anyTime(func() error {
		if d.ctx == nil || !d.loop.OnAir() {
			return ErrOffAir
		}
		return do()
	})
}

// Take cuts to a car, in its fight if it has one. The director takes over again when that sequence ends.
func (d *Director) Take(car string) error {
	return d.control(func() error { return d.loop.Take(car) })
}

// TakeStory cuts to one of the [View]'s stories. A story of kind replay may
// tell of any event that has happened: give its Event, Time and Cars.
func (d *Director) TakeStory(story sequence.Story) error {
	return d.control(func() error { return d.loop.TakeStory(story) })
}

// Camera cuts to a camera, given by its name or by a role such as "onboard", and stays for 15 s. An empty car
// means the one on air, on which a hold, a replay or an interview goes on. A camera that the Style bans is refused.
func (d *Director) Camera(car, camera string) error {
	return d.control(func() error { return d.loop.Camera(car, camera) })
}

// Interview stays on a car, with its driver's plate up and the voice silent, whatever the race does.
// An empty car ends it, as does a change of mode or anything else that the operator puts on air.
func (d *Director) Interview(car string) error {
	if car == "" {
		// Timing may have stopped meanwhile.
		return d.anyTime(func() error { return d.loop.Interview("") })
	}
	return d.control(func() error { return d.loop.Interview(car) })
}

// Accept puts the shot that is being suggested on air, and plays the rest of its sequence.
func (d *Director) Accept() error { return d.control(d.loop.Accept) }

// Hold keeps the shot on air until it is released, a caution comes or a minute has passed. A replay cannot be held.
func (d *Director) Hold(on bool) error {
	return d.control(func() error { return d.loop.Hold(on) })
}

// Skip leaves for the best story about other cars, and makes the like of this one rarer.
func (d *Director) Skip() error { return d.control(d.loop.Skip) }

// Like makes the template and the story on air more likely.
func (d *Director) Like() error { return d.control(d.loop.Like) }

// Replay replays the latest pass or incident, and fails if there has been none
// lately. [Director.TakeStory] replays any other moment.
func (d *Director) Replay() error { return d.control(d.loop.Replay) }

// Fire plays a sequence of the library, or a template of the plan. A template is cast from
// the cars on air if it suits them, and otherwise from the foremost story of its kind.
func (d *Director) Fire(id string) error {
	return d.control(func() error { return d.loop.Fire(id) })
}

// Feature adds a car to the featured ones, or takes it out, for the rest of the broadcast. An earlier call can be undone off air too.
func (d *Director) Feature(car string, on bool) error {
	return d.anyTime(func() error {
		err := d.remember(d.loop.Feature(car, on))
		if err != nil && !d.loop.OnAir() {
			return ErrOffAir
		}
		return err
	})
}

// SetMode changes the mode. Leaving Auto ends any replay, and leaves the shot as it is.
func (d *Director) SetMode(mode Mode) error {
	return d.anyTime(func() error { return d.remember(d.loop.SetMode(loop.Mode(mode))) })
}

// remember tells OnOperator of a change, unless it failed.
func (d *Director) remember(err error) error {
	if o := d.loop.Operator(); err == nil {
		tell(d.opts.OnOperator, &Operator{Mode(o.Mode), o.Featured, o.Unfeatured})
	}
	return err
}
