package sequence

import "sync"

// The built-in intents. Each has the payload type of the same name.
const (
	IntentWait            = "system.wait"
	IntentLog             = "system.log"
	IntentExecuteSequence = "system.executeSequence"
	IntentShowLiveCam     = "broadcast.showLiveCam"
	IntentReplay          = "broadcast.replayFromSessionTime"
	IntentReturnToLive    = "broadcast.returnToLive"
	IntentSwitchScene     = "obs.switchScene"
	IntentCompose         = "obs.compose"
	IntentAnnounce        = "communication.announce"
	IntentTalkToChat      = "communication.talkToChat"
	IntentShowOverlay     = "overlay.show"
	IntentHideOverlay     = "overlay.hide"
)

// intentEraseTape is refused whoever offers it.
const intentEraseTape = "broadcast.setReplayState"

const maxWaitMs = 3_600_000

// Wait holds the picture.
type Wait struct {
	// DurationMs is how long, up to an hour.
	DurationMs float64 `json:"durationMs" jsonschema:"minimum=0,maximum=3600000"`
}

// Log writes to the Runner's logger.
type Log struct {
	// Message is the line to write.
	Message string `json:"message"`
	// Level is INFO, WARN or ERROR.
	Level string `json:"level,omitempty"`
}

// ExecuteSequence stands for the steps of another sequence in the library.
type ExecuteSequence struct {
	// SequenceID is the id of that sequence.
	SequenceID string `json:"sequenceId" jsonschema:"minLength=1"`
}

// ShowLiveCam points the simulator's camera. It does not start or end a replay.
type ShowLiveCam struct {
	// CarNum is the number of the car to follow.
	CarNum string `json:"carNum" jsonschema:"minLength=1"`
	// CamGroup is a name, a number or a role; a device always gets the name. Empty keeps the camera.
	CamGroup string `json:"camGroup,omitempty"`
}

// Replay plays the past until a [ReturnToLive].
type Replay struct {
	// SessionTime is where the replay starts, in seconds.
	SessionTime float64 `json:"sessionTime"`
	// CarNum is the number of the car to follow. Empty keeps the car.
	CarNum string `json:"carNum,omitempty"`
	// CamGroup is the camera, as in [ShowLiveCam].
	CamGroup string `json:"camGroup,omitempty"`
	// Speed below 1 is slow motion. Zero means 1.
	Speed float64 `json:"speed,omitempty" jsonschema:"minimum=0,maximum=16"`
	// DurationMs is how long it will be on air, for simulators that must be told. Sanitize sets it.
	DurationMs float64 `json:"durationMs,omitempty"`
}

// ReturnToLive ends a replay.
type ReturnToLive struct {
	// DelayMs is how far behind the telemetry the live picture runs. Sanitize sets it.
	DelayMs float64 `json:"delayMs,omitempty"`
}

// SwitchScene puts an OBS scene on program.
type SwitchScene struct {
	// SceneName is a name or a role; a device always gets the name.
	SceneName string `json:"sceneName" jsonschema:"minLength=1"`
	// Transition names the OBS transition to use.
	Transition string `json:"transition,omitempty"`
	// Duration is the transition's, in milliseconds.
	Duration float64 `json:"duration,omitempty" jsonschema:"minimum=0,maximum=20000"`
}

// Compose puts two scenes on program at once.
type Compose struct {
	// Layout arranges the two scenes.
	Layout Layout `json:"layout" jsonschema:"enum=pip,enum=split"`
	// First is the scene that fills the screen, or its left half.
	First string `json:"first" jsonschema:"minLength=1"`
	// Second is the scene in the inset, or in the right half.
	Second string `json:"second" jsonschema:"minLength=1"`
	// Transition and Duration are as in a [SwitchScene].
	Transition string  `json:"transition,omitempty"`
	Duration   float64 `json:"duration,omitempty" jsonschema:"minimum=0,maximum=20000"`
}

// A Layout arranges two scenes.
type Layout string

// The layouts.
const (
	PictureInPicture Layout = "pip"
	SplitScreen      Layout = "split"
)

// Announce speaks a line.
type Announce struct {
	// Message is the line, of at most 500 characters.
	Message string `json:"message" jsonschema:"minLength=1,maxLength=500"`
	// Context tells the voice how to say it.
	Context AnnounceContext `json:"context,omitzero"`
	// Voice names a voice. Empty means the device's own.
	Voice string `json:"voice,omitempty"`
	// Speaker is [Caller] or [Analyst], who may each have a voice. Empty means the caller.
	Speaker string `json:"speaker,omitempty" jsonschema:"enum=caller,enum=analyst"`
}

