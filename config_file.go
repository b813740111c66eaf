package director

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/director/director/internal/loose"
	"github.com/director/director/internal/text"
	"github.com/director/director/internal/tomlfile"
	"github.com/director/director/sequence"
)

// LoadConfig reads a TOML file whose keys are Config's JSON names, in any
// letter case and with or without underscores. It passes over the tables [rig],
// [look] and [secrets], which package rig reads.
func LoadConfig(path string) (Config, error) {
	file, err := os.Open(path)
	if err != nil {
		return Config{}, err
	}
	defer file.Close()
	return ReadConfig(file, path)
}

// ReadConfig reads at most 256 KiB as [LoadConfig] does, and calls it name in errors.
func ReadConfig(r io.Reader, name string) (c Config, err error) {
	tables, err := tomlfile.Read(r, name)
	if err != nil {
		return Config{}, err
	}
	maps.DeleteFunc(tables, func(key string, _ any) bool {
		return slices.Contains([]string{"rig", "look", "secrets"}, text.Squash(key))
	})
	if err = decodeConfig(tables, &c); err != nil {
		return Config{}, fmt.Errorf("%s: %w", name, err)
	}
	return c, nil
}

func decodeConfig(tables map[string]any, c *Config) error {
	err := loose.Decode(tables, c, true)
	if misfit, ok := errors.AsType[*loose.Error](err); ok && len(misfit.Path) == 1 {
		key := misfit.Path[0]
		if loose.Decode(map[string]any{key: tables[key]}, &sequence.Style{}, true) == nil {
			return fmt.Errorf("%s belongs under [style]", key)
		}
		if _, isText := tables[key].(string); isText {
			return fmt.Errorf("%w (a flag of the rig belongs under [rig])", err)
		}
	}
	if err != nil {
		return err
	}
	for i := range c.Style.Openings {
		c.Style.Openings[i].When = strings.ToLower(strings.TrimSpace(c.Style.Openings[i].When))
	}
	for i, number := range c.Style.Featured {
		c.Style.Featured[i] = strings.TrimPrefix(strings.TrimSpace(number), "#")
	}
	for i, segment := range c.Segments {
		c.Segments[i].When = sequence.Occasion(strings.Join(strings.FieldsFunc(strings.ToLower(string(segment.When)), isSeparator), "-"))
	}
	noteSwitchesOff(tables, &c.Style)
	return c.Validate()
}

func isSeparator(r rune) bool { return r == ' ' || r == '_' || r == '-' }

// noteSwitchesOff tells a switch that the file turns off from one that it leaves out.
func noteSwitchesOff(tables map[string]any, style *sequence.Style) {
	var given struct {
		Style struct {
			LockFeatured          *bool `json:"lockFeatured"`
			NoOnboardWhilePitting *bool `json:"noOnboardWhilePitting"`
			PracticeAsRace        *bool `json:"practiceAsRace"`
		} `json:"style"`
	}
	_ = loose.Decode(tables, &given, false) // the same values have just been decoded
	note := func(name string, on *bool) {
		if on != nil && !*on && !slices.Contains(style.Off, name) {
			style.Off = append(style.Off, name)
		}
	}
	note("lockFeatured", given.Style.LockFeatured)
	note("noOnboardWhilePitting", given.Style.NoOnboardWhilePitting)
	note("practiceAsRace", given.Style.PracticeAsRace)
}
