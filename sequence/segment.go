package sequence

import "errors"

// A Segment is a library sequence that is no part of the race, such as a sponsor's
// message. It is never cast as a story. When it is due it waits for a lull, and then
// plays whole. Only a start, a restart or a finish that comes unforeseen cuts it short.
type Segment struct {
	// Sequence is the id of a sequence in the library.
	Sequence string `json:"sequence"`
	// When is the occasion on which it airs once. With neither When nor EveryMin, it airs only when it is fired.
	When Occasion `json:"when,omitempty" jsonschema:"enum=before-start,enum=caution,enum=after-race"`
	// EveryMin repeats it during the session, after this many minutes each time.
	EveryMin float64 `json:"everyMin,omitempty"`
}

// An Occasion is a time in a race for a [Segment].
type Occasion string

// The occasions.
const (
	BeforeStart  Occasion = "before-start"
	UnderCaution Occasion = "caution"
	AfterRace    Occasion = "after-race"
)

// Validate names each value that is missing, unknown or out of range.
func (s Segment) Validate() error {
	faults := []error{named("segments.sequence", s.Sequence)}
	if s.When != "" {
		faults = append(faults, oneOf("segments.when", s.When, BeforeStart, UnderCaution, AfterRace))
	}
	if s.EveryMin != 0 {
		faults = append(faults, within("segments.everyMin", s.EveryMin, 1, 24*60))
	}
	return errors.Join(faults...)
}
