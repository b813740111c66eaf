package irtest

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/director/director/sequence"
)

// Seed is that of the synthetic races which the stand-in plays.
const Seed = 1

// A Report is a line of the stand-in's output: one for each row and each command.
type Report struct {
	// Command has just been obeyed.
	Command *Command `json:",omitempty"`
	State
	// Ended is set once the race's last frame has been published.
	Ended bool
}

// A StandIn is a [Simulator] running under Wine.
type StandIn struct {
	wine    *Wine
	args    []string
	process *Process
	// read is how much of the process's output is in reports.
	read    int
	reports []Report
}

// StartSim plays a synthetic race, by name, or a recording, by absolute path,
// from a session time and speed times faster. It returns after the first row.
// The flags are those of the standin program, such as "-seek=3".
func (w *Wine) StartSim(race string, from, speed float64, flags ...string) *StandIn {
	w.t.Helper()
	if filepath.IsAbs(race) {
		race = WindowsPath(race)
	}
	s := &StandIn{wine: w, args: slices.Concat(flags, []string{"-race", race, "-speed", fmt.Sprint(speed), "-from"})}
	s.Restart(from)
	return s
}

// Kill ends the stand-in as a crash would, leaving its memory marked as connected.
func (s *StandIn) Kill() { s.process.Kill() }

// Restart kills the stand-in if it is running, and starts it again at a session time.
func (s *StandIn) Restart(from float64) {
	s.wine.t.Helper()
	if s.process != nil {
		s.Kill()
		s.Reports()
	}
	s.process, s.read = s.wine.Start(s.wine.Build("internal/harness/irtest/standin"), append(s.args, fmt.Sprint(from))...), 0
	await(s.process, "the first row", s.process.Stdout, func(out string) bool { return out != "" })
}

// Look changes the camera as a person would. An empty car or group is kept.
func (s *StandIn) Look(car, group string) { s.process.Type(car + "/" + group) }

// Reports returns everything that the stand-in has reported, across restarts.
func (s *StandIn) Reports() []Report {
	for line := range strings.Lines(s.process.Stdout()[s.read:]) {
		s.read += len(line)
		s.reports = append(s.reports, decode[Report](s.process, line))
	}
	return s.reports
}

// Commands returns the reports of commands, each with the state that it led to.
func (s *StandIn) Commands() []Report {
	var commands []Report
	for _, r := range s.Reports() {
		if r.Command != nil {
			commands = append(commands, r)
		}
	}
	return commands
}

// Now returns the latest report.
func (s *StandIn) Now() Report {
	reports := s.Reports()
	return reports[len(reports)-1]
}

// Await returns the first report, from the latest on, that is ok, or fails the test.
func (s *StandIn) Await(what string, ok func(Report) bool) Report {
	s.wine.t.Helper()
	at := len(s.Reports()) - 1
	return await(s.process, what, func() Report {
		reports := s.Reports()
		for at < len(reports)-1 && !ok(reports[at]) {
			at++
		}
		return reports[at]
	}, ok)
}

// A View is what the iRacing adapter has told a [Remote].
type View struct {
	Status    sequence.Status
	SessionID string
	Cars      int
	// Rewinds counts those of the Frames whose time went back.
	Frames, Rewinds int
	Time            float64
	OnCamera        string
}

// A Remote is the Windows build of the iRacing adapter, running under Wine. A step that fails is on its Stderr.
type Remote struct{ *Process }

// StartRemote starts the adapter.
func (w *Wine) StartRemote() Remote {
	w.t.Helper()
	return Remote{w.Start(w.Build("internal/harness/irtest/remote"))}
}

// Do hands the adapter a step.
func (r Remote) Do(step sequence.Step) {
	r.t.Helper()
	line, err := json.Marshal(step)
	if err != nil {
		r.t.Fatal(err)
	}
	r.Type(string(line))
}

// Await returns the latest view once that is ok, or fails the test.
func (r Remote) Await(what string, ok func(View) bool) View {
	r.t.Helper()
	await(r.Process, "a view", r.Stdout, func(out string) bool { return out != "" })
	return await(r.Process, what, func() View {
		out := strings.TrimSpace(r.Stdout())
		return decode[View](r.Process, out[strings.LastIndexByte(out, '\n')+1:])
	}, ok)
}

func decode[T any](p *Process, line string) T {
	var v T
	if err := json.Unmarshal([]byte(line), &v); err != nil {
		p.t.Fatalf("%v in %q", err, line)
	}
	return v
}
