package sequence

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/director/director/phase"
)

// CategoryHighlights is the Category of a clip that airs after the race. It is no part of the racing's coverage.
const CategoryHighlights = "highlights"

// An Edit is the highlights of a race, or one car's reel of it.
type Edit struct {
	// Name is the race's, such as "Heat 1".
	Name string `json:"name,omitempty"`
	// Car is the number of the car whose reel it is, and empty in highlights.
	Car string `json:"car,omitempty"`
	// Driver is the last to have driven that car.
	Driver string `json:"driver,omitempty"`
	// Clips are in the order of the race.
	Clips []Clip `json:"clips"`
}

// A Clip is one moment of a race, with its build-up.
type Clip struct {
	// Event is what happens in it. It is empty in a reel's plain running.
	Event phase.EventKind `json:"event"`
	// Time is the session time of that event.
	Time float64 `json:"time"`
	// From is the session time at which the clip begins.
	From float64 `json:"from"`
	// To is the session time at which it ends.
	To float64 `json:"to"`
	// Car is the number of the car to follow.
	Car string `json:"car"`
	// Other is the number of its rival, if it has one.
	Other string `json:"other,omitempty"`
	// Camera is a camera's name or role. Empty means trackside.
	Camera string `json:"camera"`
	// Caption says who and what the clip shows.
	Caption string `json:"caption"`
}

// Title tells an edit from the others of a run, as in "Heat 1" or "Heat 1, #4 Ana Reis".
func (e Edit) Title() string {
	if e.Car == "" {
		return e.Name
	}
	return strings.TrimSpace(e.Name + ", #" + e.Car + " " + e.Driver)
}

// Duration returns the length of the whole edit.
func (e Edit) Duration() time.Duration {
	var seconds float64
	for _, c := range e.Clips {
		seconds += c.To - c.From
	}
	return time.Duration(seconds * float64(time.Second))
}

// Cuts returns the edit as a cut list whose times count from zero. Every cut is a replay, and has its caption as its Template.
func (e Edit) Cuts() []Cut {
	cuts, at := make([]Cut, len(e.Clips)), 0.0
	for i, c := range e.Clips {
		cuts[i] = Cut{Shot: Shot{Time: at, Car: c.Car, CameraCar: c.Car, Camera: c.Camera, Speed: 1, ReplayOf: c.From}, Template: c.Caption}
		at += c.To - c.From
	}
	return cuts
}

// Sequence returns the steps that play the clip. They have yet to pass a [Gate].
func (c Clip) Sequence() PortableSequence {
	return PortableSequence{ID: "highlight", Name: "Highlights", Steps: []Step{
		NewStep(IntentReplay, Replay{SessionTime: c.From, CarNum: c.Car, CamGroup: cmp.Or(c.Camera, CameraTrackside)}),
		NewStep(IntentWait, Wait{DurationMs: (c.To - c.From) * 1000}),
	}}
}

// Story returns what the clip tells.
func (c Clip) Story() Story {
	cars := slices.DeleteFunc([]string{c.Car, c.Other}, func(number string) bool { return number == "" })
	return Story{Kind: StoryReplay, Cars: cars, Event: c.Event, Time: c.Time}
}
