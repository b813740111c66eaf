package scorecard

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

type page struct {
	*html.Node
	source string
}

func reportOf(t *testing.T, r *Recorder) page {
	t.Helper()
	var out strings.Builder
	if err := r.WriteReport(&out); err != nil {
		t.Fatal(err)
	}
	root, err := html.Parse(strings.NewReader(out.String()))
	if err != nil || strings.Contains(out.String(), "NaN") || strings.Contains(out.String(), "ZgotmplZ") {
		t.Fatalf("the page is broken (%v):\n%s", err, out.String())
	}
	return page{root, out.String()}
}

// texts returns the text of each element with this tag and class.
func (p page) texts(tag, class string) []string {
	var found []string
	for n := range p.Descendants() {
		if n.Type == html.ElementNode && n.Data == tag && (class == "" || slices.Contains(n.Attr, html.Attribute{Key: "class", Val: class})) {
			var text strings.Builder
			for part := range n.Descendants() {
				if part.Type == html.TextNode {
					text.WriteString(part.Data)
				}
			}
			found = append(found, strings.TrimSpace(text.String()))
		}
	}
	return found
}

func (p page) want(t *testing.T, tag, class string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, slices.DeleteFunc(p.texts(tag, class), func(s string) bool { return s == "" })); diff != "" {
		t.Errorf("%s.%s (-want +got):\n%s", tag, class, diff)
	}
}

func TestReportShowsWhatWasSeenAndMissed(t *testing.T) {
	race := script{events: []phase.Event{pass(10, "1", "2", 1), pass(20, "4", "5", 1), pass(30, "5", "4", 1)}}
	p := reportOf(t, race.record(new(Recorder), aired("Leader", 40, on(0, "1")), aired("Again", 60, replayOn(40, "4", 16), on(48, "3"))))
	p.want(t, "circle", "mark live", "0:10 #1 Ana Reis passes #2 Tom Vale for P1 in GT3 (live)")
	p.want(t, "circle", "mark replayed", "0:20 #4 Ida Holm passes #5 Max Orr for P1 in GT4 (replayed)")
	p.want(t, "circle", "mark missed", "0:30 #5 Max Orr passes #4 Ida Holm for P1 in GT4 (missed)")
	p.want(t, "rect", "replay", "0:40 #4 Ida Holm, replay of 0:16, TV1, 8.0 s (Again)")
	p.want(t, "pre", "chapters")
	// The camera is on the first row for two thirds of the width, and on the third for the last fifth.
	if path := `class="camera" d="M104 37.5H717.3M840 67.5H1024"`; !strings.Contains(p.source, path) {
		t.Errorf("the page lacks %s", path)
	}
}

func TestNamesStayText(t *testing.T) {
	const name = `</title><script src="x.js"></script>`
	a := aired(name, 30, sequence.Shot{Car: "1", Camera: name, RecordingSec: 1})
	a.Reason, a.Spoken = name, []string{name}
	race := script{session: phase.Session{Track: name}, events: []phase.Event{pass(10, "1", "2", 1)}, change: func(r *phase.RaceContext) {
		r.Cars[0].Driver, r.Cars[0].Class, r.Cars[4].Number = name, name, name
	}}
	p := reportOf(t, race.record(new(Recorder), a))
	p.want(t, "h1", "", "Race at "+name)
	for n := range p.Descendants() {
		fetches := slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "src" || a.Key == "href" })
		if n.Type == html.ElementNode && (n.Data == "script" || fetches) {
			t.Errorf("the page has a <%s %v>", n.Data, n.Attr)
		}
	}
}

func TestReportWithLittleToShow(t *testing.T) {
	var r Recorder
	if p := reportOf(t, &r); !strings.Contains(p.source, "Nothing has aired") {
		t.Error("an empty report does not say so")
	}
	r.Aired(aired("Instant", 0, on(0, "1")))
	reportOf(t, &r).want(t, "summary", "", "The rundown of 1 sequence")
	r.Aired(aired("Solo", 5, on(0, "1")))
	reportOf(t, &r).want(t, "rect", "field", "0:00 #1, TV1, 5.0 s (Solo)")
}

