package corners_test

import (
	"strings"
	"testing"

	"github.com/director/director/phase"
	"github.com/director/director/phase/corners"
)

const (
	crewChief = `{"TrackLandmarksData": [
{"irTrackName": "fen gp", "accTrackName": "Fen:track config", "approximateTrackLength": 4000, "trackLandmarks": [
  {"landmarkNames": ["the_mill_race", "turn1"], "distanceRoundLapStart": 400, "distanceRoundLapEnd": 600},
  {"landmarkName": "turn2", "distanceRoundLapStart": 1000, "distanceRoundLapEnd": 1100},
  {"landmarkNames": ["backwards"], "distanceRoundLapStart": 2100, "distanceRoundLapEnd": 2000},
  {"landmarkNames": ["no_start"], "distanceRoundLapEnd": 3000},
  {"landmarkNames": ["home"], "distanceRoundLapStart": 3900, "distanceRoundLapEnd": 100}]},
{"lmuTrackName": "Long Fen", "trackLandmarks": [{"landmarkNames": ["far"], "distanceRoundLapStart": 9000, "distanceRoundLapEnd": 9100},
  {"landmarkNames": ["near"], "distanceRoundLapStart": 500, "distanceRoundLapEnd": 600}]},
{"rf2TrackNames": ["Elsewhere"], "trackLandmarks": [{"landmarkNames": ["wrong"], "distanceRoundLapStart": 1, "distanceRoundLapEnd": 900}]}]}`
	lovely = `{"name": "Fen Park", "trackId": "fen gp", "length": 4000, "straight": [{"name": "Drove", "start": 0.6, "end": 0.7}], "turn": [
{"name": "Mill Race", "number": 1, "start": 0.1, "end": 0.15}, {"name": "T2", "marker": 0.26}, {"number": 3, "marker": 0.4}, {"marker": 0.5}]}`
)

func read(t *testing.T, file string) []corners.Track {
	t.Helper()
	tracks, err := corners.Read(strings.NewReader(file), "f")
	if err != nil {
		t.Fatal(err)
	}
	return tracks
}

func TestBothKindsOfFileNameTheLap(t *testing.T) {
	session := phase.Session{Track: "Fen Park", TrackID: "fen gp", TrackLengthM: 4000}
	for file, want := range map[string]map[float64]string{
		crewChief:         {0: "", 0.01: "Home", 0.08: "", 0.09: "the Mill Race", 0.26: "Turn 2", 0.51: "", 0.75: "No Start", 0.99: "Home"},
		"\ufeff" + lovely: {0.12: "Mill Race", 0.255: "Turn 2", 0.3: "", 0.4: "Turn 3", 0.5: "", 0.65: ""},
	} {
		track := corners.Of(read(t, file), &session)
		for pct, name := range want {
			if got := track.At(pct); got != name {
				t.Errorf("at %v: %q, want %q", pct, got, name)
			}
		}
		if c := track.Find("turn 1"); c == nil || c != track.Find(c.Name) || !strings.HasSuffix(c.Name, "Mill Race") || track.Find("T9") != nil {
			t.Errorf("turn 1 is %v", c)
		}
	}
}

func TestAnotherLayoutGetsNoNames(t *testing.T) {
	tracks := read(t, crewChief)
	for session, want := range map[phase.Session]bool{
		{Track: "Circuit Fen", TrackLengthM: 4040}:                         true,
		{Track: "Circuit Fen", TrackLengthM: 2900}:                         false,
		{Track: "Circuit Fen"}:                                             false,
		{Track: "Circuit Fen", TrackID: "fen reverse", TrackLengthM: 4000}: false,
		{Track: "Moor", TrackLengthM: 4000}:                                false,
		{Track: "Long Fen", TrackLengthM: 9500}:                            true,
		{Track: "Long Fen", TrackLengthM: 5000}:                            false,
		{}:                                                                 false,
	} {
		if got := corners.Of(tracks, &session).Called(); len(got) > 0 != want {
			t.Errorf("%+v has %q", session, got)
		}
	}
	own := corners.Track{Names: []string{"fen"}, Corners: []corners.Corner{{Name: "Ours", From: 0.1, To: 0.2}}}
	if got := corners.Of(append(tracks, own), &phase.Session{Track: "Fen Park", TrackID: "fen gp", TrackLengthM: 4000}).At(0.12); got != "Ours" {
		t.Errorf("the operator's name lost to %q", got)
	}
}

func TestAWrongFileOrCornerIsNamed(t *testing.T) {
	for file, why := range map[string]string{
		"{}": "names no track", "{\n\"turn\": [,]}": "f:2:", `{"name": "x", "turn": [{"marker": "soon"}]}`: "marker", strings.Repeat(" ", 9<<20): "f: ",
	} {
		if _, err := corners.Read(strings.NewReader(file), "f"); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("%.30q: %v", file, err)
		}
	}
	for corner, why := range map[corners.Corner]string{
		{From: 0.1, To: 0.2}: "needs a name", {Name: "A", From: 400, To: 500}: "metres = true", {Name: "A", From: 0.2, To: 0.1}: "half a lap", {Name: "A"}: "begins",
	} {
		if err := corners.Validate([]corners.Track{{Corners: []corners.Corner{corner}}}); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("%v: %v", corner, err)
		}
	}
}
