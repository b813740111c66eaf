package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"runtime"
	"slices"

	"github.com/director/director/drivers/rig"
)

// flags are the rig's settings, and what to do with it this time.
type flags struct {
	settings                             *rig.Settings
	config                               string
	check, init, selftest, printWordings bool
}

// A usageError is a mistake in the flags, as opposed to one in a file or a device.
type usageError struct{ error }

// withSaved are the flags that add to the saved set-up. Any other makes the command
// line the whole story, so that a script means the same on any PC.
var withSaved = []string{"listen", "highlights", "car", "home", "check", "selftest", "force"}

// parseFlags reads the command line and its config file. It prints to help only when it returns [flag.ErrHelp].
func parseFlags(args []string, help io.Writer) (*flags, error) {
	f, set := &flags{settings: rig.NewSettings(simulators()...)}, flag.NewFlagSet("rig", flag.ContinueOnError)
	f.register(set)
	set.SetOutput(io.Discard)
	switch err := set.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprint(help, "Usage: rig [flags]\n\nDirects a broadcast until Ctrl-C or the end of a recorded race.\n"+
			"With no flags it runs the saved set-up or, until there is one, a demo.\n\n")
		set.SetOutput(help)
		set.PrintDefaults()
		return nil, err
	case err != nil:
		return nil, usageError{fmt.Errorf("%w; -help lists the flags", err)}
	case set.NArg() > 0:
		return nil, usageError{fmt.Errorf("%q belongs to no flag; name a race with -sim, and turn a switch off as in -replays=false", set.Arg(0))}
	case f.check && f.init:
		return nil, usageError{errors.New("run -init first, and then -check")}
	case f.selftest && (f.check || f.init):
		return nil, usageError{errors.New("-selftest runs by itself, after -init and -check")}
	}
	return f, f.load(set)
}

func (f *flags) register(set *flag.FlagSet) {
	f.settings.AddFlags(set)
	set.StringVar(&f.config, "config", "", "TOML `file` of settings; a flag outranks it")
	set.StringVar(&f.settings.Home, "home", f.settings.Home, "`directory` of the saved set-up and of what a restart remembers, as DIRECTOR_HOME")
	set.BoolVar(&f.settings.Force, "force", false, "take the server's session from the director that holds it")
	set.BoolVar(&f.check, "check", false, "print the capabilities as JSON and a preflight, and direct nothing")
	set.BoolVar(&f.selftest, "selftest", false, "try a cut, a replay, slow motion, the delay, an OBS switch and a spoken line, put everything back, and write a report")
	set.BoolVar(&f.init, "init", false, "write a commented file from the scenes and cars found, to the path in -config or to standard output")
	set.BoolVar(&f.printWordings, "print-wordings", false, "print the built-in wordings, to start a file for -wordings, and direct nothing")
}

func (f *flags) load(set *flag.FlagSet) (err error) {
	s, saved := f.settings, true
	set.Visit(func(given *flag.Flag) { saved = saved && slices.Contains(withSaved, given.Name) })
	if saved {
		err = s.LoadSaved()
	} else if f.config != "" && !f.init && !f.printWordings {
		err = s.Load(f.config)
	}
	if f.selftest && runtime.GOOS == "windows" && s.Sim == "" && s.Own["acc"] == "" && s.Own["lmu"] == "" {
		s.Sim = "iracing"
	}
	return err
}
