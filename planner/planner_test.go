package planner_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase"
	"github.com/director/director/planner"
	"github.com/director/director/sequence"
)

func brief() planner.Brief {
	return planner.Brief{Session: racetest.NewScript(6, 0).Session, Rig: racetest.Rig(racetest.Setup())}
}

func builtin(t *testing.T, b planner.Brief) sequence.Plan {
	return racetest.Must(planner.Builtin{}.Plan(t.Context(), b))(t)
}

func named(plan sequence.Plan, name string) *sequence.Template {
	if at := slices.IndexFunc(plan.Templates, func(t sequence.Template) bool { return t.Name == name }); at >= 0 {
		return &plan.Templates[at]
	}
	return nil
}

func TestTheBuiltinLibraryIsComplete(t *testing.T) {
	all := map[string]sequence.Template{}
	for _, kind := range []phase.SessionType{phase.Race, phase.Practice, phase.Qualify} {
		b := brief()
		b.Session.Type = kind
		templates := builtin(t, b).Templates
		for _, template := range templates {
			all[template.ID] = template
		}
		// A model reads every template of a plan for each decision.
		if len(templates) > 40 || kind == phase.Race && len(templates) < 25 {
			t.Errorf("%d templates for a %s session", len(templates), kind)
		}
	}
	missing := strings.Fields(`grid-walk field-overview race-start restart first-lap-incident solo-driver-feature field-position-recap
		scenic-interlude closing-battle completed-pass multi-car-battle pit-entry pit-stop undercut-overcut incident-replay
		field-under-caution restart-preparation championship-battle final-lap victory battle leader incident solo-driver field-coverage practice qualifying`)
	untold := slices.DeleteFunc(sequence.StoryKinds(), func(k sequence.StoryKind) bool { return k == sequence.StorySegment })
	for _, template := range all {
		missing = slices.DeleteFunc(missing, func(category string) bool { return category == template.Category })
		untold = slices.DeleteFunc(untold, func(k sequence.StoryKind) bool { return slices.Contains(template.Stories(), k) })
		var least, most int
		for _, step := range template.Steps {
			hint := step.Metadata.HoldHint
			if least, most = least+hint.MinMs, most+hint.MaxMs; step.Intent == sequence.IntentWait && (hint.MinMs < 2000 || step.Metadata.NarrativePurpose == "") {
				t.Errorf("%s: wait %s has %+v", template.Name, step.ID, step.Metadata)
			}
		}
		if r := template.DurationRange; least > r.Max || most < r.Min || template.Narrative.BuildStrategy == "" {
			t.Errorf("%s: hints %d to %d, range %v, narrative %v", template.Name, least, most, r, template.Narrative)
		}
	}
	if len(missing)+len(untold) > 0 {
		t.Errorf("no template for %v %v", missing, untold)
	}
}

func TestThePlanFitsTheSession(t *testing.T) {
	for absent, edit := range map[string]func(*phase.Session){
		"Behind the Pace Car": func(s *phase.Session) { s.Cautions = phase.LocalCautions },
		"Victory":             func(s *phase.Session) { s.Type = phase.Practice },
		"Field Under Caution": func(s *phase.Session) { s.Type = phase.Qualify },
	} {
		b := brief()
		had := named(builtin(t, b), absent) != nil
		edit(&b.Session.Session)
		plan := builtin(t, b)
		if !had || named(plan, absent) != nil || !slices.ContainsFunc(plan.Dropped, func(d sequence.Dropped) bool { return d.Template == absent }) {
			t.Errorf("%s: in a full race %t; dropped %v", absent, had, plan.Dropped)
		}
	}
}

