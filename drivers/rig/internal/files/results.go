package files

import (
	"errors"
	"io"
	"sync"
	"time"

	"github.com/director/director/executor/scorecard"
	"github.com/director/director/sequence"
)

// Results are the cut list and the report, once claimed.
type Results struct{ Cuts, Report *Output }

// Follow keeps both files a few seconds behind the broadcast that score is
// recording, and never holds it up. onAir, unless nil, returns the sequence that
// has yet to end, or nil. Call finish at the end, with true to write the files
// once more. While nothing has aired, they are left alone.
func (r Results) Follow(score *scorecard.Recorder, onAir func() *sequence.Aired) (finish func(write bool) error) {
	finishCuts := r.Cuts.follow(time.Second, 5*time.Second, func(w io.Writer) error {
		return sequence.WriteCuts(w, sequence.Cuts(airedSoFar(score, onAir)))
	})
	finishReport := r.Report.follow(3*time.Second, time.Minute, func(w io.Writer) error {
		if score.Scorecard().Sequences == 0 {
			return nil
		}
		return score.WriteReport(w)
	})
	return func(write bool) error {
		// A stalled drive is waited for once, not twice.
		var cutsErr error
		var cuts sync.WaitGroup
		cuts.Go(func() { cutsErr = finishCuts(write) })
		reportErr := finishReport(write)
		cuts.Wait()
		return errors.Join(cutsErr, reportErr)
	}
}

// WriteEdit makes the cut list that of some edits, each as a session of its own.
func (r Results) WriteEdit(edits ...sequence.Edit) error {
	var cuts []sequence.Cut
	for i, edit := range edits {
		for _, cut := range edit.Cuts() {
			cut.Session = i
			cuts = append(cuts, cut)
		}
	}
	return r.Cuts.Replace(func(w io.Writer) error { return sequence.WriteCuts(w, cuts) })
}

func airedSoFar(score *scorecard.Recorder, onAir func() *sequence.Aired) []sequence.Aired {
	var current *sequence.Aired
	if onAir != nil {
		current = onAir()
	}
	history := score.History()
	// The current sequence may have ended between the two questions. Ids sort by age.
	if n := len(history); current != nil && (n == 0 || history[n-1].Sequence.ID < current.Sequence.ID) {
		history = append(history, *current)
	}
	return history
}
