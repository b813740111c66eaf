package sequence

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/director/director/internal/loose"
	"github.com/director/director/internal/text"
)

// Limits on an operator's library.
const (
	MaxLibrary   = 1000
	maxFileBytes = 1 << 20
)

// LoadLibrary reads every .json file in dir, in order of name. Each holds one
// sequence. An error has the form "file:line: cause".
func LoadLibrary(dir string) ([]PortableSequence, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("reading the library: %w", err)
	}
	var library []PortableSequence
	files := map[string]string{}
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() || strings.HasPrefix(name, ".") || !strings.EqualFold(filepath.Ext(name), ".json") {
			continue
		}
		if len(library) == MaxLibrary {
			return nil, fmt.Errorf("%s holds more than the limit of %d sequences", dir, MaxLibrary)
		}
		s, err := loadSequence(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		if other, twice := files[s.ID]; twice {
			return nil, fmt.Errorf("%s:1: %s has the id %q too; give each its own", s.File, other, s.ID)
		}
		library, files[s.ID] = append(library, s), s.File
	}
	return library, nil
}

func loadSequence(path string) (PortableSequence, error) {
	file, err := os.Open(path)
	if err != nil {
		return PortableSequence{}, err
	}
	defer file.Close()
	return ReadSequence(file, path)
}

// ReadSequence reads one sequence file of at most 1 MiB, and calls it name in
// errors. It demands only an id and steps that name an intent: whether those
// can be played depends on the rig.
func ReadSequence(r io.Reader, name string) (PortableSequence, error) {
	var s PortableSequence
	data, err := text.ReadAll(r, maxFileBytes)
	if err != nil {
		return s, fmt.Errorf("%s:1: %w", name, err)
	}
	if err = loose.DecodeJSON(data, &s, false); err == nil {
		err = s.complete()
	}
	if err == nil {
		s.File = name
		return s, nil
	}
	line := 1
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line = loose.LineAt(data, syntax.Offset)
	} else if misfit, ok := errors.AsType[*loose.Error](err); ok {
		line = loose.LineOf(data, misfit.Path)
	}
	return PortableSequence{}, fmt.Errorf("%s:%d: %w", name, line, err)
}

func (s *PortableSequence) complete() error {
	switch {
	case s.ID == "":
		return errors.New(`the sequence has no "id"`)
	case len(s.Steps) == 0:
		return errors.New(`the sequence has no "steps"`)
	case len(s.Steps) > maxSteps:
		return &loose.Error{Path: []string{"steps"}, Cause: fmt.Sprintf("more than the limit of %d steps", maxSteps)}
	}
	for i, step := range s.Steps {
		if step.Intent == "" {
			return &loose.Error{Path: []string{"steps", strconv.Itoa(i + 1)}, Cause: `the step has no "intent"`}
		}
	}
	return nil
}
