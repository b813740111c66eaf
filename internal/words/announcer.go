package words

import (
	"slices"
	"strings"

	"github.com/director/director/phase"
	"github.com/director/director/phase/forecast"
	"github.com/director/director/sequence"
)

// An Announcer calls one session's news, whatever is on screen. It looks for news
// at the instant that the voice is free, so each line is true as it is spoken. The
// zero Announcer is ready to use.
type Announcer struct {
	// called holds the news that has been spoken, and lastAt when each topic last was.
	called map[item]bool
	lastAt map[string]float64
	// rulings holds those that are no longer news, and filledAt when each line last filled a silence.
	rulings  map[ruled]bool
	filledAt map[string]float64
	// champions holds the car that was last said to lead each class's championship.
	champions map[string]string
	// promised are the forecasts that have been spoken, and whose outcome has not.
	promised []promise
	// lapped are the cars that were a lap down as the caution came out.
	lapped []string
	// turns holds when each of the analyst's subjects last had one. With nothing to say, the analyst does not look again until idleUntil.
	turns     []float64
	idleUntil float64
}

// An item tells one piece of news from another.
type item struct {
	topic, about string
	when         float64
}

// A Call is a piece of news in words.
type Call struct {
	Line string
	// Post is the line for the viewers' chat, or "" for news too small for that.
	Post string
	// Speaker is sequence.Analyst, or "" for the caller.
	Speaker string
}

// An Urgency is a class of news.
type Urgency int

// The urgencies. Headlines come before a sequence's own line, and the rest after it.
const (
	Headline Urgency = iota
	Minor
	// Analysis explains the race while that is news, and Colour fills a silence. The analyst speaks both.
	Analysis
	Colour
)

// A finder looks for one kind of news. It returns the zero Cue when it has none.
type finder func(*newsroom) Cue

// finders lists the kinds of news of each urgency but Colour, the most important first.
var finders = [...][]finder{
	Headline: {
		(*newsroom).overruled, (*newsroom).winner, (*newsroom).margin, (*newsroom).caution, (*newsroom).greenFlag, (*newsroom).leadChange,
		(*newsroom).lastLap, (*newsroom).ruling, (*newsroom).overtime, (*newsroom).pole,
	},
	Minor: {
		(*newsroom).passOnAir, (*newsroom).podium, (*newsroom).improvement, (*newsroom).penalty, (*newsroom).frontRow, (*newsroom).toGo,
		(*newsroom).driverSwap, (*newsroom).pitStop, (*newsroom).retirement, (*newsroom).lapRegained, (*newsroom).fastestLap,
	},
	Analysis: {(*newsroom).outcome, (*newsroom).rejoinForecast, (*newsroom).undercut, (*newsroom).strategy, (*newsroom).chase, (*newsroom).hour},
}

// A newsroom is an Announcer at one instant.
type newsroom struct {
	*Announcer
	Speaker
	// onAir are the cars that the viewer sees.
	onAir []string
}

// Next returns the most important news of an urgency that has not been called, and counts it as called.
func (a *Announcer) Next(s Speaker, u Urgency, onAir []string) (Call, bool) {
	if len(s.Race.Cars) == 0 {
		return Call{}, false
	}
	if a.called == nil {
		a.called, a.lastAt, a.champions = map[item]bool{}, map[string]float64{}, map[string]string{}
		a.turns, a.rulings, a.filledAt = make([]float64, len(subjects)), map[ruled]bool{}, map[string]float64{}
	}
	a.passOver(0, s.Race.Rulings)
	for i := range s.Earlier {
		a.passOver(s.Earlier[i].ID, s.Earlier[i].Rulings)
	}
	if s.Outlook == nil {
		s.Outlook = &forecast.Outlook{}
	}
	// News may be put in the same words as earlier news.
	s.History = nil
	room := newsroom{a, s, onAir}
	cue := room.find(u)
	if cue.Topic == "" {
		return Call{}, false
	}
	call := Call{Line: s.Say(cue, len(a.called))}
	if u == Colour {
		call.Line = room.inNewWords(cue)
	}
	if slices.Contains([]string{"start", "winner", "class-winner", "pole"}, cue.Topic) {
		s.Written = true
		call.Post = s.Say(cue, len(a.called))
	}
	if u >= Analysis {
		call.Speaker = sequence.Analyst
	}
	return call, call.Line != ""
}

// inNewWords puts a cue in a way that has not filled a silence lately. It returns "" when none is left.
func (n *newsroom) inNewWords(cue Cue) string {
	const latelySec = 1800
	for turn := range n.lines(cue.Topic) {
		line := n.Say(cue, len(n.called)+turn)
		if at, ever := n.filledAt[line]; !ever || n.Race.Time-at >= latelySec {
			n.filledAt[line] = n.Race.Time
			return line
		}
	}
	return ""
}

func (n *newsroom) find(u Urgency) Cue {
	if u == Colour {
		return n.colour()
	}
	for _, look := range finders[u] {
		if cue := look(n); cue.Topic != "" {
			return cue
		}
	}
	return Cue{}
}

// fresh reports whether a piece of news is yet to be called, and counts it as called.
func (n *newsroom) fresh(topic, about string, when float64) bool {
	key := item{topic, about, when}
	if n.called[key] {
		return false
	}
	n.called[key], n.lastAt[topic] = true, n.Race.Time
	return true
}

// rested reports whether a topic has been left alone for some seconds.
func (n *newsroom) rested(topic string, seconds float64) bool {
	last, ever := n.lastAt[topic]
	return !ever || n.Race.Time-last >= seconds
}

func (n *newsroom) featured(number string) bool {
	return slices.Contains(n.Rig.Featured(n.Style), number)
}

// underWay reports whether a race has started, and nobody has finished it.
func (n *newsroom) underWay() bool {
	r := n.Race
	return r.Session.Type.IsRace() && !r.State.BeforeStart() && r.State != phase.Cooldown && !r.Stage.Flagged() && r.Cars[0].Status != phase.Finished
}

// WinIsNear reports whether the voice should be kept free, because a class is about to be won or its winner is about to be confirmed.
func WinIsNear(race *phase.RaceContext) bool {
	const beforeSec, afterSec = 7, 8
	return race.Session.Type.IsRace() && slices.ContainsFunc(race.Cars, func(c phase.Car) bool {
		coming := c.FinalLap && c.Status.Running() && c.ToLineSec > 0 && c.ToLineSec < beforeSec
		return c.Place() == 1 && (coming || c.Status == phase.Finished && c.Provisional && c.StatusSec < afterSec)
	})
}

// BesideNews returns a sequence's cue without what an Announcer calls by itself.
func BesideNews(cue Cue) Cue {
	switch cue.Topic {
	case "start", "restart", "pass", "winner", "class-winner", "last-lap", "provisional-pole", "pole", "chase", "net-leader", "stop-in-hand":
		return Cue{}
	case "leader", "class-leader":
		return About(strings.Replace(cue.Topic, "leader", "leading", 1), cue.Cars[0])
	}
	return cue
}

// Allows reports whether an amount of talk has room for news of an urgency, after some seconds of silence.
func (u Urgency) Allows(talk sequence.Talk, quietSec float64) bool {
	switch {
	case talk == sequence.TalkNone || talk == sequence.TalkLittle && u != Headline:
		return false
	case u == Analysis:
		return quietSec >= 1
	case u == Colour:
		return quietSec >= RestSec(talk)
	}
	return true
}
