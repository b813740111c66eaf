package sequence

import (
	"bytes"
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
	// maxListBytes is the size of the largest library that Race Control exports.
	maxListBytes = 4 << 20
)

// LoadLibrary reads every .json file in a directory, in order of name, or the
// one file that path names. A file holds one sequence, or a list of them such as
// Race Control exports. A sequence's File is its file's path, followed by "#"
// and its id if it is in a list. An error has the form "file:line: cause".
func LoadLibrary(path string) ([]PortableSequence, error) {
	files, err := libraryFiles(path)
	if err != nil {
		return nil, fmt.Errorf("reading the library: %w", err)
	}
	var library []PortableSequence
	fileOf := map[string]string{}
	for _, file := range files {
		sequences, err := loadSequences(file)
		if err != nil {
			return nil, err
		}
		for _, s := range sequences {
			if other, twice := fileOf[s.ID]; twice {
				return nil, fmt.Errorf("%s:1: %s has the id %q too; give each its own", file, other, s.ID)
			}
			library, fileOf[s.ID] = append(library, s), file
		}
		if len(library) > MaxLibrary {
			return nil, fmt.Errorf("%s holds more than the limit of %d sequences", path, MaxLibrary)
		}
	}
	return library, nil
}

func libraryFiles(path string) (files []string, err error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, err
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		if name := entry.Name(); !entry.IsDir() && !strings.HasPrefix(name, ".") && strings.EqualFold(filepath.Ext(name), ".json") {
			files = append(files, filepath.Join(path, name))
		}
	}
	return files, err
}

func loadSequences(path string) ([]PortableSequence, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := text.ReadAll(file, maxListBytes)
	if err != nil {
		return nil, fmt.Errorf("%s:1: %w", path, err)
	}
	if !bytes.HasPrefix(bytes.TrimSpace(data), []byte("[")) {
		s, err := ReadSequence(bytes.NewReader(data), path)
		return []PortableSequence{s}, err
	}
	var items []json.RawMessage
	if err := json.Unmarshal(data, &items); err != nil {
		return nil, located(err, data, path)
	}
	if len(items) > MaxLibrary {
		return nil, fmt.Errorf("%s holds more than the limit of %d sequences", path, MaxLibrary)
	}
	sequences := make([]PortableSequence, len(items))
	for i, item := range items {
		if sequences[i], err = decodeSequence(item); err != nil {
			return nil, located(loose.Under(strconv.Itoa(i+1), err), data, path)
		}
		sequences[i].File = path + "#" + sequences[i].ID
	}
	return sequences, nil
}

// ReadSequence reads one sequence file of at most 1 MiB, and calls it name in
// errors. It demands only an id and steps that name an intent: whether those
// can be played depends on the rig.
func ReadSequence(r io.Reader, name string) (PortableSequence, error) {
	data, err := text.ReadAll(r, maxFileBytes)
	if err != nil {
		return PortableSequence{}, fmt.Errorf("%s:1: %w", name, err)
	}
	s, err := decodeSequence(data)
	if err != nil {
		return PortableSequence{}, located(err, data, name)
	}
	s.File = name
	return s, nil
}

func decodeSequence(data []byte) (s PortableSequence, err error) {
	if err = loose.DecodeJSON(data, &s, false); err == nil {
		err = s.complete()
	}
	return s, err
}

// located puts the file's name and the line before an error about its data.
func located(err error, data []byte, name string) error {
	line := 1
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line = loose.LineAt(data, syntax.Offset)
		if advice := adviseOnJSON(data, syntax.Offset); advice != "" {
			err = errors.New(advice)
		}
	} else if misfit, ok := errors.AsType[*loose.Error](err); ok {
		line = loose.LineOf(data, misfit.Path)
	}
	return fmt.Errorf("%s:%d: %w", name, line, err)
}

// adviseOnJSON knows the usual mistakes, given how many bytes were read up to and with the wrong one.
func adviseOnJSON(data []byte, read int64) string {
	at := max(0, read-1)
	before, rest := bytes.TrimSpace(data[:at]), data[at:]
	switch {
	case len(bytes.TrimSpace(data)) == 0:
		return "the file is empty"
	case bytes.IndexAny(rest, text.CurlyQuotes) == 0:
		return text.CurlyQuotesAdvice
	case bytes.HasPrefix(rest, []byte("```")):
		return text.FenceAdvice
	case bytes.IndexAny(rest, "/#") == 0:
		return "JSON has no comments; remove this one"
	case bytes.IndexAny(rest, "]}") == 0 && bytes.HasSuffix(before, []byte(",")):
		return "remove the comma before this closing bracket"
	}
	return ""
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
