package modeltest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/director/director/internal/harness/geminitest"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase"
	"github.com/director/director/phase/corners"
	"github.com/director/director/phase/forecast"
	"github.com/director/director/sequence"
)

func TestAModelIsToldTheNewsAndMaySpeakIt(t *testing.T) {
	for line, why := range map[string]string{
		"Norrin passed Falk at Kiln.": "", "Into Turn 2 they go.": "", "Quill should stay clear.": "names someone",
		"Side by side at Turn 7.": "corner", "Only 0.4 seconds in it.": "playful",
	} {
		r, answer := fight(t, fmt.Sprintf(`"targetDriver":"3","ttsMessage":%q`, line))
		r.Plan.Style.Tone = sequence.TonePlayful
		r.Rig.Setup.Tracks = []corners.Track{{Corners: []corners.Corner{{Name: "Kiln", Number: 2, From: 0.1, To: 0.2}}}}
		r.Race.Events = []phase.Event{{ID: 1, Kind: phase.EventPass, Time: r.Race.Time - 100, Car: "5", Other: "4", Place: 4, Pct: 0.15}}
		r.Outlook.Chases = []forecast.Chase{{Car: "4", Target: "3", Place: 3, Gaps: []float64{6, 5, 4}, GainSec: 1, Laps: 5}}
		server, model := answering(t, answer, nil)
		d := racetest.Must(model.Next(t.Context(), r))(t)
		if (d.Line == line) != (why == "") || why != "" && (len(d.Unspoken) != 1 || !strings.Contains(d.Unspoken[0].Reason, why)) {
			t.Errorf("%q: kept %q, dropped %v (%s)", line, d.Line, d.Unspoken, d.Fallback)
		}
		for _, want := range []string{`100 s ago, pass "5" over "4" P4 at "Kiln"`, `catches "3" for P3 in 5 laps`} {
			if prompt := server.Requests(geminitest.Generate)[0].Text; !strings.Contains(prompt, want) {
				t.Fatalf("%s\nlacks %s", prompt, want)
			}
		}
	}
}

func TestAModelIsAskedOnlyForWhatCounts(t *testing.T) {
	for talk, questions := range map[sequence.Talk]int{sequence.TalkNone: 0, sequence.TalkNormal: 1} {
		r, answer := fight(t, `"targetDriver":"3"`)
		r.Plan.Style.Talk, r.Story = talk, sequence.Story{Kind: sequence.StoryBattle, Cars: []string{"3", "2"}}
		r.Plan.Templates = slices.DeleteFunc(r.Plan.Templates, func(t sequence.Template) bool { return t.Name != "Under Pressure" })
		server, model := answering(t, answer, nil)
		racetest.Must(model.Next(t.Context(), r))(t)
		asked := server.Requests(geminitest.Generate)
		if len(asked) != questions {
			t.Fatalf("talk %s: %d questions", talk, len(asked))
		}
		for _, q := range asked {
			if form := string(q.Schema); strings.Contains(form, "cameraGroup") || strings.Count(form, `"durationMs":`) != 1 {
				t.Errorf("the answer's form is %s", form)
			}
		}
	}
}
