package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/director/director"
	"github.com/director/director/drivers/desk"
	"github.com/director/director/examples/internal/cli"
	"github.com/director/director/phase/league"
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
	check      func(file string) error
	// use names the file in the settings, or with "" does without one.
	use func(s *cli.Settings, file string)
}

var uploadKinds = map[string]uploadKind{
	"logo": {
		[]string{".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg"},
		func(file string) error { return desk.Look{Logo: file}.CheckFiles() },
		func(s *cli.Settings, file string) { s.Look.Logo = file },
	},
	"stylesheet": {
		[]string{".css"},
		func(file string) error { return desk.Look{Stylesheet: file}.CheckFiles() },
		func(s *cli.Settings, file string) { s.Look.Stylesheet = file },
	},
	"entries": {
		[]string{".csv", ".tsv", ".txt"},
		func(file string) error {
			_, err := league.Load(file)
			return err
		},
		func(s *cli.Settings, file string) { put(s.Rig, "entries", file) },
	},
	"wordings": {
		[]string{".toml", ".txt"},
		func(file string) error {
			_, err := director.LoadWordings(file)
			return err
		},
		func(s *cli.Settings, file string) { put(s.Rig, "wordings", file) },
	},
	"library": {
		[]string{".json"},
		func(file string) error {
			_, err := sequence.LoadLibrary(file)
			return err
		},
		func(s *cli.Settings, file string) { put(s.Rig, "library", file) },
	},
}

// upload keeps the request's body under a name of the rig's own, and puts it to use.
func (s *setup) upload(r *http.Request) (string, error) {
	of, name := r.URL.Query().Get("kind"), r.URL.Query().Get("name")
	kind, known := uploadKinds[of]
	extension := strings.ToLower(path.Ext(name))
	if !known {
		return "", errors.New("the kind of upload is one of " + quoted(slices.Sorted(maps.Keys(uploadKinds))))
	} else if !slices.Contains(kind.extensions, extension) {
		return "", fmt.Errorf("%.100q will not do; save it as one of %s", name, strings.Join(kind.extensions, " "))
	}
	data, err := io.ReadAll(r.Body)
	if err != nil {
		return "", err
	}
	// Each content has its own name, so a file that is refused replaces nothing.
	sum := sha256.Sum256(data)
	file := path.Join(uploadsFolder, fmt.Sprintf("%s-%x%s", of, sum[:4], extension))
	return s.edit(r.Context(), func(settings *cli.Settings) error {
		located := settings.Locate(file)
		if err := os.MkdirAll(filepath.Dir(located), 0o700); err != nil {
			return err
		}
		if err := cli.ReplaceFile(located, data, 0o666); err != nil {
			return fmt.Errorf("%s cannot be written: %w", located, err)
		}
		if err := kind.check(located); err != nil {
			_ = os.Remove(located) // at worst it lies unused
			return errors.New(strings.ReplaceAll(err.Error(), located, fmt.Sprintf("%.100s", name)))
		}
		kind.use(settings, file)
		return nil
	})
}
