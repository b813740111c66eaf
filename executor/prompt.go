package executor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/director/director/internal/ask"
	"github.com/director/director/internal/casting"
	"github.com/director/director/phase"
	"github.com/director/director/phase/corners"
	"github.com/director/director/sequence"
)

const (
	listedCars, listedStories, listedHistory = 20, 12, 6

	guidelines = `- Choose one of the CANDIDATES, and one of the stories listed beside it. A story marked MUST comes before all others.
- Set targetDriver, and secondDriver if the template has one, to that story's car numbers, exactly as written: "7" and "07" are two cars.
- The stories are in the order that suits a viewer. Stay with a fight until it is settled, but change the template. Otherwise do not repeat the last driver.
- No caution or pace car template under green, no victory outside a race, no battle or pit stop unless there is one.
- When the primary featured driver is off the track or in the pits, cover the field.
- durationMs is the length of the whole sequence, within the template's range. Code times each shot.
- Set cameraGroup only for a template that has it among its shots.
- ttsMessage is one short sentence, if TALK asks for one. Follow the template's announcer, or tell of the RECENT EVENTS or the FORECASTS.
  Name only drivers who are in those or in the story, and no corner but those given. Say a forecast as likely, and never as a fact.
  Of a car in trouble, give no place but the one that it had. Say nothing that has been said. Code calls the start, flags, lead changes and the winner.
- guidance is optional, and steers the cuts that are made before your next answer. Use it for what the notes and the briefing want:
  weights for cars and kinds of story (1 is neutral), templates to prefer by index, lines to say when a car is next shown, and how many seconds it holds.
  Each answer replaces it, but its lines wait until they are spoken, so they must not give places or gaps.
`
)

// prefix is the part of the prompt that changes only with the plan or the notes.
func (m consultation) prefix(knowledge string) string {
	var p ask.Page
	p.Line("You direct the live television coverage of a sim race. Each time you are asked, pick the next template and cast it, as JSON.")
	p.Line(ask.DataRule)
	p.Section("TEMPLATES")
	for i := range m.Plan.Templates {
		t := &m.Plan.Templates[i]
		p.Line("%d. %s, for %s", i, ask.Quote(t.Name), ask.QuoteUpTo(t.Applicability.Description, 200))
		p.Line("   %d to %d ms, shots %s", t.DurationRange.Min, t.DurationRange.Max, ask.QuoteUpTo(shots(t), 400))
		if n := t.Narrative; n != (sequence.Narrative{}) {
			p.Line("   arc %s, approach %s, announcer %s", ask.Quote(n.Arc), ask.QuoteUpTo(n.BuildStrategy, 300), ask.QuoteUpTo(n.TTSGuidance, 300))
		}
	}
	p.Section("BROADCAST KNOWLEDGE")
	p.Line("%s", knowledge)
	p.Section("GUIDELINES")
	p.WriteString(guidelines)
	p.Line("- The tone is %s.", cmp.Or(m.Style.Tone, sequence.ToneNeutral))
	if m.Style.Tone == sequence.TonePlayful {
		p.Line("- Give no gaps or times.")
	}
	for _, wish := range m.Style.Advisory {
		p.Line("- The operator would like: %s", ask.QuoteUpTo(wish, 300))
	}
	p.Prose("RACE DIRECTOR'S NOTES", m.Notes, "This is how the centre likes to direct. It outranks the general guidance above.")
	return p.String()
}

