package selftest

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"github.com/director/director/sequence"
)

// An Outcome is how a [Check] ended.
type Outcome string

// The outcomes. Warned means that it worked, with something to mend; Skipped that the rig lacks what it needs.
const (
	Passed  Outcome = "ok"
	Warned  Outcome = "warning"
	Skipped Outcome = "skipped"
	Failed  Outcome = "FAILED"
)

func (o Outcome) worked() bool { return o == Passed || o == Warned }

// A Check is one thing that was tried.
type Check struct {
	Name    string  `json:"name"`
	Outcome Outcome `json:"outcome"`
	// Seconds is how long it took to happen, or to be given up.
	Seconds float64 `json:"seconds"`
	// Detail says what was done, or the cause and the way out.
	Detail string `json:"detail"`
	// Trace lists what the simulator showed meanwhile.
	Trace []string `json:"trace,omitempty"`
}

// String returns a line of a table.
func (c Check) String() string {
	took := ""
	if c.Seconds > 0 {
		took = fmt.Sprintf("%.2f s", c.Seconds)
	}
	return strings.TrimSpace(fmt.Sprintf("%-8s %-15s %7s  %s", c.Outcome, c.Name, took, c.Detail))
}

// A Report is what [Run] found. It holds no secret.
type Report struct {
	Started time.Time `json:"started"`
	// Build names the program's version and the system.
	Build  string  `json:"build"`
	Checks []Check `json:"checks"`
	// Devices describes each device as it was left.
	Devices []string `json:"devices"`
}

func newReport() Report {
	version := "unknown version"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		version = info.Main.Version
	}
	build := fmt.Sprintf("director %s, %s, %s/%s, %d processors", version, runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	return Report{Started: time.Now(), Build: build}
}

// Passed reports whether something worked and nothing failed.
func (r Report) Passed() bool { return r.count(Failed) == 0 && r.count(Skipped) < len(r.Checks) }

func (r Report) count(outcome Outcome) (n int) {
	for _, c := range r.Checks {
		if c.Outcome == outcome {
			n++
		}
	}
	return n
}

// Summary returns the verdict in one line.
func (r Report) Summary() string {
	verdict := "The self-test failed."
	if r.Passed() {
		verdict = "The self-test passed."
	} else if r.count(Failed) == 0 {
		verdict = "The self-test found nothing to try."
	}
	return fmt.Sprintf("%s Worked: %d. Failed: %d. Skipped: %d.", verdict, r.count(Passed)+r.count(Warned), r.count(Failed), r.count(Skipped))
}

// String returns the whole report as text, to attach to a bug report.
func (r Report) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s\n%s\n%s\n\n", r.Summary(), r.Started.Format(time.RFC3339), r.Build)
	for _, c := range r.Checks {
		fmt.Fprintln(&out, c)
		for _, line := range c.Trace {
			fmt.Fprintf(&out, "%9s%s\n", "", line)
		}
	}
	fmt.Fprintf(&out, "\nDevices\n%s\n", strings.Join(r.Devices, "\n"))
	return out.String()
}

func describe(s sequence.Status) string {
	var cameras []string
	for _, group := range s.Cameras {
		cameras = append(cameras, group.Name)
	}
	return fmt.Sprintf("%s: connected %t, problem %q, turned off %q, cut %.2f s, seek %.2f s, cameras %q, scenes %q",
		s.Name, s.Connected, s.Problem, s.Off, s.CutSec, s.SeekSec, cameras, s.Scenes)
}

// blank removes the secrets from text, also where it quotes them.
func (t *test) blank(text string) string {
	for _, secret := range t.opts.Secrets {
		if secret = strings.TrimSpace(secret); secret != "" {
			quoted := fmt.Sprintf("%q", secret)
			text = strings.NewReplacer(quoted[1:len(quoted)-1], "[secret]", secret, "[secret]").Replace(text)
		}
	}
	return text
}
