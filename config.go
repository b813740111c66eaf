package director

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/director/director/internal/stage"
	"github.com/director/director/internal/text"
	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/phase/corners"
	"github.com/director/director/phase/league"
	"github.com/director/director/sequence"
)

// A Config is what an operator says about a broadcast: scene and camera roles,
// featured drivers, the league and the style. The zero Config is a good
// broadcast. It is sent to servers and pages, so it holds no secret.
type Config struct {
	sequence.Setup
	Style sequence.Style `json:"style,omitzero"`
}

// Validate names each value that could be right on no rig.
func (c Config) Validate() error {
	faults := []error{c.Style.Validate(), words.Check(c.Wordings), corners.Validate(c.Tracks)}
	if err := c.League.Validate(); err != nil {
		faults = append(faults, fmt.Errorf("league: %w", err))
	}
	for _, s := range c.Segments {
		faults = append(faults, s.Validate())
	}
	for i, d := range c.Drivers {
		if d.Number == "" && d.Account == "" {
			faults = append(faults, fmt.Errorf("driver %d needs a number or an account", i+1))
		}
	}
	return errors.Join(faults...)
}

// Misfits names each scene, camera and car in the Config that a rig does not
// have, with the nearest match. Whatever the rig lists none of is not checked.
// It also names what wordings in another language leave in English.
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
	for _, f := range c.Style.FavouriteCameras {
		if track := rig.Track(&phase.Session{}); f.Corner != "" && f.Track == "" && len(has.Drivers) > 0 && track.Find(f.Corner) == nil {
			misfits = append(misfits, fmt.Sprintf("no corner of this track is known as %q%s", f.Corner, text.Suggest(f.Corner, track.Called())))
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
	return append(misfits, words.Untranslated(c.Wordings)...)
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
// A league's entry list and its points table are replaced separately.
func (c Config) Over(base Config) Config {
	c.Style = c.Style.Over(base.Style)
	c.Scenes, c.Cameras = joined(base.Scenes, c.Scenes), joined(base.Cameras, c.Cameras)
	c.Wordings, c.Tracks = joined(base.Wordings, c.Wordings), slices.Concat(c.Tracks, base.Tracks)
	if len(c.Segments) == 0 {
		c.Segments = base.Segments
	}
	c.League = joinedLeagues(base.League, c.League)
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

func joinedLeagues(base, over *league.League) *league.League {
	if base == nil || over == nil {
		return cmp.Or(over, base)
	}
	both := *over
	if len(both.Entries) == 0 {
		both.Entries = base.Entries
	}
	if len(both.Points) == 0 {
		both.Points = base.Points
	}
	if len(both.Races) == 0 {
		both.Races = base.Races
	}
	both.PoleBonus, both.FastestLapBonus = cmp.Or(both.PoleBonus, base.PoleBonus), cmp.Or(both.FastestLapBonus, base.FastestLapBonus)
	both.MinDistancePercent = cmp.Or(both.MinDistancePercent, base.MinDistancePercent)
	return &both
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
