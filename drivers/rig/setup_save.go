package rig

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/director/director"
	"github.com/director/director/sequence"
)

// onPage reports whether the page may give a setting any value. It names no file: the rig chooses where uploads and races are kept.
func (k key) onPage() bool {
	if k.of != "" {
		return k.Label != "" && !k.Path
	}
	return k.Variable != "" && k.Key != "deskToken" ||
		slices.Contains([]string{"sim", "obs", "delay", "replays", "highlights", "car", "discord", "columns"}, k.Key) ||
		slices.Contains([]string{"speech", "voice", "analyst-voice", "speech-url", "speech-model"}, k.Key)
}

// A change is what one control of the page asks for. It names only what that control holds, since the
// file may have been edited since the page last saw it. An empty value is removed.
type change struct {
	Rig     map[string]string `json:"rig"`
	Secrets map[string]string `json:"secrets"`
	Scenes  map[string]string `json:"scenes"`
	Driver  *driverChange     `json:"driver"`
	Pace    *float64          `json:"pace"`
	Talk    *sequence.Talk    `json:"talk"`
	Tone    *sequence.Tone    `json:"tone"`
	// Look holds some keys of a desk.Look, but not its files. Those are uploaded, and Remove names a kind of upload to do without.
	Look      json.RawMessage `json:"look"`
	Remove    string          `json:"remove"`
	KeepRaces *bool           `json:"keepRaces"`
	scoringChange
}

// A driverChange features, edits or removes the driver with a number or an account.
type driverChange struct {
	Number  string  `json:"number"`
	Account string  `json:"account"`
	Name    *string `json:"name"`
	Onboard *string `json:"onboard"`
	Remove  bool    `json:"remove"`
}

var errFixed = errors.New("this was given when the rig was started, which outranks this page")

func editable(set *Settings) error {
	switch {
	case set.path == "":
		return errors.New("this rig was given its settings when it was started; to set it up here, start it with none, or with a config file")
	case set.Sim == "-":
		return errors.New("this rig reads its race from standard input, which it could not open again")
	}
	return nil
}

func (s *setup) save(r *http.Request, body []byte) (string, error) {
	var c change
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&c); err != nil {
		return "", fmt.Errorf("the request cannot be read: %w", err)
	}
	seated := seating(s.rig.live.Load().director.Glance().Rig.Setup.Drivers)
	done, err := s.edit(r.Context(), func(stored *Settings) error {
		if c.Driver != nil {
			stored.Config.Drivers = c.Driver.apply(stored.Config.Drivers, seated)
		}
		return c.apply(stored, s.rig.settings.Load())
	})
	if err != nil || c.Driver == nil {
		return done, err
	}
	// The later word holds, so this one replaces what the desk's star said of the car.
	car := seated.carOf(sequence.Driver{Number: c.Driver.Number, Account: c.Driver.Account})
	if desk := s.rig.memory.get(); slices.Contains(slices.Concat(desk.Featured, desk.Unfeatured), car) {
		err = s.rig.live.Load().director.Feature(car, !c.Driver.Remove)
	}
	return done, err
}

// edit changes the settings, saves them and puts them to use. A change that does not work is refused whole.
func (s *setup) edit(ctx context.Context, edit func(stored *Settings) error) (string, error) {
	was := s.rig.settings.Load()
	if err := editable(was); err != nil {
		return "", err
	}
	// The file is read again, so that what was edited by hand since the start is not undone.
	stored, err := was.read(was.path, nil)
	if err == nil {
		err = edit(stored)
	}
	if err != nil {
		return "", err
	}
	set := was.over(stored).inForce()
	if err := set.validate(false); err != nil {
		return "", err
	}
	config, err := s.try(ctx, set)
	if errors.Is(err, errNoDelay) && set.Sim != was.Sim && was.given["delay"] == "" {
		stored.Delay, set.Delay, err = 0, 0, nil
	}
	// A set-up that has several faults must be able to lose them one by one.
	if err != nil && s.rig.live.Load().trouble == nil {
		return "", err
	}
	kept, err := stored.save()
	if err != nil {
		return "", err
	}
	done := "Saved."
	if err = s.use(was, set, config); s.rig.live.Load().outdated.Load() {
		done += " What needs the rig to reconnect waits for the end of this session."
	}
	if kept != "" {
		done += " The file as you wrote it, with its comments but no secrets, is kept as " + kept + "."
	}
	return done, err
}

