package scorecard

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

func TestOfAWorkedHistory(t *testing.T) {
	opening := func(p sequence.Purpose) []sequence.Step {
		return []sequence.Step{{Intent: sequence.IntentWait, Metadata: sequence.StepMetadata{NarrativePurpose: p}}}
	}
	first := aired("Battle", 12, on(0, "7"), on(4, "07"))
	first.Category, first.Range, first.Phases = "battle", sequence.DurationRange{Min: 10_000, Max: 15_000}, []phase.Phase{phase.Action}
	first.Sequence.Steps, first.Candidates = opening(sequence.Establish), 9
	first.Spoken = []string{"Trouble for Ana Reis.", "What a race."}

	second := aired("Battle", 30, on(12, "7"))
	second.Category, second.Range, second.Phases = "battle", first.Range, []phase.Phase{phase.Rhythm}
	second.Sequence.Steps, second.Candidates, second.By = opening(sequence.Climax), 6, sequence.ByModel
	second.Usage = sequence.Usage{InputTokens: 100, CachedTokens: 60, OutputTokens: 10, LatencyMs: 400}

	third := aired("Caution", 31, on(30, "9"))
	third.Category, third.Range, third.Phase, third.Ending = "caution", first.Range, phase.Caution, sequence.Interrupted
	third.Candidates, third.Fallback, third.Usage = 3, "the answer was late", sequence.Usage{InputTokens: 50, LatencyMs: 4000}

	never := aired("Never", 99, on(31, "1"))
	never.Unconfirmed = true

	fourth := aired("By hand", 40, replayOn(31, "7", 5))
	fourth.By, fourth.Phase, fourth.Failed = sequence.ByOperator, phase.Caution, []string{"obs.switchScene: down"}

	want := Scorecard{
		Sequences: 4, AirtimeSec: 40, Unconfirmed: 1, Templates: 3, Categories: 2, TopTemplate: "Battle", TopTemplateShare: new(75.0),
		Repeats: new(33.3), WithinRange: new(50.0), Interrupted: new(25.0), PhaseMatch: new(50.0), Establishing: new(66.7),
		Announcements: 2, NamingDriver: new(50.0), MeanCandidates: 6, Fallbacks: 1, FailedSteps: 1,
		ExecutorShare: new(75.0), GuidedShare: new(0.0),
		DecidedBy: Deciders{Rules: 2, Model: 1, Operator: 1},
		Model:     ModelUse{Calls: 2, InputTokens: 150, CachedTokens: 60, OutputTokens: 10, MeanLatencyMs: 2200, MaxLatencyMs: 4000},
		// The holds are 4, 8, 18, 1 and 9 seconds.
		Holds: Holds{Shots: 5, MeanSec: 8, Variation: 0.72, Flashes: new(20.0), MeanSecByPhase: map[phase.Phase]float64{phase.Action: 10, phase.Caution: 5}},
	}
	got := Of([]sequence.Aired{first, second, third, never, fourth})
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	var back Scorecard
	if data, err := json.Marshal(got); err != nil || json.Unmarshal(data, &back) != nil || !cmp.Equal(got, back) {
		t.Errorf("the scorecard did not survive JSON: %v, %s", err, data)
	}
}

func TestNothingToMeasureIsNotZeroPercent(t *testing.T) {
	s := Of(nil)
	data, err := json.Marshal(s)
	if err != nil || !strings.Contains(string(data), `"repeats":null`) || strings.Contains(s.String(), "%") {
		t.Errorf("got %s, %v and\n%s", data, err, s)
	}
}

func TestHoldsFollowTheCutList(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var history []sequence.Aired
		time := 0.0
		for range rapid.IntRange(1, 12).Draw(t, "sequences") {
			var shots []sequence.Shot
			for range rapid.IntRange(1, 3).Draw(t, "shots") {
				shots = append(shots, on(time, rapid.SampledFrom([]string{"1", "2"}).Draw(t, "car")))
				time += rapid.SampledFrom([]float64{0, 1, 7}).Draw(t, "hold")
			}
			history = append(history, aired("any", time, shots...))
		}
		time++
		history[len(history)-1].End = time
		cuts, got := sequence.Cuts(history), Of(history).Holds
		if mean := time / float64(len(cuts)); got.Shots != len(cuts) || math.Abs(got.MeanSec-mean) > 0.051 {
			t.Errorf("got %+v, want %d shots of %.2f s", got, len(cuts), mean)
		}
	})
}

func TestAHoldEndsWithItsSession(t *testing.T) {
	got := Of([]sequence.Aired{aired("a", 510, on(500, "1")), aired("b", 10, on(0, "1"))}).Holds
	if got.Shots != 2 || got.MeanSec != 10 || got.Variation != 0 {
		t.Errorf("got %+v, want two shots of 10 s", got)
	}
}

func TestAnnouncementsThatNameADriver(t *testing.T) {
	for _, c := range []struct {
		line              string
		guessed, rostered bool
	}{
		{"Ana Reis leads.", true, true},
		{"Reis is closing in!", false, true},
		{"Here comes Speedy!", true, true},
		{"Driver 3 holds 3rd.", true, true},
		{"Driver 4 is in the pits.", true, false},
		{"Trouble for car 1.", true, true},
		{"Trouble for car 01.", false, false},
		{"Welcome to Daytona.", true, false},
		{"A battle for P1 in GT3. What a race!", false, false},
	} {
		a := aired("a", 5, on(0, "1"))
		a.Story.Cars, a.Spoken = []string{"1", "3"}, []string{c.line}
		recorder := script{}.record(&Recorder{Drivers: []sequence.Driver{{Number: "1", Name: "Speedy"}}}, a)
		guessed, rostered := *Of([]sequence.Aired{a}).NamingDriver > 0, *recorder.Scorecard().NamingDriver > 0
		if guessed != c.guessed || rostered != c.rostered {
			t.Errorf("%q names a driver: %t from history, %t with the roster; want %t, %t", c.line, guessed, rostered, c.guessed, c.rostered)
		}
	}
}

func TestStringHoldsNoControlCharacters(t *testing.T) {
	race := script{change: func(r *phase.RaceContext) { r.Cars[0].Class = "GT\x1b[2J" }}
	text := race.record(new(Recorder), aired("Bell\a\tand tab", 5, on(0, "1"))).Scorecard().String()
	if strings.ContainsAny(text, "\x1b\a\t") || !strings.Contains(text, "Bell and tab") || !strings.Contains(text, "GT [2J (1 car)") {
		t.Errorf("got %q", text)
	}
}
