package cli

import (
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/director/director"
	"github.com/director/director/phase/league"
	"github.com/director/director/sequence"
)

// Directing holds the flags that say how to direct.
type Directing struct {
	Seed                               uint64
	Library, Config, Entries, Wordings string
	Delay                              time.Duration
	Replays                            bool
	// PrintWordings asks for the built-in wordings in place of a broadcast.
	PrintWordings bool
}

// DirectingKeys names the flags of [Directing] that a config file can set.
func DirectingKeys() []string {
	return []string{"seed", "library", "entries", "wordings", "delay", "replays"}
}

// Register adds -config, -print-wordings and the flags of [DirectingKeys].
func (d *Directing) Register(flags *flag.FlagSet) {
	flags.Uint64Var(&d.Seed, "seed", 1, "varies the director's choices, and a demo race")
	flags.StringVar(&d.Library, "library", "", "`directory` of your own sequence files, or one file such as Race Control's export")
	flags.StringVar(&d.Config, "config", "", "TOML `file` of settings; a flag outranks it")
	flags.StringVar(&d.Entries, "entries", "", "CSV `file` with the league's names, teams, classes and points so far")
	flags.StringVar(&d.Wordings, "wordings", "", "TOML `file` of lines and captions to use in place of the built-in English")
	flags.BoolVar(&d.PrintWordings, "print-wordings", false, "print the built-in wordings, to start a file for -wordings, and direct nothing")
	flags.DurationVar(&d.Delay, "delay", 0, "run the picture this far behind the timing, such as 8s, to cut before the action")
	flags.BoolVar(&d.Replays, "replays", true, "replay missed passes and incidents; turn off with -replays=false")
}

// Options reads the files that the flags name, and adds them to the config.
// With no -config and no drivers, demo:duo features its two friends.
func (d *Directing) Options(config director.Config, race string, log *slog.Logger) (*director.Options, error) {
	if d.Config == "" && len(config.Drivers) == 0 && strings.EqualFold(race, "demo:duo") {
		config.Drivers = []sequence.Driver{{Number: "4", Onboard: "Onboard 4"}, {Number: "33", Onboard: "Onboard 33"}}
		config.Style = config.Style.Over(sequence.Style{RivalGapSec: 5, ReactionHoldMs: 6000})
	}
	if d.Entries != "" {
		entries, err := league.Load(d.Entries)
		if err != nil {
			return nil, fmt.Errorf("-entries: %w", err)
		}
		if config.League != nil {
			entries.Points = config.League.Points
		}
		config.League = entries
	}
	if d.Wordings != "" {
		wordings, err := director.LoadWordings(d.Wordings)
		if err != nil {
			return nil, fmt.Errorf("-wordings: %w", err)
		}
		config = director.Config{Setup: sequence.Setup{Wordings: wordings}}.Over(config)
	}
	opts := &director.Options{Config: config, Seed: d.Seed, Delay: d.Delay, NoReplays: !d.Replays, Logger: log}
	if d.Library != "" {
		var err error
		if opts.Library, err = sequence.LoadLibrary(d.Library); err != nil {
			return nil, err
		}
		if len(opts.Library) == 0 {
			log.Warn("the library holds no sequence", "library", d.Library)
		}
	}
	return opts, nil
}

// CheckHighlights refuses a length that -highlights cannot have. Zero means none.
func CheckHighlights(length time.Duration) error {
	if length != 0 && (length < 30*time.Second || length > time.Hour) {
		return errors.New("-highlights must be from 30s to 1h")
	}
	return nil
}

// Inputs lists the files that were read for some options, which no output may replace.
func (d *Directing) Inputs(opts *director.Options) []string {
	inputs := []string{d.Config, d.Entries, d.Wordings}
	for _, s := range opts.Library {
		inputs = append(inputs, strings.TrimSuffix(s.File, "#"+s.ID))
	}
	return inputs
}