// The speakers of an [Announce].
const (
	Caller  = "caller"  // says what is happening
	Analyst = "analyst" // says what it means
)

// AnnounceContext tells a voice how to say a line.
type AnnounceContext struct {
	// Type says what kind of line it is.
	Type string `json:"type,omitempty"`
	// Urgency is low, medium or high.
	Urgency string `json:"urgency,omitempty"`
}

// TalkToChat posts a line to the viewers' chat.
type TalkToChat struct {
	// Message is the line, of at most 2,000 characters.
	Message string `json:"message" jsonschema:"minLength=1,maxLength=2000"`
}

// ShowOverlay raises a graphic.
type ShowOverlay struct {
	// ExtensionID names the graphic's owner for Sim RaceCenter's client. The desk's overlay ignores it.
	ExtensionID string `json:"extensionId,omitempty"`
	// OverlayID names the graphic, such as [OverlayStandings]. docs/graphics.md lists them.
	OverlayID string `json:"overlayId" jsonschema:"minLength=1"`
	// CarNum is the car that the graphic is about. Empty means the car on air.
	CarNum string `json:"carNum,omitempty"`
	// OtherCarNum is its rival in a battle.
	OtherCarNum string `json:"otherCarNum,omitempty"`
	// Text is the first line of a caption.
	Text string `json:"text,omitempty" jsonschema:"maxLength=200"`
	// Detail is its second line.
	Detail string `json:"detail,omitempty" jsonschema:"maxLength=200"`
}

// HideOverlay lowers a graphic.
type HideOverlay struct {
	// ExtensionID is as in [ShowOverlay].
	ExtensionID string `json:"extensionId,omitempty"`
	// OverlayID names the graphic.
	OverlayID string `json:"overlayId" jsonschema:"minLength=1"`
}

// The graphics that built-in templates ask for.
const (
	OverlayStandings    = "standings"
	OverlayBattle       = "battle"
	OverlayDriver       = "driver"
	OverlayChase        = "chase"
	OverlayPitStop      = "pit-stop"
	OverlayFlag         = "flag"
	OverlayChampionship = "championship"
	OverlayCaption      = "caption"
)

// The frame-based replay intents of the Sim RaceCenter client. No device here serves them.
type (
	replayFromTo struct {
		StartFrame float64 `json:"startFrame"`
		EndFrame   float64 `json:"endFrame"`
		Speed      float64 `json:"speed,omitempty"`
	}
	setReplaySpeed struct {
		Speed float64 `json:"speed"`
	}
	setReplayPosition struct {
		Frame float64 `json:"frame"`
	}
)

// builtinIntents is a constant that costs too much to build twice.
var builtinIntents = sync.OnceValue(func() []Intent {
	return []Intent{
		NewIntent[Wait](IntentWait, "Hold the picture."),
		NewIntent[Log](IntentLog, "Write a line to the log."),
		NewIntent[ExecuteSequence](IntentExecuteSequence, "Play a sequence of the operator's library in place."),
		NewIntent[ShowLiveCam](IntentShowLiveCam, "Point a simulator camera at a car."),
		NewIntent[Replay](IntentReplay, "Replay from a session time, on a car."),
		NewIntent[ReturnToLive](IntentReturnToLive, "End a replay."),
		NewIntent[replayFromTo]("broadcast.replayFromTo", "Replay from a tape frame."),
		NewIntent[setReplaySpeed]("broadcast.setReplaySpeed", "Set the speed of the tape."),
		NewIntent[setReplayPosition]("broadcast.setReplayPosition", "Move the tape to a frame."),
		NewIntent[SwitchScene](IntentSwitchScene, "Put an OBS scene on program."),
		NewIntent[Compose](IntentCompose, "Show two OBS scenes as picture in picture or split screen."),
		NewIntent[Announce](IntentAnnounce, "Speak a line."),
		NewIntent[TalkToChat](IntentTalkToChat, "Post a line to the viewers' chat."),
		NewIntent[ShowOverlay](IntentShowOverlay, "Raise a graphic: standings, flag, driver, battle, chase, pit-stop, grid, fastest-lap, pole, winner, results, championship or caption."),
		NewIntent[HideOverlay](IntentHideOverlay, "Lower a graphic."),
	}
})
