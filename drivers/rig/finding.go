package rig

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"github.com/director/director/sequence"
)

// A Verdict is how a [Finding] came out.
type Verdict string

// The verdicts. A Warning works, with something to mend. Only a check finds a part Missing
// or Unused. Only the self-test has Failed, or Skipped what the rig has no part for.
const (
	Fine    Verdict = "ok"
	Warning Verdict = "warning"
	Missing Verdict = "MISSING"
	Unused  Verdict = "off"
	Failed  Verdict = "FAILED"
	Skipped Verdict = "skipped"
)

func (v Verdict) worked() bool { return v == Fine || v == Warning }

// A Finding is one thing that was looked at or tried.
type Finding struct {
	Name    string  `json:"name"`
	Verdict Verdict `json:"verdict"`
	// Seconds is how long it took to happen, or to be given up.
	Seconds float64 `json:"seconds"`
	// Detail says what was found, or the cause and the way out.
	Detail string `json:"detail"`
	// Trace lists what the simulator showed meanwhile.
	Trace []string `json:"trace,omitempty"`
}

// String returns a line of a table.
func (c Finding) String() string {
	took := ""
	if c.Seconds > 0 {
		took = fmt.Sprintf("%.2f s", c.Seconds)
	}
	return Plain(strings.TrimSpace(fmt.Sprintf("%-8s %-15s %7s  %s", c.Verdict, c.Name, took, c.Detail)))
}

// A Report is what a check or a self-test found. It holds no secret.
type Report struct {
	Findings []Finding `json:"findings"`
	// Passed is set by a check that has nothing to mend, and by a self-test in which something worked and nothing failed.
	Passed  bool   `json:"passed"`
	Summary string `json:"summary"`
	// Capabilities are what the rig can do. Only a check gives them.
	Capabilities sequence.Capabilities `json:"-"`
	// Text is the whole story, to attach to a bug report. Only a self-test gives it.
	Text string `json:"text"`
}

func (r *Report) count(verdict Verdict) (n int) {
	for _, f := range r.Findings {
		if f.Verdict == verdict {
			n++
		}
	}
	return n
}

// conclude sums up a self-test.
func (t *selfTest) conclude(began time.Time) Report {
	r, verdict := t.report, "The self-test failed."
	worked, failed := r.count(Fine)+r.count(Warning), r.count(Failed)
	if r.Passed = failed == 0 && worked > 0; r.Passed {
		verdict = "The self-test passed."
	} else if failed == 0 {
		verdict = "The self-test found nothing to try."
	}
	r.Summary = fmt.Sprintf("%s Worked: %d. Failed: %d. Skipped: %d.", verdict, worked, failed, r.count(Skipped))
	version := "unknown version"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		version = info.Main.Version
	}
	var out strings.Builder
	fmt.Fprintf(&out, "%s\n%s\ndirector %s, %s, %s/%s, %d processors\n\n",
		r.Summary, began.Format(time.RFC3339), version, runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	for _, f := range r.Findings {
		fmt.Fprintln(&out, f)
		for _, line := range f.Trace {
			fmt.Fprintf(&out, "%9s%s\n", "", line)
		}
	}
	fmt.Fprintln(&out, "\nDevices")
	for _, device := range t.devices {
		fmt.Fprintln(&out, t.blank(describe(device.Status())))
	}
	r.Text = out.String()
	return r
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
func (t *selfTest) blank(text string) string {
	for _, secret := range t.secrets {
		if secret = strings.TrimSpace(secret); secret != "" {
			quoted := fmt.Sprintf("%q", secret)
			text = strings.NewReplacer(quoted[1:len(quoted)-1], "[secret]", secret, "[secret]").Replace(text)
		}
	}
	return text
}
