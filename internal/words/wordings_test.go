package words

import (
	"strings"
	"testing"

	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

func TestTheBuiltInWordingsRead(t *testing.T) {
	if w, err := Read(strings.NewReader(English), "english.toml"); err != nil || len(w) == 0 || len(builtIn()) < len(w) {
		t.Errorf("%d topics, of which %d are built in: %v", len(w), len(builtIn()), err)
	}
}

func FuzzWordings(f *testing.F) {
	f.Add(`winner = ["${target.name} wins from ${second.name}!"]` + "\norder = []")
	f.Add("Caption_Start = 'Go'\nplaces = [\"${place}\"]\nunnamed-car = ['${target.name}']")
	race := phase.RaceContext{Cars: []phase.Car{{Number: "1", Position: 1}, {Number: "2", Driver: "Ben Orrow", Position: 2}}}
	f.Fuzz(func(t *testing.T, file string) {
		w, err := Read(strings.NewReader(file), "wordings.toml")
		if err != nil && !strings.Contains(err.Error(), "wordings.toml") {
			t.Errorf("the error does not name the file: %v", err)
		}
		s := Speaker{Race: &race, Rig: &sequence.Rig{Setup: sequence.Setup{Wordings: w}}, Style: &sequence.Style{}}
		for topic := range w {
			if line := s.Say(Cue{Topic: spelt(topic), Cars: []string{"1", "2"}, Place: 1, Count: 2, Sec: 3}, 0); len(line) > 100*maxLineLength {
				t.Errorf("%q grew to %d bytes", topic, len(line))
			}
		}
	})
}
