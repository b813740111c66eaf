package iracing

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
)

const varSize = 144

// The types of a variable.
const (
	typeChar = iota
	typeBool
	typeInt
	typeBits
	typeFloat
	typeDouble
)

var errNoCars = errors.New("the telemetry has no positions of cars, as in an .ibt file: use a live session, or a recording of one")

// A variable is an array that lies within a row. The zero variable is absent.
type variable struct{ kind, offset, count int }

// at returns element i, or absent when there is no such number.
func (v variable) at(row []byte, i int, absent float64) float64 {
	if i < 0 || i >= v.count {
		return absent
	}
	var n float64
	switch b := row[v.offset+i*width(v.kind):]; v.kind {
	case typeInt:
		return float64(int32(binary.LittleEndian.Uint32(b)))
	case typeBits:
		return float64(binary.LittleEndian.Uint32(b))
	case typeFloat:
		n = float64(math.Float32frombits(binary.LittleEndian.Uint32(b)))
	case typeDouble:
		n = math.Float64frombits(binary.LittleEndian.Uint64(b))
	default:
		return float64(b[0])
	}
	if !(math.Abs(n) < 1e9) {
		return absent
	}
	return n
}

func (v variable) float(row []byte) float64 { return v.at(row, 0, 0) }

func (v variable) int(row []byte, absent int) int { return int(v.at(row, 0, float64(absent))) }

func (v variable) bool(row []byte) bool { return v.float(row) != 0 }

func (v variable) bits(row []byte) uint32 { return uint32(int64(v.float(row))) }

func width(kind int) int {
	switch kind {
	case typeChar, typeBool:
		return 1
	case typeDouble:
		return 8
	}
	return 4
}

// variables are those that a director needs.
type variables struct {
	time, session, state, flags, timeRemain, lapsRemain            variable
	precipitation, wetness, declaredWet                            variable
	onTrack, inGarage, camSlot, camGroup, camState                 variable
	playSpeed, slowMotion, fromStart, toEnd, tapeSession, tapeTime variable
	pct, laps, surface, onPitRoad, position, lastLap, bestLap      variable
	carFlags, compound                                             variable
}

// findVariables reads the table of variables, leaving out any that does not fit in a row.
func findVariables(table []byte, rowLength int) (variables, error) {
	var v variables
	wanted := map[string]*variable{
		"SessionTime": &v.time, "SessionNum": &v.session, "SessionState": &v.state, "SessionFlags": &v.flags,
		"SessionTimeRemain": &v.timeRemain, "SessionLapsRemainEx": &v.lapsRemain,
		"Precipitation": &v.precipitation, "TrackWetness": &v.wetness, "WeatherDeclaredWet": &v.declaredWet,
		"IsOnTrack": &v.onTrack, "IsInGarage": &v.inGarage,
		"CamCarIdx": &v.camSlot, "CamGroupNumber": &v.camGroup, "CamCameraState": &v.camState,
		"ReplayPlaySpeed": &v.playSpeed, "ReplayPlaySlowMotion": &v.slowMotion,
		"ReplayFrameNum": &v.fromStart, "ReplayFrameNumEnd": &v.toEnd,
		"ReplaySessionNum": &v.tapeSession, "ReplaySessionTime": &v.tapeTime,
		"CarIdxLapDistPct": &v.pct, "CarIdxLapCompleted": &v.laps, "CarIdxTrackSurface": &v.surface,
		"CarIdxOnPitRoad": &v.onPitRoad, "CarIdxPosition": &v.position,
		"CarIdxLastLapTime": &v.lastLap, "CarIdxBestLapTime": &v.bestLap,
		"CarIdxSessionFlags": &v.carFlags, "CarIdxTireCompound": &v.compound,
	}
	for entry := range slices.Chunk(table, varSize) {
		field := func(at int) int { return int(int32(binary.LittleEndian.Uint32(entry[at:]))) }
		found := variable{kind: field(0), offset: field(4), count: field(8)}
		fits := found.kind >= typeChar && found.kind <= typeDouble && found.offset >= 0 && found.offset < rowLength &&
			found.count > 0 && found.count <= (rowLength-found.offset)/width(found.kind)
		if into := wanted[string(untilNUL(entry[16:48]))]; into != nil && fits {
			*into = found
		}
	}
	if v.pct.count == 0 || v.time.count == 0 {
		return v, errNoCars
	}
	return v, nil
}
