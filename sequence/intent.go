package sequence

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/director/director/internal/schema"
	"github.com/director/director/internal/text"
)

// An Intent is a kind of step, with the schema of its payload.
type Intent struct {
	// Name is what a [Step] calls it, such as "obs.switchScene".
	Name string
	// Description says what it does, for people and for a model.
	Description string

	schema *schema.Schema
	err    error
}

// NewIntent declares an intent whose payload is the struct T. Fields without
// omitempty are required, and `jsonschema` tags add limits. A T that has no
// schema makes every step of the intent fail its check.
func NewIntent[T any](name, description string) Intent {
	s, err := schema.For[T](schema.Options{Open: true})
	return Intent{Name: name, Description: description, schema: s, err: err}
}

// BuiltinIntents returns the built-in intents with these names, or all of them
// when none is named.
func BuiltinIntents(names ...string) []Intent {
	return slices.DeleteFunc(slices.Clone(builtinIntents()), func(i Intent) bool {
		return len(names) > 0 && !slices.Contains(names, i.Name)
	})
}

// Schema returns the payload's JSON Schema, or nil when it has none.
func (i Intent) Schema() json.RawMessage {
	if i.schema == nil {
		return nil
	}
	return slices.Clone(i.schema.JSON())
}

// check returns a copy of the payload that is valid. Numbers and numeric
// strings stand in for each other, and keys may be in any letter case.
func (i Intent) check(p Payload) (Payload, error) {
	clean := make(Payload, len(p)+1)
	maps.Copy(clean, p)
	if i.schema == nil {
		return clean, i.err
	}
	for key, value := range p {
		if name := i.schema.Spelling(key); name != key && p[name] == nil {
			delete(clean, key)
			key, clean[name] = name, value
		}
		n, numeric := asNumber(value)
		switch kind := i.schema.TypeOf(key); {
		case value == nil:
			delete(clean, key)
		case numeric && kind == "string":
			clean[key] = asText(value)
		case numeric && (kind == "number" || kind == "integer"):
			clean[key] = n
		case kind == "boolean" && (value == "true" || value == "false"):
			clean[key] = value == "true"
		}
	}
	return clean, i.schema.Validate(map[string]any(clean))
}

// A Registry knows the built-in intents and those added to it. The zero
// Registry holds only the built-in ones.
type Registry struct{ added []Intent }

// With returns a registry that also knows these intents. A built-in name keeps its meaning.
func (r Registry) With(intents ...Intent) Registry {
	return Registry{added: slices.Concat(r.added, intents)}
}

// ErrErasesTape refuses broadcast.setReplayState.
var ErrErasesTape = errors.New(intentEraseTape + " erases iRacing's replay tape and is never sent; remove the step")

// Lookup finds an intent by its name in any letter case.
func (r Registry) Lookup(name string) (Intent, error) {
	if strings.EqualFold(name, intentEraseTape) {
		return Intent{}, ErrErasesTape
	}
	for _, intents := range [][]Intent{builtinIntents(), r.added} {
		for _, intent := range intents {
			if strings.EqualFold(intent.Name, name) {
				return intent, nil
			}
		}
	}
	var names []string
	for _, intent := range slices.Concat(builtinIntents(), r.added) {
		names = append(names, intent.Name)
	}
	return Intent{}, fmt.Errorf("unknown intent %q%s", name, text.Suggest(name, names))
}
