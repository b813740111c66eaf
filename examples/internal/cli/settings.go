package cli

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/director/director"
	"github.com/director/director/drivers/desk"
)

// Settings are the whole of a config file. The zero Settings stand for no file.
type Settings struct {
	// Path is the file's, which need not exist yet.
	Path   string          `json:"-"`
	Config director.Config `json:"-"`
	// Rig holds values for the rig's flags, by their names.
	Rig     map[string]string `json:"rig,omitempty"`
	Look    desk.Look         `json:"look,omitzero"`
	Secrets Secrets           `json:"secrets,omitzero"`
}

// LoadSettings reads a config file. An empty path gives the zero Settings.
func LoadSettings(path string) (Settings, error) {
	s := Settings{Path: path}
	if path == "" {
		return s, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return s, err
	}
	defer file.Close()
	if s.Config, err = director.ReadSettings(file, path, &s); err != nil {
		return s, err
	}
	if err := s.Look.Validate(); err != nil {
		return s, fmt.Errorf("%s: [look]: %w", path, err)
	}
	return s, nil
}

const savedHeader = `# Saved by the rig's set-up page. You may edit it while the rig is stopped.
# [secrets] holds your passwords: take it out before you share this file.

`

func (s *Settings) text() ([]byte, error) {
	text := bytes.NewBufferString(savedHeader)
	err := director.WriteSettings(text, s.Config, s)
	return text.Bytes(), err
}

// Save writes the file, for its owner's eyes only. One that was edited by hand
// would lose its comments, so it is kept beside the new one, as kept.
func (s *Settings) Save() (kept string, err error) {
	text, err := s.text()
	if err != nil {
		return "", err
	}
	if _, err := director.ReadSettings(bytes.NewReader(text), "the settings", new(Settings)); err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(s.Path), 0o700); err != nil {
		return "", err
	}
	if editedByHand(s.Path) {
		if kept, err = KeepEarlier(s.Path); err != nil {
			return "", fmt.Errorf("%s cannot be moved aside: %w", s.Path, err)
		}
	}
	if err = ReplaceFile(s.Path, text, 0o600); err == nil {
		return kept, nil
	}
	if kept != "" {
		err = errors.Join(err, os.Rename(kept, resolve(s.Path)))
	}
	return "", fmt.Errorf("%s cannot be written: %w", s.Path, err)
}

func editedByHand(path string) bool {
	earlier, err := LoadSettings(path)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	text, err := earlier.text()
	return err != nil || !holds(path, text)
}

// Locate finds a file that the settings name. A relative path starts from the
// config file's directory, since a double-click may start the rig in any.
func (s *Settings) Locate(path string) string {
	if path == "" || filepath.IsAbs(path) || os.IsPathSeparator(path[0]) {
		return path
	}
	return filepath.Join(filepath.Dir(s.Path), path)
}

// LocatedLook returns the Look with its files located.
func (s *Settings) LocatedLook() desk.Look {
	look := s.Look
	look.Logo, look.Stylesheet = s.Locate(look.Logo), s.Locate(look.Stylesheet)
	return look
}

// Fill gives each of the named flags its value from [rig], unless the command
// line has set it. It respells those keys as the flags are spelt, and passes over the others.
func (s *Settings) Fill(set *flag.FlagSet, names []string) error {
	given := Given(set)
	respelt := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(s.Rig)) {
		name, value := key, strings.TrimSpace(s.Rig[key])
		at := slices.IndexFunc(names, func(name string) bool { return squash(name) == squash(key) })
		if at >= 0 {
			name = names[at]
		}
		if _, twice := respelt[name]; twice {
			return fmt.Errorf("%s: rig.%s is given twice; keep one", s.Path, name)
		}
		if respelt[name] = value; at < 0 || given[name] || value == "" {
			continue
		}
		kind, usage := flag.UnquoteUsage(set.Lookup(name))
		if kind == "file" || kind == "directory" {
			value = s.Locate(value)
		}
		if err := set.Set(name, value); err != nil {
			return fmt.Errorf("%s: rig.%s cannot be %q; it takes %s (%s)", s.Path, name, value, exampleOf(set.Lookup(name)), usage)
		}
	}
	s.Rig = respelt
	return nil
}

// CheckKeys names a key of [rig] that is none of the names. Call it after Fill.
func (s *Settings) CheckKeys(names []string) error {
	for _, key := range slices.Sorted(maps.Keys(s.Rig)) {
		if !slices.Contains(names, key) {
			nearest := slices.MinFunc(names, func(a, b string) int {
				return levenshtein.ComputeDistance(squash(key), squash(a)) - levenshtein.ComputeDistance(squash(key), squash(b))
			})
			return fmt.Errorf("%s: rig.%.100s: unknown key; did you mean %q? Passwords go under [secrets]", s.Path, key, nearest)
		}
	}
	return nil
}

func exampleOf(f *flag.Flag) string {
	switch f.DefValue {
	case "true", "false":
		return "true or false"
	case "0s":
		return `a time with its unit, such as "8s"`
	}
	return "a number"
}

func squash(key string) string {
	return strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(key))
}

// Given returns the names of the flags that have been set.
func Given(set *flag.FlagSet) map[string]bool {
	given := map[string]bool{}
	set.Visit(func(f *flag.Flag) { given[f.Name] = true })
	return given
}

// Exists reports whether the file has been saved.
func (s *Settings) Exists() bool { return exists(s.Path) }
