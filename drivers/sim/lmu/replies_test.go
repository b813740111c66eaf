package lmu

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/recording"
	"github.com/director/director/internal/harness/lmutest"
	"github.com/director/director/internal/harness/testenv"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

// inMemory makes a transport of a handler.
type inMemory http.HandlerFunc

func (h inMemory) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	h(w, r)
	return w.Result(), nil
}

// unstarted returns a Sim whose polls the test makes itself.
func unstarted(t testing.TB, addr string, transport http.RoundTripper) *Sim {
	g, err := newGame(addr, transport)
	must(t, err)
	return &Sim{game: g, frames: make(chan sim.Update, backlog)}
}

func captured(t testing.TB, name string) map[string][]byte {
	bodies := map[string][]byte{}
	for _, reply := range []string{"sessionInfo", "standings"} {
		body, err := os.ReadFile(testenv.Shared(t, "lmu", name+"."+reply+".json"))
		must(t, err)
		bodies[reply] = body
	}
	return bodies
}

func TestRealReplies(t *testing.T) {
	for name, c := range map[string]struct {
		about          phase.Session
		class, numbers string
		present        bool
	}{
		"sebring-race": {
			phase.Session{Type: phase.Race, Track: "Sebring International Raceway", TrackLengthM: 5820.32568359375, TotalTimeSec: 1200}, "GT3",
			"397 85 397-2 59 88 21 46 10 70 31 81 397-3 87 397-4 31-2 91 66 54 397-5 44 77 31-3", true,
		},
		"algarve-practice": {
			phase.Session{Type: phase.Practice, Track: "Algarve International Circuit", TrackLengthM: 4635.31640625, TotalTimeSec: 3600}, "GTE",
			"60 33 56 25 33-2 55 33-3 55-2 397 77 86 56-2 33-4 98 56-3 56-4 77-2 98-2 88 55-3 777 33-5 86-2 56-5 25-2 85 397-2 60-2 16 98-3 33-6 77-3 16-2 25-3 85-2 33-7", false,
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := unstarted(t, "stand-in.invalid", inMemory(canned(captured(t, name))))
			s.pollTiming(t.Context())
			if status := s.Status(); len(s.frames) > 0 || status.Connected || !strings.Contains(status.Problem, "saved replay") {
				t.Errorf("a saved replay gives %d frames and %+v", len(s.frames), status)
			}

			r, err := s.game.read(t.Context())
			must(t, err)
			r.Phase = phaseGreen // as if it were live
			u, _ := newSession(time.Time{}, r.sessionKey).take(&r, teamList{})
			c.about.ID, c.about.Cautions = u.Session.ID, phase.LocalCautions
			want(t, "the session", u.Session.Session, c.about)
			var entries []timing.Entry
			for i, number := range strings.Fields(c.numbers) {
				entries = append(entries, timing.Entry{Number: number, Driver: fmt.Sprintf("Driver %02d", i+1), Class: c.class})
				if c.about.Type == phase.Race {
					entries[i].Grid = i + 1
				}
				if car := u.Frame.Cars[i]; car.Present != c.present || car.Position != i+1 || car.Pit || car.OffTrack || car.BestLapSec != 0 {
					t.Errorf("car %s is %+v", number, car)
				}
			}
			want(t, "the roster", u.Session.Cars, entries)
		})
	}
}

// Whatever two readings hold, their frames are ones that a recording and the tracker accept.
func FuzzReplies(f *testing.F) {
	seed := lmutest.New(f, underWay()).Timing()
	info, _ := json.Marshal(seed.Info)
	cars, _ := json.Marshal(seed.Cars[:2])
	f.Add(info, cars, bytes.ReplaceAll(cars, []byte(`"slotID":1`), []byte(`"slotID":7`)), []byte(`[{"et":60,"player":"A"}]`))
	f.Add([]byte(`{"lapDistance":100,"maxTime":1e300,"maximumLaps":-1,"gamePhase":8}`), []byte(`[{"lapDistance":-1e308,"lapsCompleted":-9,"position":-1},{}]`),
		[]byte(`[{"lapDistance":1e308,"bestLapTime":1e99,"finishStatus":"FSTAT_FINISHED","qualification":99999999}]`), []byte(`{"teams":{"a":{"drivers":{"":{}}}}}`))
	f.Fuzz(func(t *testing.T, info, first, second, other []byte) {
		bodies := map[string][]byte{"sessionInfo": info, "teams": other, "1": other}
		s := unstarted(t, "stand-in.invalid", inMemory(canned(bodies)))
		tracker, recorder := new(timing.Tracker), recording.NewWriter(io.Discard)
		for _, bodies["standings"] = range [][]byte{first, second, first} {
			if s.pollTiming(t.Context()); len(s.frames) == 0 {
				continue
			}
			u := <-s.frames
			s.pollContacts(t.Context())
			s.session.frame.Time -= 0.2 // so that the same sessionInfo is news again
			must(t, recorder.Write(u))
			must(t, tracker.SetSession(*u.Session))
			_, err := tracker.Update(u.Frame)
			must(t, err)
		}
	})
}

// BenchmarkSecond does all that the adapter does in a second, for 60 cars of a real reply's size, over
// the loopback interface. Its figure includes the server's work, and should stay under 3%.
func BenchmarkSecond(b *testing.B) {
	bodies := captured(b, "algarve-practice")
	var cars []map[string]any
	must(b, json.Unmarshal(bodies["standings"], &cars))
	var field [][]byte
	for slot := range 60 {
		car := cars[slot%len(cars)]
		car["slotID"], car["inControl"], car["inGarageStall"] = slot, 2, false
		text, err := json.Marshal(car)
		must(b, err)
		field = append(field, text)
	}
	bodies["standings"] = fmt.Appendf(nil, "[%s]", bytes.Join(field, []byte(",")))
	bodies["1"], _ = json.Marshal(slices.Repeat([]contact{{12.5, "Driver 01", "Driver 02"}}, 300))
	bodies["focus"], bodies["isActive"], bodies["getCameraInfo"] = []byte("3"), []byte("false"), []byte(`{"cameraName":"COCKPIT"}`)
	var step atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "sessionInfo") {
			fmt.Fprintf(w, `{"session":"RACE1","gamePhase":5,"lapDistance":4635,"currentEventTime":%g}`, float64(step.Load())/5)
		} else {
			canned(bodies)(w, r)
		}
	}))
	defer server.Close()
	s := unstarted(b, server.URL, server.Client().Transport)
	for b.Loop() {
		for range time.Second / pollEvery {
			step.Add(1)
			if s.pollTiming(b.Context()); len(s.frames) != 1 || len((<-s.frames).Frame.Cars) != 60 {
				b.Fatalf("no frame of 60 cars: %+v", s.Status())
			}
		}
		for range time.Second / idleEvery {
			s.workPicture(b.Context())
		}
		s.pollContacts(b.Context())
	}
	b.ReportMetric(100*b.Elapsed().Seconds()/float64(b.N), "%core")
}
