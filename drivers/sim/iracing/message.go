package iracing

import "math"

// A message is a command as the two parameters of a window message. The
// functions here are the only way to make one, and none makes command 6, which
// erases the tape.
type message struct{ wParam, lParam uint32 }

func pack(command uint16, a int, lParam uint32) message {
	return message{wParam: uint32(command) | uint32(uint16(a))<<16, lParam: lParam}
}

// The camera within the group is left at zero, for iRacing to choose.
func cameraOnPosition(p position, group int) message { return pack(0, int(p), uint32(uint16(group))) }

func cameraOnNumber(n rawNumber, group int) message { return pack(1, int(n), uint32(uint16(group))) }

func setCameraState(state uint32) message { return pack(2, int(state), 0) }

func playAt(s speed) message {
	if s.slow {
		return pack(3, s.step, 1)
	}
	return pack(3, s.step, 0)
}

func toEndOfTape() message { return pack(5, 1, 0) }

func seekTo(session int, seconds float64) message {
	return pack(12, session, uint32(min(max(0, math.Round(seconds*1000)), math.MaxInt32)))
}

// A speed plays at step times normal, or when slow at 1/(step+1).
type speed struct {
	step int
	slow bool
}

const (
	stepPaused = 0
	maxStep    = 16
)

func normalSpeed() speed { return speed{step: 1} }

// factor is the multiple of normal speed.
func (s speed) factor() float64 {
	if s.slow && s.step > 0 {
		return 1 / float64(s.step+1)
	}
	return float64(s.step)
}

// nearestSpeed returns what iRacing has for a multiple of normal speed. Zero means 1.
func nearestSpeed(factor float64) speed {
	switch {
	case factor > 0.75:
		return speed{step: int(math.Round(min(factor, maxStep)))}
	case factor > 0:
		return speed{step: int(math.Round(min(max(2, 1/factor), maxStep))) - 1, slow: true}
	}
	return normalSpeed()
}
