package casting

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/director/director/internal/words"
	"github.com/director/director/sequence"
)

const maxLineLength = 240

// line returns the words for a story: the model's, the guidance's or the built-in ones. It is "" when the voice should rest.
func (m Caster) line(story sequence.Story, c Choice, rng *rand.Rand) string {
	if m.Style.Talk == sequence.TalkNone || !m.Rig.Serves(sequence.IntentAnnounce) && !m.Rig.Serves(sequence.IntentTalkToChat) {
		return ""
	}
	if c.Line != "" {
		return c.Line
	}
	if at := words.GuidedLine(&m.Guidance, story); at >= 0 {
		if line, whole := m.Speaker().Fill(m.Guidance.Lines[at].Text, words.Cue{Cars: story.Cars, Facts: story.Facts}); whole {
			return line
		}
	}
	restSec := words.RestSec(m.Style.Talk)
	if story.Must || story.Event != "" && m.Style.Talk != sequence.TalkLittle {
		restSec = 0
	}
	// A rig that calls the news makes a line wait for the voice, so there it may be cast while another is being spoken.
	if since, spoken := words.QuietSince(m.History); spoken && m.Now-since < restSec && (restSec > 0 || !m.CallsNews()) {
		return ""
	}
	return m.Speaker().Say(m.Cue(story), rng.IntN(1<<16))
}

// withFacts fills the names, places and gaps in a template's own words. There a car is
// named by its driver, and a variable that has a default keeps it.
func (m Caster) withFacts(s sequence.PortableSequence, story sequence.Story, c Choice) sequence.PortableSequence {
	cue := words.Cue{Cars: c.cast(story), Facts: Defaults(s.Variables, story.Facts)}
	if story.Event != "" {
		cue.Event = m.EventOf(&story)
	}
	s.Steps = FillWords(s.Steps, m.Speaker(), cue)
	return s
}

// Defaults returns the facts, and for each variable that they lack its default, unless the variable is a car.
func Defaults(variables []sequence.Variable, facts map[string]string) map[string]string {
	for _, v := range variables {
		if _, given := facts[v.Name]; v.Default != nil && !given && !strings.HasSuffix(v.Name, "Driver") && v.Name != sequence.VarMessage {
			with := map[string]string{v.Name: sequence.Payload{v.Name: v.Default}.Text(v.Name)}
			maps.Copy(with, facts)
			facts = with
		}
	}
	return facts
}

// FillWords returns the steps with facts in the place of the placeholders in all that is spoken or written.
func FillWords(steps []sequence.Step, speaker words.Speaker, cue words.Cue) []sequence.Step {
	steps = slices.Clone(steps)
	for i := range steps {
		step := &steps[i]
		speaker.Written = !strings.EqualFold(step.Intent, sequence.IntentAnnounce)
		for _, key := range [...]string{"message", "text", "detail"} {
			if text, _ := step.Payload[key].(string); strings.Contains(text, "$") && text != "${"+sequence.VarMessage+"}" {
				step.Payload = maps.Clone(step.Payload)
				step.Payload[key], _ = speaker.Fill(text, cue)
			}
		}
	}
	return steps
}
