package rig

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/director/director"
	"github.com/director/director/drivers/desk"
	"github.com/director/director/drivers/entrylist"
	"github.com/director/director/drivers/rig/internal/files"
	"github.com/director/director/phase/corners"
	"github.com/director/director/sequence"
)

const (
	// maxUploadBytes admits the largest library that Race Control exports.
	maxUploadBytes = 4 << 20
	// uploadsFolder is beside the config file.
	uploadsFolder = "uploads"
)

// An uploadKind is a file that the page can send, since a browser does not tell a page where a file is.
type uploadKind struct {
	extensions []string
	check      func(file string, s *Settings) error
	// file returns the setting that names it. It is nil for the library, which has many.
	file func(*Settings) *string
}

var uploadKinds = map[string]uploadKind{
	"logo": {
		[]string{".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg"},
		func(file string, _ *Settings) error { return desk.Look{Logo: file}.CheckFiles() },
		func(s *Settings) *string { return &s.Look.Logo },
	},
	"stylesheet": {
		[]string{".css"},
		func(file string, _ *Settings) error { return desk.Look{Stylesheet: file}.CheckFiles() },
		func(s *Settings) *string { return &s.Look.Stylesheet },
	},
	"entries": {
		[]string{".xlsx", ".csv", ".tsv", ".txt"},
		func(file string, s *Settings) error {
			_, err := entrylist.Load(file, s.Columns)
			return err
		},
		func(s *Settings) *string { return &s.Entries },
	},
	"wordings": {
		[]string{".toml", ".txt"},
		func(file string, _ *Settings) error {
			_, err := director.LoadWordings(file)
			return err
		},
		func(s *Settings) *string { return &s.Wordings },
	},
	"corners": {
		[]string{".json"},
		func(file string, _ *Settings) error {
			_, err := corners.Load(file)
			return err
		},
		func(s *Settings) *string { return &s.Corners },
	},
	"library": {
		[]string{".json"},
		func(file string, _ *Settings) error {
			_, err := sequence.LoadLibrary(file)
			return err
		},
		nil,
	},
}

func (k uploadKind) inUse(s *Settings) []string {
	if k.file == nil {
		return s.Library
	}
	return slices.DeleteFunc([]string{*k.file(s)}, func(path string) bool { return path == "" })
}

// use names a file in the settings, or with "" does without any. The library keeps
// its files of other names. It returns the name of the file that has made way, if any.
func (k uploadKind) use(s *Settings, file string) (replaced string) {
	if k.file != nil {
		replaced, *k.file(s) = *k.file(s), file
	} else if at := slices.IndexFunc(s.Library, func(had string) bool { return filepath.Base(had) == path.Base(file) }); at >= 0 {
		replaced, s.Library[at] = s.Library[at], file
	} else if s.Library = append(s.Library, file); file == "" {
		s.Library = nil
	}
	return replaced
}

// unsafeInName matches all that some system might not take as part of a file's name.
var unsafeInName = regexp.MustCompile(`[^\pL\pN ()_-]+|(?i)^(con|prn|aux|nul|com.|lpt.) *$`)

// upload keeps a file beside the config, and puts it to use.
func (s *setup) upload(r *http.Request, data []byte) (string, error) {
	of, name := r.URL.Query().Get("kind"), r.URL.Query().Get("name")
	kind, known := uploadKinds[of]
	extension := strings.ToLower(path.Ext(name))
	if !known {
		return "", errors.New("the kind of upload is one of " + quoted(slices.Sorted(maps.Keys(uploadKinds))))
	} else if !slices.Contains(kind.extensions, extension) {
		return "", fmt.Errorf("%.100q will not do; save it as one of %s", name, strings.Join(kind.extensions, " "))
	}
	if _, fixed := s.rig.settings.Load().given[of]; fixed {
		return "", errFixed
	}
	// Each content has its own folder, so a file that is refused replaces nothing.
	sum, stem := sha256.Sum256(data), fmt.Sprintf("%.50s", strings.TrimSuffix(name, path.Ext(name)))
	name = cmp.Or(unsafeInName.ReplaceAllString(stem, "_"), of) + extension
	file := path.Join(uploadsFolder, fmt.Sprintf("%s-%x", of, sum[:4]), name)
	located := s.rig.settings.Load().locate(file)
	isNew, did := !files.Exists(located), name+" is added. "
	done, err := s.edit(r.Context(), func(stored *Settings) error {
		if err := os.MkdirAll(filepath.Dir(located), 0o700); err != nil {
			return err
		}
		if err := files.Replace(located, data, 0o666); err != nil {
			return fmt.Errorf("%s cannot be written: %w", located, err)
		}
		if replaced := kind.use(stored, file); replaced != "" {
			did = fmt.Sprintf("%s takes the place of the earlier %s. ", name, filepath.Base(replaced))
		}
		if of == "entries" {
			// A choice of columns was made for one file, and goes with it.
			stored.Columns = r.URL.Query().Get("columns")
		}
		return kind.check(located, s.rig.settings.Load().over(stored))
	})
	if err == nil {
		return did + done, nil
	}
	if isNew && !slices.Contains(kind.inUse(s.rig.settings.Load()), located) {
		// At worst they lie unused.
		_ = os.Remove(located)
		_ = os.Remove(filepath.Dir(located))
	}
	return "", errors.New(strings.ReplaceAll(err.Error(), located, name))
}
