package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"runtime"
	"strings"
	"time"

	"github.com/director/director/examples/internal/cli"
)

// The values of -sim that name a live simulator.
const (
	simIRacing = "iracing"
	simACC     = "acc"
)

const defaultDemo = "demo:sprint"

const minSpeed, maxSpeed = 0.1, 1000

// flags are what the command line and the config file ask for.
type flags struct {
	// args is the command line, and given names the flags on it.
	args     []string
	set      *flag.FlagSet
	given    map[string]bool
	settings cli.Settings
	secrets  cli.Secrets
	home     string

	sim, dump, acc string
	speed          float64
	highlights     time.Duration

	obs, speech, voice string
	discord            bool
	listen             string

	server, session, db string
	record              string
	check, init, force  bool
	selftest            bool

	directing cli.Directing
	model     cli.Model
	briefing  cli.Briefing
	outputs   cli.Outputs
}

func (f *flags) register(set *flag.FlagSet) {
	set.StringVar(&f.sim, "sim", "", "`source` of the race: iracing, acc, "+cli.RaceUsage()+" (default "+defaultDemo+")")
	set.StringVar(&f.dump, "iracing-dump", "", "read this image `file` of iRacing's memory in place of the simulator")
	set.StringVar(&f.acc, "acc", "", "`address` of ACC's broadcasting port (default 127.0.0.1:9000; passwords in ACC_PASSWORD and ACC_COMMAND_PASSWORD)")
	set.Float64Var(&f.speed, "speed", 1, "play a demo race or a recording this many `times` faster")
	set.StringVar(&f.obs, "obs", "", "`address` of OBS's WebSocket server, such as localhost:4455 (password in OBS_PASSWORD)")
	set.StringVar(&f.speech, "speech", "", "speak announcements through OBS with this `kind` of voice: local or gemini (key in GEMINI_API_KEY)")
	set.StringVar(&f.voice, "voice", "", "`name` of the voice")
	set.BoolVar(&f.discord, "discord", false, "post the big moments to the webhook in DISCORD_WEBHOOK_URL")
	set.StringVar(&f.listen, "listen", "", "`address` of the desk (default "+defaultListen+", or a free port); other computers need the token in "+deskTokenVar+" or the one printed")
	set.StringVar(&f.server, "server", "", "`URL` of a Race Control server (token in DIRECTOR_TOKEN)")
	set.StringVar(&f.session, "session", "", "`id` of the server's session")
	set.BoolVar(&f.force, "force", false, "take the server's session from the director that holds it")
	set.StringVar(&f.db, "db", "", "SQLite `file` that remembers broadcasts, so that likes and skips inform the next")
	set.StringVar(&f.record, "record", "", "keep the race in this `file`, for rehearsal")
	set.DurationVar(&f.highlights, "highlights", 0, "play highlights of this `length`, such as 3m, after the flag; of a saved iRacing replay, record them as a video in OBS")
	set.BoolVar(&f.check, "check", false, "print the capabilities as JSON and a preflight, and direct nothing")
	set.BoolVar(&f.selftest, "selftest", false, "try a cut, a replay, slow motion, the delay, an OBS switch and a spoken line, put everything back, and write a report")
	set.BoolVar(&f.init, "init", false, "write a commented file from the scenes and cars found, to the path in -config or to standard output")
	set.StringVar(&f.home, "home", "", "`directory` of the saved set-up and of what a restart remembers (default: "+homeVar+", or director in your user's settings)")
	f.directing.Register(set)
	f.model.Register(set)
	f.briefing.Register(set)
	f.outputs.Register(set)
}

// A usageError is a mistake in the flags, as opposed to one in a file or a device.
type usageError struct{ error }

// parseFlags reads the command line and its config file. It prints to help only when it returns [flag.ErrHelp].
func parseFlags(args []string, help io.Writer) (*flags, error) {
	f, err := parseCommandLine(args)
	if errors.Is(err, flag.ErrHelp) {
		fmt.Fprint(help, "Usage: rig [flags]\n\nDirects a broadcast until Ctrl-C or the end of a recorded race.\n"+
			"With no flags it runs the saved set-up or, until there is one, a demo.\n\n")
		f.set.SetOutput(help)
		f.set.PrintDefaults()
	}
	if err != nil || f.directing.PrintWordings {
		return f, err
	}
	settings, err := f.loadSettings()
	if err != nil {
		return nil, err
	}
	return f.with(settings)
}

