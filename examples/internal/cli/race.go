// Package cli holds the flags and the wiring that the example programs share.
package cli

import (
	"flag"
	"io"
	"log/slog"
	"strings"
	"time"

	"github.com/director/director"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/recording"
	"github.com/director/director/drivers/sim/synthetic"
	"github.com/director/director/sequence"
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

// Directing holds the flags that say how to direct.
type Directing struct {
	Seed            uint64
	Library, Config string
	Delay           time.Duration
	Replays         bool
}

// Register adds -seed, -library, -config, -delay and -replays.
func (d *Directing) Register(flags *flag.FlagSet) {
	flags.Uint64Var(&d.Seed, "seed", 1, "varies the director's choices, and a demo race")
	flags.StringVar(&d.Library, "library", "", "`directory` of your own sequence files")
	flags.StringVar(&d.Config, "config", "", "TOML `file` with the style, featured drivers and scene roles")
	flags.DurationVar(&d.Delay, "delay", 0, "run the picture this far behind the timing, such as 8s, to cut before the action")
	flags.BoolVar(&d.Replays, "replays", true, "replay missed passes and incidents; turn off with -replays=false")
}

// Options reads the files that the flags name. With no config, demo:duo features its two friends.
func (d *Directing) Options(race string, log *slog.Logger) (*director.Options, error) {
	opts := &director.Options{Seed: d.Seed, Delay: d.Delay, NoReplays: !d.Replays, Logger: log}
	var err error
	if d.Config != "" {
		if opts.Config, err = director.LoadConfig(d.Config); err != nil {
			return nil, err
		}
	}
	if d.Config == "" && strings.EqualFold(race, "demo:duo") {
		opts.Config.Drivers = []sequence.Driver{{Number: "4", Onboard: "Onboard 4"}, {Number: "33", Onboard: "Onboard 33"}}
		opts.Config.Style = sequence.Style{RivalGapSec: 5, ReactionHoldMs: 6000}
	}
	if d.Library != "" {
		if opts.Library, err = sequence.LoadLibrary(d.Library); err != nil {
			return nil, err
		}
		if len(opts.Library) == 0 {
			log.Warn("the library holds no .json file", "directory", d.Library)
		}
	}
	return opts, nil
}
