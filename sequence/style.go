package sequence

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/director/director/internal/text"
	"github.com/director/director/phase"
)

// A Style is the operator's wishes in a form that code can enforce. The rules,
// the reflex and the [Gate] all obey it. The zero Style is the default.
type Style struct {
	// Featured cars get clearly more airtime. The first is the primary driver.
	Featured []string `json:"featured,omitempty"`
	// LockFeatured shows other cars only at the start, a caution or the finish, or while no featured car runs.
	LockFeatured bool `json:"lockFeatured,omitempty"`
	// RivalGapSec makes two featured cars this close a story. Zero means 2.
	RivalGapSec float64 `json:"rivalGapSec,omitempty"`
	// BattleGapSec is the gap within which cars are fighting. Zero adapts to the field.
	BattleGapSec float64 `json:"battleGapSec,omitempty"`
	// Weights make kinds of story more or less likely.
	Weights []Weight `json:"weights,omitempty"`
	// Pace runs from 0.5, long holds, to 2, quick cuts. Zero means 1.
	Pace float64 `json:"pace,omitempty"`
	// Openings say how the start, a restart or a phase begins.
	Openings []Opening `json:"openings,omitempty"`
	// BannedCameras are never used.
	BannedCameras []BannedCamera `json:"bannedCameras,omitempty"`
	// FavouriteCameras are preferred on their parts of the lap.
	FavouriteCameras []FavouriteCamera `json:"favouriteCameras,omitempty"`
	// Scenes ration OBS scenes, and say what follows them.
	Scenes []SceneRule `json:"scenes,omitempty"`
	// Transition names the OBS transition between scenes.
	Transition string `json:"transition,omitempty"`
	// TransitionMs is its length. No scene follows another within that time.
	TransitionMs int `json:"transitionMs,omitempty"`
	// NoOnboardWhilePitting keeps onboard shots off a car that is in the pits.
	NoOnboardWhilePitting bool `json:"noOnboardWhilePitting,omitempty"`
	// ReactionHoldMs stays on board a featured driver who has spun.
	ReactionHoldMs int `json:"reactionHoldMs,omitempty"`
	// OffTrackHoldMs goes on board a featured driver who leaves the track, and stays.
	OffTrackHoldMs int `json:"offTrackHoldMs,omitempty"`
	// StandingsEverySec is the longest without the standings under green. They come from three quarters of it on.
	StandingsEverySec float64 `json:"standingsEverySec,omitempty"`
	// Talk is how often the announcer speaks.
	Talk Talk `json:"talk,omitempty" jsonschema:"enum=none,enum=little,enum=normal,enum=much"`
	// Tone is the announcer's manner. A playful one gives no gaps.
	Tone Tone `json:"tone,omitempty" jsonschema:"enum=neutral,enum=playful"`
	// PracticeAsRace directs a practice session by running order and battles.
	PracticeAsRace bool `json:"practiceAsRace,omitempty"`
	// Advisory lists wishes that a planner could not express here. Only models heed them.
	Advisory []string `json:"advisory,omitempty"`
	// Off names the switches that this Style turns off when it is laid [Style.Over] one
	// that has them on: lockFeatured, noOnboardWhilePitting or practiceAsRace.
	Off []string `json:"off,omitempty"`
}

// A Weight multiplies the score of a kind of story, from 0.01 to 10.
type Weight struct {
	// Story is the kind of story.
	Story StoryKind `json:"story"`
	// Weight is the multiplier. 1 changes nothing.
	Weight float64 `json:"weight"`
}

// An Opening says how a phase begins and how slowly it is cut.
type Opening struct {
	// When is a phase, "start" or "restart".
	When string `json:"when"`
	// Camera is the camera of the first shot, by name or role.
	Camera string `json:"camera,omitempty"`
	// Scene is the scene of the first shot, by name or role.
	Scene string `json:"scene,omitempty"`
	// HoldMs is the least length of the first shot.
	HoldMs int `json:"holdMs,omitempty"`
	// MinHoldMs is the least length given to any shot.
	MinHoldMs int `json:"minHoldMs,omitempty"`
}

