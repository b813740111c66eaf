package iracing

import (
	"math"

	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

// SessionFlags. Local yellows and blues are left out: they concern only the user's own car.
const (
	flagCheckered  = 0x1
	flagWhite      = 0x2
	flagGreen      = 0x4
	flagRed        = 0x10
	flagOneToGreen = 0x200 | 0x400   // shown, or green held
	flagCaution    = 0x4000 | 0x8000 // steady, or waving
)

// CarIdxSessionFlags. A furled black flag is left out: it is only a warning.
const (
	flagBlack        = 0x10000
	flagMeatball     = 0x100000
	flagDisqualified = 0x20000 | 0x200000 // shown, or no longer scored
)

// TrackWetness, which runs from 1 for dry to 7.
const (
	veryLightlyWet = 3
	lightlyWet     = 4
)

// CarIdxTrackSurface.
const (
	notInWorld = -1
	offTrack   = 0
	inPitStall = 1
	onTrack    = 3
)

const (
	unlimitedLaps = 32767
	unlimitedSec  = 604800
	// These are bits of CamCameraState. iRacing changes cameras within a group only while autoShots is set.
	interfaceHidden = 0x8
	autoShots       = 0x10
)

// telemetry is a row without its cars.
type telemetry struct {
	time    float64
	session int
	// inCar is set while iRacing ignores commands.
	inCar       bool
	shot        shot
	cameraState uint32
	playhead    playhead
}

// A playhead is the moment of the tape that is on screen.
type playhead struct {
	session int
	time    float64
	// fromStart and toEnd are seconds of tape.
	fromStart, toEnd float64
	speed            speed
	// seeking is set while iRacing jumps on its tape. The row then says nothing else of the playhead.
	seeking bool
}

func (v *variables) telemetry(row []byte) telemetry {
	const framesPerSec = 60
	t := telemetry{
		time:        v.time.float(row),
		session:     v.session.int(row, 0),
		inCar:       v.onTrack.bool(row) || v.inGarage.bool(row),
		shot:        shot{slot: slot(v.camSlot.int(row, -1)), group: v.camGroup.int(row, 0)},
		cameraState: v.camState.bits(row),
		playhead: playhead{
			session:   v.tapeSession.int(row, 0),
			time:      v.tapeTime.float(row),
			fromStart: v.fromStart.float(row) / framesPerSec,
			toEnd:     v.toEnd.float(row) / framesPerSec,
			speed:     speed{step: v.playSpeed.int(row, 1), slow: v.slowMotion.bool(row) && v.playSpeed.int(row, 1) != stepPaused},
		},
	}
	t.playhead.seeking = t.session < 0 || t.playhead.session < 0 && !t.inCar
	return t
}

// frame returns what a row says of the whole field.
func (v *variables) frame(row []byte, kind phase.SessionType) timing.Frame {
	f := timing.Frame{Time: v.time.float(row), State: stateOf(v.state.int(row, -1)), Rain: v.precipitation.float(row) > 0, TimesLaps: true}
	// Wet tyres are allowed from when the race is declared wet, but that can outlast the water.
	wetness := v.wetness.int(row, 0)
	f.Wet = wetness >= lightlyWet || wetness == veryLightlyWet && v.declaredWet.bool(row)
	bits := v.flags.bits(row)
	over := f.State == phase.Checkered || f.State == phase.Cooldown || bits&flagCheckered != 0
	f.Flags = phase.Flags{
		Green:     bits&flagGreen != 0,
		Caution:   bits&flagCaution != 0,
		Red:       bits&flagRed != 0,
		White:     bits&flagWhite != 0 && !over,
		Checkered: bits&flagCheckered != 0,
	}
	// iRacing also shows one to green on the grid, in qualifying and after the finish.
	f.Flags.OneToGreen = bits&flagOneToGreen != 0 && kind.IsRace() && !over && (f.Flags.Caution || f.State == phase.Pacing)
	if over {
		return f
	}
	// Outside a race the laps are the user's own, and before the start the clock counts down to the grid's closing.
	if laps := v.lapsRemain.int(row, 0); kind.IsRace() && laps > 0 && laps < unlimitedLaps {
		f.LapsRemain = laps
	}
	if sec := v.timeRemain.float(row); !f.State.BeforeStart() && sec > 0 && sec < unlimitedSec {
		f.TimeRemainSec = sec
	}
	return f
}

func stateOf(sessionState int) phase.State {
	switch sessionState {
	case 0, 1, 2: // invalid, get in car, warm-up
		return phase.Grid
	case 3:
		return phase.Pacing
	case 4:
		return phase.Racing
	case 5:
		return phase.Checkered
	case 6:
		return phase.Cooldown
	}
	return ""
}

func (v *variables) sample(row []byte, s slot) timing.Sample {
	i := int(s)
	sample := timing.Sample{
		Position:   max(0, int(v.position.at(row, i, 0))),
		LastLapSec: lapTime(v.lastLap.at(row, i, 0)),
		BestLapSec: lapTime(v.bestLap.at(row, i, 0)),
		Penalty:    penaltyOf(uint32(int64(v.carFlags.at(row, i, 0)))),
	}
	// A car on the line may read a little below zero; an absent one reads -1.
	pct, surface := v.pct.at(row, i, -1), v.surface.at(row, i, onTrack)
	if pct < -0.5 || pct > 2 || surface == notInWorld {
		return sample
	}
	sample.Present, sample.Pct, sample.Laps = true, pct, max(-1, int(v.laps.at(row, i, 0)))
	// "Approaching pits" also covers the lead-in and some grids, so it is not pit road.
	sample.Pit = v.onPitRoad.at(row, i, 0) != 0 || surface == inPitStall
	sample.OffTrack = surface == offTrack
	return sample
}

// lapTime rounds to the results' four decimals, so that a lap has one time wherever it is read.
func lapTime(sec float64) float64 { return max(0, math.Round(sec*1e4)/1e4) }

// penaltyOf returns the gravest of a car's flags.
func penaltyOf(flags uint32) phase.Penalty {
	switch {
	case flags&flagDisqualified != 0:
		return phase.Disqualified
	case flags&flagBlack != 0:
		return phase.BlackFlag
	case flags&flagMeatball != 0:
		return phase.Meatball
	}
	return ""
}
