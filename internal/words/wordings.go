// Package words turns the race into sentences. The wordings are data, in
// english.toml; a [Speaker] fills them with facts; an [Announcer] picks the news.
package words

import (
	_ "embed"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/director/director/internal/loose"
	"github.com/director/director/internal/text"
	"github.com/director/director/internal/tomlfile"
	"github.com/director/director/sequence"
)

// English is the file of built-in wordings.
//
//go:embed english.toml
var English string

// builtIn is a constant that costs too much to build twice. A test proves that the file reads.
var builtIn = sync.OnceValue(func() sequence.Wordings {
	w, _ := decode(strings.NewReader(English), "english.toml")
	return w
})

const (
	playful                 = "-playful"
	maxLines, maxLineLength = 100, 300
)

// Read reads and checks a TOML file of wordings, and calls it name in errors.
func Read(r io.Reader, name string) (sequence.Wordings, error) {
	w, err := decode(r, name)
	if err != nil {
		return nil, err
	}
	if err := Check(w); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return w, nil
}

func decode(r io.Reader, name string) (w sequence.Wordings, err error) {
	table, err := tomlfile.Read(r, name)
	if err != nil {
		return nil, err
	}
	if err := loose.Decode(table, &w, true); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return w, nil
}

// Check names each unknown topic and placeholder.
func Check(w sequence.Wordings) error {
	var faults []error
	for _, topic := range slices.Sorted(maps.Keys(w)) {
		if english, isLabel := builtInLabels()[spelt(topic)]; isLabel {
			faults = append(faults, checkLabel(topic, w[topic], english))
			continue
		}
		if _, known := builtIn()[strings.TrimSuffix(spelt(topic), playful)]; !known {
			faults = append(faults, fmt.Errorf("the wordings have no topic %q%s", topic, text.Suggest(topic, slices.Sorted(maps.Keys(everyTopic())))))
		}
		if len(w[topic]) > maxLines {
			faults = append(faults, fmt.Errorf("the topic %q has more than the limit of %d lines", topic, maxLines))
			continue
		}
		for _, line := range w[topic] {
			faults = append(faults, checkLine(topic, line))
		}
	}
	return errors.Join(faults...)
}

var barePlaceholder = regexp.MustCompile(`(?:^|[^$])(\{[\w.]+\})`)

func checkLine(topic, line string) error {
	if len(line) > maxLineLength {
		return fmt.Errorf("a line of %q is longer than the limit of %d bytes", topic, maxLineLength)
	}
	if bare := barePlaceholder.FindStringSubmatch(line); bare != nil {
		return fmt.Errorf("a line of %q has %s, which would be read out as it is; write $%[2]s", topic, bare[1])
	}
	known := append(slices.DeleteFunc(sequence.Variables(), func(name string) bool { return !isFact(name) }), "place", "count", "gap", "margin", "time", "detail")
	for _, match := range placeholder.FindAllStringSubmatch(line, -1) {
		if name := match[1] + match[2]; !slices.Contains(known, name) {
			return fmt.Errorf("a line of %q has the unknown placeholder %q%s", topic, name, text.Suggest(name, known))
		}
	}
	return nil
}

// spelt returns a topic as the built-in file spells it.
func spelt(topic string) string { return strings.ReplaceAll(strings.ToLower(topic), "_", "-") }

// lines returns the ways to put a topic: the operator's before the built-in ones, and in each the tone's before the plain ones.
func (s Speaker) lines(topic string) []string {
	for i, w := range [...]sequence.Wordings{s.Rig.Setup.Wordings, builtIn()} {
		if s.Style.Tone == sequence.TonePlayful {
			if lines, found := lookUp(w, topic+playful); found {
				return lines
			}
		}
		if lines, found := lookUp(w, topic); found && i > 0 && s.Style.Tone == sequence.TonePlayful && !s.Written {
			return slices.DeleteFunc(slices.Clone(lines), givesGap.MatchString)
		} else if found {
			return lines
		}
	}
	return nil
}

// givesGap matches a wording that a playful tone does without.
var givesGap = regexp.MustCompile(`[{.](gap|margin)\}`)

func lookUp(w sequence.Wordings, topic string) ([]string, bool) {
	if lines, found := w[topic]; found {
		return lines, true
	}
	for key, lines := range w {
		if len(key) == len(topic) && spelt(key) == topic {
			return lines, true
		}
	}
	return nil, false
}
