// Package feature keeps the record of one thing that an adapter asks of a
// simulator, such as replays: how long it takes, and whether it keeps failing.
package feature

import (
	"math"
	"time"
)

const (
	// maxFailures in a row turn a feature off.
	maxFailures = 3
	// offFor is how long it then stays off. One more failure turns it off again.
	offFor = 10 * time.Minute
)

// A Record is ready at its zero value: on, and not yet measured.
type Record struct {
	seconds  float64
	failures int
	offUntil time.Time
}

// Worked notes a success and how long it took.
func (r *Record) Worked(took time.Duration) {
	if r.seconds == 0 {
		r.seconds = took.Seconds()
	}
	r.seconds = (r.seconds + took.Seconds()) / 2
	r.Forgive()
}

// Failed notes a failure.
func (r *Record) Failed(now time.Time) {
	if r.failures++; r.failures >= maxFailures {
		r.offUntil = now.Add(offFor)
	}
}

// Forgive turns the feature on and forgets its failures.
func (r *Record) Forgive() { r.failures, r.offUntil = 0, time.Time{} }

// Off reports whether the feature has turned itself off.
func (r *Record) Off(now time.Time) bool { return now.Before(r.offUntil) }

// Seconds is how long the feature has been taking, weighted to the latest. Zero means unknown.
func (r *Record) Seconds() float64 { return math.Round(r.seconds*1000) / 1000 }
