package scorecard

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/director/director/internal/sight"
	"github.com/director/director/internal/text"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

const (
	// YouTube wants a first chapter at 0:00, minChapters in all, and none under minChapterSec.
	minChapterSec, minChapters = 10, 3
	// A long run of racing is split into chapters of at least splitSec, and into about maxSplits.
	splitSec, maxSplits = 300, 40
	// A highlight begins leadInSec early.
	leadInSec, maxHighlights = 4, 30
	titleLimit               = 100
)

// A recordingReport indexes one OBS recording.
type recordingReport struct {
	Chapters, Highlights []cue
	// lastCut and closes are the places of the last shot's start and end.
	lastCut, closes float64
}

// A cue is a place in a recording, in whole seconds.
type cue struct {
	At    float64
	Title string
	// rank decides which of two cues stays.
	rank float64
}

// TooFew reports whether YouTube would ignore the chapters.
func (r recordingReport) TooFew() bool { return len(r.Chapters) < minChapters }

// A part is a chapter of a session. One of higher rank outlasts its neighbour when either is too short.
type part struct {
	title string
	rank  float64
	// lap is set when the title alone does not say where in the race it is.
	lap bool
}

var (
	beforeStart  = part{title: "Before the start", rank: 1}
	start        = part{title: "The start", rank: 4}
	pitStops     = part{title: "Pit stops", rank: 1, lap: true}
	underCaution = part{title: "Caution", rank: 3, lap: true}
	restart      = part{title: "Restart", rank: 3, lap: true}
	closingLaps  = part{title: "Closing laps", rank: 2}
	finish       = part{title: "The finish", rank: 4}
)

// partOf returns the chapter that a sequence belongs to after the current one, or the zero part for plain racing.
func (b *broadcast) partOf(a *sequence.Aired, current part) part {
	switch kind := a.Story.Kind; {
	case !b.about.Type.IsRace():
		return part{title: b.title(), rank: 3}
	case current == finish || kind == sequence.StoryVictory:
		return finish
	case kind == sequence.StoryStart:
		return start
	case a.Phase == phase.PreGreen && current != start:
		return beforeStart
	case a.Phase == phase.Caution:
		return underCaution
	case current == beforeStart:
		return start
	case current == underCaution:
		return restart
	case a.Phase == phase.ClosingLaps:
		return closingLaps
	case a.Phase == phase.PitCycle && kind == sequence.StoryPit:
		return pitStops
	}
	return part{}
}

// recordings follows the sessions through each recording: a new one begins when its clock steps back.
func recordings(sessions []*broadcast) []recordingReport {
	var all []recordingReport
	for _, b := range sessions {
		for shots := b.shots; len(shots) > 0; {
			if shots[0].RecordingSec <= 0 {
				shots = shots[1:]
				continue
			}
			n := 1
			for n < len(shots) && shots[n].RecordingSec >= shots[n-1].RecordingSec {
				n++
			}
			if len(all) == 0 || shots[0].RecordingSec < all[len(all)-1].lastCut {
				all = append(all, recordingReport{})
			}
			all[len(all)-1].add(b, shots[:n])
			shots = shots[n:]
		}
	}
	for i := range all {
		all[i].tidy()
	}
	return all
}

// recordedAt returns the place in the recording of a time within one of the shots.
func recordedAt(shots []airedShot, i int, time float64) float64 {
	// The race can be played faster than it is recorded.
	rate := 1.0
	if n := min(i+1, len(shots)-1); n > 0 && shots[n].Time > shots[n-1].Time {
		rate = min(1, (shots[n].RecordingSec-shots[n-1].RecordingSec)/(shots[n].Time-shots[n-1].Time))
	}
	return shots[i].RecordingSec + (time-shots[i].Time)*rate
}

func (r *recordingReport) add(b *broadcast, shots []airedShot) {
	last := len(shots) - 1
	r.addChapters(b, shots)
	r.lastCut, r.closes = shots[last].RecordingSec, recordedAt(shots, last, shots[last].to)
	for i := range b.moments {
		m := &b.moments[i]
		at, _ := slices.BinarySearchFunc(shots, m.airedAt, func(s airedShot, t float64) int { return cmp.Compare(s.to, t) })
		if m.verdict == sight.Missed || at > last || shots[at].from > m.airedAt {
			continue
		}
		highlight := cue{math.Floor(max(0, recordedAt(shots, at, m.airedAt)-leadInSec)), b.describe(m), b.about.Worth(&m.Event)}
		if m.verdict == sight.Replayed {
			highlight.Title += " (replay)"
		}
		r.Highlights = append(r.Highlights, highlight)
	}
}

func (r *recordingReport) addChapters(b *broadcast, shots []airedShot) {
	split := max(splitSec, (shots[len(shots)-1].RecordingSec-shots[0].RecordingSec)/maxSplits)
	var current part
	began := math.Inf(-1)
	for i := range shots {
		s := &shots[i]
		at, next, lap := recordedAt(shots, i, s.from), b.partOf(s.of, current), b.laps.lapAt(s.from)
		switch plain := next == (part{}); {
		case plain && at-began < split, !plain && next == current:
			continue
		case plain && lap > 0:
			next = part{title: fmt.Sprintf("Lap %d", lap)}
		case plain:
			next = part{title: b.title()}
		}
		current, began = next, at
		if next.lap && lap > 0 {
			next.title = fmt.Sprintf("Lap %d: %s", lap, strings.ToLower(next.title))
		}
		r.Chapters = append(r.Chapters, cue{math.Floor(at), next.title, next.rank})
	}
}

// tidy makes the chapters obey YouTube's rules, and keeps the best highlights.
func (r *recordingReport) tidy() {
	kept := []cue{{Title: "Introduction"}}
	for _, next := range r.Chapters {
		switch last := &kept[len(kept)-1]; {
		case next.At-last.At >= minChapterSec && r.closes-next.At >= minChapterSec:
			kept = append(kept, next)
		case next.At-last.At < minChapterSec && next.rank >= last.rank:
			last.Title, last.rank = next.Title, next.rank
		}
	}
	r.Chapters = slices.CompactFunc(kept, func(a, b cue) bool { return a.Title == b.Title })

	slices.SortStableFunc(r.Highlights, func(a, b cue) int { return cmp.Compare(b.rank, a.rank) })
	r.Highlights = r.Highlights[:min(maxHighlights, len(r.Highlights))]
	slices.SortStableFunc(r.Highlights, func(a, b cue) int { return cmp.Compare(a.At, b.At) })
	for _, cues := range [][]cue{r.Chapters, r.Highlights} {
		for i := range cues {
			cues[i].Title = text.Line(cues[i].Title, titleLimit)
		}
	}
}