func TestThePlanFitsTheRig(t *testing.T) {
	for gone, edit := range map[string]func(*sequence.Rig){
		sequence.IntentSwitchScene: func(r *sequence.Rig) { *r = r.Without(sequence.IntentSwitchScene) },
		sequence.IntentAnnounce:    func(r *sequence.Rig) { *r = r.Without(sequence.IntentAnnounce) },
		sequence.IntentReplay:      func(r *sequence.Rig) { *r = r.Without(sequence.IntentReplay) },
		sequence.VarTargetOnboard:  func(r *sequence.Rig) { r.Setup.Drivers = nil },
		sequence.IntentCompose:     func(r *sequence.Rig) { r.DelaySec = 8 },
	} {
		b := brief()
		had := strings.Contains(fmt.Sprint(builtin(t, b).Templates), gone)
		edit(&b.Rig)
		if plan := builtin(t, b); !had || strings.Contains(fmt.Sprint(plan.Templates), gone) || len(plan.Templates) < 25 {
			t.Errorf("without %s (used on a full rig: %t): %d templates", gone, had, len(plan.Templates))
		}
	}
}

func TestTheOperatorsFilesBecomeTemplates(t *testing.T) {
	b := brief()
	b.Library = racetest.Must(sequence.LoadLibrary("../sequence/testdata/library"))(t)
	b.Rig.Setup.Scenes["Director Solo"] = "Main"
	plan := builtin(t, b)
	duel, look := named(plan, "League Duel"), named(plan, "Second Look")
	if duel == nil || duel.Source != sequence.OriginOperator || duel.Stories()[0] != sequence.StoryBattle || len(duel.Steps) != 3 {
		t.Errorf("duel: %+v", duel)
	}
	if want := []string{"lengthMs", sequence.VarReplayTime, sequence.VarTarget}; look == nil || !slices.Equal(sequence.Placeholders(look.Steps...), want) {
		t.Errorf("second look: %+v", look)
	}
	for _, want := range []string{`duel.json d OBS has no scene "Rig 1 Solo"`, `second-look.json pick unknown intent "broadcast.selectCamera"`} {
		if !strings.Contains(fmt.Sprint(plan.Dropped), want) {
			t.Errorf("%v lacks %s", plan.Dropped, want)
		}
	}
}

func TestTypingMistakesInAFileAreNamed(t *testing.T) {
	const file = `{"id":"x","steps":[{"intent":"broadcast.showLiveCam","payload":{"carNum":"1","%s":"TV1"}}],"metadata":{"applicability":{"conditions":{%s}}}}`
	for text, want := range map[string]string{
		fmt.Sprintf(file, "camera", ""):                      `the key "camera" is ignored`,
		fmt.Sprintf(file, "camGroup", `"stories":["batle"]`): `did you mean "battle"`,
		fmt.Sprintf(file, "camGroup", `"storys":["battle"]`): `did you mean "stories"`,
	} {
		b := brief()
		s, err := sequence.ReadSequence(strings.NewReader(text), "f")
		b.Library = append(b.Library, s)
		if report := fmt.Sprint(err, builtin(t, b).Dropped); !strings.Contains(report, want) {
			t.Errorf("%s lacks %s", report, want)
		}
	}
}

func TestPastBroadcastsShiftScores(t *testing.T) {
	b := brief()
	b.Lessons = []sequence.Lesson{{TemplateID: "builtin-battle-camera", Used: 20, Skipped: 6}, {TemplateID: "builtin-under-pressure", Used: 20, Liked: 6}}
	plan := builtin(t, b)
	if skipped, liked := named(plan, "Battle Camera").Applicability.Score, named(plan, "Under Pressure").Applicability.Score; !(skipped > 0 && skipped < 0.5 && liked > 2) {
		t.Errorf("skipped %v, liked %v", skipped, liked)
	}
}

func TestOnlyMarkedKnowledgeIsRead(t *testing.T) {
	dir := t.TempDir()
	if _, err := planner.LoadKnowledge(dir); err == nil {
		t.Error("a folder with nothing marked was accepted")
	}
	for name, text := range map[string]string{
		"ours.MD":  "\ufeff---\r\ntitle: x\r\nAIContext: True\r\n---\r\nShow the hairpin.\r\n",
		"draft.md": "---\naiContext: false\n---\nSECRET", "plain.md": "aiContext: true\nSECRET",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	got := racetest.Must(planner.LoadKnowledge(dir))(t)
	if !strings.HasPrefix(got, "# Covering a race") || !strings.HasSuffix(got, "\n\nShow the hairpin.") || strings.Contains(got, "SECRET") {
		t.Error(got)
	}
}
