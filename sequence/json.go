package sequence

import (
	"encoding/json"
	"maps"
	"reflect"
	"strings"
)

// MarshalJSON writes prose alone as a string.
func (a Applicability) MarshalJSON() ([]byte, error) {
	if a.Score == 0 && reflect.ValueOf(a.Conditions).IsZero() {
		return json.Marshal(a.Description)
	}
	type plain Applicability
	return json.Marshal(plain(a))
}

// UnmarshalJSON reads a string or an object.
func (a *Applicability) UnmarshalJSON(data []byte) error {
	if len(data) > 0 && data[0] == '"' {
		*a = Applicability{}
		return json.Unmarshal(data, &a.Description)
	}
	type plain Applicability
	return json.Unmarshal(data, (*plain)(a))
}

// MarshalJSON writes the known keys and Extra as one object.
func (m Metadata) MarshalJSON() ([]byte, error) {
	type plain Metadata
	return marshalOpen(plain(m), m.Extra)
}

// UnmarshalJSON keeps unknown keys in Extra.
func (m *Metadata) UnmarshalJSON(data []byte) (err error) {
	type plain Metadata
	m.Extra, err = unmarshalOpen(data, (*plain)(m))
	return err
}

// MarshalJSON writes the known keys and Extra as one object.
func (m StepMetadata) MarshalJSON() ([]byte, error) {
	type plain StepMetadata
	return marshalOpen(plain(m), m.Extra)
}

// UnmarshalJSON keeps unknown keys in Extra.
func (m *StepMetadata) UnmarshalJSON(data []byte) (err error) {
	type plain StepMetadata
	m.Extra, err = unmarshalOpen(data, (*plain)(m))
	return err
}

func marshalOpen[T any](known T, extra map[string]json.RawMessage) ([]byte, error) {
	data, err := json.Marshal(known)
	if err != nil || len(extra) == 0 {
		return data, err
	}
	all := maps.Clone(extra)
	if err := json.Unmarshal(data, &all); err != nil {
		return nil, err
	}
	return json.Marshal(all)
}

func unmarshalOpen[T any](data []byte, known *T) (map[string]json.RawMessage, error) {
	var extra map[string]json.RawMessage
	if err := json.Unmarshal(data, known); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, &extra); err != nil {
		return nil, err
	}
	for field := range reflect.TypeFor[T]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		maps.DeleteFunc(extra, func(key string, _ json.RawMessage) bool { return strings.EqualFold(key, name) })
	}
	if len(extra) == 0 {
		return nil, nil
	}
	return extra, nil
}
