package scorecard

import "slices"

// A span is a period of session time.
type span struct{ from, to float64 }

func (s span) seconds() float64 { return max(0, s.to-s.from) }

func (s span) within(other span) span { return span{max(s.from, other.from), min(s.to, other.to)} }

// spans are in order and do not overlap.
type spans []span

// extend adds a span that starts no earlier than the last one.
func (all *spans) extend(s span) {
	if n := len(*all); n > 0 && s.from <= (*all)[n-1].to {
		(*all)[n-1].to = max(s.to, (*all)[n-1].to)
	} else if s.seconds() > 0 {
		*all = append(*all, s)
	}
}

// overlap returns the seconds of s that the spans cover.
func (all spans) overlap(s span) float64 {
	total := 0.0
	for _, other := range all {
		total += other.within(s).seconds()
	}
	return total
}

// covers reports whether a time falls within a span.
func (all spans) covers(time float64) bool {
	return slices.ContainsFunc(all, func(s span) bool { return s.from <= time && time < s.to })
}

func (all *spans) forget(before float64) {
	*all = slices.DeleteFunc(*all, func(s span) bool { return s.to < before })
}
