package lmu

import "time"

// blip is how long the game may fail to answer before anybody is told.
const blip = 1500 * time.Millisecond

// A lamp is how one kind of request has been faring.
type lamp struct {
	// err is the latest failure, once failures have lasted longer than a blip.
	err      error
	workedAt time.Time
}

func (l *lamp) note(now time.Time, err error) {
	if err == nil {
		*l = lamp{workedAt: now}
	} else if now.Sub(l.workedAt) > blip {
		l.err = err
	}
}

// lamps are all that can be wrong between the director and the game.
type lamps struct {
	timing, camera, contacts lamp
	saved, driving, closed   bool
	// slowAt is the last slow reading, and movedAt the last whose clock had moved.
	slowAt, movedAt time.Time
}

// barred says why the picture must be left alone, or is empty.
func (l *lamps) barred() string {
	switch {
	case l.timing.err != nil:
		return l.timing.err.Error()
	case l.saved:
		return "Le Mans Ultimate is playing a saved replay, which has no timing; join a live session"
	case l.driving:
		return "you are driving in Le Mans Ultimate, so the camera is left alone; leave the car or spectate"
	}
	return ""
}

// warning says what is wrong although steps still work, or is empty.
func (l *lamps) warning(now time.Time) string {
	const slowFor, stillFor = 10 * time.Second, 3 * time.Second
	switch {
	case now.Sub(l.slowAt) < slowFor:
		return "Le Mans Ultimate answers slowly, so gaps are rough and cuts late; lower its graphics settings or close other programs"
	case now.Sub(l.movedAt) > stillFor:
		return "Le Mans Ultimate's clock stands still; directing goes on when the game is no longer paused"
	case l.contacts.err != nil:
		return "contacts are not reported: " + l.contacts.err.Error()
	}
	return ""
}
