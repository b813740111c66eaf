// Rehearse fast-forwards a race through the loop that runs on air, and prints
// the rundown and the scorecard. It needs no simulator, key or network.
//
//	go run ./examples/rehearse -race demo:sprint -report sprint.html
//	go run ./examples/rehearse -race race.jsonl.gz -library sequences -cuts cuts.jsonl
//
// To edit a race to five minutes of highlights:
//
//	go run ./examples/rehearse -race race.jsonl.gz -highlights 5m -cuts edit.jsonl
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

	"github.com/director/director"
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
	highlights    time.Duration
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
	flags.BoolVar(&s.json, "json", false, "print only the scorecard, or with -highlights the edit, as one JSON object")
	flags.DurationVar(&s.highlights, "highlights", 0, "in place of a rehearsal, edit the race to this `length`, such as 5m; -cuts gets the edit")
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
	case s.directing.PrintWordings:
		return nil
	case s.race == "":
		return errors.New("-race is missing; try -race demo:sprint, or -help")
	case s.compare && s.model.Service == "":
		return errors.New("-compare needs a -model to compare with the rules")
	case min(s.lag.camera, s.lag.seek) < 0 || max(s.lag.camera, s.lag.seek) > maxLag:
		return fmt.Errorf("-camera-lag and -seek-lag must be from 0 to %s", maxLag)
	case s.highlights != 0 && (s.outputs.Report != "" || s.model.Service != "" || s.lag != lag{}):
		return errors.New("-highlights rehearses nothing, so it takes no -report, -model or lag; a report lists the highlights without it")
	}
	return cli.CheckHighlights(s.highlights)
}

// run is the whole program, and returns its exit status.
func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	var s settings
	flags := flag.NewFlagSet("rehearse", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	s.register(flags)
	err := flags.Parse(args)
	if errors.Is(err, flag.ErrHelp) {
		fmt.Fprint(stderr, "Usage: rehearse -race RACE [flags]\n\nDirects a whole race in seconds, and prints what aired and how good it was.\n"+
			"With -highlights it edits the race instead. Try -race demo:sprint.\n\n")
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
	if s.directing.PrintWordings {
		fmt.Fprint(stdout, director.BuiltinWordings())
		return 0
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
