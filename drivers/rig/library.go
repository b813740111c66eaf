package rig

import (
	"github.com/director/director/planner"
	"github.com/director/director/sequence"
)

// libraryFaults names each sequence, and each step, that a rig cannot play.
func libraryFaults(rig sequence.Rig, library []sequence.PortableSequence) (faults []string) {
	for _, s := range library {
		for _, finding := range planner.Check(s, library, &rig) {
			faults = append(faults, finding.String())
		}
	}
	return faults
}
