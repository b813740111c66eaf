package words

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/director/director/sequence"
)

// Untranslated says what wordings in another language leave in English. It has nothing to say of a rewording of the English.
func Untranslated(w sequence.Wordings) (notes []string) {
	if !isTranslation(w) {
		return nil
	}
	note := func(what string, topics []string) {
		const named = 15
		if slices.Sort(topics); len(topics) == 0 {
			return
		}
		list := strings.Join(topics[:min(named, len(topics))], ", ")
		if len(topics) > named {
			list += fmt.Sprintf(" and %d more", len(topics)-named)
		}
		notes = append(notes, fmt.Sprintf("the wordings seem to be in another language, and leave %s in English: %s; copy them from the built-in wordings (-print-wordings) and translate them", what, list))
	}
	var lines, labels []string
	for topic, english := range builtIn() {
		// A plain topic of the operator's stands in for a playful one that is left out.
		own, found := lookUp(w, topic)
		if !found && !strings.HasSuffix(topic, playful) || slices.Equal(own, english) && len(wordsIn(english)) > 1 {
			lines = append(lines, topic)
		}
	}
	// Many a label, such as "Pole position", is the same in other languages, so one that is in the file is taken as meant.
	for topic := range builtInLabels() {
		if _, found := lookUp(w, topic); !found {
			labels = append(labels, topic)
		}
	}
	note("some lines and captions", lines)
	note("some labels of the graphics", labels)
	return notes
}

// isTranslation reports whether few of the words in what the operator has changed are among the built-in ones.
// Any English has its share of "the", "and" and "wins". A word or two tells nothing.
func isTranslation(w sequence.Wordings) bool {
	const leastWords, englishShare = 5, 0.3
	var all, english int
	for topic, lines := range w {
		if slices.Equal(lines, everyTopic()[spelt(topic)]) {
			continue
		}
		for _, word := range wordsIn(lines) {
			if all++; vocabulary()[word] {
				english++
			}
		}
	}
	return all >= leastWords && float64(english) < englishShare*float64(all)
}

// everyTopic holds the built-in lines and labels.
var everyTopic = sync.OnceValue(func() sequence.Wordings {
	all := maps.Clone(builtIn())
	maps.Copy(all, builtInLabels())
	return all
})

// vocabulary holds the words of the built-in files, with those of their comments.
var vocabulary = sync.OnceValue(func() map[string]bool {
	known := map[string]bool{}
	for _, word := range wordsIn([]string{English, EnglishLabels}) {
		known[word] = true
	}
	return known
})

// wordsIn leaves out placeholders, and the shortest words, which many languages share.
func wordsIn(lines []string) []string {
	prose := strings.ToLower(placeholder.ReplaceAllString(strings.Join(lines, " "), " "))
	return slices.DeleteFunc(strings.FieldsFunc(prose, func(r rune) bool { return !unicode.IsLetter(r) }), func(word string) bool { return len(word) <= 2 })
}
