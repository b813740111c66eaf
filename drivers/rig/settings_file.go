package rig

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/director/director"
	"github.com/director/director/drivers/desk"
	"github.com/director/director/drivers/rig/internal/files"
	"github.com/director/director/internal/loose"
	"github.com/director/director/internal/text"
	"github.com/director/director/internal/tomlfile"
)

const savedHeader = `# Saved by the rig's set-up page. You may edit it too.
# [secrets] holds your passwords: take it out before you share this file.

`

// Load takes the settings from a config file, which the set-up page then saves to. Only Home,
// Force and what [Settings.Set] gave are kept, now and at each save. A program that
// shares a rig's file can name the only keys of [rig] that it takes, and ignore what it does not know.
func (s *Settings) Load(path string, only ...string) error {
	stored, err := s.read(path, only)
	if err == nil {
		*s = *s.over(stored)
	}
	return err
}

// LoadSaved is [Settings.Load] for the set-up that is saved in Home, or has yet to be.
// If that cannot be started, [Rig.Run] keeps serving the page on which it can be mended.
func (s *Settings) LoadSaved() error {
	if s.Home == "" {
		return nil
	}
	s.saved = true
	return s.Load(filepath.Join(s.Home, "rig.toml"))
}

// fresh reports whether there is no file yet.
func (s *Settings) fresh() bool { return !files.Exists(s.path) }

// read returns just what a file holds, with its paths as they are written.
func (s *Settings) read(path string, only []string) (*Settings, error) {
	data, err := tomlfile.Load(path)
	if err != nil && (!s.saved || !errors.Is(err, fs.ErrNotExist)) {
		return nil, err
	}
	return s.decode(data, path, only)
}

func (s *Settings) decode(data []byte, path string, only []string) (stored *Settings, err error) {
	stored = NewSettings(s.simulators...)
	if stored.Config, err = director.ReadConfig(bytes.NewReader(data), path); err != nil {
		return nil, err
	}
	stored.path = path
	tables, err := tomlfile.Read(bytes.NewReader(data), path)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(tables, func(name string, _ any) bool {
		return !slices.Contains([]string{"rig", "look", "secrets"}, text.Squash(name))
	})
	var own ownTables
	if err = tomlfile.CheckPaths(tables); err == nil {
		err = loose.Decode(tables, &own, true)
	}
	if err == nil {
		err = errors.Join(stored.take("rig", own.Rig, only), stored.take("secrets", own.Secrets, only))
	}
	if stored.Look = own.Look; err == nil && own.Look.Validate() != nil {
		err = fmt.Errorf("[look]: %w", own.Look.Validate())
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return stored, nil
}

// ownTables are those of a config file that are no part of a director.Config. Their keys depend on the simulators.
type ownTables struct {
	Rig     map[string]any `json:"rig,omitempty"`
	Look    desk.Look      `json:"look,omitzero"`
	Secrets map[string]any `json:"secrets,omitempty"`
}

func (s *Settings) take(table string, values map[string]any, only []string) error {
	seen := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		k, err := s.find(name, table == "secrets")
		switch {
		case only != nil && (err != nil || table == "rig" && !slices.Contains(only, k.Key)):
			continue
		case err == nil && seen[k.Key]:
			err = errors.New("it is given twice; keep one")
		case err == nil:
			seen[k.Key], err = true, s.put(k, values[name])
		}
		if err != nil {
			return fmt.Errorf("%s.%.40s: %w", table, name, err)
		}
	}
	return nil
}

// over returns stored settings with their files located, under what s was given.
func (s *Settings) over(stored *Settings) *Settings {
	set := *stored
	set.Library = slices.Clone(stored.Library)
	set.Home, set.Force, set.given, set.saved = s.Home, s.Force, s.given, s.saved
	for i, path := range set.Library {
		set.Library[i] = set.locate(path)
	}
	set.Look.Logo, set.Look.Stylesheet = set.locate(set.Look.Logo), set.locate(set.Look.Stylesheet)
	if !set.demo() && set.Sim != "-" && set.simulator() == nil {
		set.Sim = set.locate(set.Sim)
	}
	// Each of these values has been put before.
	for _, k := range set.keys() {
		if value, given := s.given[k.Key]; given {
			_ = set.put(k, value)
		} else if k.Path && set.value(k).Kind() == reflect.String {
			_ = set.put(k, set.locate(set.text(k)))
		}
	}
	return &set
}

// locate starts a relative path from the config file's folder, since a double-click may start the rig in any.
func (s *Settings) locate(path string) string {
	if path == "" || filepath.IsAbs(path) || os.IsPathSeparator(path[0]) {
		return path
	}
	return filepath.Join(filepath.Dir(s.path), path)
}

// encode returns the text of a file that holds all that differs from the defaults.
func (s *Settings) encode() ([]byte, error) {
	own, defaults := ownTables{Rig: map[string]any{}, Look: s.Look, Secrets: map[string]any{}}, NewSettings()
	for _, k := range s.keys() {
		value := s.value(k).Interface()
		switch value.(type) {
		case time.Duration, uint64: // TOML has neither
			value = s.text(k)
		}
		switch {
		case s.text(k) == defaults.text(k):
		case k.Variable != "":
			own.Secrets[k.Key] = value
		default:
			own.Rig[k.Key] = value
		}
	}
	out := bytes.NewBufferString(savedHeader)
	err := tomlfile.Write(out, s.Config, own)
	return out.Bytes(), err
}

// save writes stored settings for their owner's eyes only. At no moment is the file
// missing. One that was edited by hand would lose its comments, so a copy is kept.
func (s *Settings) save() (kept string, err error) {
	data, err := s.encode()
	if err == nil {
		_, err = s.decode(data, "the settings", nil)
	}
	if err == nil {
		err = os.MkdirAll(filepath.Dir(s.path), 0o700)
	}
	if err != nil {
		return "", err
	}
	if s.editedByHand() {
		if kept, err = files.EarlierName(s.path); kept != "" {
			err = copyWithoutSecrets(s.path, kept)
		}
		if err != nil {
			return "", fmt.Errorf("no copy of %s can be kept: %w", s.path, err)
		}
	}
	if err = files.Replace(s.path, data, 0o600); err != nil {
		return "", fmt.Errorf("%s cannot be written: %w", s.path, err)
	}
	s.cleanCopies()
	return kept, nil
}

func (s *Settings) editedByHand() bool {
	earlier, err := s.read(s.path, nil)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	data, err := earlier.encode()
	return err != nil || !files.Holds(s.path, data)
}

// cleanCopies takes the secrets out of the copies that were kept with them, as far as it can.
func (s *Settings) cleanCopies() {
	folder, name := filepath.Split(s.path)
	extension := filepath.Ext(name)
	kept := regexp.MustCompile(`^` + regexp.QuoteMeta(strings.TrimSuffix(name, extension)) + `\.\d{8}-\d{6}(-\d+)?` + regexp.QuoteMeta(extension) + `$`)
	entries, _ := os.ReadDir(filepath.Clean(folder))
	for _, entry := range entries {
		if path := folder + entry.Name(); kept.MatchString(entry.Name()) && entry.Type().IsRegular() {
			_ = os.Chmod(path, 0o600)
			_ = copyWithoutSecrets(path, path)
		}
	}
}

func copyWithoutSecrets(from, to string) error {
	data, err := tomlfile.Load(from)
	if err == nil {
		data, err = tomlfile.Without(data, "secrets")
	}
	if err != nil || files.Holds(to, data) {
		return err
	}
	return files.Replace(to, data, 0o600)
}
