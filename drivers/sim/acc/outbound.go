package acc

import (
	"encoding/binary"
	"math"
)

// The kinds of message to the game.
const (
	kindRegister   = 1
	kindUnregister = 9
	kindEntryList  = 10
	kindTrackData  = 11
	kindFocus      = 50
	kindReplay     = 51
)

const protocolVersion = 4

// A packet is a datagram being written.
type packet []byte

func (p packet) u8(n byte) packet     { return append(p, n) }
func (p packet) u16(n int) packet     { return binary.LittleEndian.AppendUint16(p, uint16(n)) }
func (p packet) i32(n int32) packet   { return binary.LittleEndian.AppendUint32(p, uint32(n)) }
func (p packet) f32(f float64) packet { return p.i32(int32(math.Float32bits(float32(f)))) }
func (p packet) str(s string) packet  { return append(p.u16(len(s)), s...) }

func registerPacket(name string, o Options, intervalMs int32) packet {
	return packet{kindRegister, protocolVersion}.str(name).str(o.ConnectionPassword).i32(intervalMs).str(o.CommandPassword)
}

// focusBody follows the connection id. Car and camera together switch in the same frame.
func focusBody(v view) packet {
	p := packet{0}
	if v.car != noCar {
		p = packet{1}.u16(v.car)
	}
	if v.camera.set == "" {
		return p.u8(0)
	}
	return p.u8(1).str(v.camera.set).str(v.camera.name)
}

// replayBody follows the connection id. Its times are the game's, in seconds.
func replayBody(start, duration float64, v view) packet {
	return packet{}.f32(start * 1000).f32(duration * 1000).i32(int32(v.car)).str(v.camera.set).str(v.camera.name)
}
