package obs

import (
	"strings"
	"testing"
	"time"

	"github.com/director/director/internal/harness/obstest"
	"github.com/director/director/sequence"
)

// patient is a request timeout that a busy machine does not reach.
const patient = time.Minute

func newDevice(t *testing.T, addr string, opts *Options, timeout time.Duration) *OBS {
	t.Helper()
	device, err := open(addr, opts, timeout)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = device.Close() })
	return device
}

func connect(t *testing.T, addr, password string) *OBS {
	t.Helper()
	device := newDevice(t, addr, &Options{Password: password}, patient)
	awaitConnected(t, device)
	return device
}

func awaitConnected(t *testing.T, device *OBS) {
	t.Helper()
	obstest.Eventually(t, "a connection", func() bool { return device.Status().Connected })
}

func awaitProblem(t *testing.T, device *OBS, words string) {
	t.Helper()
	obstest.Eventually(t, "a problem that says "+words, func() bool {
		status := device.Status()
		return !status.Connected && strings.Contains(status.Problem, words)
	})
}

func awaitScene(t *testing.T, device *OBS, scene string) {
	t.Helper()
	obstest.Eventually(t, scene+" in the status", func() bool { return device.Status().Scene == scene })
}

func switchStep(scene, transition string, ms float64) sequence.Step {
	return sequence.NewStep(sequence.IntentSwitchScene, sequence.SwitchScene{SceneName: scene, Transition: transition, Duration: ms})
}

func composeStep(layout sequence.Layout, first, second string) sequence.Step {
	return sequence.NewStep(sequence.IntentCompose, sequence.Compose{Layout: layout, First: first, Second: second})
}

// do performs a step, and checks that the status shows it at once.
func do(t *testing.T, device *OBS, step sequence.Step) {
	t.Helper()
	if err := device.Do(t.Context(), step); err != nil {
		t.Fatal(err)
	}
	if got, want := device.Status().Scene, step.Payload.Text("sceneName"); got != want {
		t.Fatalf("after Do the status has scene %q, want %q", got, want)
	}
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got error %v, want one that says %q", err, words)
	}
}

func wantManual(t *testing.T, device *OBS, want int) {
	t.Helper()
	if got := device.Status().Manual; got != want {
		t.Errorf("counted %d switches by hand, want %d", got, want)
	}
}
