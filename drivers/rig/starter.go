package rig

import (
	"context"
	_ "embed"
	"fmt"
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

// Starter returns a commented config file made from the scenes, cameras and cars that the rig finds. It works no device.
func (r *Rig) Starter(ctx context.Context) (string, error) {
	p, err := r.openParts(ctx, r.settings.Load(), Launch{WatchOnly: true, Logger: r.log})
	if err != nil {
		return "", err
	}
	defer p.close() //nolint:errcheck // it did nothing
	found, err := p.survey(ctx, false)
	if err != nil {
		return "", err
	}
	for _, status := range found.devices {
		if !status.Connected {
			r.log.Info(fmt.Sprintf("Nothing is listed from %s: %s", status.Name, status.Problem))
		}
	}
	text, err := starter(found.rig, found.session.Cars)
	if err != nil {
		r.log.Info("The names found are left out, since with them " + err.Error())
		return starter(sequence.Rig{}, nil)
	}
	return text, nil
}
