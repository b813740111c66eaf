package loop

import (
	"math"
	"time"

	"github.com/director/director/internal/feed"
	"github.com/director/director/phase"
	"github.com/director/director/phase/forecast"
)

const (
	lookEvery = 195 * time.Millisecond
	// After staleAfter without a frame, the simulator is taken to be paused or gone.
	staleAfter = 4 * time.Second
	// maxFrameStepSec is the longest step in session time that the clock follows.
	maxFrameStepSec = 60
)

// A timeline is the loop's clock, which only moves forward whatever session time does, and the race at that time.
type timeline struct {
	feed     *feed.Feed
	realTime bool
	now      time.Duration
	// The last frame had session time frameTime, and arrived at frameAt.
	frameTime float64
	frameAt   time.Duration
	begun     bool
	// shownAt is when a frame last reached the picture, and latest the furthest that picture time has come.
	shownAt  time.Duration
	latest   float64
	lookedAt time.Duration
	// race is empty until a frame has reached the picture. outdated is set when a later one has.
	race     phase.RaceContext
	outdated bool
	// outlook was made of the race at session time outlookAt.
	outlook   forecast.Outlook
	outlookAt float64
}

// arrive places a new frame on the clock: as far after the last as its session time says.
func (c *timeline) arrive(sessionTime float64) time.Duration {
	at := c.now
	if step := sessionTime - c.frameTime; c.begun && step >= 0 && step <= maxFrameStepSec {
		at = max(c.frameAt+time.Duration(step*float64(time.Second)), c.now-time.Second)
	}
	c.frameTime, c.frameAt, c.begun = sessionTime, at, true
	return at
}

func (c *timeline) frameIsDue() bool {
	due, ok := c.feed.Due()
	return ok && due <= c.now
}

// release gives the next frame to the picture.
func (c *timeline) release() (feed.Change, error) {
	due, _ := c.feed.Due()
	change, err := c.feed.Release()
	if err == nil {
		c.shownAt, c.outdated = due, true
	}
	return change, err
}

// look brings the race up to date, and returns it as it was if it has changed.
func (c *timeline) look() (before phase.RaceContext, changed bool) {
	c.lookedAt, before, changed = c.now, c.race, c.outdated
	if changed {
		c.race, c.outdated = c.feed.Snapshot(), false
	}
	return before, changed
}

// foresee renews the forecasts every few seconds, and when something has happened.
func (c *timeline) foresee(before *phase.RaceContext) {
	if math.Abs(c.race.Time-c.outlookAt) >= 3 || len(c.race.Events) != len(before.Events) {
		c.outlook, c.outlookAt = forecast.Of(&c.race), c.race.Time
	}
}

// pictureTime is the session time that the live picture shows.
func (c *timeline) pictureTime() float64 {
	since := c.now - c.shownAt
	if c.realTime {
		since = min(since, staleAfter)
	}
	c.latest = max(c.latest, c.feed.Time()+since.Seconds())
	return c.latest
}

// fresh reports whether timing is arriving.
func (c *timeline) fresh() bool {
	return len(c.race.Cars) > 0 && !c.race.Frozen && c.now-c.shownAt < staleAfter
}
