package recording_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/recording"
	"github.com/director/director/drivers/sim/simtest"
	"github.com/director/director/drivers/sim/synthetic"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

func TestConformance(t *testing.T) {
	simtest.Run(t, func(t *testing.T) sim.Source {
		r, err := recording.Open(filepath.Join("testdata", "format1.jsonl.gz"), nil)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { r.Close() })
		return r
	})
}

func TestReadsTheDocumentedLines(t *testing.T) {
	wantSame(t, []sim.Update{{
		Session: &timing.Session{
			Session: phase.Session{Type: phase.Race, Track: "Elm Park", TrackLengthM: 3890, Cautions: phase.LocalCautions},
			Cars:    []timing.Entry{{Number: "07", Driver: "Inés"}, {Number: "7"}},
		},
		Frame: timing.Frame{
			Time: 412.5, State: phase.Racing, Flags: phase.Flags{White: true}, LapsRemain: 1,
			Cars: []timing.Sample{{Present: true, Pit: true, Laps: 2, Pct: 0.5123}, {}},
		},
	}}, mustDrain(t, fromText(sessionLine+frameLine)))
}

// The file holds a synthetic qualifying session and race. Never write it anew:
// it stands for the recordings that people have kept.
func TestFormat1StaysReadable(t *testing.T) {
	updates, digest := mustLoad(t, filepath.Join("testdata", "format1.jsonl.gz")), sha256.New()
	for _, u := range updates {
		if s := u.Session; s != nil {
			fmt.Fprintln(digest, s.ID, s.Type, s.Track, s.Series, s.TrackLengthM, s.TotalLaps, s.TotalTimeSec, s.Cautions)
			for _, car := range s.Cars {
				fmt.Fprintln(digest, car.Number, car.Driver, car.Class, car.Model, car.Account)
			}
			for _, group := range s.CameraGroups {
				fmt.Fprintln(digest, group.Number, group.Name)
			}
		}
		f, flags := u.Frame, u.Frame.Flags
		fmt.Fprintln(digest, f.Time, f.State, f.LapsRemain, f.TimeRemainSec, f.Rain, f.OnCamera)
		fmt.Fprintln(digest, flags.Green, flags.Yellow, flags.Caution, flags.OneToGreen, flags.Red, flags.White, flags.Checkered)
		for _, car := range f.Cars {
			fmt.Fprintln(digest, car.Present, car.Pit, car.OffTrack, car.Laps, car.Pct, car.LastLapSec, car.BestLapSec)
		}
	}
	if got, want := fmt.Sprintf("%d frames, %.8x", len(updates), digest.Sum(nil)), "930 frames, 89d7ec884844903b"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = sessionLine + frameLine + frameLine
	edit := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(edit("\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{
		"BOM":              "\ufeff" + clean,
		"UTF-16":           utf16,
		"CRLF":             edit("\n", "\r\n"),
		"blank lines":      "\n \n" + edit("\n", "\n\t\n\n"),
		"no last newline":  strings.TrimSpace(clean),
		"spaces":           edit(",", " , ", ":", ": ", "[", "[ ", "]", " ]", "\n", " \n  "),
		"letter case":      edit(`"race"`, `"Race"`, "racing", "RACING", "white", "White", "local", "Local", `"pct"`, `"Pct"`, "session", "Session"),
		"bare car number":  edit(`"7"`, `7`),
		"car number 7.0":   edit(`"7"`, `7.0`),
		"quoted numbers":   edit("412.5", `"412.5"`, "3890", `"3890"`, "0.5123", `" 0.5123"`, `"format":1`, `"format":"1"`, "[2,", `["2",`),
		"floats for ints":  edit("[2,", "[2.0,", "[1,0]", "[1.0,0.0]", `"lapsRemain":1`, `"lapsRemain":1e0`),
		"true and false":   edit("[1,0]", "[true,false]"),
		"escapes":          edit("é", `\u00e9`),
		"nulls":            edit(`"state"`, `"rain":null,"offTrack":null,"session":null,"state"`, `"white"`, `null,"white"`),
		"no format":        edit(`"format":1,`, ""),
		"unknown keys":     edit(`"state"`, `"wind":{"kph":[3]},"state"`, `"driver"`, `"team":[],"driver"`, `"white"`, `"blue","white"`),
		"laps when absent": edit("[2,null]", "[2,-1]"),
		"repeated session": sessionLine + clean,
	} {
		t.Run(name, func(t *testing.T) {
			if content == clean {
				t.Fatal("the edit changed nothing")
			}
			want := mustDrain(t, fromText(clean))
			wantSame(t, want, mustLoad(t, tempFile(t, "race.jsonl", []byte(content))))
			wantSame(t, want, mustDrain(t, recording.NewReader(iotest.OneByteReader(strings.NewReader(content)), "drip", nil)))
		})
	}
}

func TestRulingsAndTyresAreReadAsPeopleWriteThem(t *testing.T) {
	read := func(keys string) timing.Frame {
		return mustDrain(t, fromText(sessionLine+`{"t":1,"laps":[0,null],"pct":[0,null],`+keys+"}"))[0].Frame
	}
	want := timing.Frame{Time: 1, Wet: true, Cars: []timing.Sample{{Present: true, Invalid: true, Tyres: "Soft, red"}, {Penalty: phase.Disqualified}}}
	for _, keys := range []string{
		`"wet":true,"invalid":[1,0],"penalty":["","disqualified"],"tyres":["Soft, red",""]`,
		`"Wet":"1","INVALID":[true,null],"Penalty":[null," Disqualified "],"Tyres":[ "Soft, r\u0065d" , null ]`,
		`"wet":1,"invalid":["1",0.0],"penalty":["warning","DISQUALIFIED"],"tyres":[" Soft, red ",0]`,
	} {
		wantSame(t, []sim.Update{{Frame: want}}, []sim.Update{{Frame: read(keys)}})
	}
	// Files from before these keys may use them for other things.
	want = timing.Frame{Time: 1, Cars: []timing.Sample{{Present: true}, {}}}
	for _, keys := range []string{
		`"wet":0.4,"invalid":"no","penalty":[5,0],"tyres":[[80,81],[79,80]]`,
		`"wet":{"track":1},"invalid":[1],"penalty":"black","tyres":[{"wear":"]"},2]`,
	} {
		wantSame(t, []sim.Update{{Frame: want}}, []sim.Update{{Frame: read(keys)}})
	}
}

func TestNothingCarriesOverBetweenFrames(t *testing.T) {
	full := `{"t":1,"state":"grid","flags":["red"],"lapsRemain":3,"timeRemainSec":9,"rain":true,"wet":true,"onCamera":"7","laps":[1,1],"pct":[0.1,0.2],` +
		`"pit":[1,1],"offTrack":[1,1],"lastLapSec":[9,9],"bestLapSec":[8,8],"invalid":[1,1],"penalty":["black","black"],"tyres":["Wet","Wet"]}` + "\n"
	got := mustDrain(t, fromText(sessionLine+full+`{"t":2,"laps":[0,null],"pct":[0,null]}`))
	wantSame(t, []sim.Update{{Frame: timing.Frame{Time: 2, Cars: []timing.Sample{{Present: true}, {}}}}}, got[1:])
}

func TestDashIsStandardInput(t *testing.T) {
	stdin, err := os.Open(tempFile(t, "piped", []byte(sessionLine+frameLine+"oops\n")))
	if err != nil {
		t.Fatal(err)
	}
	defer func(real *os.File) { os.Stdin = real }(os.Stdin)
	os.Stdin = stdin
	got, _, err := load(t, "-")
	wantSame(t, mustDrain(t, fromText(sessionLine+frameLine)), got)
	wantError(t, err, "standard input:3: ")
	if err := stdin.Close(); err != nil {
		t.Errorf("standard input was not left open: %v", err)
	}
}

func TestALivePipeIsPlayedAsItComesAndSurvivesACancel(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		in, out := io.Pipe()
		go func() {
			fmt.Fprint(out, sessionLine+frameLine+frameLine[:20])
			time.Sleep(time.Minute)
			fmt.Fprint(out, frameLine[20:])
			out.Close()
		}()
		r, start := recording.NewReader(in, "pipe", nil), time.Now()
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := r.Next(ctx); err != nil || time.Since(start) != 0 {
			t.Fatalf("the first frame took %v, error %v", time.Since(start), err)
		}
		for range 2 {
			if _, err := r.Next(ctx); !errors.Is(err, context.DeadlineExceeded) || time.Since(start) != time.Second {
				t.Fatalf("got %v after %v, want the deadline after 1s", err, time.Since(start))
			}
		}
		wantSame(t, mustDrain(t, fromText(sessionLine+frameLine+frameLine))[1:], mustDrain(t, r))
	})
}

