package desk

import (
	"strings"
	"testing"

	"github.com/director/director"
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
	v.Stories = []sequence.Story{spin, {Kind: sequence.StoryReplay, Cars: []string{"4"}, Event: phase.EventIncident, Time: 503}}
	for _, a := range audiences() {
		sent := partsOf(v, a)
		if told := strings.Contains(sent, "SPOILER") || strings.Contains(sent, "incident"); told != (a == operator) {
			t.Errorf("the %s is sent %s", a, sent)
		}
	}
}

func TestTheCauseOfACautionOutlastsARoundOfStops(t *testing.T) {
	crash := phase.Event{Kind: phase.EventIncident, Car: "4", Time: 100}
	r := phase.RaceContext{Time: 200, Flags: phase.Flags{Caution: true}, Events: []phase.Event{
		{Kind: phase.EventPass, Car: "2", Time: 90}, crash, {Kind: phase.EventCaution, Time: 104},
	}}
	for i := range 60 {
		r.Events = append(r.Events, phase.Event{Kind: phase.EventPitStop, Car: "5", Time: 120 + float64(i)})
	}
	var list eventList
	if got := list.of(&r); got[0] != (event{crash, true}) || got[len(got)-1].Kind != phase.EventPass {
		t.Errorf("the events are %+v", got)
	}
	r.Events = r.Events[3:]
	if got := list.of(&r); got[0] != (event{crash, true}) {
		t.Errorf("once the race has forgotten the crash, the events are %+v", got)
	}
	r.Flags.Caution = false
	if got := list.of(&r); got[0].Cause {
		t.Errorf("under green the events are %+v", got)
	}
}
