package director_test

import (
	"context"
	"errors"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/director/director"
	"github.com/director/director/internal/harness/racegen"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/internal/harness/testenv"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

func TestTheSameInputGivesTheSameCutsAndNothingSeesAhead(t *testing.T) {
	tape := racetest.Record(demo(t, "duo", 2), 600)
	for _, delay := range []time.Duration{0, 8 * time.Second} {
		opts := director.Options{Seed: 7, Delay: delay, Config: director.Config{Setup: racetest.Setup()}}
		whole, half := rehearse(t, tape.Play(), opts), rehearse(t, tape[:len(tape)/2].Play(), opts)
		if diff := cmp.Diff(whole.history, rehearse(t, tape.Play(), opts).history); diff != "" {
			t.Errorf("a second run differs:\n%s", diff)
		}
		// The last seconds of a delayed half have no future to see.
		for half.cuts[len(half.cuts)-1].Time > tape[len(tape)/2].Frame.Time-delay.Seconds() {
			half.cuts = half.cuts[:len(half.cuts)-1]
		}
		if len(half.cuts) < 20 || !strings.HasPrefix(whole.cutList(t), half.cutList(t)) {
			t.Errorf("delay %s: the first half was cut differently", delay)
		}
		if opts.Seed++; rehearse(t, tape.Play(), opts).cutList(t) == whole.cutList(t) {
			t.Error("the seed changes nothing")
		}
	}
}

func TestAnyRaceOnAnyRigAirsOnlyValidSequences(t *testing.T) {
	testenv.WholeRaces(t)
	racetest.Check(t, func(rt *rapid.T) {
		race := racetest.Must(racegen.Custom(racegen.Options{
			Seed: rapid.Uint64().Draw(rt, "seed"), Cars: rapid.IntRange(2, 8).Draw(rt, "cars"), Classes: rapid.IntRange(1, 2).Draw(rt, "classes"),
			Type: rapid.SampledFrom([]phase.SessionType{phase.Race, phase.Race, phase.Practice, phase.Qualify}).Draw(rt, "type"),
			Oval: rapid.Bool().Draw(rt, "oval"), Minutes: 2, Hz: 1,
		}))(t)
		setup := rapid.SampledFrom([]sequence.Setup{{}, racetest.Setup()}).Draw(rt, "setup")
		s := rehearse(t, race, director.Options{
			Config: director.Config{Setup: setup}, NoReplays: rapid.Bool().Draw(rt, "no replays"), Delay: time.Duration(rapid.IntRange(0, 9).Draw(rt, "delay")) * time.Second,
		})
		rig := racetest.Rig(setup)
		for _, a := range s.history {
			if err := racetest.Valid(a.Decision, rig, *s.raceAt(a.Start)); err != nil || len(a.Failed) > 0 || len(a.Shots) == 0 {
				rt.Fatalf("%s: %v, failed %v, shots %v", a.Sequence.Name, err, a.Failed, a.Shots)
			}
		}
	})
}

func TestABadFrameEndsARehearsalWithItsCause(t *testing.T) {
	s := racetest.NewScript(3, 60)
	s.Edit = between(30, 31, func(f *timing.Frame) { f.Cars = f.Cars[:2] })
	history, err := director.Rehearse(t.Context(), s, nil)
	if err == nil || !strings.Contains(err.Error(), "the frame has 2 cars") || len(history) == 0 {
		t.Error(len(history), err)
	}
}

func TestARehearsalCanBeCancelledAtAnyPoint(t *testing.T) {
	for after := range 6 {
		ctx, cancel := context.WithCancel(t.Context())
		count := func() {
			if after--; after < 0 {
				cancel()
			}
		}
		_, err := director.Rehearse(ctx, demo(t, "sprint", 1), &director.Options{OnAired: func(sequence.Aired) { count() }, OnCut: func(sequence.Cut) { count() }})
		if cancel(); !errors.Is(err, context.Canceled) {
			t.Error(err)
		}
	}
}

func TestAOneLapRaceIsNotWonAtItsStart(t *testing.T) {
	s := rehearse(t, racetest.Must(racegen.Custom(racegen.Options{Cars: 6, Laps: 1}))(t), director.Options{})
	if won := s.told(sequence.StoryVictory)[0].Start; won < s.happened(phase.EventFinish)[0].Time-15 {
		t.Errorf("victory at %.1f", won)
	}
}

func TestEachCutIsToldAsItHappens(t *testing.T) {
	var told []sequence.Shot
	s := rehearse(t, racetest.NewScript(4, 100), director.Options{OnCut: func(c sequence.Cut) { told = append(told, c.Shot) }})
	var want []sequence.Shot
	for _, a := range s.history {
		want = append(want, a.Shots...)
	}
	if diff := cmp.Diff(want, told); diff != "" || len(told) < 8 {
		t.Error(len(told), diff)
	}
}

func TestEachHeatIsDirectedAlike(t *testing.T) {
	heat := func(id string) racetest.Tape {
		s := racetest.NewScript(4, 170)
		s.Session.ID, s.Session.TotalLaps = id, 6
		return racetest.Record(s, 0)
	}
	// The third has the second's id, and shows only by its clock starting again.
	tape := append(append(heat("1"), heat("2")...), heat("2")...)
	winners := 0
	for _, a := range rehearse(t, tape.Play(), director.Options{}).told(sequence.StoryVictory) {
		if a.Start < 152 && a.End > 152 {
			winners++
		}
	}
	if winners != 3 {
		t.Errorf("%d of 3 winners were seen at the line", winners)
	}
}

func TestTheCoreImportsNoAdapter(t *testing.T) {
	const module = "github.com/director/director"
	heavy := []string{"genai", "database/sql", "websocket", "/drivers/obs", "/drivers/sim/", "/drivers/llm/", "/drivers/desk", "/drivers/racecontrol"}
	for pkg, banned := range map[string][]string{
		".": heavy, "./phase": {module + "/", "golang.org/"}, "./sequence": {"/planner", "/executor", module + "\n"},
		"./planner": {"/executor", module + "\n"}, "./executor": {"/planner", module + "\n"}, "./drivers/store/...": {"/planner", "/executor"},
	} {
		deps := string(racetest.Must(exec.CommandContext(t.Context(), testenv.Program(t, "go"), "list", "-f", `{{join .Deps "\n"}}`, pkg).Output())(t))
		for _, name := range banned {
			if strings.Contains(deps, name) {
				t.Errorf("%s imports %s", pkg, name)
			}
		}
	}
	imports := racetest.Must(exec.CommandContext(t.Context(), "go", "list", "-f", `{{join .Imports "\n"}}`, "./examples/...").Output())(t)
	if strings.Contains(string(imports), module+"/internal") {
		t.Error("an example uses more than the public API")
	}
}

// An importer's "go mod tidy" fetches what the tests of each package that it compiles import, and so on from there.
func TestAnImporterOfTheCoreFetchesFewModules(t *testing.T) {
	list := func(args ...string) []string {
		out := racetest.Must(exec.CommandContext(t.Context(), testenv.Program(t, "go"), append([]string{"list", "-deps"}, args...)...).Output())(t)
		return slices.Compact(slices.Sorted(strings.FieldsSeq(string(out))))
	}
	core := list("-f", "{{with .Module}}{{if .Main}}{{$.ImportPath}}{{end}}{{end}}", ".")
	own := list("-f", "{{with .Module}}{{.Path}}{{end}}", ".")
	forTests := []string{"github.com/google/go-cmp", "golang.org/x/sys", "pgregory.net/rapid"}
	for _, module := range list(append([]string{"-test", "-f", "{{with .Module}}{{.Path}}{{end}}"}, core...)...) {
		if !slices.Contains(own, module) && !slices.Contains(forTests, module) {
			t.Errorf("a test of the core imports %s; move it to a package that the core does not import", module)
		}
	}
}

func BenchmarkRehearse45Minutes(b *testing.B) {
	for b.Loop() {
		racetest.Must(director.Rehearse(b.Context(), demo(b, "multiclass", 1), nil))(b)
	}
}
