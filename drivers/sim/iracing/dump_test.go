package iracing

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/director/director/internal/harness/testenv"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

// expected is what pyirsdk reads from an image.
type expected struct {
	Track, TrackLength, SessionType, SessionFlags string
	SessionTime                                   float64
	SessionState                                  int
	CameraGroups                                  []timing.CameraGroup
	Cars                                          []struct {
		CarIdx, NumberRaw, ClassID, Laps int
		Number, Driver                   string
		Pct                              float64
		Pit                              bool
	}
}

func realImage(t testing.TB, name string) (image []byte, want expected) {
	t.Helper()
	file, err := os.Open(testenv.Shared(t, "iracing", name+".bin.gz"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	image, err = readImage(file)
	data, readErr := os.ReadFile(testenv.Shared(t, "iracing", name+".expected.json"))
	if err := errors.Join(err, readErr, json.Unmarshal(data, &want)); err != nil {
		t.Fatal(err)
	}
	return image, want
}

func TestRealImagesGiveTheirExpectedValues(t *testing.T) {
	for name, problem := range map[string]error{"daytona-practice-2021": nil, "mugello-72-slots": errInCar, "sebring-61-cars": errInCar} {
		t.Run(name, func(t *testing.T) {
			image, want := realImage(t, name)
			s, err := OpenDump(testenv.Shared(t, "iracing", name+".bin.gz"), nil)
			if err != nil {
				t.Fatal(err)
			}
			defer s.Close()
			if status := s.Status(); !status.Connected || !slices.Equal(status.Cameras, want.CameraGroups) || !errors.Is(s.problem(), problem) || s.race.fieldHidden() {
				t.Errorf("status: %+v", status)
			}
			// pyirsdk reads the row before the newest.
			if u, err := s.Next(t.Context()); err != nil || math.Abs(u.Frame.Time-want.SessionTime-1.0/60) > 1e-6 {
				t.Errorf("time %v and error %v, want a row after %v", u.Frame.Time, err, want.SessionTime)
			}
			put(image, headerOf(image).newest()+atTick, 0)
			u := updateOf(t, image)
			wantExpected(t, want, u.Session, u.Frame)
			for i, c := range s.race.cars {
				if w := want.Cars[i]; int(c.slot) != w.CarIdx || int(c.raw) != w.NumberRaw {
					t.Errorf("got %+v, want %+v", c, w)
				}
			}
		})
	}
}

func wantExpected(t *testing.T, want expected, s *timing.Session, f timing.Frame) {
	t.Helper()
	var km float64
	var flags uint32
	if _, err := fmt.Sscan(want.SessionFlags+" "+want.TrackLength, &flags, &km); err != nil {
		t.Fatal(err)
	}
	if s.Track != want.Track || s.TrackLengthM != km*1000 || string(s.Type) != strings.ToLower(want.SessionType) || !slices.Equal(s.CameraGroups, want.CameraGroups) {
		t.Errorf("session: %+v with %v", s.Session, s.CameraGroups)
	}
	if f.Time != want.SessionTime || want.SessionState != 4 || f.State != phase.Racing || f.Flags != (phase.Flags{Green: flags&4 != 0}) {
		t.Errorf("frame at %v s: %s with %+v", f.Time, f.State, f.Flags)
	}
	if len(s.Cars) != len(want.Cars) || len(f.Cars) != len(want.Cars) {
		t.Fatalf("%d entries and %d samples, want %d", len(s.Cars), len(f.Cars), len(want.Cars))
	}
	for i, w := range want.Cars {
		entry, car := s.Cars[i], f.Cars[i]
		if entry.Number != w.Number || entry.Driver != w.Driver || (entry.Class == s.Cars[0].Class) != (w.ClassID == want.Cars[0].ClassID) {
			t.Errorf("got %+v, want %+v", entry, w)
		}
		if car.Present != (w.Pct != -1) || car.Present && (car.Laps != w.Laps || math.Abs(car.Pct-w.Pct) > 1e-6 || car.Pit != w.Pit) {
			t.Errorf("got %+v, want %+v", car, w)
		}
	}
}

func gzipped(t *testing.T, data []byte) []byte {
	var b bytes.Buffer
	w, _ := gzip.NewWriterLevel(&b, gzip.BestSpeed)
	if _, err := w.Write(data); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

func openBytes(t *testing.T, data []byte) (*Sim, error) {
	// Under Wine, t.TempDir cannot be removed.
	file, err := os.CreateTemp("", "image")
	if err != nil {
		t.Fatal(err)
	}
	defer os.Remove(file.Name())
	if _, err := file.Write(data); errors.Join(err, file.Close()) != nil {
		t.Fatal("cannot write ", file.Name())
	}
	return OpenDump(file.Name(), nil)
}

func TestImageYieldsOneFrameGzippedOrNot(t *testing.T) {
	image := fullField()
	for _, data := range [][]byte{image, gzipped(t, image)} {
		s, err := openBytes(t, data)
		if err != nil {
			t.Fatal(err)
		}
		if u, err := s.Next(t.Context()); err != nil || len(u.Session.Cars) != 64 {
			t.Fatalf("got %+v and %v", u, err)
		}
		if _, err := s.Next(t.Context()); !errors.Is(err, io.EOF) {
			t.Errorf("second Next: %v", err)
		}
		if status := s.Status(); !status.Connected || len(status.Cameras) == 0 || len(s.Intents()) != 3 {
			t.Errorf("status %+v and intents %v", status, s.Intents())
		}
		wantError(t, s.Do(t.Context(), cam("7", "TV1")), "memory image")
		if err := errors.Join(s.Close(), s.Close()); err != nil {
			t.Error(err)
		}
	}
}

func TestBadImagesAreExplained(t *testing.T) {
	image := fullField()
	idle := bytes.Clone(image)
	put(idle, atStatus, 0)
	for want, data := range map[string][]byte{
		"not an image":     []byte("{}\n"),
		"cut short":        image[:5000],
		"unexpected EOF":   gzipped(t, image)[:500],
		"not in a session": idle,
		"no whole session": bytes.Replace(image, []byte("\n...\n"), []byte("\n\n\n\n\n"), 1),
		".ibt file":        bytes.ReplaceAll(image, []byte("CarIdxLapDistPct"), []byte("LapDistPct\x00\x00\x00\x00\x00\x00")),
		"limit of 16 MiB":  gzipped(t, make([]byte, maxMemory+1)),
	} {
		_, err := openBytes(t, data)
		wantError(t, err, want)
	}
	if _, err := OpenDump("absent.bin", nil); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("absent file: %v", err)
	}
}

func BenchmarkRealFrameOf61Cars(b *testing.B) {
	image, _ := realImage(b, "sebring-61-cars")
	read := frameReader(b, image)
	b.ReportAllocs()
	for b.Loop() {
		read()
	}
}

func BenchmarkRealSessionTextOf61Cars(b *testing.B) {
	image, _ := realImage(b, "sebring-61-cars")
	var rows reader
	var r race
	if fresh, err := rows.read(bytes.NewReader(image)); !fresh {
		b.Fatal(err)
	}
	b.ReportAllocs()
	for b.Loop() {
		rows.readText(bytes.NewReader(image))
		r.update(&rows)
	}
}
