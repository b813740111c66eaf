package director_test

import (
	"flag"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/director/director"
	"github.com/director/director/internal/harness/racegen"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/internal/harness/testenv"
	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

var wordSeeds = flag.Uint64("word-seeds", 1, "how many races of each kind to check the spoken lines of")

// TestEverySpokenLineIsTrue reads each line of whole broadcasts back into its topic and
// facts, and checks those against the generator, which knows nothing of the director's timing.
func TestEverySpokenLineIsTrue(t *testing.T) {
	testenv.WholeRaces(t)
	grammar := newGrammar(t)
	much := sequence.Style{Talk: sequence.TalkMuch}
	playful := sequence.Style{Talk: sequence.TalkMuch, Tone: sequence.TonePlayful, Featured: []string{"4", "07"}}
	heard := map[string]int{}
	for name, c := range map[string]struct {
		race  racegen.Options
		style sequence.Style
	}{
		"sprint":     {racegen.Options{Cars: 16, Laps: 8, TwoWide: true}, much},
		"timed":      {racegen.Options{Cars: 12, Minutes: 14, Stops: 1, DriverSwaps: true}, sequence.Style{}},
		"classes":    {racegen.Options{Cars: 18, Classes: 3, Laps: 10, Stops: 1, DriverSwaps: true, RollingStart: true}, much},
		"oval":       {racegen.Options{Cars: 28, Laps: 60, Oval: true, Stops: 1, Cautions: phase.FullCautions}, much},
		"playful":    {racegen.Options{Cars: 10, Laps: 6, Cautions: phase.FullCautions}, playful},
		"joined":     {racegen.Options{Cars: 12, Laps: 8, JoinSec: 300}, much},
		"qualifying": {racegen.Options{Cars: 10, Minutes: 10, Type: phase.Qualify}, much},
	} {
		for seed := range *wordSeeds {
			t.Run(fmt.Sprint(name, seed+1), func(t *testing.T) {
				// Telemetry that loses cars leaves the order unknowable at times.
				c.race.Seed, c.race.Hz, c.race.Official, c.race.NoGlitches = seed+1, 5, true, true
				truth := newChronicle(racetest.Must(racegen.Custom(c.race))(t))
				for _, line := range listen(t, truth, c.style) {
					topic, err := truth.verify(grammar.read(line.text), line)
					if heard[topic]++; err != nil {
						t.Errorf("at %.1f s, %q: %v", line.at, line.text, err)
					}
				}
			})
		}
	}
	t.Log(heard)
	for _, topic := range []string{
		"grid-front", "start", "restart", "pass", "leader", "order", "fastest-lap", "incident", "pit-from",
		"driver-swap", "laps-to-go", "last-lap", "winner", "class-winner", "podium", "provisional-pole", "pole",
		"winning-margin", "rejoin-forecast", "gap-ahead", "quicker", "stint", "laps-led", "improves", "lap-forecast", "time-sheet",
	} {
		if heard[topic] == 0 && !strings.Contains(flag.Lookup("test.run").Value.String(), "/") {
			t.Errorf("no broadcast had a line on %s", topic)
		}
	}
}

func TestEachRaceNamesItsWinnerOnce(t *testing.T) {
	testenv.WholeRaces(t)
	grammar := newGrammar(t)
	for seed := range 6 * *wordSeeds {
		race := racegen.Options{Seed: seed, Cars: 12, Classes: 1 + int(seed%3), Laps: 4, Hz: 4, Oval: seed%6 == 3, Official: seed%2 == 0}
		truth := newChronicle(racetest.Must(racegen.Custom(race))(t))
		var got, want []string
		for _, line := range listen(t, truth, sequence.Style{Talk: []sequence.Talk{sequence.TalkLittle, sequence.TalkMuch}[seed/3%2]}) {
			for _, r := range grammar.read(line.text) {
				if r.topic == "winner" || r.topic == "class-winner" {
					got = append(got, r.facts["target.name"])
				}
			}
		}
		final := truth.instants[len(truth.instants)-1]
		for _, s := range final.field {
			if final.place(s) == 1 {
				want = append(want, s.Driver)
			}
		}
		if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
			t.Errorf("%+v: the winners named are %q, want %q", race, got, want)
		}
	}
}

func TestALeaderWhoDropsOutOfTheTimingIsNotSaidToBePassed(t *testing.T) {
	for name, c := range map[string]struct {
		gain               func(float64) float64
		backAt             float64
		inherited, changes int
	}{
		"and comes back in front":           {nil, 140, 0, 0},
		"for good":                          {nil, 999, 1, 0},
		"and comes back to retake the lead": {racetest.Sum(racetest.Ramp(60, 140, -200), racetest.Ramp(200, 220, 100)), 140, 0, 2},
	} {
		s := racetest.NewScript(6, 260)
		s.Gain["1"], s.Edit = c.gain, between(60, c.backAt, func(f *timing.Frame) { f.Cars[0].Present = false })
		grammar, heard := newGrammar(t), map[string]int{}
		for _, a := range rehearse(t, s, director.Options{}).history {
			for _, line := range a.Spoken {
				for _, r := range grammar.read(line) {
					heard[r.topic]++
				}
			}
		}
		if heard["lead-inherited"] != c.inherited || heard["lead-change"] != c.changes {
			t.Errorf("%s: %v", name, heard)
		}
	}
}

