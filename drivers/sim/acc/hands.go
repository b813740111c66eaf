package acc

import (
	"slices"
	"time"
)

const (
	// claimFor is how long after a command a matching change is taken for its effect.
	claimFor = 3 * time.Second
	// settleFor is how long the game moves its own camera around a replay or a new stage.
	settleFor = time.Second
)

// hands tells a person's changes of view from ours and from the game's own.
type hands struct {
	manual int
	seen   sessionUpdate
	begun  bool
	// claims are our recent commands that have not shown yet, oldest first.
	claims        []claim
	replayAskedAt time.Time
	settledAt     time.Time
	// A suspect change is a person's unless the car that it left has gone, which
	// only the rest of the batch tells.
	suspect bool
	leftCar int
}

type claim struct {
	view view
	at   time.Time
}

func (h *hands) expect(now time.Time, v view) {
	h.expire(now)
	h.claims = append(h.claims, claim{v, now})
}

func (h *hands) expire(now time.Time) {
	h.claims = slices.DeleteFunc(h.claims, func(c claim) bool { return now.Sub(c.at) > claimFor })
}

// stays reports whether a TV set is on air with no other camera on its way.
func (h *hands) stays(now time.Time, c camera) bool {
	h.expire(now)
	return !c.inCar() && c.sameShot(h.seen.view.camera) &&
		!slices.ContainsFunc(h.claims, func(other claim) bool { return other.view.camera.set != "" })
}

// watch takes the next update, and reports whether it has counted a person's change.
func (h *hands) watch(now time.Time, u sessionUpdate, present func(car int) bool) bool {
	before, begun := h.seen, h.begun
	h.seen, h.begun = u, true
	byHand := h.suspect && present(h.leftCar)
	if begun && u.replaying && !before.replaying && now.Sub(h.replayAskedAt) > claimFor && u.stage <= stageOvertime {
		byHand = true
	}
	if !begun || u.replaying != before.replaying || u.stage != before.stage {
		h.settledAt = now.Add(settleFor)
	}
	h.suspect, h.leftCar = !h.claimed(now, before.view, u.view) && !now.Before(h.settledAt), before.view.car
	if byHand {
		h.manual++
	}
	return byHand
}

// claimed reports whether our commands explain a change, and uses them up.
func (h *hands) claimed(now time.Time, from, to view) bool {
	h.expire(now)
	used, explained := 0, true
	explain := func(match func(claim) bool) {
		i := slices.IndexFunc(h.claims, match)
		used, explained = max(used, i+1), explained && i >= 0
	}
	if to.car != from.car {
		explain(func(c claim) bool { return c.view.car == to.car })
	}
	if !to.camera.sameShot(from.camera) {
		explain(func(c claim) bool { return c.view.camera.sameShot(to.camera) })
	}
	h.claims = slices.Delete(h.claims, 0, used)
	return explained
}
