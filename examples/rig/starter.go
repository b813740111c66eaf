package main

import (
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"text/template"
	"unicode"

	"github.com/director/director"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

//go:embed starter.toml.tmpl
var starterText string

var starterTemplate = template.Must(template.New("starter").Funcs(template.FuncMap{"quote": quote}).Parse(starterText))

// starter returns the text of a configuration file for the scenes, cameras and cars that were found.
func starter(rig sequence.Rig, cars []timing.Entry) (string, error) {
	type role struct {
		Key   string
		Names []string
	}
	found := struct {
		Scenes                  []string
		Cars                    []timing.Entry
		SceneRoles, CameraRoles []role
	}{Scenes: rig.Capabilities.Scenes, Cars: cars}
	for _, name := range sequence.SceneRoles() {
		found.SceneRoles = append(found.SceneRoles, role{strings.TrimPrefix(name, "role:"), []string{rig.SceneFor(name)}})
	}
	for _, name := range sequence.CameraRoles() {
		found.CameraRoles = append(found.CameraRoles, role{strings.TrimPrefix(name, "role:"), rig.CamerasFor(name)})
	}
	var text strings.Builder
	if err := starterTemplate.Execute(&text, found); err != nil {
		return "", err
	}
	_, err := director.ReadConfig(strings.NewReader(text.String()), "the file")
	return text.String(), err
}

// quote makes a TOML string that is also safe inside a comment.
func quote(s string) string {
	var b strings.Builder
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			b.WriteString(`\` + string(r))
		case !unicode.IsPrint(r):
			fmt.Fprintf(&b, `\U%08X`, r)
		default:
			b.WriteRune(r)
		}
	}
	return `"` + b.String() + `"`
}

// writeStarter writes to a new file at path, or to stdout when path is empty.
func writeStarter(found findings, path string, stdout, notices io.Writer) error {
	for _, status := range found.devices {
		if !status.Connected {
			printLine(notices, "Nothing is listed from %s: %s", status.Name, status.Problem)
		}
	}
	text, err := starter(found.rig, found.session.Cars)
	if err != nil {
		printLine(notices, "The names found are left out, since with them %v", err)
		if text, err = starter(sequence.Rig{}, nil); err != nil {
			return err
		}
	}
	if path == "" {
		_, err := io.WriteString(stdout, text)
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, os.ErrExist) {
		return fmt.Errorf("%s exists, and -init never overwrites; name a new file", path)
	} else if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close()); err == nil {
		printLine(notices, "Wrote %s. Edit it, then run with -check.", path)
	}
	return err
}
