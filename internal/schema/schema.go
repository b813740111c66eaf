// Package schema derives JSON Schemas from Go types and validates against them.
package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	reflector "github.com/invopop/jsonschema"
	validator "github.com/santhosh-tekuri/jsonschema/v5"
)

// A Schema is compiled and immutable.
type Schema struct {
	raw      json.RawMessage
	types    map[string]string
	compiled *validator.Schema
}

// Options adjust a derived schema.
type Options struct {
	// Open allows properties that the type does not declare.
	Open bool
	// Ordered adds Gemini's propertyOrdering, since its client sorts keys.
	Ordered bool
	// Enums limits each string property of this name, at any depth, to the values given.
	Enums map[string][]string
	// Integers does the same for integer properties.
	Integers map[string][]int
	// Omit removes the optional properties of these names, at any depth.
	Omit []string
}

// For derives a flat schema, with no references, from the struct T. Fields
// without omitempty or omitzero are required.
func For[T any](o Options) (*Schema, error) {
	r := reflector.Reflector{DoNotReference: true, Anonymous: true, AllowAdditionalProperties: o.Open}
	root := r.ReflectFromType(reflect.TypeFor[T]())
	root.Version = ""
	adjust(root, o)
	raw, err := json.Marshal(root)
	if err != nil {
		return nil, err
	}
	compiler := validator.NewCompiler()
	if err := compiler.AddResource("mem:schema", bytes.NewReader(raw)); err != nil {
		return nil, err
	}
	s := &Schema{raw: raw, types: map[string]string{}}
	for p := root.Properties.Oldest(); p != nil; p = p.Next() {
		s.types[p.Key] = p.Value.Type
	}
	s.compiled, err = compiler.Compile("mem:schema")
	return s, err
}

func adjust(s *reflector.Schema, o Options) {
	if s.Items != nil {
		adjust(s.Items, o)
	}
	if s.Properties == nil {
		return
	}
	for _, name := range o.Omit {
		s.Properties.Delete(name)
	}
	var order []string
	for p := s.Properties.Oldest(); p != nil; p = p.Next() {
		order = append(order, p.Key)
		adjust(p.Value, o)
		leaf := p.Value
		if leaf.Items != nil {
			leaf = leaf.Items
		}
		for _, value := range o.Integers[p.Key] {
			leaf.Enum = append(leaf.Enum, value)
		}
		if leaf.Type == "string" {
			for _, value := range o.Enums[p.Key] {
				leaf.Enum = append(leaf.Enum, value)
			}
		}
	}
	if o.Ordered {
		s.Extras = map[string]any{"propertyOrdering": order}
	}
}

// JSON returns the schema. The caller must not change it.
func (s *Schema) JSON() json.RawMessage { return s.raw }

// TypeOf returns the JSON type of a top-level property, or "".
func (s *Schema) TypeOf(property string) string { return s.types[property] }

// Spelling returns the top-level property that equals key in any letter case, or else key.
func (s *Schema) Spelling(key string) string {
	if _, exact := s.types[key]; !exact {
		for name := range s.types {
			if strings.EqualFold(name, key) {
				return name
			}
		}
	}
	return key
}

// Validate checks a value as encoding/json decodes it, and names the first fault.
func (s *Schema) Validate(value any) error {
	err := s.compiled.Validate(value)
	fault, ok := errors.AsType[*validator.ValidationError](err)
	if !ok {
		return err
	}
	// Causes come in map order; choosing by location keeps the message stable.
	for len(fault.Causes) > 0 {
		first := fault.Causes[0]
		for _, cause := range fault.Causes {
			if cause.InstanceLocation+cause.KeywordLocation < first.InstanceLocation+first.KeywordLocation {
				first = cause
			}
		}
		fault = first
	}
	if where := strings.TrimPrefix(fault.InstanceLocation, "/"); where != "" {
		return fmt.Errorf("%s: %s", where, fault.Message)
	}
	return errors.New(fault.Message)
}

// Decode validates the JSON text and decodes it into target.
func (s *Schema) Decode(data []byte, target any) error {
	var value any
	if err := json.Unmarshal(data, &value); err != nil {
		return err
	}
	if err := s.Validate(value); err != nil {
		return err
	}
	return json.Unmarshal(data, target)
}
