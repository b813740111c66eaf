package acc

import (
	"strings"
	"time"

	"github.com/director/director/internal/text"
)

const (
	// interval is how often the game is asked to report.
	interval = 100 * time.Millisecond
	// askEvery spaces registrations, and requests for the entry list and the track.
	askEvery = time.Second
	// silence means that the game has gone or forgotten us: the protocol has no keep-alive.
	silence = 4 * time.Second
)

// A link is the registration with the game.
type link struct {
	addr    string
	options Options
	send    func(datagram []byte)

	registration registration
	// answeredAt is the last answer to a registration, and heardAt the last session update.
	answeredAt, heardAt time.Time
	registered          bool
	// streaming is set while session updates arrive, and answering while registrations are answered.
	streaming, answering bool
	closed               bool
	askedAt              map[byte]time.Time
}

func (l *link) tick(now time.Time) {
	if now.Sub(l.heardAt) >= silence {
		l.streaming = false
		if now.Sub(l.answeredAt) >= silence {
			l.unregister()
		}
	}
	l.answering = l.streaming || now.Sub(l.answeredAt) < silence+2*askEvery
	if !l.registered && !l.closed && l.due(now, kindRegister) {
		l.send(registerPacket("director", l.options, int32(interval.Milliseconds())))
	}
}

func (l *link) answered(now time.Time, r registration) {
	if l.closed || l.registered && !r.accepted {
		return
	}
	// A stalled game answers each retry, and would report once for each.
	if r.id != l.registration.id {
		l.unregister()
	}
	l.registration, l.registered, l.answeredAt, l.answering = r, r.accepted, now, true
}

func (l *link) unregister() {
	if l.registered {
		l.command(kindUnregister, nil)
	}
	l.registered, l.streaming = false, false
}

func (l *link) close() {
	l.unregister()
	l.closed = true
}

func (l *link) command(kind byte, body packet) {
	l.send(append(packet{kind}.i32(l.registration.id), body...))
}

// ask requests the entry list or the track, unless it has just done so.
func (l *link) ask(now time.Time, kind byte) {
	if l.registered && l.due(now, kind) {
		l.command(kind, nil)
	}
}

func (l *link) due(now time.Time, kind byte) bool {
	if now.Sub(l.askedAt[kind]) < askEvery {
		return false
	}
	l.askedAt[kind] = now
	return true
}

// problem says why commands would fail, or is empty.
func (l *link) problem() string {
	switch {
	case l.closed:
		return "the connection is closed"
	case !l.answering:
		return "ACC does not answer at " + l.addr + "; start the game, with that port as updListenerPort in broadcasting.json"
	case !l.registration.accepted:
		return "ACC refused the connection (" + l.reason() + "); check connectionPassword in broadcasting.json"
	case !l.registration.writable:
		return "ACC allows timing but no camera commands; check commandPassword in broadcasting.json"
	case !l.streaming:
		return "ACC is running but reports no session; join one"
	}
	return ""
}

func (l *link) reason() string {
	reason := l.registration.reason
	for _, password := range []string{l.options.ConnectionPassword, l.options.CommandPassword} {
		if password != "" {
			reason = strings.ReplaceAll(reason, password, "***")
		}
	}
	return text.Line(reason, 200)
}
