package sequence

import (
	"slices"
	"strings"

	"github.com/director/director/phase"
)

// A Story is something worth showing now.
type Story struct {
	// Kind says what sort of story it is.
	Kind StoryKind `json:"kind"`
	// Cars are its cast, the subject first. In a battle that is the attacker.
	Cars []string `json:"cars,omitempty"`
	// Score ranks it: a quiet car is about 1, a certain pass for the lead 350.
	Score float64 `json:"score,omitempty"`
	// Must marks what a broadcast may not miss, such as the start or a winner.
	Must bool `json:"must,omitempty"`
	// News marks a live story with a Score of 60 or more.
	News bool `json:"news,omitempty"`
	// Place is the class position that the story is about.
	Place int `json:"place,omitempty"`
	// Event is the kind of event that it tells of, if any.
	Event phase.EventKind `json:"event,omitempty"`
	// Time is the session time of that event.
	Time float64 `json:"time,omitempty"`
	// Ahead is set when that event is known from the telemetry, and the delayed picture has yet to show it.
	Ahead bool `json:"ahead,omitempty"`
	// Seconds is how long a replay or a segment lasts. Zero leaves that to the template.
	Seconds float64 `json:"seconds,omitempty"`
	// Then holds the Time of each replay that follows this one in its reel.
	Then []float64 `json:"then,omitempty"`
	// Facts fill the placeholders of the same names in the template that tells the story.
	Facts map[string]string `json:"facts,omitempty"`
	// Factors explain the Score, which is their product. Only a Decision's stories have them.
	Factors []Factor `json:"factors,omitempty"`
}

// FactCorner is the fact of a [StoryCorner] that names the corner.
const FactCorner = "target.corner"

// A Factor is one reason for a story's score.
type Factor struct {
	// Name is "base" for what the story is worth by itself, or says what multiplied that.
	Name string `json:"name"`
	// Value is the base score, or the multiplier.
	Value float64 `json:"value"`
}

// A StoryKind is a kind of story. A program's own kinds begin with "custom:",
// as in "custom:damage", so that a misspelt built-in kind can be told from them.
type StoryKind string

const customPrefix = "custom:"

// Custom reports whether the kind is a program's own.
func (k StoryKind) Custom() bool {
	return len(k) > len(customPrefix) && strings.HasPrefix(string(k), customPrefix)
}

// Valid reports whether the kind is built in or a program's own.
func (k StoryKind) Valid() bool { return k.Custom() || slices.Contains(StoryKinds(), k) }

func validKind(key string, kind StoryKind) error {
	if kind.Custom() {
		return nil
	}
	return oneOf(key, kind, StoryKinds()...)
}

// The kinds of story.
const (
	StoryGrid    StoryKind = "grid"
	StoryStart   StoryKind = "start"
	StoryRestart StoryKind = "restart"
	StoryBattle  StoryKind = "battle"
	// StoryPass is the moment after a pass.
	StoryPass StoryKind = "pass"
	// StoryRivals is two featured cars that have met.
	StoryRivals   StoryKind = "rivals"
	StoryIncident StoryKind = "incident"
	StoryReplay   StoryKind = "replay"
	StoryPit      StoryKind = "pit"
	// StoryRejoin is a car that has just left the pits.
	StoryRejoin  StoryKind = "rejoin"
	StoryCaution StoryKind = "caution"
	// StoryLineUp is the field forming up for a restart.
	StoryLineUp   StoryKind = "line-up"
	StoryLeader   StoryKind = "leader"
	StoryFeatured StoryKind = "featured"
	// StoryField is a car or a group that has not been seen lately.
	StoryField    StoryKind = "field"
	StoryScenic   StoryKind = "scenic"
	StoryFinalLap StoryKind = "final-lap"
	// StoryVictory is a class winner at the line; StoryFinish is anyone after.
	StoryVictory   StoryKind = "victory"
	StoryFinish    StoryKind = "finish"
	StoryFlyingLap StoryKind = "flying-lap"
	// StoryCelebration is a class winner after the flag.
	StoryCelebration StoryKind = "celebration"
	// StoryPole is the car that has set the best time of a qualifying session.
	StoryPole StoryKind = "pole"
	// StoryRecap walks down the order, three cars at a time.
	StoryRecap StoryKind = "recap"
	// StoryChase is a car that is catching the next, and is not yet with it.
	StoryChase StoryKind = "chase"
	// StoryStrategy is the car that should lead its class once everyone has stopped.
	StoryStrategy StoryKind = "strategy"
	// StoryStandings, StoryCorner and StoryOffTrack come only when a Style asks: for the order
	// on screen, for a featured driver at a corner, and for one who has left the road.
	StoryStandings StoryKind = "standings"
	StoryCorner    StoryKind = "corner"
	StoryOffTrack  StoryKind = "off-track"
	// StorySegment is a scheduled sequence of the operator's. See [Segment].
	StorySegment StoryKind = "segment"
)

// StoryKinds lists the built-in kinds.
func StoryKinds() []StoryKind {
	return []StoryKind{
		StoryGrid, StoryStart, StoryRestart, StoryBattle, StoryPass, StoryRivals, StoryIncident, StoryReplay,
		StoryPit, StoryRejoin, StoryCaution, StoryLineUp, StoryLeader, StoryFeatured, StoryField, StoryScenic,
		StoryFinalLap, StoryVictory, StoryFinish, StoryFlyingLap, StoryCelebration, StoryPole, StoryRecap, StoryChase, StoryStrategy, StorySegment,
		StoryStandings, StoryCorner, StoryOffTrack,
	}
}

// Subject returns the first of the cars, or "".
func (s Story) Subject() string {
	if len(s.Cars) == 0 {
		return ""
	}
	return s.Cars[0]
}
