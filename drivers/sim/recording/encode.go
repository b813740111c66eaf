package recording

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/director/director/phase/timing"
)

func encodeSession(s timing.Session) ([]byte, error) {
	if s.Cars == nil {
		s.Cars = []timing.Entry{}
	}
	return json.Marshal(struct {
		Format  int            `json:"format"`
		Session timing.Session `json:"session"`
	}{format, s})
}

// appendFrame leaves out what is zero, except the arrays that every frame has.
func appendFrame(b []byte, f *timing.Frame) []byte {
	b = appendNumber(append(b, `{"t":`...), f.Time)
	if f.State != "" {
		b = appendText(append(b, `,"state":`...), string(f.State))
	}
	separator := `,"flags":[`
	for _, flag := range namedFlags(&f.Flags) {
		if *flag.shown {
			b, separator = appendText(append(b, separator...), flag.name), ","
		}
	}
	if separator == "," {
		b = append(b, ']')
	}
	if f.LapsRemain != 0 {
		b = appendNumber(append(b, `,"lapsRemain":`...), float64(f.LapsRemain))
	}
	if f.TimeRemainSec != 0 {
		b = appendNumber(append(b, `,"timeRemainSec":`...), f.TimeRemainSec)
	}
	if f.Rain {
		b = append(b, `,"rain":true`...)
	}
	if f.Wet {
		b = append(b, `,"wet":true`...)
	}
	if f.OnCamera != "" {
		b = appendText(append(b, `,"onCamera":`...), f.OnCamera)
	}
	for _, c := range columns {
		// The array of best laps says by being there that the simulator times them.
		c.always = c.always || c.key == "bestLapSec" && f.TimesLaps
		b = c.append(b, f.Cars)
	}
	b = appendTexts(b, "penalty", f.Cars, func(s timing.Sample) string { return string(penaltyNamed(string(s.Penalty))) })
	b = appendTexts(b, "tyres", f.Cars, func(s timing.Sample) string { return s.Tyres })
	return append(b, '}')
}

// A column is one of a frame's arrays.
type column struct {
	key    string
	always bool
	// counts says which cars have a value. The others get blank.
	counts func(timing.Sample) bool
	blank  string
	value  func(timing.Sample) float64
}

var columns = [...]column{
	{"laps", true, hasLaps, "null", func(s timing.Sample) float64 { return float64(s.Laps) }},
	{"pct", true, inWorld, "null", func(s timing.Sample) float64 { return s.Pct }},
	{"pit", true, inWorld, "0", func(s timing.Sample) float64 { return bit(s.Pit) }},
	{"offTrack", false, inWorld, "0", func(s timing.Sample) float64 { return bit(s.OffTrack) }},
	{"lastLapSec", false, anyCar, "", func(s timing.Sample) float64 { return s.LastLapSec }},
	{"bestLapSec", false, anyCar, "", func(s timing.Sample) float64 { return s.BestLapSec }},
	{"position", false, anyCar, "", func(s timing.Sample) float64 { return float64(s.Position) }},
	{"retired", false, anyCar, "", func(s timing.Sample) float64 { return bit(s.Retired) }},
	{"finished", false, anyCar, "", func(s timing.Sample) float64 { return bit(s.Finished) }},
	{"accident", false, anyCar, "", func(s timing.Sample) float64 { return bit(s.Accident) }},
	{"invalid", false, anyCar, "", func(s timing.Sample) float64 { return bit(s.Invalid) }},
}

func anyCar(timing.Sample) bool { return true }

func inWorld(s timing.Sample) bool { return s.Present }

func hasLaps(s timing.Sample) bool { return s.Present || s.Position > 0 }

func (c column) append(b []byte, cars []timing.Sample) []byte {
	if !c.always && !slices.ContainsFunc(cars, func(s timing.Sample) bool { return c.counts(s) && c.value(s) != 0 }) {
		return b
	}
	b = append(append(append(b, `,"`...), c.key...), `":[`...)
	for i, car := range cars {
		if i > 0 {
			b = append(b, ',')
		}
		if c.counts(car) {
			b = appendNumber(b, c.value(car))
		} else {
			b = append(b, c.blank...)
		}
	}
	return append(b, ']')
}

// appendTexts adds an array of text, unless no car has any.
func appendTexts(b []byte, key string, cars []timing.Sample, of func(timing.Sample) string) []byte {
	if !slices.ContainsFunc(cars, func(s timing.Sample) bool { return of(s) != "" }) {
		return b
	}
	b = append(append(append(b, `,"`...), key...), `":[`...)
	for i, car := range cars {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendText(b, of(car))
	}
	return append(b, ']')
}

func bit(set bool) float64 {
	if set {
		return 1
	}
	return 0
}

// appendNumber writes the fewest digits that read back as x.
func appendNumber(b []byte, x float64) []byte {
	if n := int64(x); float64(n) == x {
		return strconv.AppendInt(b, n, 10)
	}
	if math.Abs(x) >= 1 { // 'g' would give a Unix time an exponent
		return strconv.AppendFloat(b, x, 'f', -1, 64)
	}
	return strconv.AppendFloat(b, x, 'g', -1, 64)
}

func appendText(b []byte, s string) []byte {
	if !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		return append(append(append(b, '"'), s...), '"')
	}
	quoted, _ := json.Marshal(s) // a string cannot fail
	return append(b, quoted...)
}
