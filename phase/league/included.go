package league

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// earliestTimeID tells a session's id that is a time from one that is only a count, which every rehearsal would share.
const earliestTimeID = 1e9

// A share is what one evening, known by one of its sessions, added to an entry. It is written in [Entry.Includes].
type share struct {
	points  float64
	results int
	session int64
}

const shareFormat = "%g points and %d results up to session %d"

func (s share) String() string {
	if s.session < earliestTimeID || s.points == 0 && s.results == 0 {
		return ""
	}
	return fmt.Sprintf(shareFormat, s.points, s.results, s.session)
}

func (t *tally) share(session int64) share {
	sum := share{session: session}
	for _, s := range t.scores {
		if sum.points = added(sum.points, s.points); s.place > 0 {
			sum.results++
		}
	}
	return sum
}

// before returns the league as it stood before an evening, whose points its entries may already include.
func (l *League) before(e Evening) *League {
	earlier := *l
	earlier.Entries = slices.Clone(l.Entries)
	for i := range earlier.Entries {
		var s share
		entry := &earlier.Entries[i]
		_, err := fmt.Sscanf(entry.Includes, shareFormat, &s.points, &s.results, &s.session)
		if err != nil || e.Find(s.session) < 0 || s.results < 0 || !(math.Abs(s.points) <= maxPoints) {
			continue
		}
		results := strings.Fields(entry.Results)
		entry.Points, entry.Results, entry.Includes = added(entry.Points, -s.points), strings.Join(results[:max(0, len(results)-s.results)], " "), ""
	}
	return &earlier
}
