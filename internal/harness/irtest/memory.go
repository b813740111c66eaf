package irtest

import (
	"encoding/binary"
	"math"
)

// MemorySize is the size of iRacing's shared memory.
const MemorySize = 1164 << 10

// The regions are in another order than in real images, which readers must not mind.
const (
	headerSize = 112
	rowsAt     = 4 << 10
	rowRoom    = 16 << 10
	buffers    = 3
	tableAt    = 128 << 10
	textAt     = 256 << 10
	textRoom   = 512 << 10
)

type kind int

const (
	kindBool kind = 1 + iota
	kindInt
	kindBits
	kindFloat
	kindDouble
)

// A value is one variable of a row.
type value struct {
	name     string
	kind     kind
	elements []float64
}

type memory struct {
	bytes             []byte
	tick, textVersion int
}

func (m *memory) putInt(at, n int) { binary.LittleEndian.PutUint32(m.bytes[at:], uint32(n)) }

func (m *memory) writeText(text []byte) {
	region := m.bytes[textAt : textAt+textRoom]
	region[copy(region[:textRoom-1], text)] = 0
	m.textVersion++
	m.putInt(12, m.textVersion)
}

// writeRow packs the values with no alignment. The first row fixes their layout.
func (m *memory) writeRow(slots int, oldLayout bool, values func(slots int) []value) {
	m.tick++
	buffer := m.tick % buffers
	described, rowAt := 48+16*buffer, rowsAt+buffer*rowRoom
	if !oldLayout {
		m.putInt(described+8, m.tick)
	}
	all, row := values(slots), m.bytes[rowAt:rowAt:rowAt+rowRoom]
	for i, v := range all {
		if m.tick == 1 {
			m.describe(i, v, len(row))
		}
		for _, n := range v.elements {
			row = appendNumber(row, v.kind, n)
		}
	}
	m.putInt(described+4, rowAt)
	m.putInt(described, m.tick)
	if !oldLayout {
		m.putInt(40, m.tick)
		m.putInt(44, buffer)
	}
	if m.tick == 1 {
		for at, n := range map[int]int{0: 2, 8: 60, 16: textRoom, 20: textAt, 24: len(all), 28: tableAt, 32: buffers, 36: len(row)} {
			m.putInt(at, n)
		}
		m.putInt(4, 1)
	}
}

func (m *memory) describe(i int, v value, offset int) {
	at := tableAt + 144*i
	clear(m.bytes[at : at+144])
	m.putInt(at, int(v.kind))
	m.putInt(at+4, offset)
	m.putInt(at+8, len(v.elements))
	copy(m.bytes[at+16:], v.name)
}

func appendNumber(row []byte, k kind, n float64) []byte {
	switch k {
	case kindBool:
		return append(row, byte(n))
	case kindFloat:
		return binary.LittleEndian.AppendUint32(row, math.Float32bits(float32(n)))
	case kindDouble:
		return binary.LittleEndian.AppendUint64(row, math.Float64bits(n))
	}
	return binary.LittleEndian.AppendUint32(row, uint32(int64(n)))
}
