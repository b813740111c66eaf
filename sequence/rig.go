package sequence

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/director/director/phase"
	"github.com/director/director/phase/corners"
	"github.com/director/director/phase/league"
	"github.com/director/director/phase/timing"
)

// A Rig is what a broadcast has to work with.
type Rig struct {
	// Capabilities are what its devices can do.
	Capabilities Capabilities `json:"capabilities"`
	// Setup is what its operator says about it.
	Setup Setup `json:"setup,omitzero"`
	// DelaySec is how far the picture runs behind the telemetry.
	DelaySec float64 `json:"delaySec,omitempty"`
	// CutSec is how long the simulator takes to change camera.
	CutSec float64 `json:"cutSec,omitempty"`
	// SeekSec is how long it takes to jump to a replay, or back.
	SeekSec float64 `json:"seekSec,omitempty"`
	// Scene is on program now. Empty means unknown, or a composition.
	Scene string `json:"scene,omitempty"`
	// Registry checks the payloads of intents that devices add.
	Registry Registry `json:"-"`
}

// Capabilities are what a rig's devices report.
type Capabilities struct {
	// Intents leaves out system.*, which every Runner serves.
	Intents []Capability `json:"intents"`
	// Connections is keyed by device, such as "director-obs".
	Connections map[string]Connection `json:"connections"`
	// CameraGroups are the simulator's cameras.
	CameraGroups []timing.CameraGroup `json:"cameraGroups,omitempty"`
	// Scenes are the names of OBS's scenes.
	Scenes []string `json:"scenes,omitempty"`
	// Drivers is the simulator's roster.
	Drivers []Competitor `json:"drivers,omitempty"`
	// ExtensionContexts are the devices' advice to a model planner.
	ExtensionContexts []ExtensionContext `json:"extensionContexts,omitempty"`
}

// A Capability is an intent that a device serves while Active.
type Capability struct {
	// Intent is the intent's name, such as [IntentSwitchScene].
	Intent string `json:"intent"`
	// ExtensionID names the device, as the keys of Capabilities.Connections do.
	ExtensionID string `json:"extensionId"`
	// Active is false while the device cannot perform the intent.
	Active bool `json:"active"`
	// Schema is the JSON Schema of the payload.
	Schema json.RawMessage `json:"schema,omitempty"`
	// Description says what the intent does, for a model.
	Description string `json:"description,omitempty"`
}

// A Connection is the state of one device.
type Connection struct {
	// Connected is false while the device's steps would fail.
	Connected bool `json:"connected"`
}

// A Competitor is a car on the simulator's roster.
type Competitor struct {
	// CarNumber is the number on the car, with any leading zeros.
	CarNumber string `json:"carNumber"`
	// UserName is the driver's name.
	UserName string `json:"userName"`
	// CarName is the make and model of the car.
	CarName string `json:"carName"`
}

// An ExtensionContext is a device's advice to a model planner.
type ExtensionContext struct {
	// ExtensionID names the device.
	ExtensionID string `json:"extensionId"`
	// AIContext is the advice, in plain words.
	AIContext string `json:"aiContext"`
}

// A Setup is what the operator says about a rig.
type Setup struct {
	// Scenes maps a role (main, replay, standings), or a name used in sequence
	// files, to this rig's scene. A role left out is guessed from the names.
	Scenes map[string]string `json:"scenes,omitempty"`
	// Cameras maps a role, or a name or number used in sequence files, to this rig's cameras.
	Cameras map[string][]string `json:"cameras,omitempty"`
	// Drivers are those that the broadcast is about. They are featured unless marked Background.
	Drivers []Driver `json:"drivers,omitempty"`
	// League is the entry list and the points table. Nil means none.
	League *league.League `json:"league,omitempty"`
	// Wordings replace the built-in lines and captions, topic by topic.
	Wordings Wordings `json:"wordings,omitempty"`
	// Tracks name the corners. In a Director's Rig, only the session's own is left.
	Tracks []corners.Track `json:"tracks,omitempty"`
	// Segments are library sequences that air on a schedule, and whole.
	Segments []Segment `json:"segments,omitempty"`
}

// Wordings maps a topic, such as "winner", to the ways of saying it. A topic with
// none is never spoken. docs/words.md lists the topics and their placeholders.
type Wordings map[string][]string

// A Driver is someone that the broadcast is about.
type Driver struct {
	// Number is the number of the driver's car. Give it or Account.
	Number string `json:"number,omitempty"`
	// Account is the driver's id in the simulator, which outlasts a change of number.
	Account string `json:"account,omitempty"`
	// Name is spoken in place of the simulator's.
	Name string `json:"name,omitempty"`
	// Shown is the name on screen and in results, such as that of a racing centre's customer. It outranks the entry list.
	Shown string `json:"shown,omitempty"`
	// Rig names the seat in a racing centre.
	Rig string `json:"rig,omitempty"`
	// Onboard is the driver's own OBS scene.
	Onboard string `json:"onboard,omitempty"`
	// OnboardDelayed declares that the Onboard scene runs as late as the picture.
	OnboardDelayed bool `json:"onboardDelayed,omitempty"`
	// Background keeps the name and the scene without featuring the driver.
	Background bool `json:"background,omitempty"`
}

// Featured returns the Style's featured cars, then the Setup's.
func (r *Rig) Featured(style *Style) []string {
	featured := slices.Clip(style.Featured)
	for _, d := range r.Setup.Drivers {
		if d.Number != "" && !d.Background && !slices.Contains(featured, d.Number) {
			featured = append(featured, d.Number)
		}
	}
	return featured
}

// Track returns the corners of the track that a session is held on.
func (r *Rig) Track(s *phase.Session) corners.Track { return corners.Of(r.Setup.Tracks, s) }

// Serves reports whether the rig can perform an intent now.
func (r *Rig) Serves(intent string) bool {
	if intent == IntentWait || intent == IntentLog || intent == IntentExecuteSequence {
		return true
	}
	return slices.ContainsFunc(r.Capabilities.Intents, func(c Capability) bool { return c.Active && c.Intent == intent })
}

// Without returns the rig with some intents switched off.
func (r Rig) Without(intents ...string) Rig {
	r.Capabilities.Intents = slices.Clone(r.Capabilities.Intents)
	for i := range r.Capabilities.Intents {
		c := &r.Capabilities.Intents[i]
		c.Active = c.Active && !slices.Contains(intents, c.Intent)
	}
	return r
}

// Driver returns the Setup's entry for a car, or nil.
func (r *Rig) Driver(number string) *Driver {
	for i := range r.Setup.Drivers {
		if d := &r.Setup.Drivers[i]; d.Number == number && number != "" {
			return d
		}
	}
	return nil
}

// OnboardOf returns the driver whose onboard scene this is, or nil.
func (r *Rig) OnboardOf(scene string) *Driver {
	for i := range r.Setup.Drivers {
		if d := &r.Setup.Drivers[i]; scene != "" && strings.EqualFold(d.Onboard, scene) {
			return d
		}
	}
	return nil
}