// shots sums up a template's steps, with a semicolon for each wait.
func shots(t *sequence.Template) string {
	bare := strings.NewReplacer("${", "", "$var(", "", "}", "", ")", "", "role:", "")
	var all, shot []string
	for _, step := range t.Steps {
		field := func(key string) string { return bare.Replace(step.Payload.Text(key)) }
		switch step.Intent {
		case sequence.IntentWait:
			all, shot = append(all, strings.Join(shot, ", ")), nil
		case sequence.IntentShowLiveCam:
			shot = append(shot, field("camGroup")+" on "+field("carNum"))
		case sequence.IntentReplay:
			shot = append(shot, "replay, "+field("camGroup")+" on "+field("carNum"))
		case sequence.IntentSwitchScene:
			shot = append(shot, "scene "+field("sceneName"))
		case sequence.IntentCompose:
			shot = append(shot, field("layout")+" screen")
		case sequence.IntentShowOverlay:
			shot = append(shot, field("overlayId")+" graphic")
		case sequence.IntentAnnounce:
			shot = append(shot, "line")
		}
	}
	return strings.Join(all, "; ")
}

func (m consultation) isOffered(number string) bool {
	return slices.ContainsFunc(m.offered, func(s sequence.Story) bool { return slices.Contains(s.Cars, number) })
}

// listed returns the top 20 cars, and every other that is featured, in a story or in the news.
func (m consultation) listed() []*phase.Car {
	var cars []*phase.Car
	news := m.inTheNews()
	for i := range m.Race.Cars {
		car := &m.Race.Cars[i]
		if i < listedCars || m.IsFeatured(car.Number) || m.isOffered(car.Number) || slices.Contains(news, car.Number) {
			cars = append(cars, car)
		}
	}
	return cars
}

// suffix is the race as it stands.
func (m consultation) suffix(candidates []int) string {
	var p ask.Page
	m.writeRace(&p)
	writeFacts(&p, "RECENT EVENTS, oldest first", m.events)
	writeFacts(&p, "FORECASTS", m.forecasts)
	p.Section("FEATURED DRIVERS")
	for _, number := range m.Featured {
		p.Line("- car %s: %s", ask.Quote(number), strings.ToUpper(m.WhereIs(number)))
	}
	if len(m.Featured) == 0 {
		p.Line("None.")
	} else if m.WhereIs(m.Featured[0]) != casting.OnTrack {
		p.Line("The primary driver is not on track: cover the field.")
	}
	p.Section("RECENTLY ON AIR, oldest first")
	for _, a := range m.History[max(0, len(m.History)-listedHistory):] {
		p.Line("- %s, cars [%s], %.0f s, said [%s]", ask.Quote(a.Sequence.Name), ask.QuoteAll(a.Story.Cars), m.EndOf(&a)-a.Start, ask.QuoteAll(a.Spoken))
	}
	for _, f := range m.Feedback[max(0, len(m.Feedback)-listedHistory):] {
		p.Line("- the operator's verdict on %s with cars [%s]: %s", ask.Quote(f.TemplateID), ask.QuoteAll(f.Story.Cars), ask.Quote(f.Kind))
	}
	m.writeTalk(&p)
	p.Prose("SESSION BRIEFING", m.Summary, "This is what today's broadcast is about. Where it and the notes conflict, it outranks them.")
	p.Section("STORIES, best first")
	// The best of each kind is listed however far down it comes.
	var offered []sequence.Story
	for i, s := range m.offered {
		if i < listedStories || !slices.ContainsFunc(offered, func(o sequence.Story) bool { return o.Kind == s.Kind }) {
			offered = append(offered, s)
			p.Line("S%d. %s, cars [%s]%s", len(offered), s.Kind, ask.QuoteAll(s.Cars), m.about(&s))
		}
	}
	p.Section("CANDIDATES (templateIndex, name: stories)")
	for _, index := range candidates {
		var told []string
		for i, s := range offered {
			if m.Tells(&m.Plan.Templates[index], s) {
				told = append(told, fmt.Sprintf("S%d", i+1))
			}
		}
		if len(told) > 0 {
			p.Line("- %d, %s: %s", index, ask.Quote(m.Plan.Templates[index].Name), strings.Join(told, " "))
		}
	}
	return p.String()
}