// try opens the parts as a check would, and returns their Config.
func (s *setup) try(ctx context.Context, set *Settings) (director.Config, error) {
	p, err := s.rig.openParts(ctx, set, Launch{WatchOnly: true, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return director.Config{}, err
	}
	defer p.close() //nolint:errcheck // it did nothing
	_, err = p.claim(&s.rig.claims)
	return p.options.Config, cmp.Or(err, p.options.Config.Validate(), p.canDelay())
}

// use puts saved settings to work. New parts need a new Director, so during a race they wait.
func (s *setup) use(was, set *Settings, config director.Config) error {
	s.rig.settings.Store(set)
	b := s.rig.live.Load()
	if same := b.directing() && b.settings.sameParts(set); same || b.underWay() {
		b.outdated.Store(!same)
		b.highlights.Store(int64(set.Highlights))
		// A logo that has gone missing shows on the overlay's lamp, and is no reason to refuse another change.
		_ = b.pages.SetLook(set.Look)
		err := errors.Join(b.director.Configure(config), b.director.SetHighlights(set.Highlights))
		b.useLeague(b.director.Glance().League, set)
		return err
	}
	// A simulator or an OBS that has only just been connected is left alone until the operator goes live.
	if was.Sim != set.Sim {
		s.rig.memory.set(director.Operator{Mode: director.Off})
	} else if operator := s.rig.memory.get(); was.OBS != set.OBS {
		operator.Mode = director.Off
		s.rig.memory.set(operator)
	}
	return s.rig.restart()
}

func (c change) apply(stored, inForce *Settings) error {
	err := cmp.Or(setFromPage(stored, inForce, c.Rig, false), setFromPage(stored, inForce, c.Secrets, true), c.applyToConfig(&stored.Config))
	if _, fixed := inForce.given[c.Remove]; fixed {
		return errFixed
	}
	if look := &stored.Look; err == nil && c.Look != nil {
		logo, stylesheet := look.Logo, look.Stylesheet
		err = json.Unmarshal(c.Look, look)
		look.Logo, look.Stylesheet = logo, stylesheet
	}
	if kind, ok := uploadKinds[c.Remove]; ok {
		kind.use(stored, "")
	}
	if c.Remove == "entries" {
		stored.Columns = ""
	}
	if err == nil && c.KeepRaces != nil {
		err = keepRaces(stored, *c.KeepRaces, racesFolder(inForce))
	}
	return cmp.Or(err, stored.Look.Validate(), stored.Config.Validate())
}

func setFromPage(stored, inForce *Settings, values map[string]string, secret bool) error {
	for name, value := range values {
		k, err := stored.find(name, secret)
		if err != nil || !k.onPage() {
			return fmt.Errorf("%.40q cannot be set from this page", name)
		}
		if err := stored.put(k, value); err != nil {
			return fmt.Errorf("%s: %w", k.Key, err)
		}
		if _, given := inForce.given[k.Key]; given && stored.text(k) != inForce.text(k) {
			return errFixed
		}
		if k.Key == "sim" && stored.Sim != defaultDemo && stored.simulator() == nil {
			return errors.New("the simulator is one of " + stored.simulatorNames() + ", or " + defaultDemo)
		}
	}
	return nil
}

func keepRaces(stored *Settings, keep bool, folder string) error {
	if stored.Record, stored.Cuts, stored.Report = "", "", ""; !keep {
		return nil
	}
	folder, err := filepath.Abs(folder)
	if err != nil {
		return err
	}
	stored.Record, stored.Cuts, stored.Report = filepath.Join(folder, "race.jsonl.gz"), filepath.Join(folder, "cuts.jsonl"), filepath.Join(folder, "report.html")
	return os.MkdirAll(folder, 0o777)
}

// A seating is the Director's list of the drivers, in which each account has the number of its car tonight.
type seating []sequence.Driver

func (s seating) carOf(driver sequence.Driver) string {
	if at := slices.IndexFunc(s, func(d sequence.Driver) bool { return d.Account != "" && d.Account == driver.Account }); at >= 0 {
		return s[at].Number
	}
	return strings.TrimPrefix(strings.TrimSpace(driver.Number), "#")
}

func (c *driverChange) apply(drivers []sequence.Driver, seated seating) []sequence.Driver {
	at := slices.IndexFunc(drivers, func(d sequence.Driver) bool {
		return d.Number == c.Number && (c.Number != "" || d.Account == c.Account)
	})
	if at < 0 && c.Number != "" {
		at = slices.IndexFunc(drivers, func(d sequence.Driver) bool { return seated.carOf(d) == c.Number })
	}
	if at < 0 {
		at, drivers = len(drivers), append(drivers, sequence.Driver{Number: c.Number, Account: c.Account})
	}
	if c.Remove {
		return slices.Delete(drivers, at, at+1)
	}
	drivers[at].Background = false
	replace(&drivers[at].Name, c.Name)
	replace(&drivers[at].Onboard, c.Onboard)
	return drivers
}

func (c change) applyToConfig(config *director.Config) error {
	for role, scene := range c.Scenes {
		if config.Scenes == nil {
			config.Scenes = map[string]string{}
		}
		maps.DeleteFunc(config.Scenes, func(key, _ string) bool { return strings.EqualFold(strings.TrimPrefix(key, "role:"), role) })
		if scene != "" {
			config.Scenes[role] = scene
		}
	}
	replace(&config.Style.Pace, c.Pace)
	replace(&config.Style.Talk, c.Talk)
	replace(&config.Style.Tone, c.Tone)
	return c.applyToLeague(config)
}

func replace[T any](field, with *T) {
	if with != nil {
		*field = *with
	}
}
