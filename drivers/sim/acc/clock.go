package acc

import (
	"errors"
	"time"
)

// A clock gives frames a time that never steps back. The game's own starts at
// the green light, so outside the running session the wall clock fills in.
type clock struct {
	time float64
	// game and wall are the last readings.
	game float64
	wall time.Time

	// taping is set once the session has started. From then on time is ahead of
	// the game's by lead, and the tape is known to reach back to tapeStart.
	taping          bool
	lead, tapeStart float64
}

func (c *clock) advance(now time.Time, u sessionUpdate) {
	step, starting := u.time-c.game, u.stage >= stageSession && !c.taping
	if step < 0 || step == 0 && u.stage != stageSession {
		step = now.Sub(c.wall).Seconds()
	}
	c.time += step
	if starting {
		c.taping, c.tapeStart = true, max(u.time, 0)
	}
	if starting || u.time > c.game {
		c.lead = c.time - u.time
	}
	c.game, c.wall = u.time, now
}

// tapeSec is how far back the tape is known to reach.
func (c *clock) tapeSec() float64 {
	if !c.taping {
		return 0
	}
	return c.game - c.tapeStart
}

// tapeTime turns a frame's time into the game's. The game ignores a replay from
// before its tape, so one that would begin earlier begins with the tape.
func (c *clock) tapeTime(frameTime float64) (float64, error) {
	switch {
	case !c.taping:
		return 0, errors.New("there is nothing to replay before the session starts")
	case frameTime >= c.time:
		return 0, errors.New("a replay must start in the past")
	}
	return max(frameTime-c.lead, c.tapeStart), nil
}
