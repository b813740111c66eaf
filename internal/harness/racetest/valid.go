package racetest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// Valid checks a decision against a rig and a field without the gate's help.
func Valid(d sequence.Decision, rig sequence.Rig, race phase.RaceContext) error {
	has, total := rig.Capabilities, 0
	for _, step := range d.Sequence.Steps {
		p := step.Payload
		text, _ := json.Marshal(p)
		ok := !strings.Contains(string(text), "${") && !strings.Contains(string(text), "$var(")
		if step.Intent == sequence.IntentWait {
			total += int(p.Number("durationMs"))
		} else {
			ok = ok && slices.ContainsFunc(has.Intents, func(c sequence.Capability) bool { return c.Active && c.Intent == step.Intent })
		}
		for _, key := range []string{"sceneName", "first", "second"} {
			ok = ok && (p[key] == nil || slices.Contains(has.Scenes, p.Text(key)))
		}
		ok = ok && (p["carNum"] == nil || race.Car(p.Text("carNum")) != nil)
		ok = ok && (p["camGroup"] == nil || slices.ContainsFunc(has.CameraGroups, func(g timing.CameraGroup) bool { return g.Name == p["camGroup"] }))
		if !ok {
			return fmt.Errorf("invalid step %s %s", step.Intent, text)
		}
	}
	if total <= 0 || total != d.Sequence.Metadata.TotalDurationMs || total < d.Range.Min || d.Range.Max > 0 && total > d.Range.Max {
		return fmt.Errorf("the waits sum to %d ms, against a total of %d and a range of %v", total, d.Sequence.Metadata.TotalDurationMs, d.Range)
	}
	return nil
}
