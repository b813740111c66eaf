package scorecard

import "github.com/director/director/sequence"

// A stretch is a period with one shot on screen.
type stretch struct {
	sequence.Shot
	span
}

// showing returns the period of the race that the stretch shows.
func (s *stretch) showing() span { return span{s.Showing(s.from), s.Showing(s.to)} }

// A reel turns one session's sequences into stretches. A shot stays up between
// sequences, unless a person has taken over or the broadcast has stopped.
type reel struct {
	shot sequence.Shot
	// late holds shots that reach the screen after their sequence has ended.
	late    []sequence.Shot
	until   float64
	rolling bool
}

// play returns what was on screen from the end of the last sequence to the end of this one.
func (r *reel) play(a *sequence.Aired) []stretch {
	if !r.rolling {
		r.until = a.Start
	}
	var stretches []stretch
	showUntil := func(time float64) {
		if time > r.until {
			stretches, r.until = append(stretches, stretch{r.shot, span{r.until, time}}), time
		}
	}
	for r.late = append(r.late, a.Shots...); len(r.late) > 0 && r.late[0].Time <= a.End; r.late = r.late[1:] {
		showUntil(r.late[0].Time)
		r.shot = r.late[0]
	}
	showUntil(a.End)
	r.rolling = a.Ending != sequence.Overridden && a.Ending != sequence.Stopped
	return stretches
}
