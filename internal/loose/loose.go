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
	fitted, err := fitter{strict}.fit(value, reflect.TypeOf(target), nil)
	if err != nil {
		return err
	}
	data, err := json.Marshal(fitted)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, target)
}

// DecodeJSON is [Decode] for JSON text.
func DecodeJSON[T any](data []byte, target *T, strict bool) error {
	var value any
	if err := json.Unmarshal(data, &value); err != nil {
		return err
	}
	return Decode(value, target, strict)
}

type fitter struct{ strict bool }

func (f fitter) fit(value any, t reflect.Type, path []string) (any, error) {
	if value == nil || t.Kind() == reflect.Interface {
		return value, nil
	}
	switch t.Kind() {
	case reflect.Pointer:
		return f.fit(value, t.Elem(), path)
	case reflect.Struct, reflect.Map:
		if object, ok := value.(map[string]any); ok {
			return f.object(object, t, path)
		}
		if _, ok := value.(string); ok && reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()) {
			return value, nil
		}
		return nil, &Error{path, "must be a table of keys and values"}
	case reflect.Slice:
		list, ok := value.([]any)
		if !ok {
			list = []any{value}
		}
		for i := range list {
			var err error
			if list[i], err = f.fit(list[i], t.Elem(), append(slices.Clip(path), strconv.Itoa(i+1))); err != nil {
				return nil, err
			}
		}
		return list, nil
	}
	fitted, wanted := scalar(value, t)
	if fitted == nil {
		return nil, &Error{path, "must be " + wanted}
	}
	return fitted, nil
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

func (f fitter) object(object map[string]any, t reflect.Type, path []string) (any, error) {
	fitted := make(map[string]any, len(object))
	for _, key := range slices.Sorted(maps.Keys(object)) {
		at := append(slices.Clip(path), key)
		name, inner, names := field(t, key)
		if _, twice := fitted[name]; twice {
			return nil, &Error{at, fmt.Sprintf("%s is given twice; keep one", name)}
		}
		var err error
		switch {
		case inner.Type != nil:
			fitted[name], err = fitter{f.strict || inner.Tag.Get("loose") == "strict"}.fit(object[key], inner.Type, at)
		case f.strict:
			err = &Error{at, "unknown key" + text.Suggest(key, names)}
		default:
			fitted[key] = object[key]
		}
		if err != nil {
			return nil, err
		}
	}
	return fitted, nil
}

// field finds what a key means in a struct or a map. When it means nothing, it lists the keys that do.
func field(t reflect.Type, key string) (name string, inner reflect.StructField, names []string) {
	if t.Kind() == reflect.Map {
		return key, reflect.StructField{Type: t.Elem()}, nil
	}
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