func TestALeadThatChangedLongAgoIsToldOnceAndNotAsAPass(t *testing.T) {
	// Car 2 takes the lead in the pit lane, and stands there too long for that to be news when it leaves.
	s := racetest.NewScript(4, 200)
	s.Gain["2"] = overtake(70)
	s.Edit = between(60, 130, func(f *timing.Frame) { f.Cars[0].Pit, f.Cars[1].Pit = true, true })
	show := rehearse(t, s, director.Options{})
	if len(show.said("takes the lead"))+len(show.said("A new leader")) > 0 || len(show.said("changed hands"))+len(show.said("leads now")) != 1 {
		t.Error(show.rundown())
	}
}

func TestNoLineIsBegunAsTheCameraLeavesItsStory(t *testing.T) {
	t.Parallel()
	style := sequence.Style{Talk: sequence.TalkMuch, Pace: 2}
	grammar, lines := newGrammar(t), 0
	for seed := range uint64(4) {
		s := rehearse(t, demo(t, "sprint", seed), director.Options{Config: director.Config{Style: style}})
		for i, a := range s.history[1:] {
			for j, line := range a.Spoken {
				read := grammar.read(line)
				if len(read) == 0 || a.SpokenAt[j] > a.Start+0.1 || !strings.HasPrefix(read[0].topic, "fight") && read[0].topic != "pass" {
					continue
				}
				named := func(number string) bool { return strings.Contains(line, s.raceAt(a.Start).Car(number).Driver) }
				if lines++; !slices.ContainsFunc(a.Story.Cars, named) && slices.ContainsFunc(s.history[i].Story.Cars, named) {
					t.Errorf("seed %d, %.1f s: %q over %q", seed, a.Start, line, a.Reason)
				}
			}
		}
	}
	if lines < 50 {
		t.Errorf("only %d sequences opened with a line about a fight", lines)
	}
}

// A spokenLine is a line, and the picture that it began over.
type spokenLine struct {
	text string
	at   float64
	// replayed is the part of the race that its sequence replays, if any.
	replayed [2]float64
}

func listen(t *testing.T, truth *chronicle, style sequence.Style) (lines []spokenLine) {
	history := racetest.Must(director.Rehearse(t.Context(), truth.tape.Play(), &director.Options{Config: director.Config{Style: style}}))(t)
	for _, a := range history {
		var replayed [2]float64
		for i, shot := range a.Shots {
			until := a.End
			if i+1 < len(a.Shots) {
				until = a.Shots[i+1].Time
			}
			if shot.Replay() && replayed[1] == 0 {
				replayed[0] = shot.ReplayOf
			}
			if shot.Replay() {
				replayed = [2]float64{min(replayed[0], shot.ReplayOf), max(replayed[1], shot.Showing(until))}
			}
		}
		for i, text := range a.Spoken {
			lines = append(lines, spokenLine{text, a.SpokenAt[i], replayed})
		}
	}
	return lines
}

// A grammar reads lines back, by the built-in wordings.
type grammar []wording

type wording struct {
	topic   string
	pattern *regexp.Regexp
	// names are those of the pattern's groups.
	names []string
}

// A reading is one way to understand a line.
type reading struct {
	topic string
	facts map[string]string
}

func newGrammar(t *testing.T) (g grammar) {
	english := racetest.Must(words.Read(strings.NewReader(words.English), "english.toml"))(t)
	groups := map[string]string{
		"name": `\p{Lu}\pL+ \p{Lu}[\pL']+`, "class": `\p{Lu}\pL+`, "number": `\d+`, "count": `\d+`, "lap": `\d+`, "time": `(?:\d+ minutes? )?[\d.]+`,
		"margin": `[\d.]+`, "detail": `.+`, "team": `.+`,
		"place": `(?:P\d+|` + strings.Join(ordinals, "|") + `)(?: in \p{Lu}\pL+)?`, "gap": `(?:less than|about) [\w ]+ seconds?`,
	}
	placeholder := regexp.MustCompile(`\\\$\\\{(.+?)\\\}`)
	for _, key := range slices.Sorted(maps.Keys(english)) {
		for _, line := range english[key] {
			if !strings.ContainsAny(line[len(line)-1:], ".!?") {
				continue // a caption, or a part of a sentence
			}
			w := wording{topic: strings.TrimSuffix(key, "-playful")}
			w.pattern = regexp.MustCompile("^" + placeholder.ReplaceAllStringFunc(regexp.QuoteMeta(line), func(quoted string) string {
				name := strings.Trim(strings.ReplaceAll(quoted, `\`, ""), "${}")
				w.names = append(w.names, name)
				return "(" + groups[name[strings.LastIndex(name, ".")+1:]] + ")"
			}) + "$")
			g = append(g, w)
		}
	}
	return g
}

func (g grammar) read(line string) (readings []reading) {
	for _, w := range g {
		if match := w.pattern.FindStringSubmatch(line); match != nil {
			r := reading{w.topic, map[string]string{}}
			for i, name := range w.names {
				r.facts[name] = match[i+1]
			}
			readings = append(readings, r)
		}
	}
	return readings
}

var ordinals = strings.Fields(`first second third fourth fifth sixth seventh eighth ninth tenth
	eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth`)
