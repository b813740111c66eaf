package desk

import (
	"slices"
	"time"

	"github.com/director/director/phase"
)

const (
	rulingLasts = 8 * time.Second
	// A ruling is no longer news to an overlay that has been away for staleAfter.
	staleAfter = time.Minute
)

// A rulingCaption tells of a decision of the stewards, or that one is undone.
type rulingCaption struct {
	// Session is named when it is not the one in the picture.
	Session string            `json:"session,omitempty"`
	Type    phase.SessionType `json:"type,omitempty"`
	Undone  bool              `json:"undone,omitempty"`
	caption
	of ruled
}

type ruled struct {
	session int64
	phase.Ruling
}

// A docket gives each new ruling, and each undoing, a caption in its turn.
type docket struct {
	// known holds the sessions and their rulings as of lookedAt.
	known    map[int64][]phase.Ruling
	lookedAt time.Time
	waiting  []rulingCaption
	// shown is how long the first that is waiting has been up.
	shown time.Duration
}

// caption returns what is up after a step of time. Captions wait while the picture is in the past.
func (d *docket) caption(now time.Time, step time.Duration, m *moment) *rulingCaption {
	if now.Sub(d.lookedAt) > staleAfter {
		*d = docket{known: map[int64][]phase.Ruling{}}
	}
	d.lookedAt = now
	d.noteNews(m)
	if len(d.waiting) == 0 || m.Program.Replay() || m.Highlights {
		return nil
	}
	up := d.waiting[0]
	if d.shown += step; d.shown >= rulingLasts {
		d.waiting, d.shown = d.waiting[1:], 0
	}
	if m.off[overlayCaption] {
		return nil
	}
	return &up
}

// noteNews passes over the rulings that a session has when it is first seen, which are from before a restart.
func (d *docket) noteNews(m *moment) {
	for at := range m.Evening {
		s := &m.Evening[at]
		known, seen := d.known[s.ID]
		if d.known[s.ID] = s.Rulings; !seen || slices.Equal(known, s.Rulings) {
			continue
		}
		for _, r := range s.Rulings {
			if slices.Contains(known, r) {
				continue
			}
			news := rulingCaption{Undone: r.Undone, caption: caption{rulingWords(m.View, s, r, m.labels()), r.Reason}, of: ruled{s.ID, r}}
			if s.ID != m.SessionID {
				news.Session, news.Type = m.Evening.Name(at), s.Session.Type
			}
			// A ruling that has been undone must not stay on air, or come on.
			made := ruled{s.ID, r}
			made.Undone = false
			if i := slices.IndexFunc(d.waiting, func(c rulingCaption) bool { return c.of == made }); i >= 0 {
				if d.waiting[i] = news; i == 0 {
					d.shown = 0
				}
			} else {
				d.waiting = append(d.waiting, news)
			}
		}
	}
}
