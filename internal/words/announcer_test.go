package words_test

import (
	"slices"
	"testing"

	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/phase/forecast"
	"github.com/director/director/phase/league"
	"github.com/director/director/sequence"
)

// A booth is an Announcer with car 2 on air.
type booth struct {
	words.Announcer
	words.Speaker
}

func newBooth() *booth {
	race := racetest.Board(4, 4, 4)
	race.Cars[1].Driver = "Ben Orrow6"
	return &booth{Speaker: words.Speaker{Race: &race, Rig: &sequence.Rig{}, Style: &sequence.Style{}, Outlook: &forecast.Outlook{}}}
}

// all returns each line that there is to speak, and who speaks it.
func (b *booth) all() (lines []string) {
	b.Race.Time += 60
	for _, u := range []words.Urgency{words.Headline, words.Minor, words.Analysis, words.Colour} {
		for call, found := b.Next(b.Speaker, u, []string{"2"}); found; call, found = b.Next(b.Speaker, u, []string{"2"}) {
			lines = append(lines, call.Speaker+": "+call.Line)
		}
	}
	return lines
}

func (b *booth) want(t *testing.T, want ...string) {
	t.Helper()
	got := b.all()
	for _, line := range want {
		if !slices.Contains(got, line) {
			t.Errorf("%q is not among %q", line, got)
		}
	}
	if again := b.all(); len(again) > 0 {
		t.Errorf("there is more to say of the same race: %q", again)
	}
}

func TestTheAnalystTellsADriversBackgroundOnce(t *testing.T) {
	b, heat := newBooth(), newBooth().Race
	heat.Stage, heat.Session.Name, heat.Cars[1].Status = phase.Final, "Heat 1", phase.Finished
	b.Earlier, b.Race.Cars[1].Team = league.Evening{}.Record(1, heat), "Apex"
	b.Rig.Setup.League = &league.League{Points: []float64{10, 6}, Entries: []league.Entry{{Number: "1", Points: 50}, {Number: "2", Points: 5, Note: "last year's champion."}}}
	b.want(t, "analyst: A word on Ben Orrow: last year's champion.", "analyst: Ben Orrow drives car 2 for Apex.",
		"analyst: Ben Orrow was second in Heat 1.", "analyst: As it stands, Ben Orrow is second in the championship.")
}

func TestARulingAndItsUndoingAreSpokenButNotThoseFromBeforeARestart(t *testing.T) {
	b := newBooth()
	b.Race.Rulings = []phase.Ruling{{ID: 1, Car: "4", Kind: phase.Disqualification}}
	if got := b.all(); slices.Contains(got, ": The stewards have disqualified Di Falk.") {
		t.Error(got)
	}
	b.Race.Rulings = append(b.Race.Rulings, phase.Ruling{ID: 2, Car: "3", Kind: phase.SecondsAdded, Amount: 5, Reason: "track limits"}, phase.Ruling{ID: 3, Car: "1", Kind: phase.Investigation})
	b.want(t, ": A 5 second penalty for Cy Tamsin: track limits.", ": Ada Quill is under investigation.")
	b.Race.Rulings[1].Undone = true
	b.want(t, ": The stewards have taken back a ruling on Cy Tamsin.")
}

func TestAChaseThatWasForecastIsAnswered(t *testing.T) {
	for gap, want := range map[float64]string{
		0.8: "analyst: That chase is over: Ben Orrow has caught Ada Quill.", 5: "analyst: That chase has come to nothing so far. Ben Orrow is about 5 seconds behind Ada Quill.",
	} {
		b := newBooth()
		b.Race.Cars[1].ClassGapSec, b.Outlook.Chases = 4, []forecast.Chase{{Car: "2", Target: "1", Place: 1, Gaps: []float64{5, 4.5, 4}, GainSec: 0.5, Laps: 8, InSec: 50}}
		b.all()
		b.Race.Cars[1].ClassGapSec, b.Outlook.Chases = gap, nil
		b.want(t, want)
	}
}

func TestALapTimeIsSpokenWithoutAColon(t *testing.T) {
	b := newBooth()
	b.Race.Cars[0].BestLapSec = 92.454
	spoken, _ := b.Fill("${target.bestLap}", words.About("", "1"))
	b.Written = true
	if written, _ := b.Fill("${target.bestLap}", words.About("", "1")); spoken != "1 minute 32.45" || written != "1:32.45" {
		t.Errorf("%q and %q", spoken, written)
	}
}