// wholeLines counts the lines that can be had from the start of a file.
func wholeLines(data []byte, zipped bool) (n int, partial bool) {
	if zipped {
		zip, err := gzip.NewReader(bytes.NewReader(data))
		if err != nil {
			return 0, true
		}
		data, _ = io.ReadAll(zip) // it ends early, as intended
	}
	if bytes.HasSuffix(data, []byte("]}")) && bytes.Contains(data[bytes.LastIndexByte(data, '\n')+1:], []byte(`"pit"`)) {
		data = append(slices.Clone(data), '\n')
	}
	return bytes.Count(data, []byte("\n")), zipped || !bytes.HasSuffix(data, []byte("\n"))
}

func TestCutOffAtAnyByteItPlaysToItsLastWholeLine(t *testing.T) {
	want := mustDrain(t, fromText(sessionLine+frameLine+strings.Replace(frameLine, "412", "413", 1)+strings.Replace(frameLine, "412", "414", 1)))
	for _, name := range []string{"race.jsonl", "race.jsonl.gz"} {
		path := save(t, name, want)
		data := readFile(t, path)
		for size := len(data) - 1; size > 0; size-- {
			if err := os.Truncate(path, int64(size)); err != nil {
				t.Fatal(err)
			}
			lines, partial := wholeLines(data[:size], name != "race.jsonl")
			got, log, err := load(t, path)
			if lines < 2 {
				wantError(t, err, name+":", " frame")
				continue
			}
			warned := strings.Count(log, "level=WARN") == 1 && strings.Contains(log, "cut off") && strings.Contains(log, name)
			if err != nil || warned != partial {
				t.Fatalf("%s cut to %d bytes: error %v, log %q", name, size, err, log)
			}
			wantSame(t, want[:lines-1], got)
		}
	}
}

