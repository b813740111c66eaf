package planner

import (
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

const (
	tension     = "tension-release"
	discovery   = "discovery"
	recap       = "recap"
	celebration = "celebration"
)

func during(phases ...phase.Phase) sequence.Conditions { return sequence.Conditions{RacePhase: phases} }

func startDesigns() []design {
	return []design{{
		name: "Grid Walk", category: "grid-walk", when: "Before the start, to meet the drivers",
		stories: tells(sequence.StoryGrid), conditions: during(phase.PreGreen), least: 12, most: 30,
		arc: discovery, strategy: "Meet one driver, ride with them, then look at the car alongside.", tts: "Name the driver and the starting place.",
		shots: []steps{
			shot(establish, target, trackside, 6, 10, say(), show(sequence.OverlayDriver, target)),
			shot(build, target, onboard, 4, 8),
			shot(build, second, chase, 4, 8, show(sequence.OverlayDriver, second)),
		},
	}, {
		name: "Field Overview", category: "field-overview", when: "Before the start, to show the whole grid",
		stories: tells(sequence.StoryGrid), conditions: during(phase.PreGreen), least: 12, most: 30,
		arc: discovery, strategy: "Stay wide while the field forms up.", tts: "Name the driver and the starting place.",
		shots: []steps{
			shot(establish, target, aerial, 9, 16, say(), show(sequence.OverlayStandings)),
			shot(build, target, trackside, 5, 10),
		},
	}, {
		name: "Race Start", category: "race-start", when: "The green flag",
		stories: tells(sequence.StoryStart), least: 14, most: 30,
		arc: tension, strategy: "Hold the front row through the launch, then rise to see the field into the first corners.", tts: "Call the start and the leader.",
		shots: []steps{shot(establish, target, trackside, 9, 13, say(), post()), shot(action, target, aerial, 5, 9), shot(payOff, target, trackside, 3, 6)},
	}, {
		name: "Restart", category: "restart", when: "Racing resumes after a caution",
		stories: tells(sequence.StoryRestart), least: 10, most: 24,
		arc: tension, strategy: "See the leader go, then the pack fanning out behind.", tts: "Call the restart and the leader.",
		shots: []steps{shot(establish, target, trackside, 7, 11, say()), shot(action, target, aerial, 5, 9)},
	}}
}

// In a battle the target attacks and the second car defends. Every angle holds both.
func battleDesigns() []design {
	fights := tells(sequence.StoryBattle, sequence.StoryRivals)
	gap := show(sequence.OverlayBattle, target, second)
	const callGap = "Name both drivers, the class position at stake and the gap."
	return []design{{
		name: "Battle Camera", category: "battle", when: "Two cars within a second of each other",
		stories: fights, least: 15, most: 35,
		arc: tension, strategy: "One long look at each car.", tts: callGap,
		shots: []steps{shot(establish, target, anyView, 9, 16, say(), gap), shot(action, second, anyView, 7, 14)},
	}, {
		name: "Closing Battle", category: "closing-battle", when: "One car is catching another",
		stories: fights, conditions: sequence.Conditions{Trends: []phase.Trend{phase.Closing}}, score: 1.3, least: 14, most: 34,
		arc: tension, strategy: "Show the gap from outside, ride with the attacker, then go wide for the move.", tts: callGap,
		shots: []steps{shot(establish, target, trackside, 7, 12, say(), gap), shot(build, target, onboard, 3.5, 7), shot(action, target, trackside, 7, 14)},
	}, {
		name: "Under Pressure", category: "defence", when: "A car is holding another off",
		stories: fights, least: 14, most: 32,
		arc: tension, strategy: "Take the defender's side: the attacker fills the mirror.", tts: callGap,
		shots: []steps{shot(establish, second, trackside, 6, 11, say(), gap), shot(build, second, rear, 3, 6), shot(action, target, aerial, 6, 13)},
	}, {
		name: "In the Tow", category: "battle", when: "A fight that has run for a while and needs a fresh angle",
		stories: fights, score: 0.9, least: 12, most: 30,
		arc: tension, strategy: "Sit behind the attacker, then let the trackside cameras run.", tts: callGap,
		shots: []steps{shot(build, target, chase, 4, 8, say(), gap), shot(action, target, trackside, 10, 20)},
	}, {
		name: "Pack Fight", category: "multi-car-battle", when: "Three or more cars nose to tail",
		stories: tells(sequence.StoryBattle), conditions: sequence.Conditions{RequiresBattle: true}, score: 1.2, least: 14, most: 34,
		arc: tension, strategy: "Count the pack from above, drop into it, and look from its far end.", tts: callGap,
		shots: []steps{shot(establish, target, aerial, 8, 14, say(), gap), shot(action, second, trackside, 7, 13), shot(build, third, trackside, 2.5, 4)},
	}, {
		name: "Championship Battle", category: "championship-battle", when: "A fight that moves points at the top of the championship",
		stories: fights, conditions: sequence.Conditions{RequiresContender: true}, score: 2, least: 14, most: 32,
		arc: tension, strategy: "Show the fight from beside the track, then from above.", tts: callGap,
		shots: []steps{shot(establish, target, trackside, 7, 12, say(), gap), shot(action, target, aerial, 8, 14)},
	}, {
		name: "Fight to the Flag", category: "closing-laps-battle", when: "A fight in the closing laps",
		stories: fights, conditions: during(phase.ClosingLaps), score: 1.5, least: 12, most: 26,
		arc: tension, strategy: "The quickest cuts of the race, never losing either car.", tts: "Name both drivers, the place at stake and the laps left.",
		shots: []steps{
			shot(establish, target, trackside, 5, 8, say(), gap), shot(build, target, onboard, 2.5, 4),
			shot(build, second, rear, 2.5, 4), shot(action, target, trackside, 6, 10),
		},
	}, {
		name: "Completed Pass", category: "completed-pass", when: "A pass has just been made on air",
		stories: tells(sequence.StoryPass), least: 6, most: 14,
		arc: celebration, strategy: "Stay with the winner, then look back at the loser.", tts: "Say who passed whom, for which class position.",
		shots: []steps{
			shot(payOff, target, trackside, 4, 7, say(), gap),
			shot(reaction, target, rear, 3, 6),
		},
	}, {
		name: "Rivals Side by Side", category: "rivals", when: "Two featured drivers have met",
		stories: tells(sequence.StoryRivals), score: 2, least: 14, most: 32,
		arc: tension, strategy: "Place the two on track, then show both drivers at once.", tts: "Name both drivers and say who is chasing.",
		shots: []steps{
			shot(establish, target, trackside, 5, 9, say(), gap),
			shot(build, target, chase, 6, 11, compose(sequence.SplitScreen, targetOnboard, secondOnboard)),
			shot(reaction, second, onboard, 3, 6),
		},
	}, {
		name: "Rival in the Corner", category: "rivals", when: "Two featured drivers have met",
		stories: tells(sequence.StoryRivals), score: 2, least: 12, most: 30,
		arc: tension, strategy: "Follow the car ahead with the chaser's own view inset, then ride with the chaser.", tts: "Name both drivers and say who is chasing.",
		shots: []steps{
			shot(establish, second, trackside, 8, 14, compose(sequence.PictureInPicture, sequence.SceneMain, targetOnboard), say(), gap),
			shot(action, target, onboard, 5, 10),
		},
	}}
}

func finishDesigns() []design {
	return []design{{
		name: "Final Lap", category: "final-lap", when: "A class leader, or a close fight, on the last lap",
		stories: tells(sequence.StoryFinalLap), least: 12, most: 30,
		arc: tension, strategy: "Build with one look from the car, and stay outside for the rest.", tts: "Say that it is the last lap, and who leads whom.",
		shots: []steps{shot(establish, target, trackside, 7, 12, say()), shot(build, target, chase, 3, 5), shot(action, target, trackside, 8, 13)},
	}, {
		name: "Last Corners", category: "final-lap", when: "The last lap goes on, and needs another angle",
		stories: tells(sequence.StoryFinalLap), least: 12, most: 30,
		arc: tension, strategy: "Show the road that is left from above, then come down beside it.", tts: "Say who leads whom, and by how much.",
		shots: []steps{shot(establish, target, aerial, 6, 10, say()), shot(action, target, trackside, 9, 15)},
	}, {
		name: "Victory", category: "victory", when: "A class winner coming to the line",
		stories: tells(sequence.StoryVictory), least: 14, most: 30,
		arc: celebration, strategy: "One shot to the line and past it, then the winner's own view.", tts: "Name the driver who is coming to the flag first.",
		shots: []steps{
			shot(action, target, trackside, 14, 16, say(), post(), show(sequence.OverlayDriver, target)),
			shot(reaction, target, onboard, 4, 7), shot(payOff, target, aerial, 4, 7),
		},
	}, {
		name: "Victory Lap", category: "celebration", when: "A class winner after the flag",
		stories: tells(sequence.StoryCelebration), least: 14, most: 34,
		arc: celebration, strategy: "Ride with the winner, then pull back for the result.",
		shots: []steps{shot(reaction, target, onboard, 5, 8), shot(payOff, target, trackside, 6, 10, say()), shot(payOff, target, aerial, 6, 12)},
	}, {
		name: "Photo Finish", category: "finish-replay", when: "After a finish that was too close to call",
		stories: tells(sequence.StoryReplay), conditions: sequence.Conditions{ReplayOf: phase.EventFinish}, least: 7, most: 9,
		arc: recap, strategy: "One shot of the run to the line.", tts: "Say whose finish this is a replay of.",
		shots: []steps{replay(7.5, 8.5, say())},
	}, {
		name: "Run to the Flag", category: "finish", when: "The cars behind the winner coming to the line",
		stories: tells(sequence.StoryFinish), least: 8, most: 24,
		arc: celebration, strategy: "See each fight home.", tts: "Name the driver and the class position.",
		shots: []steps{shot(action, target, trackside, 11, 15, say(), show(sequence.OverlayStandings)), shot(payOff, target, chase, 3, 6)},
	}}
}

func lapDesigns() []design {
	return []design{{
		name: "Practice Lap", category: "practice", when: "A car on a flying lap in practice",
		stories: tells(sequence.StoryFlyingLap), conditions: sequence.Conditions{SessionTypes: []phase.SessionType{phase.Practice}}, score: 2, least: 16, most: 40,
		arc: discovery, strategy: "Watch the line that the driver takes, from outside and in.", tts: "Name the driver and their place on the timing sheet.",
		shots: []steps{
			shot(establish, target, trackside, 7, 12, say(), show(sequence.OverlayDriver, target)),
			shot(build, target, onboard, 8, 15), shot(action, target, chase, 4, 8),
		},
	}, {
		name: "Pole Position", category: "pole", when: "The car that has the best time",
		stories: tells(sequence.StoryPole), least: 10, most: 24,
		arc: celebration, strategy: "Stay with the driver while the time comes up.", tts: "Name the driver who is on pole.",
		shots: []steps{shot(payOff, target, trackside, 7, 10, say(), show(sequence.OverlayDriver, target)), shot(reaction, target, chase, 4, 8)},
	}, {
		name: "Hot Lap", category: "qualifying", when: "A lap that may top the times",
		stories: tells(sequence.StoryFlyingLap), conditions: sequence.Conditions{SessionTypes: []phase.SessionType{phase.Qualify, phase.Practice}}, least: 16, most: 40,
		arc: tension, strategy: "Stay with the lap to the line, with the times in view.", tts: "Name the driver and say how the lap compares with the best.",
		shots: []steps{
			shot(establish, target, trackside, 6, 10, say(), show(sequence.OverlayStandings)),
			shot(build, target, onboard, 4, 8), shot(action, target, trackside, 10, 18),
		},
	}}
}
