package desk

import (
	"maps"
	"slices"
	"time"

	"github.com/director/director"
	"github.com/director/director/internal/words"
)

// A composer turns Views into frames. One goroutine uses it at a time.
type composer struct {
	// view gives the whole View, and glance the cheap one that has no stories, no Next and no history.
	view, glance func() director.View
	opts         Options

	names   shortNames
	order   runningOrder
	evening eveningPart

	last     frame
	watching map[audience]bool
	// cue is the state of the broadcast at the last frame. When it changes, the slow parts are due.
	cue cue
}

type cue struct {
	onAir           string
	nextIsCommitted bool
	cars            int
}

// compose makes the parts that the open pages need. Unless it is thorough, those that change slowly are carried over.
func (c *composer) compose(watching map[audience]bool, thorough bool) frame {
	v := c.glance()
	now := cue{nextIsCommitted: v.NextInSec > 0, cars: len(v.Race.Cars)}
	if v.OnAir != nil {
		now.onAir = v.OnAir.Sequence.ID
	}
	thorough = thorough || now != c.cue || !maps.Equal(watching, c.watching)
	staffed, drawn := watching[operator] || watching[commentary], watching[monitor] || watching[preview]
	if thorough && staffed {
		v = c.view()
	}
	f := frame{}
	maps.Copy(f, c.last)
	c.last, c.watching, c.cue = f, watching, now

	c.opts.Tape.Race(v.Race)
	theme := c.opts.Overlay.theme.Load()
	roster := rosterOf(&v, theme, &c.names)
	if watching[viewers] || drawn {
		f["look"] = encode(theme.page)
		f["graphics"] = encode(c.order.graphicsAt(time.Now(), newMoment(&v, roster, c.opts.Overlay.requests(), theme)))
	}
	if thorough && (watching[operator] || watching[stewards]) {
		f["evening"], f["clock"] = c.evening.of(&v), encode(time.Now().UnixMilli())
	}
	if thorough {
		f["labels"], f["crew/labels"] = encode(words.LabelsOf(v.Rig.Setup.Wordings)), encode(englishLabels())
	}
	if thorough && watching[commentary] {
		// The commentators get the facts of a graphic that is turned off, too.
		f["briefing"] = encode(newMoment(&v, roster, nil, loadTheme(Look{})).briefing())
	}
	if drawn {
		if f["picture"] = encode(pictureOf(&v, c.opts.Tape)); thorough {
			f["set"] = encode(setOf(roster))
		}
	}
	if staffed {
		a := airOf(&v)
		f["race"], f["air"], f["commentary/air"] = encode(raceOf(&v)), encode(a), encode(a.forCommentators())
	}
	if staffed && thorough {
		o := outlookOf(&v)
		f["roster"], f["events"] = encode(roster), encode(eventsOf(&v.Race))
		f["outlook"], f["commentary/outlook"] = encode(o), encode(o.forCommentators(v.Rig.DelaySec > 0, v.Race.Time))
	}
	if watching[operator] && thorough {
		c.addOperatorParts(f, &v)
		f["unavailable"] = encode(newMoment(&v, roster, c.opts.Overlay.requests(), theme).unavailable())
	}
	return f
}

func (c *composer) addOperatorParts(f frame, v *director.View) {
	health := slices.Clone(v.Health)
	// Timing that stops once the session has its result is no fault.
	if at := slices.IndexFunc(health, func(h director.Health) bool { return h.Name == "timing" }); at >= 0 && isOver(v) {
		health[at].OK, health[at].Problem = true, ""
	}
	if c.opts.Health != nil {
		health = slices.Concat(health, c.opts.Health())
	}
	f["stories"], f["cameras"] = encode(storiesOf(v)), encode(camerasOf(&v.Rig))
	f["timeline"], f["health"], f["library"] = encode(timelineOf(v)), encode(health), encode(libraryOf(v))
	f["asked"] = encode(append([]string{}, slices.Sorted(maps.Keys(c.opts.Overlay.requests()))...))
	if c.opts.Scorecard != nil {
		f["scorecard"] = encode(figuresOf(c.opts.Scorecard()))
	}
}
