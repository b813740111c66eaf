package desk

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/director/director"
	"github.com/director/director/internal/harness/testenv"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

func partsOf(v director.View, a audience) string {
	view := func() director.View { return v }
	overlay := NewOverlay()
	overlay.theme.Store(loadTheme(Look{}))
	c := composer{view: view, glance: view, opts: Options{Overlay: overlay, Tape: &Tape{}}}
	return string(appendChanges(nil, a.parts(), nil, c.compose(map[audience]bool{a: true}, true)))
}

func TestUnderADelayOnlyTheOperatorLearnsOfTheFuture(t *testing.T) {
	spin := sequence.Story{Kind: sequence.StoryIncident, Cars: []string{"3"}, Event: phase.EventIncident, Time: 504, Ahead: true}
	v := twoClasses()
	v.Mode, v.Rig.DelaySec, v.Reason, v.NextInSec = director.Auto, 6, "SPOILER", 3
	v.OnAir = &sequence.Aired{Decision: sequence.Decision{Sequence: long("SPOILER"), Story: spin, Reason: "SPOILER"}}
	v.Next = &sequence.Decision{Sequence: long("SPOILER"), Story: sequence.Story{Kind: sequence.StoryBattle, Cars: []string{"4", "3"}}}
	v.Likely = &spin
	v.Stories = []sequence.Story{spin, {Kind: sequence.StoryReplay, Cars: []string{"4"}, Event: phase.EventIncident, Time: 503}}
	for _, a := range audiences() {
		sent := partsOf(v, a)
		if told := strings.Contains(sent, "SPOILER") || strings.Contains(sent, "incident"); told != (a == operator) {
			t.Errorf("the %s is sent %s", a, sent)
		}
	}
}

func TestTheCauseOfACautionOutlastsARoundOfStops(t *testing.T) {
	crash := phase.Event{ID: 2, Kind: phase.EventIncident, Car: "4", Time: 100}
	r := phase.RaceContext{Time: 200, Flags: phase.Flags{Caution: true}, Events: []phase.Event{
		{ID: 1, Kind: phase.EventPass, Car: "2", Time: 90}, crash, {ID: 3, Kind: phase.EventCaution, Time: 104, Cause: 2},
	}}
	for i := range 60 {
		r.Events = append(r.Events, phase.Event{ID: 4 + i, Kind: phase.EventPitStop, Car: "5", Time: 120 + float64(i)})
	}
	if got := eventsOf(&r); got[0].ID != crash.ID || !got[0].IsCause || got[len(got)-1].Kind != phase.EventPass {
		t.Errorf("the events are %+v", got)
	}
	r.Flags.Caution = false
	if got := eventsOf(&r); got[0].IsCause {
		t.Errorf("under green the events are %+v", got)
	}
}

func partOf[T any](t *testing.T, tk take, name string) (part T) {
	t.Helper()
	if err := json.Unmarshal(tk.frame[name], &part); err != nil {
		t.Fatal(err)
	}
	return part
}

func TestCommentatorsLearnNothingEarlyInAWholeRace(t *testing.T) {
	testenv.WholeRaces(t)
	var foreseen int
	for _, tk := range record(t, "sprint", 2*time.Second, director.Options{Delay: 6 * time.Second}, viewers, commentary) {
		if s := partOf[air](t, tk, "air").Sequence; s != nil && s.Story.Time > tk.time {
			foreseen++
		}
		o := partOf[outlook](t, tk, "commentary/outlook")
		told := o.Replays
		if o.Likely != nil {
			told = append(told, *o.Likely)
		}
		for _, c := range []*choice{partOf[air](t, tk, "commentary/air").Sequence, o.Next} {
			if c != nil && c.Name+c.Reason+string(c.Story.Kind) != "" {
				told = append(told, c.Story)
			}
		}
		for _, s := range told {
			if s.Kind != sequence.StoryReplay || s.Time > tk.time {
				t.Fatalf("at %.0f s they are told of %+v", tk.time, s)
			}
		}
		for _, e := range partOf[[]event](t, tk, "events") {
			if e.Time > tk.time {
				t.Fatalf("at %.0f s they are told of %+v", tk.time, e)
			}
		}
	}
	if foreseen == 0 {
		t.Error("the director never cut ahead of the picture, so there was nothing to hide")
	}
}

func TestWhatIsCountedDownComesTrue(t *testing.T) {
	testenv.WholeRaces(t)
	const step = time.Second
	var promised, kept, replays, announced int
	for _, name := range []string{"sprint", "duo"} {
		takes := record(t, name, step, director.Options{}, viewers, commentary)
		counting := false
		for i, tk := range takes {
			next, inSec := partOf[outlook](t, tk, "commentary/outlook").Next, partOf[air](t, tk, "commentary/air").NextInSec
			if i > 0 && tk.replay && !takes[i-1].replay {
				if replays++; counting {
					announced++
				}
			}
			isNew := !counting
			if counting = next != nil; !counting || !isNew {
				continue
			}
			promised++
			due := min(len(takes), i+int(inSec/step.Seconds()))
			if slices.ContainsFunc(takes[due:min(len(takes), due+2)], func(then take) bool {
				on := partOf[air](t, then, "commentary/air").Sequence
				return on != nil && on.Story.Kind == next.Story.Kind && on.Story.Subject() == next.Story.Subject()
			}) {
				kept++
			}
		}
	}
	t.Logf("%d of %d countdowns came true, and %d of %d replays had one", kept, promised, announced, replays)
	// News may still take the place of what was lined up.
	if promised == 0 || kept*10 < promised*8 {
		t.Error("under 80% came true")
	}
}
