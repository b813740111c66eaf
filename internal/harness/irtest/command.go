package irtest

import "strconv"

// A Kind is the number of a command.
type Kind int

// The commands that a Simulator knows.
const (
	CameraByPosition Kind = 0
	CameraByNumber   Kind = 1
	CameraState      Kind = 2
	PlaySpeed        Kind = 3
	Search           Kind = 5
	EraseTape        Kind = 6
	Seek             Kind = 12
)

// autoShots is the bit of the camera's state that lets it change cameras within a group.
const autoShots = 0x10

// A Command is a window message, unpacked.
type Command struct {
	Kind Kind
	// A is the high half of wParam, B the low half of lParam, and N the whole of lParam.
	A, B, N int
}

// Unpack reads the parameters of a window message.
func Unpack(wParam, lParam uint32) Command {
	return Command{Kind: Kind(uint16(wParam)), A: int(int16(wParam >> 16)), B: int(int16(lParam)), N: int(int32(lParam))}
}

// Obey carries out a command, which shows in the next row.
func (s *Simulator) Obey(c Command) {
	if s.InCar || s.Deaf {
		return
	}
	switch c.Kind {
	case CameraByPosition:
		if c.A == 0 {
			s.point(paceCarSlot, c.B)
		} else if c.A > 0 && c.A <= len(s.scores) {
			s.point(s.Slot(s.scores[c.A-1].number), c.B)
		}
	case CameraByNumber:
		s.point(s.slotOfRaw(c.A), c.B)
	case CameraState:
		const readOnly = 0x3
		s.cameraState = s.cameraState&readOnly | c.A&^readOnly
	case PlaySpeed:
		s.tape.setSpeed(c.A, c.B != 0)
	case Search:
		if c.A == 1 {
			s.tape.searchEnd(s.SeekSec)
		}
	case Seek:
		s.tape.seekTo(c.A, float64(c.N)/1000, s.SeekSec)
	}
}

// Look changes the camera as a person would. An empty car or group is kept.
// Picking a group picks one of its cameras, which then stays wherever the car goes.
func (s *Simulator) Look(car, group string) {
	slot, number := s.slot, 0
	if car != "" {
		slot = s.Slot(car)
	}
	for _, g := range s.session().CameraGroups {
		if g.Name == group {
			number, s.cameraState = g.Number, s.cameraState&^autoShots
		}
	}
	s.point(slot, number)
}

// point ignores a car that is not in the world.
func (s *Simulator) point(slot, group int) {
	if slot < 0 || !s.tape.shows(slot) {
		return
	}
	s.slot = slot
	if s.groupName(group) != "" {
		s.group = group
	}
}

// slotOfRaw gives zero to the pace car, whoever else has it.
func (s *Simulator) slotOfRaw(raw int) int {
	if raw == 0 {
		return paceCarSlot
	}
	for _, number := range s.numbers {
		if rawNumber(number) == raw {
			return s.Slot(number)
		}
	}
	return -1
}

func rawNumber(number string) int {
	n, _ := strconv.Atoi(number)
	if len(number) > 1 && number[0] == '0' {
		return n + 1000*len(number)
	}
	return n
}
