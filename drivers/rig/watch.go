package rig

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/director/director"
	"github.com/director/director/planner"
	"github.com/director/director/sequence"
)

const (
	watchEvery = 500 * time.Millisecond
	// judgeLibraryEvery leaves the devices time to connect before the first verdict.
	judgeLibraryEvery = 2 * time.Second
	// maxFaultsOnDesk keeps a broken library from filling the desk. The terminal gets them all.
	maxFaultsOnDesk = 3
	// reloadEvery leaves a page time to load in a busy OBS.
	reloadEvery = 10 * time.Second
)

// every calls do at each interval until ctx ends.
func every(ctx context.Context, interval time.Duration, do func()) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			do()
		}
	}
}

// watchDevices tells of each device that comes, goes, has a problem or is worked by hand.
func (b *broadcast) watchDevices(ctx context.Context) {
	told := make([]sequence.Status, len(b.devices))
	every(ctx, watchEvery, func() {
		for i, device := range b.devices {
			was, is := told[i], device.Status()
			switch told[i] = is; {
			case is.Problem != "" && is.Problem != was.Problem:
				b.log.Warn(is.Problem)
			case is.Connected && is.Problem == "" && (!was.Connected || was.Problem != ""):
				b.log.Info(is.Name + ": ready")
			case is.Manual > was.Manual:
				b.log.Info(is.Name + ": changed by hand; the director stands back for a while")
			}
		}
	})
}

// watchOverlay has OBS load the overlay again while none is listening, as after OBS has started first.
func (b *broadcast) watchOverlay(ctx context.Context) {
	if b.obs == nil {
		return
	}
	addresses := []string{b.pages.Links(b.site.local).Overlay, b.pages.Links(b.site.base).Overlay}
	var triedAt time.Time
	every(ctx, watchEvery, func() {
		if b.overlay.Listening() || !b.obs.Status().Connected || time.Since(triedAt) < reloadEvery {
			return
		}
		triedAt = time.Now()
		// OBS's lamp tells of a lost connection, and the overlay's of a page that stays away.
		_ = b.obs.ReloadOverlay(ctx, addresses...)
	})
}

// watchFiles tells of each file that falls behind, and of when all have caught up.
func (b *broadcast) watchFiles(ctx context.Context) {
	var told []string
	every(ctx, watchEvery, func() {
		problems := b.fileProblems()
		if b.warnOfNew(told, problems); len(problems) == 0 && len(told) > 0 {
			b.log.Info("The files are being written again.")
		}
		told = problems
	})
}

// libraryFaults names each sequence, and each step, that a rig cannot play.
func libraryFaults(rig sequence.Rig, library []sequence.PortableSequence) (faults []string) {
	for _, s := range library {
		for _, finding := range planner.Check(s, library, &rig) {
			faults = append(faults, finding.String())
		}
	}
	return faults
}

// watchLibrary judges the library again whenever the rig gains or loses a part.
func (b *broadcast) watchLibrary(ctx context.Context) {
	if len(b.options.Library) == 0 {
		return
	}
	var judged sequence.Rig
	every(ctx, judgeLibraryEvery, func() {
		rig := b.director.View().Rig
		if len(rig.Capabilities.Drivers) == 0 || reflect.DeepEqual(rig.Capabilities, judged.Capabilities) && reflect.DeepEqual(rig.Setup, judged.Setup) {
			return
		}
		judged = rig
		faults := libraryFaults(rig, b.options.Library)
		b.warnOfNew(*b.libraryFaults.Swap(&faults), faults)
	})
}

func (b *broadcast) warnOfNew(told, problems []string) {
	for _, problem := range problems {
		if !slices.Contains(told, problem) {
			b.log.Warn(problem)
		}
	}
}

func (b *broadcast) fileProblems() []string {
	problems := []string{b.results.Cuts.Problem(), b.results.Report.Problem(), b.memory.problem(), b.evening.problem()}
	if b.recording != nil {
		problems = append(problems, b.recording.Problem())
	}
	return slices.DeleteFunc(problems, func(problem string) bool { return problem == "" })
}

// health gives the desk a lamp for each part that the Director does not know of.
func (b *broadcast) health() (lamps []director.Health) {
	if b.trouble != nil {
		lamps = append(lamps, director.Health{Name: "set-up", Problem: b.trouble.Error()})
	}
	if progress := b.filming.Load(); progress != nil {
		lamps = append(lamps, director.Health{Name: "highlights", OK: true, Problem: *progress})
	}
	if problems := b.fileProblems(); len(problems) > 0 || b.outputs != (outputs{}) {
		lamps = append(lamps, director.Health{Name: "files", OK: len(problems) == 0, Problem: strings.Join(problems, "\n")})
	}
	if len(b.options.Library) > 0 {
		faults := *b.libraryFaults.Load()
		if more := len(faults) - maxFaultsOnDesk; more > 0 {
			faults = append(faults[:maxFaultsOnDesk:maxFaultsOnDesk], fmt.Sprintf("and %d more, which the rig's window lists", more))
		}
		lamps = append(lamps, director.Health{Name: "library", OK: true, Problem: strings.Join(faults, "\n")})
	}
	return lamps
}
