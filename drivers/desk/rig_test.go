package desk

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/director/director"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/synthetic"
	"github.com/director/director/executor"
	"github.com/director/director/executor/scorecard"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// A setup describes a test's rig. The zero one is a sprint race, a little after its start.
type setup struct {
	race string
	// from is the session time at which the race slows to real time.
	from    float64
	token   string
	address string
	library []sequence.PortableSequence
	// driver replaces every driver's name.
	driver string
	// lively keeps the reflex, which may leave any shot.
	lively bool
}

// A rig is a Director on a synthetic race, with its Desk on a loopback server.
type rig struct {
	*director.Director
	t       testing.TB
	desk    *Desk
	overlay *Overlay
	server  *httptest.Server
	links   Links
	stop    func()
}

type windingSource struct {
	setup
	fast, live sim.Source
	time       float64
}

func (s *windingSource) Next(ctx context.Context) (sim.Update, error) {
	source := s.live
	if s.time < s.from {
		source = s.fast
	}
	u, err := source.Next(ctx)
	if s.time = u.Frame.Time; u.Session != nil && s.driver != "" {
		renamed := *u.Session
		renamed.Cars = append(renamed.Cars[:0:0], renamed.Cars...)
		for i := range renamed.Cars {
			renamed.Cars[i].Driver = s.driver
		}
		u.Session = &renamed
	}
	return u, err
}

func startRig(t testing.TB, s setup) *rig {
	t.Helper()
	if s.race == "" {
		s.race, s.from = "sprint", 45
	}
	race, err := synthetic.New(s.race, 1)
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{t: t, overlay: NewOverlay()}
	var recorder scorecard.Recorder
	var tape Tape
	opts := &director.Options{Devices: []sequence.Device{r.overlay}, Library: s.library, OnAired: recorder.Aired}
	opts.OnRace = func(race phase.RaceContext) {
		recorder.Race(race)
		tape.Race(race)
	}
	if !s.lively {
		opts.Reflex = func(executor.Request) executor.Verdict { return executor.Verdict{} }
	}
	if r.Director, err = director.New(&windingSource{setup: s, fast: sim.Paced(race, 150), live: sim.Paced(race, 1)}, opts); err != nil {
		t.Fatal(err)
	}
	r.desk = New(r.Director, &Options{Overlay: r.overlay, Scorecard: recorder.Scorecard, Tape: &tape, Token: s.token})
	r.server = httptest.NewUnstartedServer(r.desk)
	if s.address != "" {
		r.server.Listener.Close()
		if r.server.Listener, err = net.Listen("tcp", s.address); err != nil {
			t.Fatal(err)
		}
	}
	r.server.Start()
	r.links = r.desk.Links(r.server.URL)

	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error, 1)
	go func() { done <- r.Run(ctx) }()
	r.stop = sync.OnceFunc(func() {
		r.desk.Close()
		r.server.Close()
		cancel()
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(r.stop)
	r.until("the race is on air", func(v director.View) bool { return v.Race.Time >= s.from && v.OnAir != nil && v.Shot.CameraCar != "" })
	return r
}

func (r *rig) until(what string, holds func(director.View) bool) director.View {
	r.t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if v := r.View(); holds(v) {
			return v
		}
	}
	r.t.Fatalf("never happened: %s", what)
	return director.View{}
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// offAirCar returns a running car that is not in the story on air.
func (r *rig) offAirCar() string {
	r.t.Helper()
	v := r.View()
	for _, c := range v.Race.Cars[len(v.Race.Cars)/2:] {
		if c.Status.Running() && c.Number != v.Shot.CameraCar && (v.OnAir == nil || !strings.Contains(strings.Join(v.OnAir.Story.Cars, " "), c.Number)) {
			return c.Number
		}
	}
	r.t.Fatal("every car is on air")
	return ""
}

func (r *rig) untilTaken(car string) {
	r.t.Helper()
	r.until("car "+car+" is taken", func(v director.View) bool {
		return v.OnAir != nil && v.OnAir.By == sequence.ByOperator && v.OnAir.Story.Subject() == car
	})
}

// long is a library sequence whose last hold outlasts any test.
func long(id string, steps ...sequence.Step) sequence.PortableSequence {
	s := sequence.PortableSequence{ID: id, Name: id, Steps: append(steps, sequence.NewStep(sequence.IntentWait, sequence.Wait{DurationMs: 300_000}))}
	// The director never picks it by itself.
	s.Metadata.Applicability.Conditions.MinCarsOnTrack = 200
	return s
}

// cut points the camera at the car on air.
func cut() sequence.Step {
	return sequence.NewStep(sequence.IntentShowLiveCam, sequence.ShowLiveCam{CarNum: target, CamGroup: "TV1"})
}

func show(id string, cars ...string) sequence.Step {
	cars = append(cars, "", "")
	return sequence.NewStep(sequence.IntentShowOverlay, sequence.ShowOverlay{OverlayID: id, CarNum: cars[0], OtherCarNum: cars[1]})
}

func hide(id string) sequence.Step {
	return sequence.NewStep(sequence.IntentHideOverlay, sequence.HideOverlay{OverlayID: id})
}

const target = "${" + sequence.VarTarget + "}"

// ask calls the handler as a program on this computer would. Headers are pairs of name and value.
func ask(h http.Handler, method, path, body string, headers ...string) (int, string) {
	req := httptest.NewRequest(method, "http://127.0.0.1:8080"+path, strings.NewReader(body))
	req.RemoteAddr = "127.0.0.1:50000"
	for i := 0; i < len(headers); i += 2 {
		switch name, value := headers[i], headers[i+1]; name {
		case "Host":
			req.Host = value
		case "Peer":
			req.RemoteAddr = value
		default:
			req.Header.Set(name, value)
		}
	}
	w := httptest.NewRecorder()
	h.ServeHTTP(w, req)
	return w.Code, w.Body.String()
}

// listen returns a function that reads the next event of a stream.
func (r *rig) listen(a audience) func() map[string]json.RawMessage {
	r.t.Helper()
	client := http.Client{Timeout: time.Minute}
	response, err := client.Get(r.server.URL + "/events/" + string(a))
	r.must(err)
	r.t.Cleanup(func() { response.Body.Close() })
	lines := bufio.NewReader(response.Body)
	return func() (parts map[string]json.RawMessage) {
		r.t.Helper()
		line, err := lines.ReadString('\n')
		r.must(err)
		_, err = io.CopyN(io.Discard, lines, 1)
		r.must(err)
		r.must(json.Unmarshal([]byte(strings.TrimPrefix(line, "data: ")), &parts))
		return parts
	}
}
