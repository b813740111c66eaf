package racecontrol

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/director/director"
	"github.com/director/director/drivers/racecontrol/api"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/sequence"
)

const noScenesWarning = "the director sent no list of OBS scenes and the centre has none, so no scene is switched; list them under Centre, Name and scenes"

// usualRig is what the centre's settings are checked against while no rig has said what it has.
func usualRig(c *api.Center) sequence.Capabilities {
	return sequence.Capabilities{Scenes: slices.Sorted(maps.Values(c.OBSScenes)), CameraGroups: sim.UsualCameras()}
}

func centerWarnings(c *api.Center) []string {
	config := (&scope{center: storedCenter{Center: *c}}).config()
	return misfits(config, sequence.Rig{Capabilities: usualRig(c), Setup: config.Setup}, false)
}

// sessionWarnings checks the session's settings, and the centre's, against the rig that is checked in.
// Without one it checks them against the centre's scenes and the session's entry list.
func (b *scope) sessionWarnings(ctx context.Context, st *state) ([]string, error) {
	if holder := st.holder(); holder != nil && !holder.Demo {
		brief, err := b.rigBrief(ctx, st)
		warnings := misfits(b.config(), brief.Rig, true)
		if st.Lease.Original && len(brief.Rig.Capabilities.Scenes) == 0 && brief.Rig.Serves(sequence.IntentSwitchScene) {
			warnings = append(warnings, noScenesWarning)
		}
		return warnings, err
	}
	config := b.config()
	rig := sequence.Rig{Capabilities: usualRig(&b.center.Center), Setup: config.Setup}
	if b.session.Simulator == simACC {
		rig.Capabilities.CameraGroups = nil
	}
	// An entry list need not have accounts, so only numbers can be checked.
	rig.Setup.Drivers = slices.DeleteFunc(slices.Clone(config.Drivers), func(d sequence.Driver) bool { return d.Number == "" })
	entered, err := b.league(ctx)
	if entered != nil {
		for _, e := range entered.Entries {
			if e.Number == "" {
				continue
			}
			// A spreadsheet drops the zeros of "07".
			for _, zeros := range []string{"", "0", "00"} {
				rig.Capabilities.Drivers = append(rig.Capabilities.Drivers, sequence.Competitor{CarNumber: zeros + e.Number})
			}
		}
	}
	return misfits(config, rig, false), err
}

// segmentWarnings names the segments that neither the centre nor the rig that last checked in has a sequence for.
func (b *scope) segmentWarnings(ctx context.Context) (warnings []string, err error) {
	if len(b.session.Segments) == 0 {
		return nil, nil
	}
	brief, _, err := getOrZero(ctx, b.briefs(), b.session.ID)
	library, _, failed := getOrZero(ctx, b.libraries(), b.center.ID)
	for _, segment := range b.session.Segments {
		if !slices.ContainsFunc(joinLibraries(library, brief.Library), func(s sequence.PortableSequence) bool { return s.ID == segment.Sequence }) {
			warnings = append(warnings, fmt.Sprintf("the library has no sequence %q for a segment; import it under Library", segment.Sequence))
		}
	}
	return warnings, cmp.Or(err, failed)
}

// misfits gives the warnings of a rig's terminal in the terms of Race Control.
// Unless a real rig is live, they say what stood in for it.
func misfits(config director.Config, rig sequence.Rig, live bool) []string {
	warnings, cars := config.Misfits(rig), rig.Capabilities.Drivers
	featured := rig.Featured(&config.Style)
	for _, d := range config.Drivers {
		if d.Number != "" && len(cars) > 0 && d.Account == "" && !slices.Contains(featured, d.Number) &&
			!slices.ContainsFunc(cars, func(c sequence.Competitor) bool { return c.CarNumber == d.Number }) {
			warnings = append(warnings, fmt.Sprintf("car %q is not in this session", d.Number))
		}
	}
	terms := []string{`set main = "NAME" under [scenes]`, "give a scene the role main under Centre, Name and scenes", "[scenes]", "the scene roles"}
	if !live {
		terms = append(terms, "OBS has no scene", "the centre lists no scene", "this track has no camera", "iRacing's usual cameras have no",
			"is not in this session", "is not on the entry list")
	}
	reword := strings.NewReplacer(terms...)
	for i := range warnings {
		warnings[i] = reword.Replace(warnings[i])
	}
	return warnings
}
