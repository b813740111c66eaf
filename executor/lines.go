package executor

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/director/director/internal/text"
	"github.com/director/director/internal/words"
	"github.com/director/director/sequence"
)

// silence says why no line is wanted now, or "" when one is.
func (m consultation) silence() string {
	since, spoken := words.QuietSince(m.History)
	switch {
	case m.Style.Talk == sequence.TalkNone:
		return "the Style asks for no talk"
	case !m.Rig.Serves(sequence.IntentAnnounce) && !m.Rig.Serves(sequence.IntentTalkToChat):
		return "the rig has no voice"
	case m.Style.Talk == sequence.TalkLittle && spoken && m.Now-since < words.RestSec(m.Style.Talk) && !slices.ContainsFunc(m.offered, func(s sequence.Story) bool { return s.Must }):
		return "the Style asks for little talk, and the voice has only just spoken"
	}
	return ""
}

// trusted returns a model's line about some cars. If it may not be spoken, it returns "" and enters it in the decision with the reason.
func (m consultation) trusted(d *sequence.Decision, line string, cast []string) string {
	line = text.Line(line, 240)
	why := m.silence()
	switch {
	case line == "":
		return ""
	case why != "":
	case strings.Contains(line, "$"):
		why = "it holds a placeholder"
	case m.namesOthers(line, slices.Concat(cast, m.inTheNews())):
		why = "it names someone who is not in its story, the recent events or the forecasts"
	case m.inventsCorner(line):
		why = "it names a corner that is not known"
	case m.Style.Tone == sequence.TonePlayful && gapMention.MatchString(line):
		why = "it gives a gap, and the tone is playful"
	default:
		return line
	}
	d.Unspoken = append(d.Unspoken, sequence.Unspoken{Text: line, Reason: why})
	return ""
}

var (
	gapMention    = regexp.MustCompile(`(?i)\d ?(s|secs?)\b|\b(seconds|tenths|(a|one|1) (second|tenth) (behind|ahead|back|clear|apart))\b`)
	cornerMention = regexp.MustCompile(`(?i)\bturn \d+\b`)
)

// inventsCorner reports whether a line gives a corner's number that this track's list lacks.
func (m consultation) inventsCorner(line string) bool {
	return slices.ContainsFunc(cornerMention.FindAllString(line, -1), func(corner string) bool { return m.track.Find(corner) == nil })
}

var carMention = regexp.MustCompile(`(?i)(?:#|\b(?:car|cars|number|no\.?|the)\s+#?)(\d+)\b(\s*(?:laps?|seconds?|minutes?|cars)\b|[.,]\d)?`)

// namesOthers reports whether a line names a car or a driver outside the cast.
func (m consultation) namesOthers(line string, cast []string) bool {
	for _, mention := range carMention.FindAllStringSubmatch(line, -1) {
		if mention[2] == "" && !slices.Contains(cast, mention[1]) {
			return true
		}
	}
	var ours, theirs []string
	for i := range m.Race.Cars {
		car := &m.Race.Cars[i]
		names := []string{spaced(car.Driver), spaced(m.Speaker().Name(car))}
		for part := range strings.FieldsSeq(names[0]) {
			if len(part) > 2 && !unicode.IsDigit(rune(part[0])) {
				names = append(names, " "+part+" ")
			}
		}
		if slices.Contains(cast, car.Number) {
			ours = append(ours, names...)
		} else {
			theirs = append(theirs, names...)
		}
	}
	said := spaced(line)
	return slices.ContainsFunc(theirs, func(name string) bool {
		return strings.TrimSpace(name) != "" && strings.Contains(said, name) && !slices.Contains(ours, name)
	})
}

// spaced returns the words of s in lower case, with a space on each side of each.
func spaced(s string) string {
	return " " + strings.Join(strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ") + " "
}
