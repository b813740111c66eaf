package words

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/director/director/internal/text"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

var placeholder = regexp.MustCompile(`\$\{([\w.-]+)\}|\$var\(([\w.-]+)\)`)

// afterNumberWord matches the text before a car that is meant by its number, as in "car ${targetDriver}".
var afterNumberWord = regexp.MustCompile(`(?i)(#|\b(car|cars|number|no\.?|the))\s*$`)

// Fill puts facts in the place of a text's placeholders, and reports whether it knew them all. Those that it does not know stay.
func (s Speaker) Fill(line string, cue Cue) (filled string, whole bool) {
	var out strings.Builder
	whole, from := true, 0
	for _, at := range placeholder.FindAllStringIndex(line, -1) {
		match := line[at[0]:at[1]]
		name := match[strings.IndexAny(match, "{(")+1 : len(match)-1]
		if car, isCar := strings.CutSuffix(name, "Driver"); isCar && afterNumberWord.MatchString(line[:at[0]]) {
			name = car + ".number"
		} else if isCar {
			name = car + ".name"
		}
		value := s.fact(name, cue)
		whole = whole && value != ""
		out.WriteString(line[from:at[0]] + cmp.Or(value, match))
		from = at[1]
	}
	return out.String() + line[from:], whole
}

// isFact reports whether a name of sequence.Variables is one that a wording may use.
func isFact(name string) bool {
	return strings.Contains(name, ".") && !strings.HasSuffix(name, ".line") || slices.Contains([]string{"lap", "lapsLeft", "track"}, name)
}

// fact returns the value of a placeholder, or "" when it has none.
func (s Speaker) fact(name string, cue Cue) string {
	if value, given := cue.Facts[name]; given {
		return Plain(value, 240)
	}
	if who, key, dotted := strings.Cut(name, "."); dotted {
		if car := s.cast(who, cue); car != nil && key == "corner" {
			return s.corner(car, cue)
		} else if car != nil {
			return s.carFact(car, key)
		}
		return ""
	}
	switch name {
	case "lap":
		return counted(s.Race.LeaderLap)
	case "lapsLeft":
		return counted(s.Race.LapsRemain)
	case "track":
		return Plain(s.Race.Session.Track, 60)
	case "count":
		return counted(cue.Count)
	case "place":
		return s.placeInClass(s.cast("target", cue), cue.Place)
	case "gap":
		return s.gap(cue.Sec)
	case "margin":
		return margin(cue.Sec)
	case "time":
		return s.lapTime(cue.Sec)
	}
	return ""
}

func (s Speaker) cast(who string, cue Cue) *phase.Car {
	if who == "leader" && len(s.Race.Cars) > 0 {
		return &s.Race.Cars[0]
	}
	if at := slices.Index([]string{"target", "second", "third"}, who); at >= 0 && at < len(cue.Cars) {
		car := s.Race.Car(cue.Cars[at])
		if car != nil && at < len(cue.Drivers) && cue.Drivers[at] != "" {
			car = new(*car)
			car.Driver = cue.Drivers[at]
		}
		return car
	}
	return nil
}

func (s Speaker) carFact(car *phase.Car, key string) string {
	switch key {
	case "name":
		return s.Name(car)
	case "number":
		return Plain(car.Number, 8)
	case "team":
		return Plain(car.Team, 60)
	case "class":
		return Plain(car.Class, 30)
	case "place":
		return s.placeInClass(car, Place(s.Race, car))
	case "gap":
		if next := s.inPlace(car.Class, 2); Place(s.Race, car) == 1 && next != nil {
			car = next
		}
		return s.gap(cmp.Or(car.ClassGapSec, car.GapSec))
	case "laps":
		return strconv.Itoa(car.Laps)
	case "gained":
		return strconv.Itoa(car.Gained)
	case "bestLap":
		return s.lapTime(car.BestLapSec)
	case "line":
		cue := s.Solo(car)
		if cue.Sec > 0 {
			// The leader's line names a second car, and a gap that will be stale.
			cue = About("running", car.Number)
		}
		return s.Say(cue, car.Laps)
	}
	return Plain(s.Race.CarData[car.Number][key], 240)
}

