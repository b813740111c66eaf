// Package loose reads values as people type them: keys in any letter case, a
// number for text, quoted numbers and booleans, one item for a list of one.
package loose

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-viper/mapstructure/v2"

	"github.com/director/director/internal/text"
)

// An Error is a value that does not fit, and the keys and indexes that lead to it.
type Error struct {
	Path  []string
	Cause string
}

func (e *Error) Error() string {
	if len(e.Path) == 0 {
		return e.Cause
	}
	return strings.Join(e.Path, ".") + ": " + e.Cause
}

// Under returns err as an [Error] about a value that lies under a key or an index.
func Under(key string, err error) error {
	if inner, ok := errors.AsType[*Error](err); ok {
		return &Error{append([]string{key}, inner.Path...), inner.Cause}
	}
	return &Error{[]string{key}, err.Error()}
}

// Decode stores a value, as a JSON or TOML decoder made it, in target by its
// json tags. Strict refuses unknown keys, as does a field tagged
// loose:"strict" for its own. A named string type is an
// enumeration, and is put in lower case.
func Decode(value, target any, strict bool) error {
	decoder, err := mapstructure.NewDecoder(&mapstructure.DecoderConfig{
		Result: target, TagName: "json", Squash: true, IgnoreUntaggedFields: true, WeaklyTypedInput: true,
		DecodeHook: func(from, to reflect.Value) (any, error) { return fit(from.Interface(), to, strict) },
	})
	if err == nil {
		err = decoder.Decode(value)
	}
	misfit, ok := errors.AsType[*mapstructure.DecodeError](err)
	if !ok {
		return err
	}
	err = misfit.Unwrap()
	for _, part := range slices.Backward(strings.FieldsFunc(misfit.Name(), func(r rune) bool { return strings.ContainsRune(".[]", r) })) {
		if index, notIndex := strconv.Atoi(part); notIndex == nil {
			part = strconv.Itoa(index + 1)
		}
		err = Under(part, err)
	}
	return err
}

// DecodeJSON is [Decode] for JSON text.
func DecodeJSON[T any](data []byte, target *T, strict bool) error {
	var value any
	if err := json.Unmarshal(data, &value); err != nil {
		return err
	}
	return Decode(value, target, strict)
}

// fit refuses what mapstructure would guess at, such as "" for a number, and words the refusal for the person who typed it.
func fit(value any, to reflect.Value, strict bool) (any, error) {
	t := to.Type()
	switch t.Kind() {
	case reflect.Interface, reflect.Pointer:
		return value, nil
	case reflect.Slice:
		if _, isText := value.(string); isText && reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()) {
			err := unmarshalOwn(value, to)
			return to.Interface(), err
		}
		if _, isList := value.([]any); !isList {
			return []any{value}, nil
		}
		return value, nil
	case reflect.Struct, reflect.Map:
		object, isObject := value.(map[string]any)
		_, isText := value.(string)
		switch {
		case isObject && t.Kind() == reflect.Map:
			return withTypedKeys(object, t.Key()), nil
		case isObject:
			return fitKeys(object, to, strict)
		case isText && reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()):
			return nil, unmarshalOwn(value, to)
		}
		return nil, errors.New("must be a table of keys and values")
	}
	if reflect.TypeOf(value) == t && t.PkgPath() != "" {
		return value, nil
	}
	fitted, wanted := scalar(value, t)
	if fitted == nil {
		return nil, errors.New("must be " + wanted)
	}
	return fitted, nil
}

// withTypedKeys keeps keys of a named string type from being taken for an enumeration.
func withTypedKeys(object map[string]any, key reflect.Type) any {
	if key.Kind() != reflect.String {
		return object
	}
	typed := make(map[any]any, len(object))
	for name, value := range object {
		typed[reflect.ValueOf(name).Convert(key).Interface()] = value
	}
	return typed
}

// unmarshalOwn gives a value to a type that reads JSON by itself, if this is one.
func unmarshalOwn(value any, to reflect.Value) error {
	own, ok := to.Addr().Interface().(json.Unmarshaler)
	if !ok {
		return nil
	}
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return own.UnmarshalJSON(data)
}

func scalar(value any, t reflect.Type) (fitted any, wanted string) {
	var written string
	switch v := value.(type) {
	case string:
		written = v
	case float64:
		written = strconv.FormatFloat(v, 'f', -1, 64)
	case int64, bool:
		written = fmt.Sprint(v)
	default:
		return nil, "a single value"
	}
	trimmed := strings.ToLower(strings.TrimSpace(written))
	if t == reflect.TypeFor[time.Duration]() {
		if d, err := time.ParseDuration(strings.ReplaceAll(trimmed, " ", "")); err == nil {
			return d, ""
		}
		return nil, `a time with its unit, such as "8s"`
	}
	switch t.Kind() {
	case reflect.Uint64:
		if n, err := strconv.ParseUint(trimmed, 10, 64); err == nil {
			return n, ""
		}
		return nil, "a whole number, from 0"
	case reflect.String:
		if t.PkgPath() != "" {
			return trimmed, ""
		}
		return written, ""
	case reflect.Bool:
		if b, err := strconv.ParseBool(trimmed); err == nil {
			return b, ""
		}
		return nil, "true or false"
	}
	n, err := strconv.ParseFloat(trimmed, 64)
	if err != nil || !(math.Abs(n) < 1e15) {
		return nil, fmt.Sprintf("a number, not %q", text.Line(written, 40))
	}
	if t.Kind() != reflect.Float64 {
		return int64(math.Round(n)), ""
	}
	return n, ""
}

// fitKeys spells a table's keys as a struct does. Those that it lacks are refused, or left to its UnmarshalJSON.
func fitKeys(object map[string]any, to reflect.Value, strict bool) (any, error) {
	known, unknown := make(map[string]any, len(object)), map[string]any{}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		name, inner, names := field(to.Type(), key)
		var err error
		switch _, twice := known[name]; {
		case twice:
			err = fmt.Errorf("%s is given twice; keep one", name)
		case inner.Type == nil && strict:
			err = errors.New("unknown key" + text.Suggest(key, names))
		case inner.Type == nil:
			unknown[key] = object[key]
			continue
		case inner.Tag.Get("loose") == "strict" && !strict:
			err = Decode(object[key], reflect.New(inner.Type).Interface(), true)
		}
		if known[name] = object[key]; err != nil {
			return nil, Under(key, err)
		}
	}
	return known, unmarshalOwn(unknown, to)
}

// field finds what a key means in a struct. When it means nothing, it lists the keys that do.
func field(t reflect.Type, key string) (name string, inner reflect.StructField, names []string) {
	for _, f := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue
		}
		if text.Squash(name) == text.Squash(key) {
			return name, f, nil
		}
		names = append(names, name)
	}
	return key, inner, names
}
