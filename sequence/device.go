package sequence

import (
	"context"

	"github.com/director/director/phase/timing"
)

// A Device serves some intents. Its methods are called from several goroutines.
type Device interface {
	// Intents returns what the device serves. It does not change.
	Intents() []Intent
	// Do performs a step that has passed Sanitize. It returns once the command
	// has left: it does not wait for a transition, a seek or speech to end. A
	// device that is down fails at once. The context ends when Do returns.
	Do(ctx context.Context, step Step) error
	// Status is called several times a second and must not block. The caller
	// does not change its slices.
	Status() Status
}

// A Status is what a Device has and how it is doing.
type Status struct {
	// Name is short and stable, such as "obs".
	Name string
	// Connected is false while steps would fail.
	Connected bool
	// Problem says what is wrong and how to mend it. A connected device may have one.
	Problem string
	// Scenes are the names of the scenes that the device can put on program.
	Scenes []string
	// Cameras are those that the device can point at a car. Give each its Role, unless its name says it.
	Cameras []timing.CameraGroup
	// Scene is the scene on program, or "" while that is a composition of the device's own.
	Scene string
	// Manual counts the changes of scene or camera that a person made. The director yields when it rises.
	Manual int
	// Speaking is set from when a line is accepted until it has been heard.
	Speaking bool
	// RecordingSec is the length of the recording under way, or zero.
	RecordingSec float64
	// Off lists intents that the device has turned off because they kept failing. Problem says why.
	Off []string
	// CutSec is how long a camera cut has been taking. The director allows for it. Zero means instant, or unknown.
	CutSec float64
	// SeekSec is the same for a jump on the replay tape.
	SeekSec float64
	// Seeking is set while the simulator jumps on its replay tape.
	Seeking bool
}
