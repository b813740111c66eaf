package stories

import (
	"cmp"

	"github.com/director/director/sequence"
)

// Values are in points. An offer's value is what the camera earns by staying with it for the scheduler's horizon.
const (
	// passPoints is a pass for the lead. Every event is worth this times its phase.Session.Worth.
	passPoints = 350
	// mustPoints is what a broadcast may not miss, and what has come to its deadline.
	mustPoints = 5000
	// newsPoints is where a story may cancel the countdown to a replay, and a program's need not wait out a stay.
	newsPoints = 60
	// fightPoints is a fight for the lead with no pass in sight, and lullPoints a car alone.
	fightPoints, lullPoints = 16, 2
	// stopPoints is the leader's pit stop, and startPoints the first corners.
	stopPoints, startPoints = 50, 40
	// owedPoints is a driver who has had no look, when there is only just time left for all such drivers.
	owedPoints = 60
	// jumpPoints is the cost of a cut across the circuit or along the tape, and abandonPoints that of cutting a sequence short.
	jumpPoints, abandonPoints = 12, 6
	// These multiply the stories of featured drivers, and of the championship's first three.
	featuredBoost, contenderBoost = 3, 1.5
)

// Times are in seconds.
const (
	// shotSec is the least in which a shot can be read, and staySec a place understood.
	shotSec, staySec = 2.1, 6
	// payOffSec is the stay after a pass, so that the viewer sees whether it stood.
	payOffSec = 5.4
	// holdSec ends a shot however long something keeps it.
	holdSec = 22
	// After leaderSec the leader must be seen. A pass, a stay and a broken look can each add to that, and 150 is too long.
	leaderSec = 126
	// launchSec after a green flag, and runInSec before a winner's line, must be shown.
	launchSec, runInSec = 9, 10
	// owedSec is how long a missed moment is owed, and reelSec the longest run of replays.
	owedSec, reelSec = 300, 23
	// tiringSec on air halves the value of a fight.
	tiringSec = 150
)

// inFrameM is how near the camera's car something must be for the viewer to see it. Within ownCar it is that car.
const inFrameM, ownCar = 22, 0.01

// costs returns the scheduler's two. A quick pace makes moving cheap.
func costs(style *sequence.Style) (jump, abandon float64) {
	pace := cmp.Or(style.Pace, 1)
	return jumpPoints / (pace * pace), abandonPoints / (pace * pace)
}
