// Package director directs sim-race broadcasts. It watches live timing, decides
// what the viewer sees next, and drives the simulator's cameras, OBS and speech.
//
// A [Planner] designs shot templates for a session, an [Executor] picks, casts
// and times one for the moment, and a [Runner] plays it on devices. A [Director]
// holds the three together on air, and has a reflex that asks the Executor for
// another sequence when something bigger happens. It never waits for a model, a server or a device: the
// built-in rules make a whole broadcast with no key and no network.
//
// There are three ways in:
//
//   - [New] and [Director.Run] go on air.
//   - [Rehearse] fast-forwards a race through the same loop, deterministically.
//   - [Advisor] takes a frame and suggests a shot, with no devices or goroutines.
//
// [Highlights] edits a finished race, and [NewRig] lets the three parts work without a Director.
package director

import (
	"github.com/director/director/executor"
	"github.com/director/director/planner"
	"github.com/director/director/sequence"
)

type (
	// A Planner designs the templates and the Style of a session.
	Planner = planner.Planner
	// An Executor picks the next sequence.
	Executor = executor.Executor
	// A Runner plays sequences.
	Runner = sequence.Runner
	// A Template is a sequence with the who and the how long left open.
	Template = sequence.Template
	// A PortableSequence is a list of steps that any Runner can play.
	PortableSequence = sequence.PortableSequence
)
