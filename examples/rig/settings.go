package main

import (
	"errors"
	"flag"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/director/director/examples/internal/cli"
)

const (
	homeVar   = "DIRECTOR_HOME"
	savedName = "rig.toml"
)

// onceFlags say what to do this time, so a config file cannot hold them.
var onceFlags = []string{"config", "home", "check", "init", "selftest", "force", "print-wordings"}

// extraFlags add to the saved set-up, where any other flag of the broadcast replaces it.
var extraFlags = []string{"listen", "highlights"}

// defaultHome returns "" on a system that gives the user no place for settings.
func defaultHome() string {
	if home := os.Getenv(homeVar); home != "" {
		return home
	}
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "director")
}

// usesSaved reports whether the saved set-up applies. A command line that says
// anything about the broadcast is the whole story, so a script means the same on any PC.
func (f *flags) usesSaved() bool {
	for name := range f.given {
		if name == "config" || name == "init" || !slices.Contains(extraFlags, name) && !slices.Contains(onceFlags, name) {
			return false
		}
	}
	return f.home != ""
}

func (f *flags) loadSettings() (cli.Settings, error) {
	if f.init {
		return cli.Settings{}, nil
	}
	if !f.usesSaved() {
		return cli.LoadSettings(f.directing.Config)
	}
	settings, err := cli.LoadSettings(filepath.Join(f.home, savedName))
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return settings, err
}

// fill takes from the settings whatever the command line has not given.
func (f *flags) fill(settings cli.Settings) error {
	var keys []string
	f.set.VisitAll(func(known *flag.Flag) {
		if !slices.Contains(onceFlags, known.Name) {
			keys = append(keys, known.Name)
		}
	})
	if err := settings.Fill(f.set, keys); err != nil {
		return err
	}
	f.settings, f.secrets = settings, settings.Secrets.InForce()
	switch {
	case f.given["sim"]:
	case f.given["acc"] || f.given["iracing-dump"]:
		f.sim = "" // those flags name their simulator
	case !f.demo() && !slices.Contains([]string{simIRacing, simACC, "-"}, strings.ToLower(f.sim)):
		f.sim = settings.Locate(f.sim)
	}
	return settings.CheckKeys(keys)
}

// dropUnusedSettings forgets the settings of a part that is turned off, so
// that a file for ACC can be tried with -sim demo:sprint.
func (f *flags) dropUnusedSettings() {
	drop := func(name string, value *string, unused bool) {
		if unused && !f.given[name] {
			*value = ""
		}
	}
	drop("acc", &f.acc, f.sim != simACC)
	drop("iracing-dump", &f.dump, f.sim != simIRacing)
	drop("voice", &f.voice, f.speech == "")
}

// sameParts reports whether a rig that is open for f can take on other's settings as it runs.
func (f *flags) sameParts(other *flags) bool {
	parts := func(of *flags) map[string]string {
		keys := maps.Clone(of.settings.Rig)
		// These files become part of the Director's Config.
		delete(keys, "entries")
		delete(keys, "wordings")
		return keys
	}
	return f.secrets == other.secrets && maps.Equal(parts(f), parts(other))
}
