package sequence

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Values fill placeholders, by variable name. A value keeps its JSON type when
// the placeholder is a whole string, and becomes text inside a longer one.
type Values map[string]any

var placeholder = regexp.MustCompile(`\$\{([\w.-]+)\}|\$var\(([\w.-]+)\)`)

// Resolve returns s with every ${x} and $var(x) filled, at any depth, from
// values or else the variable's default. A placeholder with neither stays, and
// its name is returned. Values are not searched for placeholders.
func Resolve(s PortableSequence, values Values) (resolved PortableSequence, missing []string) {
	f := filler{values: values, variables: s.Variables}
	s.Steps, s.Variables = slices.Clone(s.Steps), nil
	for i := range s.Steps {
		s.Steps[i].Payload = f.object(s.Steps[i].Payload)
	}
	slices.Sort(f.missing)
	return s, slices.Compact(f.missing)
}

// Placeholders returns the names of the variables that steps use, sorted.
func Placeholders(steps ...Step) []string {
	_, names := Resolve(PortableSequence{Steps: steps}, nil)
	return names
}

// Sequence returns the template as a sequence for [Resolve] to fill.
func (t *Template) Sequence() PortableSequence {
	s := PortableSequence{
		ID: t.ID, Name: t.Name, Priority: t.Priority == PriorityIncident, Steps: t.Steps, Variables: t.Variables,
		Metadata: Metadata{Source: OriginDirector, TemplateID: t.ID, TemplateName: t.Name},
	}
	if t.Source == OriginOperator {
		s.Metadata.Source = OriginLibrary
	}
	return s
}

type filler struct {
	values    Values
	variables []Variable
	missing   []string
}

func (f *filler) object(o map[string]any) map[string]any {
	o = maps.Clone(o)
	for key, value := range o {
		o[key] = f.value(value)
	}
	return o
}

func (f *filler) value(value any) any {
	switch v := value.(type) {
	case string:
		return f.text(v)
	case map[string]any:
		return f.object(v)
	case Payload:
		return f.object(v)
	case []any:
		v = slices.Clone(v)
		for i := range v {
			v[i] = f.value(v[i])
		}
		return v
	}
	return value
}

func (f *filler) text(s string) any {
	if !strings.Contains(s, "$") {
		return s
	}
	var whole any
	filled := placeholder.ReplaceAllStringFunc(s, func(match string) string {
		value := f.lookup(match[strings.IndexAny(match, "{(")+1 : len(match)-1])
		if value == nil {
			return match
		}
		if match == s {
			whole = value
		}
		return asText(value)
	})
	if whole != nil {
		return whole
	}
	return filled
}

func (f *filler) lookup(name string) any {
	if value := f.values[name]; value != nil {
		return value
	}
	for _, v := range f.variables {
		if v.Name == name && v.Default != nil {
			return v.Default
		}
	}
	f.missing = append(f.missing, name)
	return nil
}

// unfilled returns a placeholder that is left in a value, or "".
func unfilled(value any) string {
	var found string
	switch v := value.(type) {
	case string:
		if strings.Contains(v, "$") {
			found = placeholder.FindString(v)
		}
	case map[string]any:
		for _, inner := range v {
			found = max(found, unfilled(inner))
		}
	case []any:
		for _, inner := range v {
			found = max(found, unfilled(inner))
		}
	}
	return found
}
