package rig

import (
	"errors"
	"flag"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/director/director/internal/loose"
	"github.com/director/director/internal/text"
)

// A key is one setting. The file, the flags and the page all reach it through put.
type key struct {
	Setting
	// field leads to it in Settings, unless it is one of the simulator that of names.
	field []int
	of    string
}

func (s *Settings) keys() (keys []key) {
	backquote := strings.NewReplacer("[", "`", "]", "`")
	add := func(t reflect.Type, under []int) {
		for _, f := range reflect.VisibleFields(t) {
			if name := f.Tag.Get("json"); name != "" && name != "-" {
				_, path := f.Tag.Lookup("path")
				setting := Setting{Key: name, Help: backquote.Replace(f.Tag.Get("help")), Variable: f.Tag.Get("env"), Path: path}
				keys = append(keys, key{Setting: setting, field: slices.Concat(under, f.Index)})
			}
		}
	}
	secrets, _ := reflect.TypeFor[Settings]().FieldByName("Secrets")
	add(reflect.TypeFor[Settings](), nil)
	add(secrets.Type, secrets.Index)
	for _, m := range s.simulators {
		for _, setting := range m.Settings {
			keys = append(keys, key{Setting: setting, of: m.Name})
		}
	}
	return keys
}

// find returns a setting or a secret, however its key is spelt.
func (s *Settings) find(name string, secret bool) (key, error) {
	var names []string
	for _, k := range s.keys() {
		switch same := text.Squash(k.Key) == text.Squash(name); {
		case same && secret == (k.Variable != ""):
			return k, nil
		case same && !secret:
			return key{}, errors.New("this belongs under [secrets]")
		case secret == (k.Variable != ""):
			names = append(names, k.Key)
		}
	}
	return key{}, errors.New("unknown key" + text.Suggest(name, names))
}

func (s *Settings) value(k key) reflect.Value {
	if k.of != "" {
		return reflect.ValueOf(s.Own[k.Key])
	}
	return reflect.ValueOf(s).Elem().FieldByIndex(k.field)
}

func (s *Settings) text(k key) string { return fmt.Sprint(s.value(k)) }

var webhook = regexp.MustCompile(`(?i)discord.*/webhooks/|/api/webhooks/`)

// put stores a value as it was typed. Empty text stands for the default. An error never holds a webhook.
func (s *Settings) put(k key, typed any) error {
	if k.Variable == "" && webhook.MatchString(fmt.Sprint(typed)) {
		return errors.New("a webhook is a secret; give it as discordWebhookUrl under [secrets], and set discord to true")
	}
	if written, isText := typed.(string); isText && k.Variable == "" {
		typed = strings.TrimSpace(written)
	}
	value := NewSettings().value(k)
	if typed != "" {
		value = reflect.New(value.Type()).Elem()
		if err := loose.Decode(typed, value.Addr().Interface(), true); err != nil {
			return err
		}
	}
	if k.of != "" {
		s.Own = copyOf(s.Own)
		s.Own[k.Key] = value.String()
	} else {
		s.value(k).Set(value)
	}
	return nil
}

// Set gives a setting that is no secret its value, written as on a command line.
// That outranks any config file, and the set-up page cannot change it.
func (s *Settings) Set(name, value string) error {
	k, err := s.find(name, false)
	if err == nil {
		err = s.put(k, value)
	}
	if err == nil {
		s.given = copyOf(s.given)
		s.given[k.Key] = value
	}
	return err
}

// AddFlags defines a flag that calls [Settings.Set] for each setting that is no
// secret or, given names, for those. The name "model" stands for all the [ModelSettings].
func (s *Settings) AddFlags(flags *flag.FlagSet, names ...string) {
	for _, k := range s.keys() {
		ofModel := k.Variable == "" && len(k.field) > 1
		if k.Variable != "" || flags.Lookup(k.Key) != nil ||
			len(names) > 0 && !slices.Contains(names, k.Key) && (!ofModel || !slices.Contains(names, "model")) {
			continue
		}
		define, help := flags.Func, k.Help
		if s.value(k).Kind() == reflect.Bool {
			define = flags.BoolFunc
		} else if k.Key == "sim" {
			help = strings.Replace(help, "a simulator", s.simulatorNames(), 1)
		}
		define(k.Key, help, func(value string) error { return s.Set(k.Key, value) })
	}
}
