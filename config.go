package director

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/director/director/internal/loose"
	"github.com/director/director/internal/stage"
	"github.com/director/director/internal/text"
	"github.com/director/director/sequence"
)

// A Config is all that an operator sets by hand. The zero Config is a good broadcast.
type Config struct {
	sequence.Setup
	Style sequence.Style `json:"style,omitzero"`
}

const (
	maxConfigBytes = 256 << 10
	// maxConfigBrackets bounds how deep a file can nest.
	maxConfigBrackets = 5000
)

// LoadConfig reads a TOML file whose keys are Config's JSON names, in any
// letter case and with or without underscores.
func LoadConfig(path string) (Config, error) {
	file, err := os.Open(path)
	if err != nil {
		return Config{}, err
	}
	defer file.Close()
	return ReadConfig(file, path)
}

// ReadConfig reads at most 256 KiB as [LoadConfig] does, and calls it name in errors.
func ReadConfig(r io.Reader, name string) (Config, error) {
	var c Config
	var tables map[string]any
	data, err := text.ReadAll(r, maxConfigBytes)
	if bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > maxConfigBrackets {
		err = fmt.Errorf("more than the limit of %d tables and lists", maxConfigBrackets)
	}
	if err == nil {
		err = toml.Unmarshal(data, &tables)
	}
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		return c, fmt.Errorf("%s:%d: %w (text needs quotes, and so does a car number such as \"07\")", name, line, err)
	}
	if err == nil {
		err = loose.Decode(tables, &c, true)
	}
	if misfit, ok := errors.AsType[*loose.Error](err); ok && len(misfit.Path) == 1 {
		if key := misfit.Path[0]; loose.Decode(map[string]any{key: tables[key]}, &sequence.Style{}, true) == nil {
			err = fmt.Errorf("%s belongs under [style]", key)
		}
	}
	if err == nil {
		for i := range c.Style.Openings {
			c.Style.Openings[i].When = strings.ToLower(strings.TrimSpace(c.Style.Openings[i].When))
		}
		for i, number := range c.Style.Featured {
			c.Style.Featured[i] = strings.TrimPrefix(strings.TrimSpace(number), "#")
		}
		err = c.Validate()
	}
	if err != nil {
		return Config{}, fmt.Errorf("%s: %w", name, err)
	}
	return c, nil
}

// Validate names each value that could be right on no rig.
func (c Config) Validate() error {
	faults := []error{c.Style.Validate()}
	for i, d := range c.Drivers {
		if d.Number == "" && d.Account == "" {
			faults = append(faults, fmt.Errorf("driver %d needs a number or an account", i+1))
		}
	}
	return errors.Join(faults...)
}

// Misfits names each scene, camera and car in the Config that a rig does not
// have, with the nearest match. Whatever the rig lists none of is not checked.
func (c Config) Misfits(rig sequence.Rig) []string {
	misfits := append(stage.Mistyped("scenes", c.Scenes, sequence.SceneRoles()), stage.Mistyped("cameras", c.Cameras, sequence.CameraRoles())...)
	has := rig.Capabilities
	for _, scene := range stage.NamedScenes(c.Setup, &c.Style) {
		if len(has.Scenes) > 0 && rig.SceneFor(scene) == "" {
			misfits = append(misfits, fmt.Sprintf("OBS has no scene %q%s", scene, text.Suggest(scene, has.Scenes)))
		}
	}
	if len(has.Scenes) > 0 && rig.SceneFor(sequence.SceneMain) == "" {
		misfits = append(misfits, `no scene is known to show the race, so scenes, speech and replays are off; set main = "NAME" under [scenes]`)
	}
	var names []string
	for _, g := range has.CameraGroups {
		names = append(names, g.Name)
	}
	for _, camera := range c.namedCameras() {
		// A ban may give the stem of numbered cameras, such as "TV".
		if camera != "" && len(names) > 0 && len(rig.CamerasFor(camera))+len(rig.CamerasFor(camera+"1")) == 0 {
			misfits = append(misfits, fmt.Sprintf("this track has no camera %q%s", camera, text.Suggest(camera, names)))
		}
	}
	for _, number := range rig.Featured(&c.Style) {
		if len(has.Drivers) > 0 && !slices.ContainsFunc(has.Drivers, func(d sequence.Competitor) bool { return d.CarNumber == number }) {
			misfits = append(misfits, fmt.Sprintf("featured car %q is not in this session; the rest of the field is shown", number))
		}
	}
	for _, d := range rig.Setup.Drivers {
		if len(has.Drivers) > 0 && d.Number == "" {
			misfits = append(misfits, fmt.Sprintf("account %s is not in this session", d.Account))
		}
	}
	return misfits
}

func (c Config) namedCameras() []string {
	cameras := slices.Concat(slices.Collect(maps.Values(c.Cameras))...)
	for _, o := range c.Style.Openings {
		cameras = append(cameras, o.Camera)
	}
	for _, b := range c.Style.BannedCameras {
		if b.Track == "" {
			cameras = append(cameras, b.Camera, b.Instead)
		}
	}
	for _, f := range c.Style.FavouriteCameras {
		if f.Track == "" {
			cameras = append(cameras, f.Camera)
		}
	}
	slices.Sort(cameras)
	return slices.Compact(cameras)
}

// Over returns base with all that c sets replaced. A driver in both is c's.
func (c Config) Over(base Config) Config {
	c.Style = c.Style.Over(base.Style)
	c.Scenes, c.Cameras = joined(base.Scenes, c.Scenes), joined(base.Cameras, c.Cameras)
	own := c.Drivers
	c.Drivers = slices.Clone(own)
	for _, d := range base.Drivers {
		if !slices.ContainsFunc(own, func(o sequence.Driver) bool {
			return d.Number != "" && o.Number == d.Number || d.Account != "" && o.Account == d.Account
		}) {
			c.Drivers = append(c.Drivers, d)
		}
	}
	return c
}

func joined[V any](base, over map[string]V) map[string]V {
	if len(over) == 0 {
		return base
	}
	all := map[string]V{}
	maps.Copy(all, base)
	maps.Copy(all, over)
	return all
}
