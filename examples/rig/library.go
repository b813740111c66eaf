package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/director/director/drivers/desk"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
	"github.com/director/director/planner"
	"github.com/director/director/sequence"
)

// libraryFaults names each sequence, and each step, that a rig cannot play. A
// sequence is judged in the kind of session that suits it, not in the one that is running.
func libraryFaults(rig sequence.Rig, library []sequence.PortableSequence) (faults []string) {
	if len(library) == 0 {
		return nil
	}
	var plans []sequence.Plan
	for _, kind := range []phase.SessionType{phase.Race, phase.Qualify, phase.Practice} {
		brief := planner.Brief{Session: timing.Session{Session: phase.Session{Type: kind}}, Rig: rig, Library: library}
		plan, _ := planner.Builtin{}.Plan(context.Background(), brief) // an empty plan still says what it dropped
		plans = append(plans, plan)
	}
	for _, s := range library {
		usesIt := func(p sequence.Plan) bool {
			return slices.ContainsFunc(p.Templates, func(t sequence.Template) bool { return t.ID == s.ID })
		}
		for _, d := range plans[max(0, slices.IndexFunc(plans, usesIt))].Dropped {
			switch {
			case d.Template != s.File:
			case d.Step != "":
				faults = append(faults, fmt.Sprintf("%s: step %s: %s", s.File, d.Step, d.Reason))
			case slices.ContainsFunc(s.Steps, sequence.Step.Picture):
				// One with no picture is in no plan, but is there for the operator to fire.
				faults = append(faults, fmt.Sprintf("%s is not used: %s", s.File, d.Reason))
			}
		}
		if slices.ContainsFunc(rig.Setup.Segments, func(segment sequence.Segment) bool { return segment.Sequence == s.ID }) {
			faults = append(faults, segmentFaults(rig, library, s)...)
		}
		faults = append(faults, unknownGraphics(s)...)
	}
	return faults
}

// segmentFaults tries a segment as it would air, since no plan holds one.
func segmentFaults(rig sequence.Rig, library []sequence.PortableSequence, s sequence.PortableSequence) (faults []string) {
	values := sequence.Values{sequence.VarTarget: "1", sequence.VarDuration: 8000}
	if cars := rig.Capabilities.Drivers; len(cars) > 0 {
		values[sequence.VarTarget] = cars[0].CarNumber
	}
	filled, _ := sequence.Resolve(s, values)
	// Words are filled from the race when they are spoken.
	filled.Steps = slices.Clone(filled.Steps)
	for i, step := range filled.Steps {
		filled.Steps[i].Payload = maps.Clone(step.Payload)
		for _, key := range []string{"message", "text", "detail"} {
			if strings.Contains(step.Payload.Text(key), "$") {
				filled.Steps[i].Payload[key] = "words"
			}
		}
	}
	gate := sequence.Gate{Rig: rig, Library: library}
	_, stepFaults, err := gate.Sanitize(filled)
	if err != nil {
		return []string{fmt.Sprintf("%s is not used: %v", s.File, err)}
	}
	for _, fault := range stepFaults {
		faults = append(faults, fmt.Sprintf("%s: step %s: %v", s.File, fault.Step, fault.Err))
	}
	return faults
}

func unknownGraphics(s sequence.PortableSequence) (faults []string) {
	filled, _ := sequence.Resolve(s, nil)
	for _, step := range filled.Steps {
		id := step.Payload.Text("overlayId")
		if step.Intent != sequence.IntentShowOverlay && step.Intent != sequence.IntentHideOverlay || strings.Contains(id, "$") {
			continue
		}
		if err := desk.CheckOverlayID(id); err != nil {
			faults = append(faults, fmt.Sprintf("%s: %v", s.File, err))
		}
	}
	return slices.Compact(faults)
}
