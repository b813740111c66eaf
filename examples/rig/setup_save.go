package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/director/director"
	"github.com/director/director/drivers/desk"
	"github.com/director/director/examples/internal/cli"
	"github.com/director/director/phase/league"
	"github.com/director/director/sequence"
)

// The keys of [rig] that the page shows. It gives those in pageKeys any value,
// but names no file: the rig chooses where uploads and races are kept.
var (
	pageKeys = []string{"sim", "acc", "obs", "speech", "voice", "delay", "replays", "highlights", "discord"}
	fileKeys = []string{"entries", "library", "wordings", "record"}
)

// A change is what one control of the page asks for. What it leaves out stays as it is, and an empty value is removed.
type change struct {
	Rig     map[string]string  `json:"rig"`
	Secrets map[string]string  `json:"secrets"`
	Scenes  map[string]string  `json:"scenes"`
	Drivers *[]sequence.Driver `json:"drivers"`
	Pace    *float64           `json:"pace"`
	Talk    *sequence.Talk     `json:"talk"`
	Tone    *sequence.Tone     `json:"tone"`
	// Look's logo and stylesheet are ignored. They are uploaded, and Remove names an upload to do without.
	Look      *desk.Look `json:"look"`
	Remove    string     `json:"remove"`
	Points    *string    `json:"points"`
	KeepRaces *bool      `json:"keepRaces"`
}

func editable(f *flags) error {
	switch {
	case f.settings.Path == "":
		return errors.New("this rig takes its settings from flags; to set it up here, start it with no flags, or add -config FILE")
	case f.sim == "-":
		return errors.New("this rig reads its race from standard input, which it could not open again")
	}
	return nil
}

func (s *setup) save(r *http.Request) (string, error) {
	var c change
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&c); err != nil {
		return "", fmt.Errorf("the request cannot be read: %w", err)
	}
	return s.edit(r.Context(), func(settings *cli.Settings) error { return c.apply(settings, s.flags.Load()) })
}

// edit changes the settings, saves them and puts them to use. A change that does not work is refused whole.
func (s *setup) edit(ctx context.Context, edit func(*cli.Settings) error) (string, error) {
	was, b := s.flags.Load(), s.station.live.Load()
	if err := editable(was); err != nil {
		return "", err
	}
	// The file is read again, so that what was edited by hand since the start is not undone.
	f, err := parseFlags(was.args, io.Discard)
	if err == nil {
		err = edit(&f.settings)
	}
	if err == nil {
		f, err = f.with(f.settings)
	}
	if err != nil {
		return "", err
	}
	config, err := s.try(ctx, f)
	// A set-up that has several faults must be able to lose them one by one.
	if err != nil && b.trouble == nil {
		return "", err
	}
	kept, err := f.settings.Save()
	if err != nil {
		return "", err
	}
	s.flags.Store(f)
	if err := s.use(was, f, config); err != nil || kept == "" {
		return "Saved.", err
	}
	return "Saved. The file as you wrote it, with its comments, is kept as " + kept + ".", nil
}

// try opens a rig as -check would, and returns its Config.
func (s *setup) try(ctx context.Context, f *flags) (director.Config, error) {
	watching := *f
	watching.check = true
	r := &rig{flags: &watching, log: slog.New(slog.DiscardHandler)}
	defer func() { _ = r.close() }() // it did nothing
	if err := r.open(ctx, strings.NewReader("")); err != nil {
		return director.Config{}, err
	}
	_, err := r.claim(s.station.files)
	return r.options.Config, cmp.Or(err, r.canDelay(), r.options.Config.Validate())
}

// use puts saved settings to work, without a break if the rig's parts are the same.
func (s *setup) use(was, f *flags, config director.Config) error {
	b := s.station.live.Load()
	if b.directing() && was.sameParts(f) {
		// A logo that has gone missing shows on the overlay's lamp, and is no reason to refuse another change.
		_ = b.pages.SetLook(f.settings.LocatedLook())
		return b.director.Configure(config)
	}
	return s.station.restart(f, func() {
		// A simulator or an OBS that has only just been connected is left alone until the operator goes live.
		if was.sim != f.sim {
			s.station.memory.set(director.Operator{Mode: director.Off})
		} else if operator := s.station.memory.get(); was.obs != f.obs {
			operator.Mode = director.Off
			s.station.memory.set(operator)
		}
	})
}

func (c change) apply(settings *cli.Settings, f *flags) error {
	if err := cmp.Or(c.applyToRig(settings, f), c.applyToSecrets(&settings.Secrets), c.applyToConfig(&settings.Config)); err != nil {
		return err
	}
	if c.Look != nil {
		c.Look.Logo, c.Look.Stylesheet = settings.Look.Logo, settings.Look.Stylesheet
		settings.Look = *c.Look
	}
	if kind, ok := uploadKinds[c.Remove]; ok {
		kind.use(settings, "")
	}
	return cmp.Or(settings.Look.Validate(), settings.Config.Validate())
}

func (c change) applyToRig(settings *cli.Settings, f *flags) error {
	for name, value := range c.Rig {
		switch {
		case !slices.Contains(pageKeys, name):
			return fmt.Errorf("%.40q cannot be set from this page", name)
		case name == "sim" && !slices.Contains([]string{simIRacing, simACC, defaultDemo}, value):
			return errors.New("the simulator is iracing, acc or " + defaultDemo)
		case f.given[name] && value != f.set.Lookup(name).Value.String():
			return fmt.Errorf("the rig was started with -%s, which outranks this page", name)
		}
		put(settings.Rig, name, strings.TrimSpace(value))
	}
	if c.KeepRaces == nil {
		return nil
	}
	folder, err := filepath.Abs(racesFolder(f))
	for name, file := range map[string]string{"record": "race.jsonl.gz", "cuts": "cuts.jsonl", "report": "report.html"} {
		if settings.Rig[name] = filepath.Join(folder, file); !*c.KeepRaces {
			delete(settings.Rig, name)
		}
	}
	if err == nil && *c.KeepRaces {
		err = os.MkdirAll(folder, 0o777)
	}
	return err
}

func (c change) applyToSecrets(secrets *cli.Secrets) error {
	each := secrets.Each()
	for key, value := range c.Secrets {
		at := slices.IndexFunc(each, func(s cli.Secret) bool { return s.Key == key })
		if at < 0 || each[at].Variable == deskTokenVar {
			return fmt.Errorf("%.40q cannot be set from this page", key)
		}
		*each[at].Value = value
	}
	return nil
}

func (c change) applyToConfig(config *director.Config) error {
	for role, scene := range c.Scenes {
		if config.Scenes == nil {
			config.Scenes = map[string]string{}
		}
		maps.DeleteFunc(config.Scenes, func(key, _ string) bool { return strings.EqualFold(strings.TrimPrefix(key, "role:"), role) })
		put(config.Scenes, role, scene)
	}
	replace(&config.Drivers, c.Drivers)
	replace(&config.Style.Pace, c.Pace)
	replace(&config.Style.Talk, c.Talk)
	replace(&config.Style.Tone, c.Tone)
	if c.Points == nil {
		return nil
	}
	points, err := league.ParsePoints(*c.Points)
	config.League = cmp.Or(config.League, &league.League{})
	if config.League.Points = points; len(points)+len(config.League.Entries) == 0 {
		config.League = nil
	}
	return err
}

func put(table map[string]string, key, value string) {
	if table[key] = value; value == "" {
		delete(table, key)
	}
}

func replace[T any](field, with *T) {
	if with != nil {
		*field = *with
	}
}
