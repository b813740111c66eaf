package rig

import (
	"log/slog"
	"slices"
	"strings"

	"github.com/director/director/drivers/sim"
)

// A Simulator is one that the operator can choose, on the set-up page or as Settings.Sim.
type Simulator struct {
	// Name is the value of Settings.Sim, in lower case. Let it be the name in its Device's Status too.
	Name string
	// Title is what the set-up page calls it, and Hint says there where to find its settings.
	Title, Hint string
	// Settings are its own. Giving one that is no secret chooses this simulator.
	Settings []Setting
	// Open must not wait for the game to start. The rig closes the Source if that is an
	// io.Closer, and may have two open for a moment. It works the cameras of one that is a
	// sequence.Device, and the self-test checks those of a sim.Viewer. With the methods
	// Saved and Scan of iracing.Sim, a saved replay can become a video of highlights.
	Open func(Launch) (sim.Source, error)
}

// A Setting is a key of the config file, and a flag unless it is a secret.
type Setting struct {
	// Key must be unlike the rig's and other simulators', whatever its letter case and hyphens.
	Key string
	// Help is the flag's usage, as package flag takes it.
	Help string
	// Label puts it on the set-up page, and Example is shown there while it is empty.
	Label, Example string
	// Variable makes it a secret, kept under [secrets], and names the environment variable that outranks it.
	Variable string
	// Path marks a file's name, which in a config file starts from that file's folder. The page cannot set one.
	Path bool
}

// A Launch is what a Simulator is opened with.
type Launch struct {
	// Settings holds the values of its own, by key. One that is not set is empty.
	Settings map[string]string
	// WatchOnly forbids it to change anything in the game. SelfTest is set when it
	// is opened for the self-test alone, and should leave the game as it found it.
	WatchOnly, SelfTest bool
	// Logger is never nil, and never makes a broadcast wait.
	Logger *slog.Logger
}

// simulator returns the one that is chosen, or nil for a demo, a recording or a feed.
func (s *Settings) simulator() *Simulator {
	if at := slices.IndexFunc(s.simulators, func(m Simulator) bool { return strings.EqualFold(m.Name, s.Sim) }); at >= 0 {
		return &s.simulators[at]
	}
	return nil
}

func (s *Settings) simulatorNames() string {
	var names []string
	for _, m := range s.simulators {
		names = append(names, m.Name)
	}
	return strings.Join(names, ", ")
}
