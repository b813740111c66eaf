package stories

import (
	"cmp"
	"math"

	"github.com/director/director/sequence"
)

// Params are the numbers that steer the editing.
//
// A Score is in points: a car alone in the midfield is worth about 1, and a pass
// for the lead that is certain to happen 350. Sec is seconds and M is metres.
type Params struct {
	// StakePower makes a place worth 1/place^StakePower of the lead.
	StakePower float64
	// PassScore is a fight for the lead that is known to bring a pass, or is as likely to as timing can tell.
	PassScore float64
	// BestChance is the highest chance of a pass that proves true. Fights that are rated higher count the same.
	BestChance float64
	// FightScore is what a fight for the lead adds with no pass in sight.
	FightScore float64
	// NearnessScore is what any fight is worth before that. LullScore is about the most that a car alone is worth, until it is due.
	NearnessScore, LullScore float64
	// PackShare of the next fight's worth is added to a fight, since one picture holds both.
	PackShare float64
	// LateShare is what is left of a fight elsewhere whose cars have just changed places. A cut would come too late.
	LateShare float64
	// StaleSec is how long a fight may run without a pass before it loses value.
	StaleSec float64
	// UrgentScore is where a story stops being one that can wait for the end of a sequence.
	UrgentScore float64
	// NewsScore is where a fight for a podium place, or a featured driver's, becomes news.
	NewsScore float64
	// OverdueScore is where a story takes the camera even from a pass.
	OverdueScore float64
	// CrashScore is a crash at the back. One for the lead is worth twice as much.
	CrashScore float64
	// MajorScore is the usual worth of a big moment, such as a green flag or a lap for pole.
	MajorScore float64
	// StopScore is the leader's pit stop. WatchScore is added to any stop while it is on air.
	StopScore, WatchScore float64
	// FeaturedBoost and ContenderBoost multiply the stories of featured drivers, and of the championship's first three.
	FeaturedBoost, ContenderBoost float64

	// InFrameM is how near the camera's car something must be for the viewer to see it.
	InFrameM float64
	// NearM is the furthest that a cut can go and still feel like the same place.
	NearM float64
	// CloseSec is the gap within which a shot of either car of a fight shows both.
	CloseSec float64

	// MinShotSec is the least in which a shot can be read, and MinStorySec a story understood.
	MinShotSec, MinStorySec float64
	// StaySec is how long the camera stays with a story for anything but news. Filler may be left sooner.
	StaySec float64
	// PayOffSec is how long it stays after a pass, so that the viewer sees whether it stood. A pass for the lead gets half as much again.
	PayOffSec float64
	// MaxHoldSec ends a shot however long two cars stay side by side.
	MaxHoldSec float64
	// To take the camera in mid-sequence, a story must be worth Margin times the one on air and MarginScore more.
	Margin, MarginScore float64
	// SureMargin alone is enough for what a delay has shown to be coming.
	SureMargin float64
	// When a sequence ends, its story counts StayMargin times and StayScore more, since moving costs the viewer something.
	StayMargin, StayScore float64
	// In the last FinishUpSec of a sequence, MarginScore counts FinishUpFactor times.
	FinishUpSec, FinishUpFactor float64
	// When over CalmShare of the recent sequences were cut short, each further tenth multiplies MarginScore by RestlessFactor.
	CalmShare, RestlessFactor float64
	// NewsMarginScore is the most that this can come to for news.
	NewsMarginScore float64

	// LookSec is the shortest look at a leader that tells the viewer anything.
	LookSec float64
	// After LeaderDueSec without one, the leader's worth climbs towards LeaderScore. After LeaderLateSec it is overdue.
	LeaderDueSec, LeaderLateSec, LeaderScore float64
	// LaunchSec after a green flag must be shown. The start is then worth StartScore until StartSec, by when the first corners are done.
	LaunchSec, StartSec, StartScore float64
	// LaunchScore is what the launch is worth under a delay, when it is weighed and not demanded.
	LaunchScore float64
	// RunInSec is how long before the line a finisher is picked up.
	RunInSec float64
	// ShowdownSec is how long before the flag a last-lap fight for the win must be shown.
	ShowdownSec float64

	// ReplayScore is a missed pass for the lead. It halves every ReplayFadeSec, unless it was for a podium place.
	ReplayScore, ReplayFadeSec float64
	// SecondLookScore is the replay of a pass for the lead that the viewer has just seen. Only podium places get one.
	SecondLookScore float64
	// ReplayPlaces is the lowest place for which a pass is replayed.
	ReplayPlaces float64
	// ReelShare of each other waiting replay's worth is added to a replay, since they can be shown together.
	ReelShare float64
	// ReelSec is the longest run of replays, and ReelGapSec the live racing that lies between two runs.
	ReelSec, ReelGapSec float64
	// ReplayBudget is the share of recent airtime at which replays stop.
	ReplayBudget float64

	// BlindShare is what is left of a fight's promise under a delay, when the next few seconds are known.
	BlindShare float64
	// JumpStake is what a cut across the circuit costs, in passes for the lead. A known pass must be worth more.
	JumpStake float64
	// HurryShare of a pass's worth is lost if the camera leaves for the next before it has paid off.
	HurryShare float64
	// ArriveSec is how long before a known pass it becomes news.
	ArriveSec float64
}

