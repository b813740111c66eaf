// Package recording reads and writes races as JSON Lines, so that any program
// that can print these lines can be directed. A file whose name ends in .gz is
// gzipped.
//
// A session line comes first, and again whenever the session or its roster changes:
//
//	{"format":1,"session":{"type":"race","track":"Elm Park","trackLengthM":3890,"cars":[{"number":"07"},{"number":"7"}]}}
//
// Its keys are those of [timing.Session]:
//
//	type          practice, qualify or race
//	id, series    a new id starts a new session
//	track         the circuit's name
//	trackId       the simulator's id for its layout
//	trackLengthM  lap length in metres
//	totalLaps     limit in laps
//	totalTimeSec  limit in seconds
//	cautions      none, local or full
//	cars          number (required and unique), driver, class, model, account, team, grid
//	cameraGroups  groupNum, groupName and role of each camera
//
// Every other line is a frame, whose arrays run parallel to the latest cars:
//
//	{"t":412.5,"state":"racing","flags":["white"],"lapsRemain":1,"laps":[2,null],"pct":[0.5123,null],"pit":[0,0]}
//
// Only t, laps and pct are required:
//
//	t              time in seconds, from any start: Unix time will do
//	state          grid, pacing, racing, checkered or cooldown; none counts as racing
//	flags          any of green, yellow, caution, one-to-green, red, white, checkered
//	lapsRemain     laps left, with the leader's current one
//	timeRemainSec  seconds left
//	rain           true while it rains
//	wet            true while the track needs wet tyres
//	onCamera       number of the car that the simulator shows
//	laps           laps completed, -1 before the first crossing of the line
//	pct            fraction of the lap, which may run past 1; null for a car that is not in the world
//	pit            1 on pit road
//	offTrack       1 off the track
//	lastLapSec     each car's last lap time, 0 or null for none
//	bestLapSec     each car's best lap time, as the simulator rules it
//	position       the simulator's own overall position, 0 or null for none
//	retired        1 for a car that will not come back
//	finished       1 once the simulator has given the car a race's flag
//	accident       1 when the simulator reports an accident
//	invalid        1 once the lap being driven has been ruled invalid
//	penalty        black, meatball or disqualified; "" or null for none
//	tyres          name of the compound that is fitted
//
// Unknown keys, flags and penalties are ignored. Letter case does not matter, numbers may
// be quoted, a car number may be bare, and true and false stand for 1 and 0.
// A line holds at most 1 MiB and a roster at most [timing.MaxCars] cars.
package recording
