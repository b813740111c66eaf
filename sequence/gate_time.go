package sequence

import (
	"slices"
	"strconv"
)

const (
	// readableMs is the least in which a viewer can read a shot. Fitting shortens none below it.
	readableMs = 2000
	// defaultWaitMs holds a sequence that has no wait of its own.
	defaultWaitMs = 6000
)

// fit brings the sum of the waits into the range, dropping the last shots when they cannot all be read.
func (p *pass) fit(takes []take) []take {
	if !slices.ContainsFunc(takes, func(t take) bool { return t.ms > 0 }) {
		takes[len(takes)-1].ms = defaultWaitMs
	}
	for i := range takes {
		t := &takes[i]
		if t.ms == 0 && i == len(takes)-1 {
			t.floorMs = 0
		}
		t.floorMs = max(t.floorMs, min(t.ms, readableMs))
		t.ms = max(t.ms, t.floorMs)
	}
	limit := p.Range.Max
	total, floors := sumMs(takes)
	var hides take
	for limit > 0 && floors > limit && len(takes) > 1 && floors > takes[len(takes)-1].floorMs {
		hides.steps = append(hides.steps, slices.DeleteFunc(takes[len(takes)-1].steps, func(s Step) bool { return s.Intent != IntentHideOverlay })...)
		takes = takes[:len(takes)-1]
		total, floors = sumMs(takes)
	}
	least := min(p.Range.Min, maxWaitMs)
	if limit > 0 {
		least = min(least, limit)
	}
	switch {
	case limit > 0 && floors > limit:
		if t := &takes[len(takes)-1]; t.styled {
			t.ms = t.floorMs
		} else {
			t.ms = limit
		}
	case limit > 0 && total > limit:
		share(takes, limit-total, func(t *take) int { return t.ms - t.floorMs })
	case total < least:
		share(takes, least-total, func(t *take) int { return t.ms })
	}
	return append(takes, hides)
}

func sumMs(takes []take) (total, floors int) {
	for i := range takes {
		total, floors = total+takes[i].ms, floors+takes[i].floorMs
	}
	return total, floors
}

// share spreads exactly change over the takes, in proportion to their weights.
func share(takes []take, change int, weight func(*take) int) {
	var left int64
	for i := range takes {
		left += int64(weight(&takes[i]))
	}
	for i := range takes {
		if w := int64(weight(&takes[i])); w > 0 {
			part := int(int64(change) * w / left)
			takes[i].ms += part
			change, left = change-part, left-w
		}
	}
}

// join turns takes back into steps with unique ids, and closes a replay that is left open.
func (p *pass) join(takes []take) []Step {
	var steps []Step
	var replay Payload
	var scene string
	for _, t := range takes {
		for _, step := range t.steps {
			switch step.Intent {
			case IntentReplay:
				replay = step.Payload
				delete(replay, "durationMs")
			case IntentReturnToLive:
				replay, step.Payload = nil, p.liveEdge()
			case IntentSwitchScene:
				scene = step.Payload.Text("sceneName")
			}
			steps = append(steps, step)
		}
		if t.ms > 0 {
			t.wait.Intent, t.wait.Payload = IntentWait, Payload{"durationMs": float64(t.ms)}
			steps = append(steps, t.wait)
		}
		if replay != nil {
			replay["durationMs"] = replay.Number("durationMs") + float64(t.ms)
		}
	}
	if replay != nil {
		closing := take{steps: []Step{{ID: "live", Intent: IntentReturnToLive, Payload: p.liveEdge()}}}
		if scene != "" {
			p.setScene(&closing, p.main)
			p.applyTransition(&closing.steps[len(closing.steps)-1])
		}
		steps = append(steps, closing.steps...)
	}
	for i := range steps {
		for n := i + 1; steps[i].ID == "" || slices.ContainsFunc(steps[:i], func(s Step) bool { return s.ID == steps[i].ID }); n++ {
			steps[i].ID = "step_" + strconv.Itoa(n)
		}
	}
	return steps
}

func (p *pass) liveEdge() Payload {
	if p.Rig.DelaySec > 0 {
		return Payload{"delayMs": p.Rig.DelaySec * 1000}
	}
	return Payload{}
}
