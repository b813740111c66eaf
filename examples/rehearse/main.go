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
// To edit one driver's own reel:
//
//	go run ./examples/rehearse -race demo:sprint -highlights 60s -car 4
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
	"os"
	"os/signal"
	"strings"
	"time"

	"github.com/director/director"
	"github.com/director/director/drivers/rig"
	"github.com/director/director/drivers/sim/synthetic"
)

// The exit statuses besides 0.
const failed, misused = 1, 2

const maxLag = time.Minute

func main() { os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

// settings are the flags.
type settings struct {
	race, car, save, config, journal, forecasts, standings string
	json, compare, printWordings                           bool
	highlights                                             time.Duration
	lag                                                    lag

	// rig holds the flags that are the rig's too.
	rig *rig.Settings
}

// fromFile lists the keys of a rig's config file that a rehearsal takes.
var fromFile = []string{"seed", "library", "entries", "columns", "wordings", "corners", "delay", "replays"}

func (s *settings) register(flags *flag.FlagSet) {
	s.rig = rig.NewSettings()
	s.rig.AddFlags(flags, append([]string{"model", "notes", "summary", "cuts", "report"}, fromFile...)...)
	flags.StringVar(&s.config, "config", "", "TOML `file` of settings; a flag outranks it")
	flags.BoolVar(&s.printWordings, "print-wordings", false, "print the built-in wordings, to start a file for -wordings, and direct nothing")
	flags.StringVar(&s.race, "race", "", "the `race`: a recording, - for standard input, or demo:"+strings.Join(synthetic.Names(), ", demo:"))
	flags.StringVar(&s.save, "save", "", "save the race as a recording in this `file`, gzipped if it ends in .gz")
	flags.StringVar(&s.forecasts, "forecasts", "", "write each forecast of a rejoin or a catch to this `file`, as JSON Lines")
	flags.StringVar(&s.journal, "journal", "", "write each session's laps, events and result to this `file`: JSON, or a table of laps if it ends in .csv")
	flags.StringVar(&s.standings, "standings", "", "write the entry list with the points after these sessions to this CSV `file`")
	flags.BoolVar(&s.json, "json", false, "print only the scorecard, or with -highlights each edit, as one JSON object")
	flags.DurationVar(&s.highlights, "highlights", 0, "in place of a rehearsal, edit each race to this `length`, such as 5m; -cuts gets the edit")
	flags.StringVar(&s.car, "car", "", "with -highlights: edit a reel of their own race for these `cars`, such as 4 or 4,12 or all")
	flags.BoolVar(&s.compare, "compare", false, "with -model: rehearse by the rules too, and print both scorecards")
	flags.DurationVar(&s.lag.camera, "camera-lag", 0, "land each cut this much later, as a slow simulator would, such as 500ms")
	flags.DurationVar(&s.lag.seek, "seek-lag", 0, "show no car for this long on the way into and out of a replay, such as 2s")
}

func (s *settings) check(rest []string) error {
	switch {
	case len(rest) > 0:
		return fmt.Errorf("%q is not a flag; name the race with -race, and write a switch as -replays=false", rest[0])
	case s.printWordings:
		return nil
	case s.race == "":
		return errors.New("-race is missing; try -race demo:sprint, or -help")
	case s.compare && s.rig.Model == "":
		return errors.New("-compare needs a -model to compare with the rules")
	case min(s.lag.camera, s.lag.seek) < 0 || max(s.lag.camera, s.lag.seek) > maxLag:
		return fmt.Errorf("-camera-lag and -seek-lag must be from 0 to %s", maxLag)
	case s.car != "" && s.highlights == 0:
		return errors.New("-car needs the length of its reel, as in -highlights 60s")
	case s.highlights != 0 && (s.rig.Report != "" || s.rig.Model != "" || s.lag != lag{}):
		return errors.New("-highlights rehearses nothing, so it takes no -report, -model or lag; a report lists the highlights without it")
	case s.highlights != 0 && s.standings != "":
		return errors.New("-highlights rehearses nothing, so it writes no -standings")
	case s.highlights != 0 && (s.highlights < 30*time.Second || s.highlights > time.Hour):
		return errors.New("-highlights must be from 30s to 1h")
	}
	return nil
}

func printError(w io.Writer, err error) {
	for line := range strings.Lines(err.Error()) {
		fmt.Fprintln(w, "rehearse:", strings.TrimSpace(rig.Plain(line)))
	}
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
		printError(stderr, err)
		return misused
	}
	if s.printWordings {
		fmt.Fprint(stdout, director.BuiltinWordings())
		return 0
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	out := bufio.NewWriter(stdout)
	err = s.rehearse(ctx, stdin, out, rig.NewLogger(stderr))
	if ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	if err = errors.Join(err, out.Flush()); err != nil {
		printError(stderr, err)
		return failed
	}
	return 0
}
