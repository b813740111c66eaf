package words

import (
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/director/director/sequence"
)

// EnglishLabels is the file of the graphics' built-in labels.
//
//go:embed labels.toml
var EnglishLabels string

const labelPrefix = "label-"

var builtInLabels = sync.OnceValue(func() sequence.Wordings {
	w, _ := decode(strings.NewReader(EnglishLabels), "labels.toml")
	return w
})

// Labels holds the forms of each label of the graphics, by its topic without "label-".
type Labels map[string][]string

// LabelsOf returns every label: the operator's, or else the built-in one.
func LabelsOf(w sequence.Wordings) Labels {
	labels := make(Labels, len(builtInLabels()))
	for topic, forms := range builtInLabels() {
		if own, found := lookUp(w, topic); found {
			forms = append([]string{}, own...)
		}
		labels[strings.TrimPrefix(topic, labelPrefix)] = forms
	}
	return labels
}

// Text returns a label in the form for a count. The pages do the same, in labels.js.
func (l Labels) Text(name string, count float64) string {
	forms := l[name]
	if len(forms) == 0 {
		return ""
	}
	form := forms[len(forms)-1]
	if count == 1 {
		form = forms[0]
	}
	return strings.ReplaceAll(form, "${count}", strconv.FormatFloat(count, 'f', -1, 64))
}

// checkLabel allows only the placeholders of the built-in label, since no other has a value there.
func checkLabel(topic string, forms, english []string) error {
	const longest = 120
	known, most := placeholder.FindAllString(english[0], -1), 1
	if slices.Contains(known, "${count}") {
		most = 2
	}
	if len(forms) > most {
		return fmt.Errorf("the label %q has %d forms; give one, or for a ${count} the singular and the plural", topic, len(forms))
	}
	for _, form := range forms {
		if len(form) > longest {
			return fmt.Errorf("the label %q is longer than the limit of %d bytes", topic, longest)
		}
		if bare := barePlaceholder.FindStringSubmatch(form); bare != nil {
			return fmt.Errorf("the label %q has %s, which would be shown as it is; write $%[2]s", topic, bare[1])
		}
		for _, used := range placeholder.FindAllString(form, -1) {
			if !slices.Contains(known, used) {
				return fmt.Errorf("the label %q has no value for %s; the built-in one is %q", topic, used, english[0])
			}
		}
	}
	return nil
}
