package sequence

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A Payload is a step's arguments as encoding/json decodes them. It is open
// because a template may hold a placeholder where a number belongs.
type Payload map[string]any

// Text returns a string, or a number as text; otherwise "".
func (p Payload) Text(key string) string { return asText(p[key]) }

// Number returns a number, or the value of a numeric string; otherwise 0.
func (p Payload) Number(key string) float64 {
	n, _ := asNumber(p[key])
	return n
}

// MarshalJSON writes a nil Payload as an empty object, which clients expect.
func (p Payload) MarshalJSON() ([]byte, error) {
	if p == nil {
		return []byte("{}"), nil
	}
	return json.Marshal(map[string]any(p))
}

// Decode returns the step's payload as the intent's type T.
func Decode[T any](step Step) (T, error) {
	var typed T
	data, err := json.Marshal(step.Payload)
	if err == nil {
		err = json.Unmarshal(data, &typed)
	}
	if err != nil {
		return typed, fmt.Errorf("payload of %s: %w", step.Intent, err)
	}
	return typed, nil
}

// NewStep makes a step from a typed payload, such as [ShowLiveCam]. A payload
// that is not a JSON object is left empty, for Sanitize to refuse.
func NewStep[T any](intent string, payload T) Step {
	step := Step{Intent: intent}
	if data, err := json.Marshal(payload); err == nil && json.Unmarshal(data, &step.Payload) != nil {
		step.Payload = nil
	}
	return step
}

func asText(value any) string {
	switch v := value.(type) {
	case string:
		return v
	case bool:
		return strconv.FormatBool(v)
	}
	if n, ok := asNumber(value); ok {
		return strconv.FormatFloat(n, 'f', -1, 64)
	}
	return ""
}

func asNumber(value any) (float64, bool) {
	var n float64
	switch v := value.(type) {
	case float64:
		n = v
	case int:
		n = float64(v)
	case int64:
		n = float64(v)
	case string:
		var err error
		if n, err = strconv.ParseFloat(strings.TrimSpace(v), 64); err != nil {
			return 0, false
		}
	default:
		return 0, false
	}
	if math.IsNaN(n) || math.IsInf(n, 0) {
		return 0, false
	}
	return n, true
}