// told is a sequence of one shot, in a recording that began 100 s before the session.
func told(kind sequence.StoryKind, p phase.Phase, from, to float64) sequence.Aired {
	a := aired(string(kind), to, on(from, "1"))
	a.Story.Kind, a.Phase, a.Shots[0].RecordingSec = kind, p, from+100
	return a
}

func TestChaptersAndHighlights(t *testing.T) {
	replay := told(sequence.StoryReplay, phase.Caution, 420, 430)
	replay.Shots[0].Car, replay.Shots[0].ReplayOf, replay.Shots[0].Speed = "4", 390, 1
	race := script{events: []phase.Event{pass(50, "1", "2", 1), pass(60, "4", "5", 1), incident(395, "4")}}
	p := reportOf(t, race.record(new(Recorder),
		told(sequence.StoryGrid, phase.PreGreen, 0, 30), told(sequence.StoryStart, phase.Opening, 30, 45),
		told(sequence.StoryBattle, phase.Action, 45, 340), told(sequence.StoryLeader, phase.Rhythm, 340, 396),
		told(sequence.StoryPit, phase.PitCycle, 396, 400), told(sequence.StoryCaution, phase.Caution, 400, 420), replay,
		told(sequence.StoryRestart, phase.Caution, 430, 445), told(sequence.StoryLineUp, phase.Caution, 445, 460),
		told(sequence.StoryRestart, phase.Action, 460, 500), told(sequence.StoryBattle, phase.ClosingLaps, 500, 600),
		told(sequence.StoryVictory, phase.ClosingLaps, 600, 620), told(sequence.StoryFinish, phase.ClosingLaps, 620, 660)))
	p.want(t, "pre", "chapters", `0:00 Introduction
1:40 Before the start
2:10 The start
7:20 Lap 18
8:16 Lap 21: caution
9:20 Lap 24: restart
10:00 Closing laps
11:40 The finish`)
	p.want(t, "pre", "highlights", `2:26 #1 Ana Reis passes #2 Tom Vale for P1 in GT3
8:41 Trouble for #4 Ida Holm, running P1 in GT4 (replay)`)
}

func TestEachSessionHasAChartAndEachRecordingItsChapters(t *testing.T) {
	r := script{session: phase.Session{Type: phase.Qualify, Track: "Elm Park"}}.record(new(Recorder), told(sequence.StoryFlyingLap, phase.Rhythm, 0, 60))
	start, again := told(sequence.StoryStart, phase.Opening, 0, 60), told(sequence.StoryVictory, phase.ClosingLaps, 60, 90)
	start.Shots[0].RecordingSec, again.Shots[0].RecordingSec = 200, 2
	p := reportOf(t, script{session: phase.Session{Track: "Elm Park"}}.record(r, start, again))
	if got := p.texts("h2", "")[3:5]; !slices.Equal(got, []string{"Qualifying at Elm Park", "Race at Elm Park"}) || len(p.texts("svg", "chart")) != 2 {
		t.Errorf("the sessions are %q", got)
	}
	p.want(t, "pre", "chapters", "0:00 Introduction\n1:40 Qualifying at Elm Park\n3:20 The start", "0:00 The finish")
}

func TestChaptersObeyYouTube(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var r Recorder
		time := -rapid.Float64Range(70, 99.9).Draw(t, "recording")
		for range rapid.IntRange(1, 30).Draw(t, "sequences") {
			end := time + rapid.Float64Range(0.1, 25).Draw(t, "length")
			r.Aired(told(rapid.SampledFrom(sequence.StoryKinds()).Draw(t, "story"), rapid.SampledFrom(phase.Phases()).Draw(t, "phase"), time, end))
			time = end
		}
		chapters := newReport(r.snapshot()).Recordings[0].Chapters
		if chapters[0].At != 0 {
			t.Errorf("the first chapter is %v", chapters[0])
		}
		for i := 1; i < len(chapters); i++ {
			if chapters[i].At-chapters[i-1].At < 10 || time+100-chapters[i].At < 10-1e-6 {
				t.Errorf("a chapter is under 10 s in %v, which ends at %.1f", chapters, time+100)
			}
		}
	})
}