// A BannedCamera is never used. A name also bans its numbered variants.
type BannedCamera struct {
	// Camera is the camera's name.
	Camera string `json:"camera"`
	// Track is part of a track's name. Empty means everywhere.
	Track string `json:"track,omitempty"`
	// Instead is the camera to use in its place. Empty leaves the choice to the [Gate].
	Instead string `json:"instead,omitempty"`
}

// A FavouriteCamera opens a sequence whose car is at a corner, or between two fractions of the lap.
type FavouriteCamera struct {
	// Camera is the camera's name.
	Camera string `json:"camera"`
	// Corner is a corner's name or number, in place of From and To. The camera also goes there as a featured driver comes to it.
	Corner string `json:"corner,omitempty"`
	// From is where its part of the lap begins, from 0 to 1.
	From float64 `json:"from,omitempty"`
	// To is where that part ends. Below From, the part crosses the line.
	To float64 `json:"to,omitempty"`
	// Track is part of a track's name. Empty means everywhere.
	Track string `json:"track,omitempty"`
}

// IsFor reports whether it applies at a session's track.
func (f *FavouriteCamera) IsFor(s *phase.Session) bool { return atTrack(s, f.Track) }

// A SceneRule rations a scene and says what comes after it.
type SceneRule struct {
	// Scene is the scene's name or role.
	Scene string `json:"scene"`
	// MinIntervalSec is the least time before it is shown again.
	MinIntervalSec float64 `json:"minIntervalSec,omitempty"`
	// HoldMs is the least time for which it is shown.
	HoldMs int `json:"holdMs,omitempty"`
	// FollowedBy is the scene that must come next. Empty allows any.
	FollowedBy string `json:"followedBy,omitempty"`
}

// Talk is how often to announce. Empty is TalkNormal.
type Talk string

// The amounts of talk.
const (
	TalkNone   Talk = "none"
	TalkLittle Talk = "little"
	TalkNormal Talk = "normal"
	TalkMuch   Talk = "much"
)

// Tone is the manner of announcements. Empty is ToneNeutral.
type Tone string

// The tones.
const (
	ToneNeutral Tone = "neutral"
	TonePlayful Tone = "playful"
)

// Over returns base with every field that s sets replaced. Rules are joined, those of s first.
func (s Style) Over(base Style) Style {
	if len(s.Featured) == 0 {
		s.Featured = base.Featured
	}
	under := base.switches()
	for i, own := range s.switches() {
		*own.on = *own.on || *under[i].on && !slices.Contains(s.Off, own.name)
	}
	s.Off = slices.Concat(s.Off, base.Off)
	s.RivalGapSec = cmp.Or(s.RivalGapSec, base.RivalGapSec)
	s.BattleGapSec = cmp.Or(s.BattleGapSec, base.BattleGapSec)
	s.Weights = slices.Concat(s.Weights, base.Weights)
	s.Pace = cmp.Or(s.Pace, base.Pace)
	s.Openings = slices.Concat(s.Openings, base.Openings)
	s.BannedCameras = slices.Concat(s.BannedCameras, base.BannedCameras)
	s.FavouriteCameras = slices.Concat(s.FavouriteCameras, base.FavouriteCameras)
	s.Scenes = slices.Concat(s.Scenes, base.Scenes)
	s.Transition = cmp.Or(s.Transition, base.Transition)
	s.TransitionMs = cmp.Or(s.TransitionMs, base.TransitionMs)
	s.ReactionHoldMs = cmp.Or(s.ReactionHoldMs, base.ReactionHoldMs)
	s.OffTrackHoldMs = cmp.Or(s.OffTrackHoldMs, base.OffTrackHoldMs)
	s.StandingsEverySec = cmp.Or(s.StandingsEverySec, base.StandingsEverySec)
	s.Talk, s.Tone = cmp.Or(s.Talk, base.Talk), cmp.Or(s.Tone, base.Tone)
	s.Advisory = slices.Concat(s.Advisory, base.Advisory)
	return s
}

// A styleSwitch is one of a Style's booleans, and its key in a file.
type styleSwitch struct {
	name string
	on   *bool
}