func TestZerosAfterAPowerCutAreACutOff(t *testing.T) {
	for _, tail := range []string{"", frameLine[:30]} {
		got, log, err := load(t, tempFile(t, "race.jsonl", []byte(sessionLine+frameLine+tail+strings.Repeat("\x00", 4096))))
		if len(got) != 1 || err != nil || !strings.Contains(log, "line=3") {
			t.Errorf("%d frames, error %v, log %q", len(got), err, log)
		}
	}
}

func BenchmarkMulticlass(b *testing.B) {
	race, err := synthetic.New("multiclass", 1)
	if err != nil {
		b.Fatal(err)
	}
	updates := mustDrain(b, race)
	for _, name := range []string{"race.jsonl", "race.jsonl.gz"} {
		path := save(b, name, updates)
		b.Run("write/"+name, func(b *testing.B) {
			for b.Loop() {
				save(b, name, updates)
			}
		})
		b.Run("read/"+name, func(b *testing.B) {
			b.SetBytes(int64(len(readFile(b, path))))
			b.ReportAllocs()
			for b.Loop() {
				r, err := recording.Open(path, nil)
				for err == nil {
					_, err = r.Next(b.Context())
				}
				if !errors.Is(err, io.EOF) {
					b.Fatal(err)
				}
				r.Close()
			}
		})
	}
}
