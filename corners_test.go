package director_test

import (
	"log/slog"
	"slices"
	"strings"
	"testing"

	"github.com/director/director"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase"
	"github.com/director/director/phase/corners"
	"github.com/director/director/sequence"
)

func TestLinesAndCaptionsNameTheCornerWhereItHappened(t *testing.T) {
	t.Parallel()
	tape := racetest.Record(demo(t, "sprint", 1), 0)
	// Four tenths of the lap have names.
	track := corners.Track{Corners: []corners.Corner{{Name: "Kiln", From: 0.1, To: 0.3}, {Name: "Weir", From: 0.6, To: 0.8}}}
	s := rehearse(t, tape.Play(), director.Options{Config: director.Config{Setup: sequence.Setup{Tracks: []corners.Track{track}}}})
	for _, e := range slices.Concat(s.happened(phase.EventPass), s.happened(phase.EventIncident)) {
		race := s.raceAt(e.Time)
		if was := race.Car(e.Car).Pct; min(corners.Ahead(was, e.Pct), corners.Ahead(e.Pct, was))*race.Session.TrackLengthM > 40 {
			t.Errorf("%s at %.1f is placed at %v, and the car was at %v", e.Kind, e.Time, e.Pct, was)
		}
	}
	track.LengthM = s.races[0].Session.TrackLengthM
	var captions, lines int
	for _, a := range s.told(sequence.StoryReplay) {
		at := slices.IndexFunc(s.events, func(e phase.Event) bool { return e.Time == a.Story.Time && e.Car == a.Story.Subject() })
		want := track.At(s.events[at].Pct)
		for _, name := range track.Called() {
			if strings.Contains(a.Caption, name) != (name == want) {
				t.Errorf("%q is of an event at %q", a.Caption, want)
			}
			if strings.Contains(strings.Join(a.Spoken, " "), name) {
				if lines++; name != want {
					t.Errorf("%q is of an event at %q", a.Spoken, want)
				}
			}
		}
		captions += min(1, len(want))
	}
	if captions == 0 || lines == 0 {
		t.Errorf("%d captions and %d lines of replays name a corner", captions, lines)
	}
}

func TestAnotherTracksCornersAreNotNamed(t *testing.T) {
	var log strings.Builder
	config := racetest.Must(director.ReadConfig(strings.NewReader("[[tracks]]\nnames = ['Fen']\ncorners = [{name = 'Kiln', from = 0.01, to = 0.5}]"), "f"))(t)
	step := func(id, message string) sequence.Step {
		return sequence.Step{ID: id, Intent: sequence.IntentAnnounce, Payload: sequence.Payload{"message": message}}
	}
	own := sequence.PortableSequence{ID: "own", Steps: []sequence.Step{
		{ID: "look", Intent: sequence.IntentShowLiveCam, Payload: sequence.Payload{"carNum": "${targetDriver}"}}, step("say", "Through ${target.corner}."),
		{ID: "hold", Intent: sequence.IntentWait, Payload: sequence.Payload{"durationMs": 9000}},
	}}
	for track, named := range map[string]bool{"Fen Park": true, "Moor": false} {
		race := racetest.NewScript(6, 400)
		race.Session.Track = track
		log.Reset()
		s := rehearse(t, race, director.Options{Config: config, Library: []sequence.PortableSequence{own}, Logger: slog.New(slog.NewTextHandler(&log, nil))})
		if warned := strings.Count(log.String(), "no corner will be named"); len(s.said("Through Kiln.")) > 0 != named || len(s.said("$")) > 0 || (warned == 1) == named {
			t.Errorf("%s:\n%s%s", track, s.rundown(), &log)
		}
	}
}
