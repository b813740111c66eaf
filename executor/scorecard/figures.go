package scorecard

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/director/director/internal/text"
	"github.com/director/director/phase"
)

// A Figure is one line of a Scorecard, worded for people. Group and Name
// identify it, and hold no control characters; nor does Value.
type Figure struct{ Group, Name, Value string }

const (
	nameLimit = 40
	// mostSeen cars are listed.
	mostSeen = 3
	// notMeasured stands for a nil percentage.
	notMeasured = "n/a"
)

// Figures lists the Scorecard for display, group by group.
func (s Scorecard) Figures() []Figure {
	var list figureList
	if s.Race != nil {
		list.addRace(s.Race)
		list.addFollowing(s.Race.Following)
	}
	list.group = "Variety"
	list.add("Sequences", "%d in %s", s.Sequences, clock(s.AirtimeSec))
	list.add("Templates", "%d", s.Templates)
	list.add("Categories", "%d", s.Categories)
	list.add("Most used template", "%s %s", percent(s.TopTemplateShare), plainName(s.TopTemplate))
	list.add("Same template twice running", "%s", percent(s.Repeats))
	list.add("Template matches the phase", "%s", percent(s.PhaseMatch))
	list.add("Establishing openers", "%s", percent(s.Establishing))
	list.add("Announcements naming a driver", "%s of %d", percent(s.NamingDriver), s.Announcements)

	list.group = "Pacing"
	list.add("Shots", "%d", s.Holds.Shots)
	list.add("Mean hold", "%.1f s", s.Holds.MeanSec)
	for _, p := range phase.Phases() {
		if mean, held := s.Holds.MeanSecByPhase[p]; held {
			list.add("Mean hold in "+string(p), "%.1f s", mean)
		}
	}
	list.add("Variation of holds", "%.2f", s.Holds.Variation)
	list.add("Shots under 2 s", "%s", percent(s.Holds.Flashes))
	list.add("Sequences cut short", "%s", percent(s.Interrupted))
	list.add("The rest within their range", "%s", percent(s.WithinRange))
	list.addDecisions(&s)
	return list.figures
}

type figureList struct {
	group   string
	figures []Figure
}

func (l *figureList) add(name, format string, values ...any) {
	l.figures = append(l.figures, Figure{l.group, name, strings.TrimSpace(fmt.Sprintf(format, values...))})
}

func (l *figureList) addIfAny(name string, count int) {
	if count > 0 {
		l.add(name, "%d", count)
	}
}

func (l *figureList) addRace(c *Coverage) {
	l.group = "Coverage"
	if n := c.PassCounts; n != nil {
		l.add("Passes live", "%d of %d", n.Live, c.Passes)
		l.add("Passes live or replayed", "%d of %d", n.Shown, c.Passes)
	}
	l.add("Passes live, by weight", "%s", percent(c.PassesLive))
	l.add("Live or replayed, by weight", "%s", percent(c.PassesShown))
	l.add("Incidents shown", "%s of %d", percent(c.IncidentsShown), c.Incidents)
	l.add("Time on a battle", "%s", percent(c.BattleShare))
	l.add("Time in replay", "%s", percent(c.ReplayShare))
	l.add("Dead air", "%s", percent(c.DeadAir))
	var seen []string
	for _, car := range c.Cars {
		if car.Seconds > 0 {
			seen = append(seen, fmt.Sprintf("#%s %.0f%%", plainName(car.Number), car.Share))
		}
	}
	l.add("Cars followed", "%d of %d", len(seen), len(c.Cars))
	l.add("Most seen", "%s", cmp.Or(strings.Join(seen[:min(mostSeen, len(seen))], ", "), notMeasured))
	for _, class := range c.Classes {
		if len(c.Classes) > 1 {
			l.add(fmt.Sprintf("%s (%s)", className(class.Class), counted(class.Cars, "car")), "%.1f%%", class.Share)
		}
	}
}

func (l *figureList) addFollowing(f Following) {
	if f.FrontShare == nil {
		return // no race has run under green
	}
	l.group = "Following"
	l.add("Jumps a minute", "%.1f", f.JumpsPerMin)
	l.add("Longest without the leader", "%.0f s", f.LeaderGapSec)
	l.add("Time on the first five", "%s", percent(f.FrontShare))
	l.add("Podium passes shown", "%s", percent(f.PodiumShown))
	l.add("Passes stayed with for 5 s", "%s", percent(f.Payoff))
	l.add("Replays that mattered", "%s", percent(f.ReplayWorth))
}

func (l *figureList) addDecisions(s *Scorecard) {
	l.group = "Decisions"
	l.add("Airtime the Executor decided", "%s", percent(s.ExecutorShare))
	l.add("Airtime the Executor guided", "%s", percent(s.GuidedShare))
	l.add("By the rules", "%d", s.DecidedBy.Rules)
	l.add("By the reflex", "%d", s.DecidedBy.Reflex)
	l.add("By a model", "%d", s.DecidedBy.Model)
	l.add("By the operator", "%d", s.DecidedBy.Operator)
	l.addIfAny("By a custom executor", s.DecidedBy.Other)
	l.add("Fallbacks to the rules", "%d", s.Fallbacks)
	l.add("Templates passing the filter", "%.1f", s.MeanCandidates)
	l.addIfAny("Failed steps", s.FailedSteps)
	l.addIfAny("Never confirmed", s.Unconfirmed)
	if m := s.Model; m.Calls > 0 {
		l.add("Model calls", "%d", m.Calls)
		l.add("Tokens in", "%d (%d cached)", m.InputTokens, m.CachedTokens)
		l.add("Tokens out", "%d", m.OutputTokens)
		l.add("Model latency", "%d ms, at most %d", m.MeanLatencyMs, m.MaxLatencyMs)
	}
}

// String returns the Figures as a table.
func (s Scorecard) String() string {
	var out strings.Builder
	table, group := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0), ""
	for _, f := range s.Figures() {
		heading := ""
		if f.Group != group {
			heading, group = f.Group, f.Group
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", heading, f.Name, f.Value)
	}
	_ = table.Flush() // a Builder does not fail
	return out.String()
}

func percent(p *float64) string {
	if p == nil {
		return notMeasured
	}
	return fmt.Sprintf("%.1f%%", *p)
}

// plainName also drops the marks that would turn the rest of a terminal's line round.
func plainName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Bidi_Control, r) {
			return -1
		}
		return r
	}, text.Line(name, nameLimit))
}

func className(class string) string { return cmp.Or(plainName(class), "No class") }

func counted[N int | float64](n N, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return decimal(float64(n)) + " " + thing
}

// clock writes seconds as YouTube does: 0:07, 12:30, 1:02:03. A Unix time becomes the time of day in UTC.
func clock(seconds float64) string {
	if seconds <= -1 {
		return "-" + clock(-seconds)
	}
	whole := int64(seconds)
	if whole >= 1e6 {
		whole %= 24 * 3600
	}
	if whole >= 3600 {
		return fmt.Sprintf("%d:%02d:%02d", whole/3600, whole/60%60, whole%60)
	}
	return fmt.Sprintf("%d:%02d", whole/60, whole%60)
}
