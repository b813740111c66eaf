package recording_test

import (
	"bytes"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/recording"
	"github.com/director/director/internal/harness/racegen"
	"github.com/director/director/internal/harness/testenv"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

func TestSyntheticSessionsSurviveARoundTrip(t *testing.T) {
	want := append(
		madeUp(t, racegen.Options{Type: phase.Qualify, Cars: 5, Minutes: 6, Hz: 2}),
		madeUp(t, racegen.Options{Cars: 8, Classes: 2, Laps: 3, Stops: 1, DriverSwaps: true, Hz: 7, Official: true})...)
	for _, name := range []string{"race.jsonl", "race.jsonl.gz", "RACE.JSONL.GZ"} {
		t.Run(name, func(t *testing.T) {
			path := save(t, name, want)
			if zipped := bytes.HasPrefix(readFile(t, path), []byte{0x1f, 0x8b}); zipped == (name == "race.jsonl") {
				t.Errorf("gzipped: %t", zipped)
			}
			wantSame(t, want, mustLoad(t, path))
		})
	}
}

func TestRealRacesSurviveARoundTrip(t *testing.T) {
	for _, name := range []string{"bathurst", "brands-hatch", "indy-pro", "miami", "spielberg"} {
		t.Run(name, func(t *testing.T) {
			want := mustLoad(t, testenv.Shared(t, "races", name+".jsonl.gz"))
			if len(want) < 200 {
				t.Fatalf("only %d frames", len(want))
			}
			wantSame(t, want, mustLoad(t, save(t, "copy.jsonl", want)))
		})
	}
}

func TestEveryFieldSurvivesARoundTrip(t *testing.T) {
	odd := "Zoë \"Z\" <O'Neil>\\\n\u2028, 速"
	want := []sim.Update{
		{
			Session: &timing.Session{
				Session: phase.Session{
					ID: "1e3", Type: phase.Practice, Name: odd, Track: odd, Series: odd, TrackLengthM: 1234.5,
					TotalLaps: 9, TotalTimeSec: 0.5, Cautions: phase.FullCautions,
				},
				Cars:         []timing.Entry{{Number: "007", Driver: odd, Class: "GT", Model: odd, Account: "0042", Team: odd, Grid: 2}, {Number: "7.0"}},
				CameraGroups: []timing.CameraGroup{{Number: 11, Name: "TV1", Role: "role:aerial"}},
			},
			Frame: timing.Frame{
				Time: 1_700_000_000.0000002, State: phase.Pacing, LapsRemain: 32767, TimeRemainSec: -1, Rain: true, Wet: true, TimesLaps: true, OnCamera: "007",
				Flags: phase.Flags{Green: true, Yellow: true, Caution: true, OneToGreen: true, Red: true, White: true, Checkered: true},
				Cars: []timing.Sample{
					{Present: true, Pit: true, OffTrack: true, Laps: -1, Pct: -0.0004, LastLapSec: 1.0 / 3, BestLapSec: 1e-9},
					{Present: true, Pct: 1.09, Position: 2, Accident: true, Invalid: true, Penalty: phase.Meatball, Tyres: odd + " [C3] {"},
				},
			},
		},
		{Frame: timing.Frame{TimesLaps: true, Cars: []timing.Sample{{Laps: 4, Position: 1, BestLapSec: 60, Retired: true, Penalty: phase.Disqualified}, {LastLapSec: 61, Finished: true, Penalty: phase.BlackFlag, Tyres: "Soft"}}}},
		{Frame: timing.Frame{Time: -3, TimesLaps: true, Cars: make([]timing.Sample, 2)}},
		{Session: &timing.Session{}},
	}
	wantSame(t, want, mustLoad(t, save(t, "race.jsonl", want)))
}

func TestWriterWritesTheDocumentedLines(t *testing.T) {
	path := save(t, "race.jsonl", mustDrain(t, fromText(sessionLine+frameLine)))
	if got := string(readFile(t, path)); got != sessionLine+frameLine {
		t.Errorf("got\n%swant\n%s", got, sessionLine+frameLine)
	}
}

func TestWriterRefusesWhatCannotBeReadAndGoesOn(t *testing.T) {
	good := mustDrain(t, fromText(sessionLine+frameLine))
	roster := func(cars ...timing.Entry) sim.Update { return sim.Update{Session: &timing.Session{Cars: cars}} }
	for want, bad := range map[string]sim.Update{
		"before any session":        {},
		"0 cars and its session 2":  {Session: good[0].Session},
		`car "7": pct is NaN`:       {Session: good[0].Session, Frame: timing.Frame{Cars: []timing.Sample{{}, {Present: true, Pct: math.NaN()}}}},
		"t is +Inf":                 {Session: &timing.Session{}, Frame: timing.Frame{Time: math.Inf(1)}},
		"groupNum is":               {Session: &timing.Session{CameraGroups: []timing.CameraGroup{{Number: math.MinInt}}}},
		`cars have the number "4"`:  roster(timing.Entry{Number: "4"}, timing.Entry{Number: "4"}),
		"longer than the limit of ": roster(timing.Entry{Number: "4", Driver: strings.Repeat("x", 1<<20)}),
	} {
		w, path := create(t, "race.jsonl", nil)
		wantError(t, w.Write(bad), want)
		if err := w.Write(good[0]); err != nil {
			t.Fatal(err)
		}
		wantError(t, w.Close(), want)
		wantSame(t, good, mustLoad(t, path))
		wantError(t, w.Write(good[0]), "after Close")
	}
}

func TestCreateNamesAPathItCannotWrite(t *testing.T) {
	_, err := recording.Create(filepath.Join(t.TempDir(), "missing", "race.jsonl"))
	if !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v, want os.ErrNotExist", err)
	}
	wantError(t, err, "race.jsonl")
}

func TestAWriterThatNeverClosesLosesUnderASecond(t *testing.T) {
	want := madeUp(t, racegen.Options{Cars: 3, Laps: 1, NoGlitches: true})[:257]
	for _, name := range []string{"race.jsonl", "race.jsonl.gz"} {
		_, path := create(t, name, want)
		got, _, err := load(t, path)
		if err != nil || len(got) < len(want)-10 {
			t.Fatalf("%s: %d of %d frames, error %v", name, len(got), len(want), err)
		}
		wantSame(t, want[:len(got)], got)
	}
}

func TestTeeSavesWhatItPasses(t *testing.T) {
	const content = sessionLine + frameLine + frameLine
	var saved bytes.Buffer
	w := recording.NewWriter(&saved)
	wantSame(t, mustDrain(t, fromText(content)), mustDrain(t, recording.Tee(fromText(content), w)))
	if err := w.Close(); err != nil || saved.String() != content {
		t.Errorf("saved %q, error %v", &saved, err)
	}
}

func TestTeeOutlivesAFullDisk(t *testing.T) {
	const content = sessionLine + frameLine + frameLine
	full := errors.New("disk full")
	disk, file := io.Pipe()
	disk.CloseWithError(full)
	w := recording.NewWriter(file)
	wantSame(t, mustDrain(t, fromText(content)), mustDrain(t, recording.Tee(fromText(content), w)))
	if err := w.Close(); !errors.Is(err, full) {
		t.Errorf("Close returned %v, want %v", err, full)
	}
}