// ParamsFor returns the numbers for a Style. Its pace trades following a story against catching more passes.
func ParamsFor(style *sequence.Style) Params {
	p := Params{
		StakePower: 0.7, PassScore: 350, BestChance: 0.28, FightScore: 10, NearnessScore: 2, LullScore: 2.2, PackShare: 0.25, LateShare: 0.6, StaleSec: 45,
		UrgentScore: 10, NewsScore: 40, OverdueScore: 400, CrashScore: 90, MajorScore: 60, StopScore: 12, WatchScore: 8, FeaturedBoost: 3, ContenderBoost: 1.5,
		InFrameM: 20, NearM: 50, CloseSec: 0.6,
		MinShotSec: 2.1, MinStorySec: 4.3, StaySec: 9, PayOffSec: 5.4, MaxHoldSec: 22,
		Margin: 1.3, SureMargin: 1.2, MarginScore: 4, StayMargin: 1.15, StayScore: 4,
		FinishUpSec: 7, FinishUpFactor: 2, CalmShare: 0.2, RestlessFactor: 3, NewsMarginScore: 150,
		LookSec: 9, LeaderDueSec: 100, LeaderLateSec: 136, LeaderScore: 35,
		LaunchSec: 9, StartSec: 18, StartScore: 30, LaunchScore: 120, RunInSec: 10, ShowdownSec: 160,
		ReplayScore: 150, ReplayFadeSec: 150, SecondLookScore: 40, ReplayPlaces: 10, ReelShare: 0.5, ReelSec: 26, ReelGapSec: 40, ReplayBudget: 0.14,
		BlindShare: 0.2, JumpStake: 0.1, HurryShare: 0.8, ArriveSec: 4,
	}
	pace := cmp.Or(style.Pace, 1)
	if pace != 1 {
		p.keepStoriesFor(1 / pace)
	}
	if pace > 1 {
		p.chasePasses(pace)
	}
	return p
}

// keepStoriesFor makes the camera stay with a story about some times as long.
func (p *Params) keepStoriesFor(times float64) {
	p.StaySec = max(p.MinStorySec, p.StaySec*math.Pow(times, 1.2))
	p.PayOffSec *= times
	p.FinishUpSec *= times * times
	p.JumpStake *= times * times
	p.Margin = math.Pow(p.Margin, min(1.5, times*times))
	p.MarginScore *= times * times
}

// chasePasses goes after lesser chances and lower places, and gives less time to all that is not a pass.
func (p *Params) chasePasses(pace float64) {
	p.StakePower /= pace
	p.BestChance /= math.Sqrt(pace)
	p.LateShare = min(1, p.LateShare*pace)
	p.NearnessScore *= pace
	p.CrashScore *= pace
	p.CalmShare *= pace * pace
	// This comes on top of keepStoriesFor, so that the stay after a pass costs few others.
	p.PayOffSec /= pace
	p.LeaderDueSec *= pace
	p.LeaderLateSec *= pace
	p.StartSec /= pace
	p.LaunchSec /= pace * pace
	p.ShowdownSec /= pace * pace * pace
	p.FightScore /= pace * pace
	p.StopScore /= pace * pace
	p.WatchScore /= pace * pace
}
