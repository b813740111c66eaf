// Package stage turns devices into the Rig that planners and executors see.
package stage

import (
	"slices"
	"strings"

	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// A Stage is a set of devices and what they last reported.
type Stage struct {
	Devices  []sequence.Device
	Statuses []sequence.Status

	intents  [][]sequence.Intent
	registry sequence.Registry
}

// New polls the devices once.
func New(devices []sequence.Device) *Stage {
	s := &Stage{Devices: devices}
	for _, d := range devices {
		intents := d.Intents()
		s.intents, s.Statuses, s.registry = append(s.intents, intents), append(s.Statuses, d.Status()), s.registry.With(intents...)
	}
	return s
}

// Poll asks each device again. It reports whether the capabilities changed, and whether a person took over.
func (s *Stage) Poll() (changed, manual bool) {
	for i, d := range s.Devices {
		was, is := s.Statuses[i], d.Status()
		changed = changed || is.Connected != was.Connected || !slices.Equal(is.Scenes, was.Scenes) || !slices.Equal(is.Cameras, was.Cameras) || !slices.Equal(is.Off, was.Off)
		manual = manual || is.Manual > was.Manual
		s.Statuses[i] = is
	}
	return changed, manual
}

// Serving returns the status of the device that serves an intent, or the zero Status.
func (s *Stage) Serving(intent string) sequence.Status {
	for i, intents := range s.intents {
		if serves(intents, intent) {
			return s.Statuses[i]
		}
	}
	return sequence.Status{}
}

// Serves reports whether any of the devices serves an intent.
func Serves(devices []sequence.Device, intent string) bool {
	return slices.ContainsFunc(devices, func(d sequence.Device) bool { return serves(d.Intents(), intent) })
}

func serves(intents []sequence.Intent, name string) bool {
	return slices.ContainsFunc(intents, func(i sequence.Intent) bool { return i.Name == name })
}

// Rig describes the devices in a session. Drivers that the setup gives by account get their present number.
func (s *Stage) Rig(session timing.Session, setup sequence.Setup) sequence.Rig {
	c := sequence.Capabilities{Intents: []sequence.Capability{}, Connections: map[string]sequence.Connection{}}
	for i, status := range s.Statuses {
		id := "director-" + status.Name
		c.Connections[id] = sequence.Connection{Connected: status.Connected}
		for _, intent := range s.intents[i] {
			c.Intents = append(c.Intents, sequence.Capability{
				Intent: intent.Name, ExtensionID: id, Active: status.Connected && !slices.Contains(status.Off, intent.Name),
				Schema: intent.Schema(), Description: intent.Description,
			})
		}
		c.Scenes, c.CameraGroups = append(c.Scenes, status.Scenes...), append(c.CameraGroups, status.Cameras...)
	}
	if _, standIn := s.camera().(*Pretend); len(session.CameraGroups) > 0 && (standIn || len(c.CameraGroups) == 0) {
		c.CameraGroups = session.CameraGroups
	}
	for _, entry := range session.Cars {
		c.Drivers = append(c.Drivers, sequence.Competitor{CarNumber: entry.Number, UserName: entry.Driver, CarName: entry.Model})
	}
	setup.Drivers = slices.Clone(setup.Drivers)
	for i := range setup.Drivers {
		d := &setup.Drivers[i]
		d.Number = strings.TrimPrefix(strings.TrimSpace(d.Number), "#")
		if at := slices.IndexFunc(session.Cars, func(e timing.Entry) bool { return d.Account != "" && e.Account == d.Account }); at >= 0 {
			d.Number = session.Cars[at].Number
		}
	}
	camera := s.Serving(sequence.IntentShowLiveCam)
	return sequence.Rig{Capabilities: c, Setup: setup, Registry: s.registry, CutSec: camera.CutSec, SeekSec: camera.SeekSec}
}

func (s *Stage) camera() sequence.Device {
	for i, intents := range s.intents {
		if serves(intents, sequence.IntentShowLiveCam) {
			return s.Devices[i]
		}
	}
	return nil
}

// HasRole reports whether a scene is one that the director may switch away from.
func HasRole(rig *sequence.Rig, style *sequence.Style, scene string) bool {
	if rig.OnboardOf(scene) != nil {
		return true
	}
	return slices.ContainsFunc(append(sequence.SceneRoles(), NamedScenes(rig.Setup, style)...), func(name string) bool { return rig.SceneFor(name) == scene })
}

// NamedScenes lists the scenes that a setup and a style name, sorted.
func NamedScenes(setup sequence.Setup, style *sequence.Style) []string {
	var scenes []string
	for _, scene := range setup.Scenes {
		scenes = append(scenes, scene)
	}
	for _, d := range setup.Drivers {
		scenes = append(scenes, d.Onboard)
	}
	for _, o := range style.Openings {
		scenes = append(scenes, o.Scene)
	}
	for _, r := range style.Scenes {
		scenes = append(scenes, r.Scene, r.FollowedBy)
	}
	scenes = slices.DeleteFunc(scenes, func(name string) bool {
		return name == "" || strings.HasPrefix(name, "role:") || slices.Contains(sequence.SceneRoles(), "role:"+name) && !mapsTo(setup, name)
	})
	slices.Sort(scenes)
	return slices.Compact(scenes)
}

func mapsTo(setup sequence.Setup, scene string) bool {
	for _, to := range setup.Scenes {
		if to == scene {
			return true
		}
	}
	return false
}
