package lmu

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/director/director/phase"
)

// The game's phases. Practice and qualifying use them too.
const (
	phaseBefore = iota
	phaseReconnaissance
	phaseGridWalk
	phaseFormation
	phaseLights
	phaseGreen
	phaseFullYellow
	phaseStopped
	phaseOver
	phasePaused
)

// A sessionKey is all that the game says of which session this is.
type sessionKey struct {
	Session    string `json:"session"`
	TrackName  string `json:"trackName"`
	ServerName string `json:"serverName"`
}

func (k sessionKey) kind() phase.SessionType {
	switch strings.TrimRight(k.Session, "0123456789") {
	case "TESTDAY", "PRACTICE", "WARMUP":
		return phase.Practice
	case "QUALIFY":
		return phase.Qualify
	case "RACE":
		return phase.Race
	}
	return ""
}

// sessionInfo is the reply to /watch/sessionInfo.
type sessionInfo struct {
	sessionKey
	Phase int `json:"gamePhase"`
	// Time and EndTime are on the session's clock, which starts before the green flag.
	Time    float64 `json:"currentEventTime"`
	EndTime float64 `json:"endEventTime"`
	// RaceSec and RaceLaps are enormous where there is no limit.
	RaceSec     float64  `json:"maxTime"`
	RaceLaps    float64  `json:"maximumLaps"`
	LengthM     float64  `json:"lapDistance"`
	SectorFlags []string `json:"sectorFlag"`
	Raining     float64  `json:"raining"`
	Wetness     float64  `json:"averagePathWetness"`
	// Driving is set while the user is in the car.
	Driving bool `json:"inRealtime"`
}

// A row is one car in the reply to /watch/standings.
type row struct {
	Slot    int    `json:"slotID"`
	Driver  string `json:"driverName"`
	SteamID int64  `json:"steamID"`
	Number  string `json:"carNumber"`
	Team    string `json:"fullTeamName"`
	// Livery is such as "Iron Dames 2025 #85:LM".
	Livery   string `json:"vehicleName"`
	Class    string `json:"carClass"`
	Position int    `json:"position"`
	Grid     int    `json:"qualification"`

	Laps int `json:"lapsCompleted"`
	// DistanceM can be negative before the line.
	DistanceM  float64 `json:"lapDistance"`
	LapBeganAt float64 `json:"lapStartET"`
	LastLapSec float64 `json:"lastLapTime"`
	BestLapSec float64 `json:"bestLapTime"`
	LapCounts  string  `json:"countLapFlag"`
	// LateralM and EdgeM are the car and the track's edge on its side, from the centre line.
	LateralM float64 `json:"pathLateral"`
	EdgeM    float64 `json:"trackEdge"`

	Pitting   bool   `json:"pitting"`
	InGarage  bool   `json:"inGarageStall"`
	PitState  string `json:"pitState"`
	Penalties int    `json:"penalties"`
	Finish    string `json:"finishStatus"`
	Control   int    `json:"inControl"`
	Focused   bool   `json:"hasFocus"`
}

// controlReplay is who drives every car of a saved replay.
const controlReplay = 3

func (r *row) finished() bool { return r.Finish == "FSTAT_FINISHED" || r.Finish == "FSTAT_CHECKERED" }

func (r *row) retired() bool { return r.Finish == "FSTAT_DNF" }

func (r *row) disqualified() bool { return r.Finish == "FSTAT_DQ" }

func (r *row) className() string {
	if r.Class == "Hyper" {
		return "Hypercar"
	}
	return line(strings.ReplaceAll(r.Class, "_", " "))
}

// teamList is the reply to /multiplayer/teams.
type teamList struct {
	Teams map[string]team `json:"teams"`
}

type team struct {
	Number  string              `json:"carNumber"`
	Name    string              `json:"name"`
	Drivers map[string]struct{} `json:"drivers"`
}

// of finds a driver's team by name, since the list's own keys drift from the slots. A name in two teams finds none.
func (l teamList) of(driver string) (found team) {
	matches := 0
	for _, t := range l.Teams {
		_, tagged := t.Drivers[driver]
		if _, plain := t.Drivers[plainName(driver)]; tagged || plain {
			found, matches = t, matches+1
		}
	}
	if matches > 1 {
		return team{}
	}
	return found
}

// A contact is an item in the reply to /watch/getIncidentsList. Its parties are drivers' names, or "Immovable".
type contact struct {
	Time   float64 `json:"et"`
	Driver string  `json:"player"`
	With   string  `json:"contactWith"`
}

// cameraInfo is the reply to /replay/CameraController/getCameraInfo.
type cameraInfo struct {
	Name  string `json:"cameraName"`
	Group string `json:"currentCameraGroup"`
}

var nameTag = regexp.MustCompile(`\s*#\d+\s*$`)

// plainName drops the "#1234" that the game adds to tell accounts apart.
func plainName(driver string) string { return line(nameTag.ReplaceAllString(driver, "")) }

// line makes the game's text fit for a caption.
func line(s string) string {
	const mostRunes = 80
	words := strings.FieldsFunc(s, func(r rune) bool { return r <= ' ' || unicode.In(r, unicode.Cc, unicode.White_Space) })
	runes := []rune(strings.Join(words, " "))
	return string(runes[:min(len(runes), mostRunes)])
}

// upTo returns x if it lies between zero and most, and otherwise zero: the game's ways to say "none" lie outside.
func upTo[N int | float64](x, most N) N {
	if x < 0 || x > most {
		return 0
	}
	return x
}
