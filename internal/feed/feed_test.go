package feed_test

import (
	"testing"
	"time"

	"github.com/director/director/internal/feed"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase"
	"github.com/director/director/phase/league"
	"github.com/director/director/sequence"
)

func TestAnEntryListThatChangesUnderADelayLeavesNothingAhead(t *testing.T) {
	// Car 3 passes car 2 at 120 s. A moment later the entry list puts them in different classes, and renames one.
	race, f := racetest.NewScript(4, 200), feed.Feed{Delay: 8 * time.Second}
	race.Gain["3"] = racetest.Ramp(90, 130, 200)
	foreseen := false
	for _, u := range racetest.Record(race, 0) {
		now := time.Duration(u.Frame.Time * float64(time.Second))
		if u.Frame.Time == 124 {
			f.League = &league.League{Entries: []league.Entry{{Number: "3", Name: "Cyrus Tamsin", Class: "Am"}}}
		}
		if err := f.Push(u, now, &sequence.Style{}); err != nil {
			t.Fatal(err)
		}
		for due, waits := f.Due(); waits && due <= now; due, waits = f.Due() {
			racetest.Must(f.Release())(t)
		}
		ahead, _ := f.Ahead()
		for _, e := range ahead {
			if foreseen = foreseen || e.Kind == phase.EventPass; e.Noted < f.Time() {
				t.Fatalf("at %g s, %+v is still ahead", f.Time(), e)
			}
		}
	}
	picture := f.Snapshot()
	if e := picture.Last(phase.EventPass, "3", 200); !foreseen || e == nil || e.Driver != "Cyrus Tamsin" || picture.Last(phase.EventDriverSwap, "", 200) != nil {
		t.Errorf("the pass was foreseen: %t; the journal has %+v", foreseen, picture.Events)
	}
}
