// Package cli holds what the rig and rehearse programs share: their common
// flags, the config file, and the writing of output files so that none is lost.
package cli

import (
	"io"
	"log/slog"
	"strings"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/recording"
	"github.com/director/director/drivers/sim/synthetic"
)

// A Race is a source of timing that must be closed.
type Race interface {
	sim.Source
	io.Closer
}

// RaceUsage describes what [OpenRace] takes, for a flag's help.
func RaceUsage() string {
	return "a recording, - for standard input, or demo:" + strings.Join(synthetic.Names(), ", demo:")
}

// OpenRace opens "demo:NAME", which the seed varies, "-" for stdin, or a recording.
func OpenRace(name string, seed uint64, stdin io.Reader, log *slog.Logger) (Race, error) {
	if demo, ok := strings.CutPrefix(strings.ToLower(name), "demo:"); ok {
		race, err := synthetic.New(demo, seed)
		if err != nil {
			return nil, err
		}
		return demoRace{race}, nil
	}
	opts := &recording.Options{Logger: log}
	if name == "-" {
		return recording.NewReader(stdin, "stdin", opts), nil
	}
	race, err := recording.Open(name, opts)
	if err != nil {
		return nil, err
	}
	return race, nil
}

type demoRace struct{ sim.Source }

func (demoRace) Close() error { return nil }
