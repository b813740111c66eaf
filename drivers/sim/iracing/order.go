package iracing

import (
	"math"
	"time"
)

const (
	// seekStartsIn is how long a timed seek may show no sign before it counts as lost.
	seekStartsIn = 3 * time.Second
	// longestSeek is how long a running seek is left in peace.
	longestSeek = 10 * time.Second
	// afterLanding is the wait before a search, which is lost if it comes with a landing.
	afterLanding = 150 * time.Millisecond
)

// An order is a command to the tape. Almost any of them ends a running seek
// where it stands, so only one is under way at a time.
type order struct {
	message message
	// done reports whether the playhead is as the order asks.
	done func(*playhead) bool
	// wait is how long it may show no effect before it counts as lost.
	wait time.Duration
	// after is how long the tape must have been at rest before it is sent.
	after time.Duration
	// timed is set for a seek to a session time.
	timed bool
}

func speedOrder(s speed) order {
	return order{message: playAt(s), wait: resendAfter, done: func(head *playhead) bool { return head.speed == s }}
}

func edgeOrder() order {
	return order{message: toEndOfTape(), wait: resendAfter, after: afterLanding, done: func(head *playhead) bool { return head.toEnd <= edgeSec }}
}

// seekOrder accepts the start of the tape for a moment before it.
func seekOrder(session int, mark float64) order {
	return order{message: seekTo(session, mark), wait: seekStartsIn, timed: true, done: func(head *playhead) bool {
		return head.session == session && (math.Abs(head.time-mark) <= landingSec || head.time > mark && head.fromStart <= landingSec)
	}}
}

// rewindOrder goes to the start of a session. Nothing says where that is on the
// tape, so any early moment will do once the playhead has gone back to it.
func (p *picture) rewindOrder() order {
	t := &p.tape
	o := seekOrder(t.session, 0)
	atZero := o.done
	o.done = func(head *playhead) bool {
		from := &p.orders.sentFrom
		wentBack := t.attempt.tries > 0 && (from.session != t.session || head.time < from.time)
		return atZero(head) || wentBack && head.session == t.session && head.time <= loadingSec
	}
	return o
}

// A dispatcher tracks the order that is under way, and the seeks that iRacing shows.
type dispatcher struct {
	// underway is zero once the last order has read back or been lost.
	underway order
	sentAt   time.Time
	sentFrom playhead
	// seekSince and seekSeen are the first and the last row of the latest seek.
	seekSince, seekSeen time.Time
	// seekSec is how long the latest seek took that has landed.
	seekSec float64
	// unsureUntil is when an order that seemed lost can no longer take effect.
	unsureUntil time.Time
}

// readBack takes a row, and notes what has become of the order under way.
func (p *picture) readBack() {
	d, head := &p.orders, &p.race.now.playhead
	if head.seeking {
		if !p.before.playhead.seeking {
			d.seekSince = p.now
		}
		d.seekSeen = p.now
	} else if p.before.playhead.seeking && !d.seekSince.IsZero() {
		d.seekSec = min(p.now.Sub(d.seekSince), longestSeek).Round(time.Millisecond).Seconds()
	}
	switch {
	case p.leaving && d.underway.timed:
		d.underway = order{}
	case d.underway.done == nil, p.seekRunning():
	case !head.seeking && (d.underway.done(head) || d.seekSeen.After(d.sentAt)):
		if d.underway.done(head) {
			p.confirm()
		}
		d.underway = order{}
	case p.now.Sub(d.sentAt) >= d.underway.wait:
		d.underway, d.unsureUntil = order{}, p.now.Add(lateFor)
	}
}

// seekRunning reports whether there is a seek that is to be left in peace.
func (p *picture) seekRunning() bool {
	return p.race.now.playhead.seeking && !p.seekStuck() && (!p.leaving || p.boundForEdge())
}

// boundForEdge reports whether iRacing is on its way to the live edge, and needs no further order.
func (p *picture) boundForEdge() bool {
	return p.race.now.playhead.seeking && p.orders.underway.message == toEndOfTape()
}

func (p *picture) seekStuck() bool {
	return p.race.now.playhead.seeking && p.now.Sub(p.orders.seekSince) >= longestSeek
}

// busy reports whether an order must wait.
func (p *picture) busy() bool { return p.orders.underway.done != nil || p.seekRunning() }

// achieve reports whether the playhead is as o asks. If not, it sends o when it may.
func (p *picture) achieve(o order) bool {
	d, head := &p.orders, &p.race.now.playhead
	switch {
	case p.busy():
	case !head.seeking && o.done(head):
		return true
	case head.seeking || p.now.Sub(d.seekSeen) >= o.after:
		d.underway, d.sentAt, d.sentFrom = o, p.now, *head
		p.send(&p.tape.attempt, o.message)
	}
	return false
}
