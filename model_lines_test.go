package director_test

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/director/director"
	"github.com/director/director/drivers/llm"
	"github.com/director/director/executor"
	"github.com/director/director/internal/harness/racetest"
)

// A talker is a model that picks the best story, and writes a line of the usual length whenever it may.
// Every fifth answer also leaves a line for the car that is second on its list.
type talker struct {
	lines                 []string
	asked, prefix, suffix int
}

func (m *talker) Generate(_ context.Context, p llm.Prompt) (llm.Reply, error) {
	m.asked, m.prefix, m.suffix = m.asked+1, m.prefix+len(p.Prefix), m.suffix+len(p.Text)
	answer := racetest.Choose(p.Text)
	if !strings.Contains(string(p.Schema), "ttsMessage") {
		return llm.Reply{Text: answer}, nil
	}
	write := func(kind string) string {
		m.lines = append(m.lines, fmt.Sprintf("This is %s %d, and it is as long as a careful one would be.", kind, len(m.lines)))
		return m.lines[len(m.lines)-1]
	}
	answer = strings.Replace(answer, `"variables":{`, fmt.Sprintf(`"variables":{"ttsMessage":%q,`, write("line")), 1)
	if car := regexp.MustCompile(`(?m)^S2\. [a-z-]+, cars \[("[^"]*")`).FindStringSubmatch(p.Text); m.asked%5 == 0 && car != nil {
		answer = strings.Replace(answer, "{", fmt.Sprintf(`{"guidance":{"lines":[{"car":%s,"text":%q}]},`, car[1], write("aside")), 1)
	}
	return llm.Reply{Text: answer}, nil
}

func TestAModelsLinesAreSpokenOrRecorded(t *testing.T) {
	t.Parallel()
	for _, latencyMs := range []int{0, 1500} {
		var written, heard int
		for _, name := range []string{"sprint", "duo", "oval", "qualify"} {
			model := &talker{}
			s := rehearse(t, demo(t, name, 1), director.Options{Control: withExecutor(delayed{executor.NewModel(model, nil), latencyMs})})
			spoken, reasons := 0, map[string]int{}
			for _, line := range model.lines {
				fates := len(s.said(line))
				spoken += fates
				for _, a := range s.history {
					for _, u := range a.Unspoken {
						if u.Text == line && u.Reason != "" {
							fates++
							reasons[u.Reason]++
						}
					}
				}
				// The last answer may come after the end.
				if fates > 1 || fates == 0 && !strings.Contains(strings.Join(model.lines[len(model.lines)-2:], ""), line) {
					t.Errorf("%s, %d ms: %q is spoken or recorded %d times", name, latencyMs, line, fates)
				}
			}
			written, heard = written+len(model.lines), heard+spoken
			if latencyMs > 0 {
				// A line that came untrue while the model thought is no longer a valid one.
				written -= reasons["the race had changed since it was written"]
			}
			t.Logf("%s, %d ms: %d of %d spoken, %v; prompts of %d + %d bytes", name, latencyMs, spoken, len(model.lines), reasons, model.prefix/model.asked, model.suffix/model.asked)
		}
		if heard*10 < written*9 {
			t.Errorf("with answers in %d ms, only %d of %d lines were spoken", latencyMs, heard, written)
		}
	}
}
