package words

import (
	"maps"
	"strings"
	"testing"

	"github.com/director/director/sequence"
)

func read(t *testing.T, file string) sequence.Wordings {
	t.Helper()
	w, err := Read(strings.NewReader(file), "wordings.toml")
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func TestLabelsAreTheOperatorsOrElseBuiltIn(t *testing.T) {
	l := LabelsOf(read(t, "Label_Laps = ['eine Runde', '${count} Runden']\nlabel-replay = []\nlabel-leader = 'Spitze'"))
	got := strings.Join([]string{l.Text("laps", 1), l.Text("laps", 2.5), l.Text("replay", 0), l.Text("leader", 0), l.Text("minutes", 1)}, "|")
	if want := "eine Runde|2.5 Runden||Spitze|1 minute"; got != want {
		t.Errorf("got %q; want %q", got, want)
	}
	for file, why := range map[string]string{
		"label-leadr = 'x'":               `"label-leader"`,
		"label-lap = 'Runde ${lap}'":      `the built-in one is "Lap ${count}"`,
		"label-lap = 'Runde {count}'":     "write ${count}",
		"label-leader = ['Eins', 'Zwei']": "2 forms",
		"label-leader-playful = 'Boss'":   "no topic",
	} {
		if _, err := Read(strings.NewReader(file), "f"); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("%s gives %v; want %s", file, err, why)
		}
	}
}

func TestOnlyATranslationIsToldWhatItLacks(t *testing.T) {
	const german = "winner = ['${target.name} gewinnt das Rennen!']\nstart = 'Die Ampel ist aus, ${target.name} führt.'\n"
	for file, isForeign := range map[string]bool{
		"":                      false,
		English + EnglishLabels: false,
		"order = []":            false,
		"winner = '${target.name} triumphs!'\nlabel-flag-checkered = 'Chequered flag'":                               false,
		"start = 'Lights out and away we go!'\npass = '${target.name} absolutely sends it, mugging ${second.name}!'": false,
		"winner = ['${target.name} takes the win for ${target.team}!']\ncaption-start = ['Lights out']":              false,
		german: true,
		"winner = '${target.name} remporte la course !'\nstart = 'Le départ est donné, et ${target.name} mène.'": true,
		"winner = '${target.name} wint de race!'\nstart = 'We zijn weg, en ${target.name} is de leider.'":        true,
		"winner = 'Победу одерживает ${target.name}, и это уже не в первый раз'":                                 true,
	} {
		if notes := Untranslated(read(t, file)); len(notes) == 2 != isForeign {
			t.Errorf("%.90s gives %q", file, notes)
		}
	}

	whole := sequence.Wordings{}
	for topic := range everyTopic() {
		if !strings.HasSuffix(topic, playful) {
			whole[topic] = []string{"übersetzt"}
		}
	}
	if notes := Untranslated(whole); notes != nil {
		t.Errorf("a whole translation gives %q", notes)
	}
	partial := maps.Clone(whole)
	delete(partial, "label-leader")
	delete(partial, "podium")
	partial["winner"] = builtIn()["winner"]
	if notes := Untranslated(partial); len(notes) != 2 || !strings.Contains(notes[0], ": podium, winner;") || !strings.Contains(notes[1], ": label-leader;") {
		t.Errorf("a translation with three gaps gives %q", notes)
	}
}
