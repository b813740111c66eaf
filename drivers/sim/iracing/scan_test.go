package iracing

import (
	"errors"
	"io"
	"math"
	"testing"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

// savedWorld holds a replay of 100 s of each of some sessions.
func savedWorld(types ...phase.SessionType) *world {
	w := newWorld("7", "12")
	w.replayFile = true
	for _, kind := range types {
		session := w.session
		session.Type = kind
		for i := range 1000 {
			laps, pct := math.Modf(float64(i) / 10 / lapSec)
			car := timing.Sample{Present: true, Laps: int(laps), Pct: pct}
			u := sim.Update{Frame: timing.Frame{Time: float64(i) / 10, State: phase.Racing, Cars: []timing.Sample{car, car}}}
			if i == 0 {
				u.Session = &session
			}
			w.Save(u)
		}
	}
	return w
}

// scan returns what a scan gave, and why it ended.
func (r *rig) scan() (updates []sim.Update, err error) {
	var src sim.Source
	if r.free(func() { src, err = r.sim.Scan() }); err != nil {
		return nil, err
	}
	ended := make(chan error, 1)
	go func() {
		for {
			u, err := src.Next(r.t.Context())
			if err != nil {
				ended <- err
				return
			}
			updates = append(updates, u)
		}
	}()
	for len(ended) == 0 {
		r.run(0)
	}
	return updates, <-ended
}

func TestScanGivesTheRaceOfASavedReplayAndThenPlaysItsMoments(t *testing.T) {
	for _, types := range [][]phase.SessionType{{phase.Race}, {phase.Qualify, phase.Race}, {phase.Race, phase.Practice}} {
		start(t, savedWorld(types...), nil, func(r *rig) {
			r.SeekSec = 2
			r.run(10)
			began := time.Now()
			updates, err := r.scan()
			if !errors.Is(err, io.EOF) || len(updates) < 300 || updates[0].Session == nil || updates[0].Session.Type != phase.Race {
				r.t.Fatalf("%v: %d frames and %v", types, len(updates), err)
			}
			for i, u := range updates[1:] {
				if step := u.Frame.Time - updates[i].Frame.Time; u.Session != nil || step <= 0 || step > 0.5 {
					r.t.Fatalf("%v: after %v s came %+v", types, updates[i].Frame.Time, u)
				}
			}
			if first, last := updates[0].Frame.Time, updates[len(updates)-1].Frame.Time; first > 1 || last < 95 || time.Since(began) > 10*time.Second {
				r.t.Errorf("%v: scanned %v to %v s in %v", types, first, last, time.Since(began))
			}

			r.run(3)
			r.do(replay(40, "12", 1))
			r.run(3)
			r.wantPlaying(40, 1, 1)
			r.wantShot("12", "TV2")
			if err := r.close(); err != nil || r.State().Speed != 1 || r.State().BrokenSeeks > 0 {
				r.t.Errorf("%v: Close gave %v and left %+v", types, err, r.State())
			}
		})
	}
}

func TestScanNamesWhatIsWrong(t *testing.T) {
	deaf := savedWorld(phase.Race)
	deaf.Deaf = true
	for want, w := range map[string]*world{"open a saved replay": newWorld("7"), "holds no race": savedWorld(phase.Practice), "administrator": deaf} {
		start(t, w, nil, func(r *rig) {
			r.run(1)
			_, err := r.scan()
			wantError(r.t, err, want)
		})
	}
}

func TestCloseDuringAScanLeavesNormalSpeed(t *testing.T) {
	start(t, savedWorld(phase.Race), nil, func(r *rig) {
		r.run(1)
		r.free(func() { _, _ = r.sim.Scan() })
		r.run(2)
		if fast, err := r.State().Speed, r.close(); fast != 16 || err != nil || r.State().Speed != 1 {
			r.t.Errorf("from %v times normal speed, Close gave %v and left %+v", fast, err, r.State())
		}
	})
}
