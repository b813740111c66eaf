// Rehearse fast-forwards a race through the loop that runs on air, and prints
// the rundown and the scorecard. It needs no simulator, key or network.
//
//	go run ./examples/rehearse -race demo:sprint -report sprint.html
//	go run ./examples/rehearse -race race.jsonl.gz -library sequences -cuts cuts.jsonl
//
// To score a model against the rules, with its key in GEMINI_API_KEY:
//
//	go run ./examples/rehearse -race demo:sprint -model gemini -compare
package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"time"

	"github.com/director/director/examples/internal/cli"
)

// The exit statuses besides 0.
const failed, misused = 1, 2

const maxLag = time.Minute

func main() { os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

// settings are the flags.
type settings struct {
	race, save    string
	json, compare bool
	lag           lag

	directing cli.Directing
	model     cli.Model
	briefing  cli.Briefing
	outputs   cli.Outputs

	// flags is the set that they were parsed from.
	flags *flag.FlagSet
}

func (s *settings) register(flags *flag.FlagSet) {
	s.flags = flags
	flags.StringVar(&s.race, "race", "", "the `race`: "+cli.RaceUsage())
	flags.StringVar(&s.save, "save", "", "save the race as a recording in this `file`, gzipped if it ends in .gz")
	flags.BoolVar(&s.json, "json", false, "print only the scorecard, as one JSON object")
	flags.BoolVar(&s.compare, "compare", false, "with -model: rehearse by the rules too, and print both scorecards")
	flags.DurationVar(&s.lag.camera, "camera-lag", 0, "land each cut this much later, as a slow simulator would, such as 500ms")
	flags.DurationVar(&s.lag.seek, "seek-lag", 0, "show no car for this long on the way into and out of a replay, such as 2s")
	s.directing.Register(flags)
	s.model.Register(flags)
	s.briefing.Register(flags)
	s.outputs.Register(flags)
}

func (s *settings) check(rest []string) error {
	switch {
	case len(rest) > 0:
		return fmt.Errorf("%q is not a flag; name the race with -race, and write a switch as -replays=false", rest[0])
	case s.race == "":
		return errors.New("-race is missing; try -race demo:sprint, or -help")
	case s.compare && s.model.Service == "":
		return errors.New("-compare needs a -model to compare with the rules")
	case min(s.lag.camera, s.lag.seek) < 0 || max(s.lag.camera, s.lag.seek) > maxLag:
		return fmt.Errorf("-camera-lag and -seek-lag must be from 0 to %s", maxLag)
	}
	return nil
}

// run is the whole program, and returns its exit status.
func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	var s settings
	flags := flag.NewFlagSet("rehearse", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	s.register(flags)
	err := flags.Parse(args)
	if errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(stderr, "Usage: rehearse -race RACE [flags]")
		flags.SetOutput(stderr)
		flags.PrintDefaults()
		return 0
	}
	if err != nil {
		err = fmt.Errorf("%w; -help lists the flags, and a duration needs its unit, as in 8s", err)
	} else {
		err = s.check(flags.Args())
	}
	if err != nil {
		cli.PrintError(stderr, "rehearse", err)
		return misused
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	out := bufio.NewWriter(stdout)
	err = s.rehearse(ctx, stdin, out, cli.NewLogger(stderr, slog.LevelInfo))
	if ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	if err = errors.Join(err, out.Flush()); err != nil {
		cli.PrintError(stderr, "rehearse", err)
		return failed
	}
	return 0
}
