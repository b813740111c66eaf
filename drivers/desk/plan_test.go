package desk

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/director/director"
	"github.com/director/director/internal/harness/testenv"
	"github.com/director/director/sequence"
)

// sameStory reports whether a commentator who was told of one story would take the other for it.
func sameStory(a, b *sequence.Story) bool {
	return a != nil && b != nil && (a.Kind == sequence.StoryReplay) == (b.Kind == sequence.StoryReplay) &&
		(slices.Contains(a.Cars[:min(2, len(a.Cars))], b.Subject()) || a.Subject() == b.Subject())
}

func TestThePlanThatCommentatorsAreShownComesTrue(t *testing.T) {
	testenv.WholeRaces(t)
	// A story is named beforehand when it is up warningSec before its cut. It comes true when it is the next one, at most lateSec late.
	const step, warningSec, lateSec = time.Second / 2, 1, 5
	var changes, named, promises, kept, countdowns, exact, breaks, exactBreaks int
	for _, name := range []string{"sprint", "duo", "oval"} {
		takes := record(t, name, step, director.Options{}, viewers, commentary)
		on, told, due := make([]*sequence.Story, len(takes)), make([]*sequence.Story, len(takes)), make([]float64, len(takes))
		for i, tk := range takes {
			a, o := partOf[air](t, tk, "commentary/air"), partOf[outlook](t, tk, "commentary/outlook")
			if told[i], due[i] = o.Likely, tk.time+o.LikelyInSec; o.Next != nil {
				told[i], due[i] = &o.Next.Story, tk.time+a.NextInSec
			}
			if a.Sequence != nil {
				on[i] = &a.Sequence.Story
			}
			if live := slices.IndexFunc(takes[i:], func(then take) bool { return !then.replay }); live > 0 && a.BackLiveSec > 0 {
				isExact := math.Abs(takes[i+live].time-step.Seconds()/2-tk.time-a.BackLiveSec) <= 1
				countdowns, exact = countdowns+1, exact+count(isExact)
				breaks, exactBreaks = breaks+count(!takes[i-1].replay), exactBreaks+count(!takes[i-1].replay && isExact)
			}
		}
		for i := 4; i < len(takes); i++ {
			if on[i] != nil && on[i-1] != nil && !sameStory(on[i-1], on[i]) {
				changes, named = changes+1, named+count(sameStory(told[i-1-int(warningSec/step.Seconds())], on[i]))
			}
			if told[i] != nil && !sameStory(told[i-1], told[i]) {
				next := slices.IndexFunc(on[i:], func(s *sequence.Story) bool { return s != nil && (!sameStory(on[i], s) || sameStory(told[i], s)) })
				promises, kept = promises+1, kept+count(next >= 0 && sameStory(told[i], on[i+next]) && takes[i+next].time <= due[i]+lateSec)
			}
		}
	}
	t.Logf("%d of %d changes of story were named beforehand, and %d of %d stories that were named came true", named, changes, kept, promises)
	t.Logf(`"Back live in" was true to a second at the start of %d of %d breaks, and in %d of %d readings`, exactBreaks, breaks, exact, countdowns)
	if named*100 < changes*50 || kept*100 < promises*58 || breaks == 0 || exact*100 < countdowns*90 {
		t.Error("the floors are 50% named, 58% true and 90% of readings")
	}
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
