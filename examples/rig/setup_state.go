package main

import (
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
	// Rig holds the page's flags as they are in force. Fixed names those that the command line gives.
	Rig   map[string]string `json:"rig"`
	Fixed map[string]bool   `json:"fixed"`
	// Secrets says where each one that is set comes from: "saved", or the name of a variable.
	Secrets map[string]string `json:"secrets"`
	Config  director.Config   `json:"config"`
	Look    desk.Look         `json:"look"`
	// Folder is where races are kept, or would be.
	Folder string `json:"folder"`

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
	Entries  int      `json:"entries"`
	Graphics []string `json:"graphics"`
	// Overlay is the address to give to OBS.
	Overlay string `json:"overlay"`
	Trial   *trial `json:"trial,omitempty"`
}

func (s *setup) state() setupState {
	f, b := s.flags.Load(), s.station.live.Load()
	view, scenes := b.director.View(), sceneFinder(b, f)
	state := setupState{
		File: f.settings.Path, Rig: map[string]string{}, Fixed: f.given, Secrets: map[string]string{},
		Config: f.settings.Config, Look: f.settings.Look, Folder: racesFolder(f),
		Directing: b.directing(), Mode: view.Mode, Health: slices.Concat(view.Health, b.health()), Track: view.Race.Session.Track,
		Scenes: scenes.Capabilities.Scenes, Roles: map[string]string{}, Cars: view.Rig.Capabilities.Drivers,
		Graphics: desk.OverlayIDs(), Overlay: s.station.site.localLinks().Overlay, Trial: s.trial.Load(),
	}
	if err := editable(f); err != nil {
		state.ReadOnly = err.Error()
	}
	for _, name := range slices.Concat(pageKeys, fileKeys) {
		state.Rig[name] = f.set.Lookup(name).Value.String()
	}
	saved := f.settings.Secrets
	for _, secret := range saved.Each() {
		if os.Getenv(secret.Variable) != "" {
			state.Secrets[secret.Key] = secret.Variable
		} else if *secret.Value != "" {
			state.Secrets[secret.Key] = "saved"
		}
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

// racesFolder is the recording's folder or, without one, a place that people can find.
func racesFolder(f *flags) string {
	if f.record != "" {
		return filepath.Dir(f.record)
	}
	// A home that was chosen, as on a USB stick, keeps everything together.
	user, err := os.UserHomeDir()
	if err != nil || f.given["home"] || os.Getenv(homeVar) != "" || !f.usesSaved() {
		return f.settings.Locate("races")
	}
	return filepath.Join(user, "Documents", "Director races")
}
