package geminitest

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// CheckSchema names the places where a schema leaves the subset of JSON
// Schema that Gemini documents.
func CheckSchema(schema json.RawMessage) error {
	var root any
	if err := json.Unmarshal(schema, &root); err != nil {
		return err
	}
	return checkNode("#", root)
}

func checkNode(at string, value any) error {
	node, ok := value.(object)
	if !ok {
		return fmt.Errorf("%s: a schema must be an object", at)
	}
	_, isRef := node["$ref"]
	for _, keyword := range slices.Sorted(maps.Keys(node)) {
		if isRef && !strings.HasPrefix(keyword, "$") {
			return fmt.Errorf("%s: %s stands beside $ref", at, keyword)
		}
		if err := checkKeyword(at+"/"+keyword, keyword, node[keyword]); err != nil {
			return err
		}
	}
	return nil
}

func checkKeyword(at, keyword string, value any) error {
	list, _ := value.([]any)
	var faults []error
	switch keyword {
	case "$id", "$ref", "$anchor", "type", "format", "title", "description",
		"minItems", "maxItems", "minimum", "maximum", "required", "propertyOrdering":
	case "items":
		return checkNode(at, value)
	case "additionalProperties":
		if _, ok := value.(bool); !ok {
			return checkNode(at, value)
		}
	case "properties", "$defs":
		children, _ := value.(object)
		for _, name := range slices.Sorted(maps.Keys(children)) {
			faults = append(faults, checkNode(at+"/"+name, children[name]))
		}
	case "prefixItems", "anyOf", "oneOf":
		for i, child := range list {
			faults = append(faults, checkNode(fmt.Sprint(at, "/", i), child))
		}
	case "enum":
		if len(list) == 0 || slices.ContainsFunc(list, unfitForEnum) {
			return fmt.Errorf("%s: an enum holds numbers, or strings that are not empty", at)
		}
	default:
		return fmt.Errorf("%s: the keyword is not supported", at)
	}
	return errors.Join(faults...)
}

func unfitForEnum(value any) bool {
	text, _ := value.(string)
	_, isNumber := value.(float64)
	return text == "" && !isNumber
}
