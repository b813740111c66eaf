package director

import "sync"

// A loopLock is held by whoever moves the loop. A View needs only its state half, which a
// callback lets go of while the turn is kept: the loop stands still, and can be looked at.
type loopLock struct{ turn, state sync.Mutex }

func (l *loopLock) Lock()   { l.turn.Lock(); l.state.Lock() }
func (l *loopLock) Unlock() { l.state.Unlock(); l.turn.Unlock() }

// letCallbacksView must name every function of the Options that the loop calls.
func (o *Options) letCallbacksView(l *loopLock) {
	o.Reflex, o.Stories, o.CarData = asked(l, o.Reflex), asked(l, o.Stories), asked(l, o.CarData)
	o.OnRace, o.OnPlan, o.OnCut = told(l, o.OnRace), told(l, o.OnPlan), told(l, o.OnCut)
	o.OnAired, o.OnOperator, o.OnEvening = told(l, o.OnAired), told(l, o.OnOperator), told(l, o.OnEvening)
}

func asked[In, Out any](l *loopLock, callback func(In) Out) func(In) Out {
	if callback == nil {
		return nil
	}
	return func(in In) Out {
		l.state.Unlock()
		defer l.state.Lock()
		return callback(in)
	}
}

func told[In any](l *loopLock, callback func(In)) func(In) {
	if callback == nil {
		return nil
	}
	return func(in In) {
		l.state.Unlock()
		defer l.state.Lock()
		callback(in)
	}
}
