package loop

import (
	"slices"
	"time"

	"github.com/director/director/phase/league"
	"github.com/director/director/sequence"
)

const (
	reportEvery = time.Second
	// An outage keeps maxUnreported sequences, about a day's, and they are sent maxBatch at a time.
	maxUnreported, maxBatch = 8000, 25
)

// A Batch is history that the Control has yet to take.
type Batch struct {
	Aired    []sequence.Aired
	Feedback []sequence.Feedback
	OnAir    *sequence.Aired
	Evening  league.Evening
}

// Empty reports whether the batch holds nothing.
func (b Batch) Empty() bool { return len(b.Aired)+len(b.Feedback)+len(b.Evening) == 0 }

// reports is the outbox to the Control.
type reports struct {
	unsent Batch
	out    bool
	nextAt time.Duration
	// onAir is the id of the last sequence that was reported while it was on air.
	onAir string
}

func (r *reports) addAired(a sequence.Aired) {
	r.unsent.Aired = append(r.unsent.Aired[max(0, len(r.unsent.Aired)-maxUnreported):], a)
}

func (r *reports) addFeedback(f sequence.Feedback) {
	if len(r.unsent.Feedback) < maxUnreported {
		r.unsent.Feedback = append(r.unsent.Feedback, f)
	}
}

// Unreported returns the oldest history that the Control has not taken.
func (m *Machine) Unreported() Batch {
	u := m.reports.unsent
	batch := Batch{Aired: slices.Clip(u.Aired[:min(len(u.Aired), maxBatch)]), Feedback: slices.Clip(u.Feedback[:min(len(u.Feedback), maxBatch)])}
	batch.Evening = m.evening.changed()
	if r := m.air.current; r != nil && !r.silent && m.air.onAir().Sequence.ID != m.reports.onAir {
		batch.OnAir = new(*m.air.onAir())
	}
	return batch
}

func (m *Machine) report() {
	if r := &m.reports; m.planning.begun && !r.out && m.clock.now >= r.nextAt {
		r.out = true
		m.emit(Report{m.Unreported()})
	}
}

// Reported takes the result of a [Report]. A batch that was not taken is sent again.
func (m *Machine) Reported(batch Batch, taken bool, err error) {
	r := &m.reports
	r.out, r.nextAt = false, m.after(reportEvery)
	if m.trouble(&m.troubles.Report, "the report failed", err); !taken {
		return
	}
	m.evening.taken(batch.Evening)
	if batch.OnAir != nil {
		r.onAir = batch.OnAir.Sequence.ID
	}
	// The oldest may have been dropped since the batch left, so it is matched by id.
	for len(r.unsent.Aired) > 0 && slices.ContainsFunc(batch.Aired, func(a sequence.Aired) bool { return a.Sequence.ID == r.unsent.Aired[0].Sequence.ID }) {
		r.unsent.Aired = r.unsent.Aired[1:]
	}
	r.unsent.Feedback = r.unsent.Feedback[min(len(r.unsent.Feedback), len(batch.Feedback)):]
	if len(batch.Aired) == maxBatch {
		r.nextAt = m.clock.now
	}
}
