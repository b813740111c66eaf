package rig

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/director/director"
	"github.com/director/director/drivers/desk"
	"github.com/director/director/sequence"
)

// setupState is all that the set-up page shows. It holds no secret.
type setupState struct {
	// Done says what the action that was just asked for did.
	Done string `json:"done,omitempty"`
	// File is where the settings are saved, and ReadOnly why they cannot be.
	File     string `json:"file"`
	ReadOnly string `json:"readOnly,omitempty"`
	// Rig holds the page's settings as they are saved. Fixed names those that the command line gives.
	Rig   map[string]string `json:"rig"`
	Fixed map[string]bool   `json:"fixed"`
	// Secrets says where each one that is set comes from: "saved", or the name of a variable.
	Secrets map[string]string `json:"secrets"`
	Config  director.Config   `json:"config"`
	Look    desk.Look         `json:"look"`
	// Simulators are those to choose from, and Files the names of the files in use, by their kind of upload.
	Simulators []simulatorChoice   `json:"simulators"`
	Files      map[string][]string `json:"files"`
	// Doubts says, by car number, why a featured driver may have been mistyped.
	Doubts map[string]string `json:"doubts"`
	// Waiting is set while some of what is saved waits for the end of the race.
	Waiting bool `json:"waiting"`
	// Folder is where races are kept, or would be.
	Folder string `json:"folder"`

	// Silence is why the simulator gives the director nothing to work with. SavedReplay is set while one could become a video.
	Silence     string `json:"silence"`
	SavedReplay bool   `json:"savedReplay"`
	// Directing is false once the race has ended, or if it could not start.
	Directing bool              `json:"directing"`
	Mode      director.Mode     `json:"mode"`
	Health    []director.Health `json:"health"`
	Track     string            `json:"track"`
	// Scenes are OBS's, Program the one on air, and Roles those that the director would use.
	Scenes  []string              `json:"scenes"`
	Program string                `json:"program"`
	Roles   map[string]string     `json:"roles"`
	Cars    []sequence.Competitor `json:"cars"`
	// Entries counts the drivers on the league's entry list.
	Entries  int          `json:"entries"`
	Graphics []string     `json:"graphics"`
	Evening  eveningState `json:"evening"`
	// Overlay is the address to give to OBS.
	Overlay string `json:"overlay"`
	Trial   *trial `json:"trial,omitempty"`
}

type simulatorChoice struct {
	Name   string  `json:"name"`
	Title  string  `json:"title"`
	Hint   string  `json:"hint"`
	Fields []field `json:"fields"`
}

type field struct {
	Key     string `json:"key"`
	Label   string `json:"label"`
	Example string `json:"example"`
	Secret  bool   `json:"secret"`
}

func (s *setup) state() setupState {
	set, b := s.rig.settings.Load(), s.rig.live.Load()
	view, scenes := b.director.Glance(), sceneFinder(b, set.Config)
	state := setupState{
		File: set.path, Config: set.Config, Look: set.Look, Folder: racesFolder(set), Waiting: b.outdated.Load(),
		Directing: b.directing(), Mode: view.Mode, Health: slices.Concat(view.Health, b.health()), Track: view.Race.Session.Track,
		Scenes: scenes.Capabilities.Scenes, Roles: map[string]string{}, Cars: view.Rig.Capabilities.Drivers,
		Graphics: desk.OverlayIDs(), Overlay: b.pages.Links(s.rig.site.local).Overlay, Trial: s.trial.Load(),
		SavedReplay: b.savedReplayIsOpen() && b.filming.Load() == nil, Doubts: map[string]string{}, Evening: s.rig.evening.state(),
	}
	state.showSettings(set)
	for _, lamp := range view.Health {
		if !lamp.OK && (lamp.Name == "timing" || b.camera != nil && lamp.Name == b.camera.Status().Name) {
			state.Silence = cmp.Or(state.Silence, lamp.Problem, lamp.Name+" is not connected")
		}
	}
	state.Config.Drivers = starred(set.Config.Drivers, s.rig.memory.get(), view.Rig.Setup.Drivers)
	for _, d := range state.Config.Drivers {
		state.Doubts[d.Number] = doubt(d.Number, state.Cars, set.demo())
	}
	for _, role := range sequence.SceneRoles() {
		state.Roles[strings.TrimPrefix(role, "role:")] = scenes.SceneFor(role)
	}
	if b.obs != nil {
		state.Program = b.obs.Status().Scene
	}
	if league := view.Rig.Setup.League; league != nil {
		state.Entries = len(league.Entries)
	}
	return state
}

// starred returns the configured drivers as the desk's stars have left them, so that both pages show the same ones.
func starred(drivers []sequence.Driver, stars director.Operator, seated seating) []sequence.Driver {
	drivers = slices.Clone(drivers)
	for _, number := range stars.Featured {
		drivers = (&driverChange{Number: number}).apply(drivers, seated)
	}
	for i := range drivers {
		drivers[i].Background = drivers[i].Background || slices.Contains(stars.Unfeatured, seated.carOf(drivers[i]))
	}
	return drivers
}

func (state *setupState) showSettings(set *Settings) {
	if err := editable(set); err != nil {
		state.ReadOnly = err.Error()
	}
	state.Rig, state.Fixed, state.Secrets, state.Files = map[string]string{}, map[string]bool{}, map[string]string{}, map[string][]string{}
	for _, k := range set.keys() {
		switch {
		case k.Variable != "" && os.Getenv(k.Variable) != "":
			state.Secrets[k.Key] = k.Variable
		case k.Variable != "" && set.text(k) != "":
			state.Secrets[k.Key] = "saved"
		case k.Variable == "" && (k.onPage() || k.Key == "record"):
			state.Rig[k.Key] = set.text(k)
		}
		_, state.Fixed[k.Key] = set.given[k.Key]
	}
	for of, kind := range uploadKinds {
		for _, path := range kind.inUse(set) {
			state.Files[of] = append(state.Files[of], filepath.Base(path))
		}
	}
	for _, m := range append(slices.Clip(set.simulators), Simulator{Name: defaultDemo, Title: "A demo race"}) {
		choice := simulatorChoice{Name: m.Name, Title: cmp.Or(m.Title, m.Name), Hint: m.Hint}
		for _, own := range m.Settings {
			if (key{Setting: own, of: m.Name}).onPage() {
				choice.Fields = append(choice.Fields, field{own.Key, own.Label, own.Example, own.Variable != ""})
			}
		}
		state.Simulators = append(state.Simulators, choice)
	}
}

// doubt says why a featured car's number may be a slip, or returns "".
func doubt(number string, cars []sequence.Competitor, demo bool) string {
	number = strings.TrimPrefix(strings.TrimSpace(number), "#")
	switch {
	case number == "" || slices.ContainsFunc(cars, func(car sequence.Competitor) bool { return car.CarNumber == number }):
		return ""
	case !strings.ContainsAny(number, "0123456789"):
		return "this is not a car's number"
	case demo:
		return "no car in the demo race has this number"
	case len(cars) > 0:
		return "no car in this session has this number"
	}
	return ""
}

// racesFolder is the recording's folder or, without one, a place that people can find.
func racesFolder(set *Settings) string {
	if set.Record != "" {
		return filepath.Dir(set.Record)
	}
	// A home that was chosen, as on a USB stick, keeps everything together.
	documents, err := documentsFolder()
	if err != nil || set.Home != usualHome() || !set.saved {
		return set.locate("races")
	}
	return filepath.Join(documents, "Director races")
}
