package main

import (
	"cmp"
	"fmt"
	"log/slog"
	"maps"
	"slices"

	"github.com/director/director/sequence"
)

// commonest causes of a fallback are named.
const commonest = 3

// notes gather what went wrong on the way, to be told once.
type notes struct {
	library []sequence.PortableSequence
	log     *slog.Logger

	sequences int
	// used counts the sequences of each template, by id.
	used map[string]int
	// dropped is what the plans could not use of the library.
	dropped      []sequence.Dropped
	fallbacks    map[string]int
	planFallback string
	planUsage    sequence.Usage
}

func newNotes(library []sequence.PortableSequence, log *slog.Logger) *notes {
	return &notes{library: library, log: log, used: map[string]int{}, fallbacks: map[string]int{}}
}

func (n *notes) plan(p sequence.Plan) {
	if p.Fallback != "" && p.Fallback != n.planFallback {
		n.log.Warn("the built-in plan stands in for the model's", "cause", p.Fallback)
	}
	n.planFallback = p.Fallback
	n.planUsage.InputTokens += p.Usage.InputTokens
	n.planUsage.OutputTokens += p.Usage.OutputTokens
	n.planUsage.LatencyMs += p.Usage.LatencyMs
	for _, d := range p.Dropped {
		own := slices.ContainsFunc(n.library, func(s sequence.PortableSequence) bool { return s.File == d.Template })
		if own && !slices.Contains(n.dropped, d) {
			n.dropped = append(n.dropped, d)
		}
	}
}

func (n *notes) aired(a *sequence.Aired) {
	n.sequences++
	n.used[a.Sequence.Metadata.TemplateID]++
	if a.Fallback != "" {
		n.fallbacks[a.Fallback]++
	}
}

func (n *notes) warnOfFallbacks() {
	causes := slices.SortedFunc(maps.Keys(n.fallbacks), func(a, b string) int {
		return cmp.Or(cmp.Compare(n.fallbacks[b], n.fallbacks[a]), cmp.Compare(a, b))
	})
	for _, cause := range causes[:min(commonest, len(causes))] {
		n.log.Warn(fmt.Sprintf("the rules decided %d of %d sequences as a fallback", n.fallbacks[cause], n.sequences), "cause", cause)
	}
}

func describeDropped(d sequence.Dropped) string {
	if d.Step == "" {
		return fmt.Sprintf("%s: not used: %s", d.Template, d.Reason)
	}
	return fmt.Sprintf("%s: step %s: %s", d.Template, d.Step, d.Reason)
}
