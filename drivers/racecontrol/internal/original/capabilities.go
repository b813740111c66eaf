// Package original converts between this library and Sim RaceCenter's own
// Director client, whose JSON has sentinels and whose runner has traps.
package original

import (
	"encoding/json"
	"slices"

	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// ClientCapabilities are what the client says that it has.
type ClientCapabilities struct {
	Intents           []sequence.Capability          `json:"intents,omitempty"`
	Connections       map[string]sequence.Connection `json:"connections,omitempty"`
	CameraGroups      []timing.CameraGroup           `json:"cameraGroups,omitempty"`
	Scenes            []SceneName                    `json:"scenes,omitempty"`
	Drivers           []sequence.Competitor          `json:"drivers,omitempty"`
	ExtensionContexts []sequence.ExtensionContext    `json:"extensionContexts,omitempty"`
}

// A SceneName comes as a string, or as an object with a name.
type SceneName string

// UnmarshalJSON reads either.
func (s *SceneName) UnmarshalJSON(data []byte) error {
	named := struct {
		Name *string `json:"name"`
	}{(*string)(s)}
	if len(data) > 0 && data[0] == '{' {
		return json.Unmarshal(data, &named)
	}
	return json.Unmarshal(data, named.Name)
}

// Usable returns the capabilities with only those intents active that would have an effect.
func (c ClientCapabilities) Usable() sequence.Capabilities {
	usable := sequence.Capabilities{
		Intents: slices.Clone(c.Intents), Connections: c.Connections, CameraGroups: c.CameraGroups,
		Drivers: c.Drivers, ExtensionContexts: c.ExtensionContexts,
	}
	for _, scene := range c.Scenes {
		usable.Scenes = append(usable.Scenes, string(scene))
	}
	usable.Intents = slices.DeleteFunc(usable.Intents, func(i sequence.Capability) bool { return i.Intent == sequence.IntentShowLiveCam })
	for i := range usable.Intents {
		intent := &usable.Intents[i]
		// Discord never reports a connection, so silence counts as connected.
		connection, reported := c.Connections[intent.ExtensionID]
		intent.Active = intent.Active && (connection.Connected || !reported) &&
			intent.Intent != sequence.IntentReplay && intent.Intent != sequence.IntentReturnToLive && intent.Intent != sequence.IntentCompose
	}
	// The client asks only while its simulator runs, and each request says whether it may use the camera.
	usable.Intents = append(usable.Intents, sequence.Capability{Intent: sequence.IntentShowLiveCam, ExtensionID: "director-iracing", Active: true})
	return usable
}
