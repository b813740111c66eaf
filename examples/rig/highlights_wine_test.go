//go:build linux

package main

import (
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/director/director/internal/harness/irtest"
	"github.com/director/director/internal/harness/obstest"
)

func videoOf(t *testing.T, rig *irtest.Process) float64 {
	t.Helper()
	must(t, rig.Wait())
	found := regexp.MustCompile(`The video is (.+)`).FindStringSubmatch(rig.Stdout())
	if found == nil {
		t.Fatalf("no video is named in:\n%s", rig.Stdout())
	}
	return obstest.VideoSeconds(t, strings.TrimSpace(found[1]))
}

func TestASavedReplayBecomesAVideoOfTheRightLength(t *testing.T) {
	studio := obstest.Start(t, holdingScene, raceScene)
	t.Setenv("OBS_PASSWORD", studio.Password)
	wine := irtest.NewWine(t)
	exe, cuts := wine.Build("examples/rig"), filepath.Join(t.TempDir(), "cuts.jsonl")
	args := []string{"-sim", "iracing", "-obs", studio.Addr, "-listen", anyPort, "-highlights", "45s", "-cuts", irtest.WindowsPath(cuts)}
	simulator := wine.StartSim(shortRace(t), 0, 1, "-saved", "-seek=2")

	// As OBS is installed, it cannot pause. A Ctrl-C in the second clip leaves the video so far.
	rig := wine.Start(exe, args...)
	desk := findDesk(t, rig.Stdout)
	eventually(t, "the edit", func() bool { return strings.Contains(rig.Stdout(), "Playing") })
	desk.awaitEvent("overlay", "The start")
	awaitStderr(t, rig, "Same as stream")
	desk.awaitEvent("overlay", `"wipe":true`)
	rig.Interrupt()
	if seconds := videoOf(t, rig); seconds < 10 || seconds > 30 {
		t.Errorf("the interrupted video lasts %.1f s, want its first clip", seconds)
	}

	studio.AllowPauses(t)
	before := len(simulator.Reports())
	rig = wine.Start(exe, args...)
	seconds := videoOf(t, rig)
	t.Logf("the video lasts %.2f s\n%s", seconds, rig.Stdout())
	if math.Abs(seconds-45) > 45*0.05 || studio.Program(t) != raceScene {
		t.Errorf("the video of %q lasts %.1f s, want 45 s of the race", studio.Program(t), seconds)
	}
	reports := simulator.Reports()[before:]
	clips := readCuts(t, cuts)
	for _, clip := range clips {
		if !slices.ContainsFunc(reports, func(r irtest.Report) bool {
			return r.Speed == 1 && !r.Seeking && r.Car == clip.Car && math.Abs(r.PictureTime-clip.ReplayOf-2) < 1
		}) {
			t.Errorf("the simulator never played %+v", clip)
		}
	}
	if left := simulator.Now(); len(clips) < 3 || left.Speed != 1 {
		t.Errorf("%d clips, and the simulator was left on %+v", len(clips), left.State)
	}
}

func TestASavedReplayBecomesAVideoForEachCar(t *testing.T) {
	studio := obstest.Start(t, holdingScene, raceScene)
	t.Setenv("OBS_PASSWORD", studio.Password)
	studio.AllowPauses(t)
	wine := irtest.NewWine(t)
	exe := wine.Build("examples/rig")
	simulator := wine.StartSim(shortRace(t), 0, 1, "-saved", "-seek=1")
	rig := wine.Start(exe, "-sim", "iracing", "-obs", studio.Addr, "-listen", anyPort, "-highlights", "30s", "-car", "07,4")
	must(t, rig.Wait())
	videos := regexp.MustCompile(`, #(\d+) .*The video is (.+)`).FindAllStringSubmatch(rig.Stdout(), -1)
	if len(videos) != 2 || videos[0][1] == videos[1][1] || videos[0][2] == videos[1][2] {
		t.Fatalf("want a video for each car:\n%s", rig.Stdout())
	}
	for _, video := range videos {
		seconds := obstest.VideoSeconds(t, strings.TrimSpace(video[2]))
		followed := slices.ContainsFunc(simulator.Reports(), func(r irtest.Report) bool { return r.Speed == 1 && !r.Seeking && r.Car == video[1] })
		if t.Logf("#%s: %.1f s", video[1], seconds); math.Abs(seconds-30) > 3 || !followed {
			t.Errorf("the video of #%s lasts %.1f s; the camera followed it: %v", video[1], seconds, followed)
		}
	}
}

func TestHighlightsPlayFromALiveSimulatorsTapeAfterTheFlag(t *testing.T) {
	t.Parallel()
	wine := irtest.NewWine(t)
	exe := wine.Build("examples/rig")
	simulator := wine.StartSim(shortRace(t), 150, 2, "-seek=1")
	rig := wine.Start(exe, "-sim", "iracing", "-listen", anyPort, "-highlights", "30s")
	win := regexp.MustCompile(`Highlights: .* wins`)
	simulator.Await("the race's last frame", func(r irtest.Report) bool { return r.Ended || win.MatchString(rig.Stdout()) })
	eventually(t, "the winner's clip", func() bool { return win.MatchString(rig.Stdout()) })
	simulator.Await("the live picture", live)
	pressCtrlC(t, rig, simulator)

	// The winner takes the flag at 226 s, and the clip has a build-up.
	if landed := landings(simulator.Reports()); !slices.ContainsFunc(landed, func(l landing) bool { return l.played > 205 && l.played < 220 }) {
		t.Errorf("the run to the flag is not among the landings %.1f", landed)
	}
	t.Log(rig.Stdout())
}