// nameSuffix matches the digits that iRacing puts on a name that is already taken.
var nameSuffix = regexp.MustCompile(`^(.+ .*\pL)\d{1,3}$`)

// Name returns what to call the driver who is in a car now.
func (s Speaker) Name(car *phase.Car) string {
	name := car.Driver
	if !s.Written {
		name = nameSuffix.ReplaceAllString(name, "$1")
	}
	if d := s.Rig.Driver(car.Number); d != nil && !s.Written {
		name = cmp.Or(d.Name, name)
	}
	if !s.Written {
		name = cmp.Or(s.Rig.Setup.League.Spoken(car.Number, car.Driver), name)
	}
	return cmp.Or(Plain(name, 40), s.part("unnamed-car", "${target.number}", Plain(car.Number, 8)))
}

// opener matches the start of a placeholder with every dollar sign before it, so that removing one cannot uncover another.
var opener = regexp.MustCompile(`\$+(\{|var\()`)

// Plain makes outside text safe inside a line: one line long, and never to be read as a placeholder.
func Plain(value string, limit int) string {
	return text.Line(opener.ReplaceAllString(value, "$1"), limit)
}

// part returns the wording of a part of a sentence, with pairs of placeholders and values put in.
func (s Speaker) part(topic string, pairs ...string) string {
	if lines := s.lines(topic); len(lines) > 0 {
		return strings.NewReplacer(pairs...).Replace(lines[0])
	}
	return ""
}

func (s Speaker) placeInClass(car *phase.Car, place int) string {
	if place <= 0 {
		return ""
	}
	word := s.part("place-beyond", "${count}", strconv.Itoa(place))
	if places := s.lines("places"); place <= len(places) {
		word = places[place-1]
	}
	if car == nil || car.Class == "" || !s.Race.Multiclass() {
		return word
	}
	return s.part("place-in-class", "${place}", word, "${target.class}", Plain(car.Class, 30))
}

// gap is loose enough to stay true while it is being said.
func (s Speaker) gap(seconds float64) string {
	switch {
	case seconds <= 0:
		return ""
	case s.Written:
		return fmt.Sprintf("%.1f s", max(0.1, seconds))
	case seconds < 0.35:
		return s.part("gap-tight")
	case seconds < 0.65:
		return s.part("gap-half")
	case seconds < 1.5:
		return s.part("gap-second")
	}
	return s.part("gap-seconds", "${count}", fmt.Sprintf("%.0f", seconds))
}

// lapTime has no colon when it is spoken, since a voice would read that out.
func (s Speaker) lapTime(seconds float64) string {
	hundredths := int(math.Round(seconds * 100))
	switch {
	case hundredths <= 0:
		return ""
	case hundredths < 6000:
		return fmt.Sprintf("%d.%02d", hundredths/100, hundredths%100)
	case !s.Written:
		topic := map[bool]string{true: "time-minute", false: "time-minutes"}[hundredths < 12000]
		return s.part(topic, "${count}", strconv.Itoa(hundredths/6000), "${margin}", fmt.Sprintf("%d.%02d", hundredths/100%60, hundredths%100))
	}
	return fmt.Sprintf("%d:%02d.%02d", hundredths/6000, hundredths/100%60, hundredths%100)
}

// margin is a number of seconds to as many decimals as it takes to tell it.
func margin(seconds float64) string {
	switch {
	case seconds < 0.0005:
		return ""
	case seconds < 0.1:
		return fmt.Sprintf("%.3f", seconds)
	}
	return fmt.Sprintf("%.1f", seconds)
}

func counted(n int) string {
	if n <= 0 {
		return ""
	}
	return strconv.Itoa(n)
}

// GuidedLine returns the index of the first of an Executor's lines that is for a story, or -1.
func GuidedLine(g *sequence.Guidance, story sequence.Story) int {
	return slices.IndexFunc(g.Lines, func(l sequence.Line) bool {
		return (l.Car == "" || slices.Contains(story.Cars, l.Car)) && (l.Story == story.Kind || l.Story == "" && story.Kind != sequence.StoryReplay)
	})
}
