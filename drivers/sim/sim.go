// Package sim is the contract between a director and a simulator.
//
// Timing comes in through a [Source]. A Source that can also move the picture
// implements sequence.Device, serving showLiveCam and, if it can replay,
// replayFromSessionTime and returnToLive. It confirms and resends commands by
// itself. Recordings and synthetic races have no picture and are only Sources.
//
// Ask for a Source's abilities with [As], which sees through wrappers.
// Package simtest checks an adapter against this contract.
package sim

import (
	"context"

	"github.com/director/director/phase/timing"
)

// A Source delivers a simulator's timing to one reader.
type Source interface {
	// Next blocks for the next frame, and returns io.EOF after the last. A live
	// simulator has no last: it waits through disconnections until ctx ends.
	// It then returns ctx's error, and a later call carries on.
	// Frame.Cars is valid until the following call.
	Next(ctx context.Context) (Update, error)
}

// An Update is a frame, with the session when that has changed.
type Update struct {
	// Session is set on the first Update and whenever the session or its roster
	// changes. The Source does not change it afterwards. A new ID or Type starts
	// a new session.
	Session *timing.Session
	Frame   timing.Frame
}

// A Wrapper is a Source that passes on another's timing. Implement it in one of
// your own, so that the simulator keeps its camera and its other abilities.
type Wrapper interface {
	Source
	// Unwrap returns the Source that is wrapped.
	Unwrap() Source
}

// As returns the first T among src and the Sources that it wraps, outermost
// first. T is an ability such as sequence.Device, [Delayer], [Viewer] or io.Closer.
func As[T any](src Source) (ability T, ok bool) {
	for {
		if ability, ok = src.(T); ok {
			return ability, true
		}
		wrapper, wraps := src.(Wrapper)
		if !wraps {
			return ability, false
		}
		src = wrapper.Unwrap()
	}
}

// A Delayer is a simulator that can hold its picture behind its timing, as
// asked by the DelayMs of a returnToLive step.
type Delayer interface {
	// CanDelay reports whether it can. That may change while it runs.
	CanDelay() bool
}

// A Viewer is a simulator that can say what it shows, so that a step can be
// seen to have worked.
type Viewer interface {
	// Picture returns the zero Picture while the simulator is not connected.
	Picture() Picture
}

// A Picture is what a simulator has on screen.
type Picture struct {
	// Car is a number and Camera the name of a camera group. Either is empty if unknown.
	Car, Camera string
	// Live is false in a replay, under a delay and while paused.
	Live bool
	// Speed is a multiple of normal speed; zero is paused.
	Speed float64
	// OneSpeed is set by a simulator that has no slow motion.
	OneSpeed bool
	// Time is the session time of the timing, and TapeTime that on screen, or zero if unknown.
	Time, TapeTime float64
	// TapeSec is how far back a replay can start.
	TapeSec float64
	// Cars are the numbers of the cars that are in the world.
	Cars []string
}

// UsualCameras returns the camera groups of a typical iRacing track, which a
// director assumes when nothing lists the real ones.
func UsualCameras() []timing.CameraGroup {
	names := []string{
		"Nose", "Gearbox", "Roll Bar", "LF Susp", "LR Susp", "Gyro", "RF Susp", "RR Susp", "Cockpit", "Scenic",
		"TV1", "TV2", "TV3", "TV Static", "TV Mixed", "Pit Lane", "Pit Lane 2", "Blimp", "Chopper",
		"Chase", "Far Chase", "Rear Chase",
	}
	groups := make([]timing.CameraGroup, len(names))
	for i, name := range names {
		groups[i] = timing.CameraGroup{Number: i + 1, Name: name}
	}
	return groups
}