func parseCommandLine(args []string) (*flags, error) {
	set := flag.NewFlagSet("rig", flag.ContinueOnError)
	f := &flags{args: args, set: set}
	f.register(set)
	set.SetOutput(io.Discard)
	switch err := set.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		return f, err
	case err != nil:
		return nil, usageError{fmt.Errorf("%w; -help lists the flags", err)}
	case set.NArg() > 0:
		return nil, usageError{fmt.Errorf("%q belongs to no flag; name a race with -sim, and turn a switch off as in -replays=false", set.Arg(0))}
	}
	f.given, f.home = cli.Given(set), cmp.Or(f.home, defaultHome())
	return f, nil
}

// with returns the flags that the same command line gives with some settings.
func (f *flags) with(settings cli.Settings) (*flags, error) {
	f, err := parseCommandLine(f.args)
	if err != nil {
		return nil, err
	}
	if err := f.fill(settings); err != nil {
		return nil, err
	}
	f.speech = strings.ToLower(f.speech)
	switch lower := strings.ToLower(f.sim); {
	case lower == simIRacing || lower == "" && f.dump != "":
		f.sim = simIRacing
	case lower == simACC || lower == "" && f.acc != "":
		f.sim = simACC
	case lower == "" && f.selftest && runtime.GOOS == "windows":
		f.sim = simIRacing
	default:
		f.sim = cmp.Or(f.sim, defaultDemo)
	}
	f.dropUnusedSettings()
	if err := f.validate(); err != nil {
		if len(settings.Rig) > 0 {
			err = fmt.Errorf("%w\n(the keys under [rig] in %s count as flags)", err, settings.Path)
		}
		return nil, usageError{err}
	}
	f.model.Key = f.secrets.ModelKey(f.model.Service)
	return f, nil
}

func (f *flags) validate() error {
	var faults []error
	refuse := func(when bool, why string) {
		if when {
			faults = append(faults, errors.New(why))
		}
	}
	refuse(f.dump != "" && f.sim != simIRacing, "-iracing-dump goes with -sim iracing, or with no -sim")
	refuse(f.acc != "" && f.sim != simACC, "-acc goes with -sim acc, or with no -sim")
	refuse(!(f.speed >= minSpeed && f.speed <= maxSpeed), fmt.Sprintf("-speed must be from %v to %v", minSpeed, maxSpeed))
	refuse(f.speed != 1 && f.live(), "a simulator runs at its own speed; -speed is for demo races and recordings")
	refuse(f.directing.Delay < 0 || f.directing.Delay > time.Minute, "-delay must be from 0s to 1m")
	refuse(f.highlights > 0 && !f.directing.Replays, "highlights are played as replays; turn replays on, or do without highlights")
	refuse(f.speech != "" && f.speech != "local" && f.speech != "gemini", "-speech must be local or gemini")
	refuse(f.speech != "" && f.obs == "", "speech is played through OBS; add -obs localhost:4455")
	refuse(f.voice != "" && f.speech == "", "-voice needs -speech local or -speech gemini")
	refuse((f.server == "") != (f.session == ""), "-server and -session go together; the session's page on the server shows both")
	refuse(f.server != "" && (f.db != "" || f.model != cli.Model{} || f.briefing != cli.Briefing{}),
		"a server keeps the history, the models, the notes and the summary; leave out their flags, or -server")
	refuse(f.force && f.server == "", "-force needs -server and -session")
	refuse(f.check && f.init, "run -init first, and then -check")
	refuse(f.selftest && (f.check || f.init), "-selftest runs by itself, after -init and -check")
	return errors.Join(append(faults, cli.CheckHighlights(f.highlights))...)
}

func (f *flags) live() bool { return f.sim == simIRacing || f.sim == simACC }

func (f *flags) broadcasts() bool { return !f.check && !f.init && !f.selftest }

func (f *flags) demo() bool { return strings.HasPrefix(strings.ToLower(f.sim), "demo:") }
