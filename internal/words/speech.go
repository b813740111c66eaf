package words

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/director/director/internal/moment"
	"github.com/director/director/internal/text"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// SpeakingSec estimates how long lines take to say.
func SpeakingSec(lines []string) float64 {
	const charsPerSec = 14
	chars := 0
	for _, line := range lines {
		chars += len(line)
	}
	return float64(chars) / charsPerSec
}

// MaySpeak rations lines by the Style, and never lets one start before the last has ended.
func (m Speaker) MaySpeak(story sequence.Story) bool {
	restSec := 25.0
	switch m.Style.Talk {
	case sequence.TalkNone:
		return false
	case sequence.TalkLittle:
		restSec = 90
	case sequence.TalkMuch:
		restSec = 6
	}
	if story.Must || story.Event != "" && m.Style.Talk != sequence.TalkLittle {
		restSec = 0
	}
	for i := len(m.History) - 1; i >= 0 && !m.Timeless(); i-- {
		if a := &m.History[i]; len(a.Spoken) > 0 {
			return m.Now-a.Start >= restSec+1+SpeakingSec(a.Spoken)
		}
	}
	return true
}

// Line words a story from facts that hold at the time of the picture, or returns "".
func (m Speaker) Line(story sequence.Story, rng *rand.Rand) string {
	car := m.Car(story.Subject())
	if car == nil {
		return ""
	}
	f := facts{car: car, place: m.Place(car)}
	if len(story.Cars) > 1 {
		f.other = m.Car(story.Cars[1])
	}
	wordings := m.wordings(story, &f)
	if len(wordings) == 0 {
		return ""
	}
	other := ""
	if f.other != nil {
		other = m.SpokenName(f.other)
	}
	place := ordinal(f.place)
	if m.Classes() > 1 && car.Class != "" {
		place += " in " + text.Line(car.Class, 30)
	}
	fill := strings.NewReplacer("{a}", m.SpokenName(car), "{b}", other, "{place}", place,
		"{gap}", spokenGap(f.gapSec), "{count}", strconv.Itoa(f.count))
	first := rng.IntN(len(wordings))
	for i := range wordings {
		line := fill.Replace(wordings[(first+i)%len(wordings)])
		recent := m.History[max(0, len(m.History)-12):]
		if !slices.ContainsFunc(recent, func(a sequence.Aired) bool { return slices.Contains(a.Spoken, line) }) {
			return line
		}
	}
	return ""
}

// facts fill a wording.
type facts struct {
	car, other   *phase.Car
	place, count int
	gapSec       float64
}

func (m Speaker) SpokenName(car *phase.Car) string {
	name := car.Driver
	if d := m.Rig.Driver(car.Number); d != nil {
		name = cmp.Or(d.Name, name)
	}
	// A name must not read as a placeholder at the gate.
	return cmp.Or(text.Line(strings.ReplaceAll(name, "$", "S"), 40), "car "+text.Line(car.Number, 8))
}

func ordinal(place int) string {
	suffix := "th"
	if last := place % 10; last >= 1 && last <= 3 && place%100/10 != 1 {
		suffix = [...]string{"st", "nd", "rd"}[last-1]
	}
	return strconv.Itoa(place) + suffix
}

// spokenGap is loose enough to stay true while it is being said.
func spokenGap(seconds float64) string {
	switch {
	case seconds < 0.35:
		return "less than half a second"
	case seconds < 0.65:
		return "about half a second"
	case seconds < 1.5:
		return "about a second"
	}
	return fmt.Sprintf("about %.0f seconds", seconds)
}

// A Speaker words the stories of one moment.
type Speaker struct{ *moment.Moment }