// about adds to a story's line of the prompt: the event that it shows, and whether it must be shown.
func (m consultation) about(s *sequence.Story) (more string) {
	// A story that was chosen with a delay may be of an event that the picture has yet to show.
	if s.Event != "" && !s.Ahead && s.Time <= m.Now {
		more = ": " + m.describe(m.EventOf(s))
	}
	if s.Must {
		more += ", MUST"
	}
	return more
}

func (m consultation) writeTalk(p *ask.Page) {
	p.Section("TALK")
	switch {
	case m.silence() != "":
		p.Line("Write no line.")
	case m.Style.Talk == sequence.TalkLittle:
		p.Line("Little: write a line only if it matters.")
	case m.Style.Talk == sequence.TalkMuch:
		p.Line("Much: write a line of up to 30 words.")
	default:
		p.Line("Write a line of up to 18 words.")
	}
	for _, l := range m.Guidance.Lines {
		p.Line("- waiting for car %s: %s", ask.Quote(l.Car), ask.Quote(l.Text))
	}
}

func (m consultation) writeRace(p *ask.Page) {
	r, s := m.Race, m.Race.Session
	p.Section("RACE")
	p.Line("- session %s, track %s, series %s, caution rule %s", ask.Quote(cmp.Or(s.Type, phase.Race)), ask.Quote(s.Track), ask.Quote(s.Series), ask.Quote(s.Cautions))
	flags := slices.DeleteFunc([]string{"green", "caution", "white", "checkered"}, func(flag string) bool { return !m.FlagIsOut(flag) })
	if r.Flags.Red {
		flags = append(flags, "red")
	}
	p.Line("- phase %s, intensity %.1f, flags [%s], rain %t", m.Phase, phase.Intensity(r), strings.Join(flags, " "), r.Rain)
	p.Line("- leader's lap %d, laps left %d, seconds left %.0f, usual lap %.1f s (0 is unknown)", r.LeaderLap, r.LapsRemain, r.TimeRemainSec, r.LapSec)
	p.Line("- on camera: car %s", ask.Quote(cmp.Or(r.OnCamera, m.Shot.Car)))
	p.Section("LEADERBOARD (class position, car, driver, class, gap ahead, last lap, per cent of the lap, status, corner)")
	for _, car := range m.listed() {
		where := string(cmp.Or(car.Status, phase.Running))
		if corner := m.track.At(car.Pct); corner != "" && !car.Status.InPits() && car.Status.Watchable() {
			where += " " + ask.Quote(corner)
		}
		p.Line("- P%d %s %s %s +%.1f %.1f %.0f %s", car.Place(), ask.Quote(car.Number), ask.Quote(m.Speaker().Name(car)), ask.Quote(car.Class),
			cmp.Or(car.ClassGapSec, car.GapSec), car.LastLapSec, 100*car.Pct, where)
	}
	p.Section("BATTLES")
	for _, b := range m.Fights[:min(len(m.Fights), listedCars)] {
		p.Line("- %s is %.2f s behind %s for P%d, %s", ask.Quote(b.Behind), b.GapSec, ask.Quote(b.Ahead), b.Place, cmp.Or(b.Trend, "trend unknown"))
	}
	if len(m.Fights) == 0 {
		p.Line("None.")
	}
}

// A consultation is one question to a model.
type consultation struct {
	casting.Caster
	// offered are the stories that the model may choose from, best first.
	offered []sequence.Story
	track   corners.Track
	// events and forecasts are what the model may speak of, besides its story.
	events, forecasts []fact
}

func newConsultation(r *Request) consultation {
	m := consultation{Caster: casting.Caster{Board: survey(r)}}
	m.offered, m.track = m.Offered(), m.Rig.Track(&m.Race.Session)
	m.events, m.forecasts = m.recentEvents(), m.likely()
	return m
}

// candidates returns the indexes of the templates that can tell a story on offer.
func (m consultation) candidates() []int {
	return slices.DeleteFunc(m.Candidates(), func(i int) bool {
		return !slices.ContainsFunc(m.offered, func(s sequence.Story) bool { return m.Tells(&m.Plan.Templates[i], s) })
	})
}
