package lmutest

// Timing is what the game's two timing replies hold.
type Timing struct {
	Info Info
	// Cars are in order of slot, which is each one's index in the generated roster.
	Cars []Car
}

// Info is the reply to sessionInfo.
type Info struct {
	Session     string   `json:"session"`
	Track       string   `json:"trackName"`
	Server      string   `json:"serverName"`
	LengthM     float64  `json:"lapDistance"`
	Phase       int      `json:"gamePhase"`
	Time        float64  `json:"currentEventTime"`
	EndTime     float64  `json:"endEventTime"`
	MaxTime     float64  `json:"maxTime"`
	MaxLaps     int64    `json:"maximumLaps"`
	SectorFlags []string `json:"sectorFlag"`
	YellowState string   `json:"yellowFlagState"`
	Raining     float64  `json:"raining"`
	Wetness     float64  `json:"averagePathWetness"`
	Driving     bool     `json:"inRealtime"`
	Wind        vector   `json:"windSpeed"`
}

// A Car is an item in the reply to standings.
type Car struct {
	Slot       int     `json:"slotID"`
	Driver     string  `json:"driverName"`
	SteamID    int64   `json:"steamID"`
	Number     string  `json:"carNumber"`
	Team       string  `json:"fullTeamName"`
	Livery     string  `json:"vehicleName"`
	Class      string  `json:"carClass"`
	Position   int     `json:"position"`
	Grid       int     `json:"qualification"`
	Laps       int     `json:"lapsCompleted"`
	DistanceM  float64 `json:"lapDistance"`
	LapBeganAt float64 `json:"lapStartET"`
	LastLapSec float64 `json:"lastLapTime"`
	BestLapSec float64 `json:"bestLapTime"`
	LapCounts  string  `json:"countLapFlag"`
	LateralM   float64 `json:"pathLateral"`
	EdgeM      float64 `json:"trackEdge"`
	Pitting    bool    `json:"pitting"`
	InGarage   bool    `json:"inGarageStall"`
	PitState   string  `json:"pitState"`
	Stops      int     `json:"pitstops"`
	Penalties  int     `json:"penalties"`
	Finish     string  `json:"finishStatus"`
	Control    int     `json:"inControl"`
	Focused    bool    `json:"hasFocus"`
	// Velocity stands for the many keys that an adapter has no use for.
	Velocity vector `json:"carVelocity"`
}

type vector struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
	Z float64 `json:"z"`
}

type contact struct {
	Time   float64 `json:"et"`
	Driver string  `json:"player"`
	With   string  `json:"contactWith"`
}

type team struct {
	Number  string            `json:"carNumber"`
	Name    string            `json:"name"`
	Drivers map[string]member `json:"drivers"`
}

type member struct {
	Roles []string `json:"roles"`
}
