package stage

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/sequence"
)

// A Pretend device accepts every step and shows nothing. It stands in where a
// race has no picture, and for the whole rig in a rehearsal.
type Pretend struct {
	intents []sequence.Intent

	mu     sync.Mutex
	status sequence.Status
}

// Intents implements sequence.Device.
func (p *Pretend) Intents() []sequence.Intent { return p.intents }

// Do keeps track of the scene on program.
func (p *Pretend) Do(_ context.Context, step sequence.Step) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if step.Intent == sequence.IntentSwitchScene || step.Intent == sequence.IntentCompose {
		p.status.Scene = step.Payload.Text("sceneName")
	}
	return nil
}

// Status implements sequence.Device.
func (p *Pretend) Status() sequence.Status {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.status
}

// WithCamera adds a pretend simulator camera, unless a device is one.
func WithCamera(devices []sequence.Device) []sequence.Device {
	return with(devices, sequence.Status{Name: "simulator", Cameras: sim.UsualCameras()},
		sequence.IntentShowLiveCam, sequence.IntentReplay, sequence.IntentReturnToLive)
}

// WithStudio adds a pretend OBS, voice and overlay, for each that no device is.
// The OBS has the scenes that are named and, unless the setup maps any, the library's.
func WithStudio(devices []sequence.Device, setup sequence.Setup, style *sequence.Style, library []sequence.PortableSequence) []sequence.Device {
	scenes := NamedScenes(setup, style)
	for _, s := range library {
		s, _ = sequence.Resolve(s, nil)
		for _, step := range s.Steps {
			scene := step.Payload.Text("sceneName")
			if len(setup.Scenes) == 0 && scene != "" && !strings.HasPrefix(scene, "role:") && len(sequence.Placeholders(step)) == 0 && !slices.Contains(scenes, scene) {
				scenes = append(scenes, scene)
			}
		}
	}
	// Two names that suggest nothing keep a lone scene from being taken for the main one.
	rig := sequence.Rig{Capabilities: sequence.Capabilities{Scenes: append(slices.Clip(scenes), "-", "--")}, Setup: setup}
	main := rig.SceneFor(sequence.SceneMain)
	if main == "" {
		main = "Race_Director"
		scenes = append(scenes, main)
	}
	devices = with(devices, sequence.Status{Name: "obs", Scenes: scenes, Scene: main}, sequence.IntentSwitchScene, sequence.IntentCompose)
	devices = with(devices, sequence.Status{Name: "speech"}, sequence.IntentAnnounce)
	return with(devices, sequence.Status{Name: "overlay"}, sequence.IntentShowOverlay, sequence.IntentHideOverlay)
}

func with(devices []sequence.Device, status sequence.Status, intents ...string) []sequence.Device {
	if Serves(devices, intents[0]) {
		return devices
	}
	status.Connected = true
	return append(slices.Clip(devices), &Pretend{intents: sequence.BuiltinIntents(intents...), status: status})
}
