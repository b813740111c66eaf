package irtest

import (
	"cmp"
	"slices"

	"github.com/director/director/phase"
)

func (s *Simulator) values(slots int) []value {
	f, t := &s.frame, &s.tape
	tapeSession, tapeTime := t.moment()
	session, time, fromStart := len(s.sessions)-1, f.Time, t.head
	if s.TimingFollowsTape && t.head < t.edge()-0.5 {
		session, time = tapeSession, tapeTime+liveLagSec
	}
	if s.saved != nil {
		session = tapeSession
	}
	if t.seeking() && !s.KeepsSessionNum {
		session = -1
	}
	playing := !s.InCar && !t.seeking()
	if !playing {
		tapeSession, tapeTime, fromStart = -1, 0, 0
	}
	one := func(name string, k kind, n float64) value { return value{name, k, []float64{n}} }
	values := append([]value{
		one("IsOnTrack", kindBool, bit(s.InCar)),
		one("IsReplayPlaying", kindBool, bit(playing)),
		one("IsInGarage", kindBool, 0),
		one("ReplayPlaySlowMotion", kindBool, bit(t.slow)),
		one("SessionTime", kindDouble, time),
		one("SessionNum", kindInt, float64(session)),
		one("SessionState", kindInt, sessionState(f.State)),
		one("SessionFlags", kindBits, sessionFlags(f.Flags)),
		one("SessionTimeRemain", kindDouble, cmp.Or(f.TimeRemainSec, 604800)),
		one("SessionLapsRemainEx", kindInt, float64(cmp.Or(f.LapsRemain, 32767))),
		one("Precipitation", kindFloat, bit(f.Rain)/2),
		one("TrackWetness", kindInt, 1+4*bit(f.Wet)),
		one("WeatherDeclaredWet", kindBool, bit(f.Wet)),
		one("CamCarIdx", kindInt, float64(s.slot)),
		one("CamGroupNumber", kindInt, float64(s.group)),
		one("CamCameraState", kindBits, float64(s.cameraState)),
		one("ReplayPlaySpeed", kindInt, float64(t.step)),
		one("ReplayFrameNum", kindInt, fromStart*60),
		one("ReplayFrameNumEnd", kindInt, 1+(t.edge()-fromStart)*60),
		one("ReplaySessionNum", kindInt, float64(tapeSession)),
		one("ReplaySessionTime", kindDouble, tapeTime),
	}, s.arrays(slots)...)
	for _, v := range values {
		copy(v.elements, s.Raw[v.name])
	}
	return values
}

func (s *Simulator) arrays(slots int) []value {
	filled := func(n float64) []float64 { return slices.Repeat([]float64{n}, slots) }
	pct, laps, surface, last, best := filled(-1), filled(-1), filled(-1), filled(-1), filled(-1)
	pit, position, flags, compound := filled(0), filled(0), filled(0), filled(-1)
	pct[paceCarSlot], surface[paceCarSlot], pit[paceCarSlot] = 0.01, 2, 1
	for i, car := range s.frame.Cars {
		number := s.roster[i].Number
		slot := s.Slot(number)
		if slot >= slots {
			continue
		}
		position[slot], flags[slot] = float64(car.Position), carFlags(car.Penalty)
		if !car.Present || slices.Contains(s.Unsent, number) {
			continue
		}
		pct[slot], laps[slot], pit[slot], surface[slot] = car.Pct, float64(car.Laps), bit(car.Pit), 3-bit(car.Pit)
		last[slot], best[slot] = cmp.Or(car.LastLapSec, -1), cmp.Or(car.BestLapSec, -1)
		compound[slot] = float64(slices.Index(compounds(), car.Tyres))
		if car.OffTrack {
			surface[slot] = 0
		}
	}
	return []value{
		{"CarIdxOnPitRoad", kindBool, pit},
		{"CarIdxLapDistPct", kindFloat, pct},
		{"CarIdxLapCompleted", kindInt, laps},
		{"CarIdxTrackSurface", kindInt, surface},
		{"CarIdxPosition", kindInt, position},
		{"CarIdxLastLapTime", kindFloat, last},
		{"CarIdxBestLapTime", kindFloat, best},
		{"CarIdxSessionFlags", kindBits, flags},
		{"CarIdxTireCompound", kindInt, compound},
	}
}

func sessionState(state phase.State) float64 {
	switch state {
	case phase.Grid:
		return 1
	case phase.Pacing:
		return 3
	case phase.Checkered:
		return 5
	case phase.Cooldown:
		return 6
	}
	return 4
}

func sessionFlags(f phase.Flags) float64 {
	return 0x10040000 + bit(f.Checkered) + 0x2*bit(f.White) + 0x4*bit(f.Green) + 0x8*bit(f.Yellow) +
		0x10*bit(f.Red) + 0x200*bit(f.OneToGreen) + 0x4000*bit(f.Caution)
}

func carFlags(p phase.Penalty) float64 {
	const serviceAllowed = 0x40000
	return serviceAllowed + 0x10000*bit(p == phase.BlackFlag) + 0x20000*bit(p == phase.Disqualified) + 0x100000*bit(p == phase.Meatball)
}

// compounds are the tyres that every car has, by index.
func compounds() []string { return []string{"Hard", "Wet", "Medium", "Soft"} }

func bit(set bool) float64 {
	if set {
		return 1
	}
	return 0
}