func (s *Style) switches() [3]styleSwitch {
	return [...]styleSwitch{{"lockFeatured", &s.LockFeatured}, {"noOnboardWhilePitting", &s.NoOnboardWhilePitting}, {"practiceAsRace", &s.PracticeAsRace}}
}

// Opening returns the first rule for a story of this kind, or else for the phase.
func (s *Style) Opening(kind StoryKind, p phase.Phase) Opening {
	if kind == StoryStart || kind == StoryRestart {
		if at := slices.IndexFunc(s.Openings, func(o Opening) bool { return o.When == string(kind) }); at >= 0 {
			return s.Openings[at]
		}
	}
	if at := slices.IndexFunc(s.Openings, func(o Opening) bool { return o.When == string(p) }); at >= 0 {
		return s.Openings[at]
	}
	return Opening{}
}

const (
	maxStyleItems = 100
	maxHoldMs     = 120_000
)

// Validate names every value that is out of range or unknown.
func (s Style) Validate() error {
	if len(s.Featured)+len(s.Weights)+len(s.Openings)+len(s.BannedCameras)+len(s.FavouriteCameras)+len(s.Scenes)+len(s.Advisory) > maxStyleItems {
		return fmt.Errorf("a style holds at most %d cars and rules", maxStyleItems)
	}
	faults := []error{
		within("rivalGapSec", s.RivalGapSec, 0, 60), within("battleGapSec", s.BattleGapSec, 0, 10),
		within("pace", cmp.Or(s.Pace, 1), 0.5, 2), millis("transitionMs", s.TransitionMs, 10_000),
		millis("reactionHoldMs", s.ReactionHoldMs, maxHoldMs), millis("offTrackHoldMs", s.OffTrackHoldMs, maxHoldMs),
		within("standingsEverySec", cmp.Or(s.StandingsEverySec, 60), 60, 600),
		oneOf("talk", cmp.Or(s.Talk, TalkNormal), TalkNone, TalkLittle, TalkNormal, TalkMuch),
		oneOf("tone", cmp.Or(s.Tone, ToneNeutral), ToneNeutral, TonePlayful),
	}
	switches := s.switches()
	faults = append(faults, allOf("off", s.Off, switches[0].name, switches[1].name, switches[2].name))
	for _, w := range s.Weights {
		faults = append(faults, validKind("weights.story", w.Story), within("weights.weight", w.Weight, 0.01, 10))
	}
	for _, o := range s.Openings {
		faults = append(faults, oneOf("openings.when", phase.Phase(o.When), append(phase.Phases(), "start", "restart")...),
			millis("openings.holdMs", o.HoldMs, maxHoldMs), millis("openings.minHoldMs", o.MinHoldMs, maxHoldMs))
	}
	for _, b := range s.BannedCameras {
		faults = append(faults, named("bannedCameras.camera", b.Camera))
	}
	for _, f := range s.FavouriteCameras {
		faults = append(faults, named("favouriteCameras.camera", f.Camera),
			within("favouriteCameras.from", f.From, 0, 1), within("favouriteCameras.to", f.To, 0, 1))
	}
	for _, r := range s.Scenes {
		faults = append(faults, named("scenes.scene", r.Scene), within("scenes.minIntervalSec", r.MinIntervalSec, 0, 900), millis("scenes.holdMs", r.HoldMs, maxHoldMs))
	}
	return errors.Join(faults...)
}

func within[N int | float64](key string, value, low, high N) error {
	if value >= low && value <= high {
		return nil
	}
	return fmt.Errorf("%s is %v; it must be from %v to %v", key, value, low, high)
}

// millis refuses a time so short that it must have been meant as seconds.
func millis(key string, value, most int) error {
	const least = 50
	if value != 0 && (value < least || value > most) {
		return fmt.Errorf("%s is %d; it must be from %d to %d milliseconds", key, value, least, most)
	}
	return nil
}

func oneOf[S ~string](key string, value S, allowed ...S) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("%s cannot be %q%s", key, value, text.Suggest(string(value), text.Strings(allowed)))
}

func named(key, name string) error {
	if name == "" {
		return fmt.Errorf("%s is missing", key)
	}
	return nil
}
