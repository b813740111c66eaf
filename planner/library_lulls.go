package planner

import (
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

func quietDesigns() []design {
	name := show(sequence.OverlayDriver, target)
	const callPlace = "Name the driver, the class position and places gained or lost."
	return []design{{
		name: "Leader Coverage", category: "leader", when: "A class leader who has not been seen lately",
		stories: tells(sequence.StoryLeader), least: 10, most: 26,
		arc: recap, strategy: "Find the leader and show the clear road.", tts: "Name the leader and the size of the lead.",
		shots: []steps{shot(establish, target, trackside, 7, 12, say(), name), shot(build, target, chase, 4, 9)},
	}, {
		name: "Solo Driver", category: "solo-driver", when: "One car with no fight on its hands",
		stories: tells(sequence.StoryField, sequence.StoryFeatured, sequence.StoryLeader, sequence.StoryStrategy, sequence.StoryFlyingLap, sequence.StoryCorner), score: 0.8, least: 10, most: 26,
		arc: discovery, strategy: "Introduce the car, then ride along.", tts: callPlace,
		shots: []steps{shot(establish, target, trackside, 6, 11, say(), name), shot(build, target, onboard, 5, 10)},
	}, {
		name: "Driver Feature", category: "solo-driver-feature", when: "A featured driver in a quiet spell",
		stories: tells(sequence.StoryFeatured), conditions: sequence.Conditions{TeamDriverRequired: true}, score: 1.5, least: 16, most: 38,
		arc: discovery, strategy: "A long spell on board, between two looks from outside.", tts: callPlace,
		shots: []steps{shot(establish, target, aerial, 4, 8, say(), name), shot(build, target, onboard, 10, 15), shot(payOff, target, trackside, 5, 10)},
	}, {
		name: "Position Recap", category: "field-position-recap", when: "A lull, to go through the order",
		stories: tells(sequence.StoryRecap), conditions: sequence.Conditions{MinCarsOnTrack: 3}, least: 20, most: 34,
		arc: recap, strategy: "Walk down the order, one car at a time.", tts: callPlace,
		shots: []steps{
			shot(establish, target, trackside, 9, 12, say(), name),
			shot(build, second, trackside, 6, 9, announce("${second.line}"), show(sequence.OverlayDriver, second)),
			shot(build, third, trackside, 6, 9, announce("${third.line}"), show(sequence.OverlayDriver, third)),
		},
	}, {
		name: "Standings", category: "field-standings", when: "A lull, to put the order on screen",
		stories: tells(sequence.StoryField, sequence.StoryLeader, sequence.StoryStandings), conditions: sequence.Conditions{MinCarsOnTrack: 3}, least: 12, most: 28,
		arc: recap, strategy: "Put the order on screen over a wide shot, then come down to the car.", tts: callPlace,
		shots: []steps{
			shot(establish, target, aerial, 8, 13, scene(sequence.SceneStandings), say(), show(sequence.OverlayStandings)),
			shot(build, target, trackside, 5, 10),
		},
	}, {
		name: "The Chase", category: "chase", when: "A car is catching the next, lap after lap",
		stories: tells(sequence.StoryChase), least: 12, most: 28,
		arc: tension, strategy: "Show the road between the two from above, then ride with the chaser.", tts: "Name both drivers, the gap, and when at this rate it will close.",
		shots: []steps{shot(establish, target, aerial, 8, 13, say(), show(sequence.OverlayChase, target, second)), shot(build, target, onboard, 5, 9)},
	}, {
		name: "Scenic Interlude", category: "scenic-interlude", when: "Nothing is happening",
		stories: tells(sequence.StoryScenic), least: 9, most: 20,
		arc: discovery, strategy: "A breath of the circuit, then find a car from above.",
		shots: []steps{shot(establish, target, scenic, 3, 4.5), shot(build, target, aerial, 7, 13)},
	}, {
		name: "Field While Off Track", category: "field-coverage", when: "The primary driver is off the track",
		stories: tells(sequence.StoryField, sequence.StoryLeader), conditions: sequence.Conditions{TeamDriverOut: "off-track"}, score: 4, least: 12, most: 28,
		arc: recap, strategy: "Keep the race moving until the driver is back.", tts: callPlace,
		shots: []steps{shot(establish, target, trackside, 8, 14, say(), name), shot(build, target, aerial, 5, 10)},
	}, {
		name: "Field While in the Pits", category: "field-coverage", when: "The primary driver is in the pits",
		stories: tells(sequence.StoryField, sequence.StoryLeader), conditions: sequence.Conditions{TeamDriverOut: "in-pit"}, score: 4, least: 12, most: 28,
		arc: recap, strategy: "Show the cars that the driver will come out among.", tts: callPlace,
		shots: []steps{shot(establish, target, trackside, 8, 14, say(), show(sequence.OverlayStandings)), shot(build, target, chase, 5, 10)},
	}}
}

func pitDesigns() []design {
	timer := show(sequence.OverlayPitStop, target)
	pitting := sequence.Conditions{RequiresPitting: true}
	return []design{{
		name: "Pit Entry", category: "pit-entry", when: "A car that matters is on pit road",
		stories: tells(sequence.StoryPit), conditions: pitting, least: 12, most: 30,
		arc: tension, strategy: "Follow the car down the lane, then watch from the wall.", tts: "Name the driver who is in the pits and the class position.",
		shots: []steps{shot(establish, target, chase, 5, 9, say(), timer), shot(action, target, pitLane, 9, 16)},
	}, {
		name: "Pit Stop", category: "pit-stop", when: "A car that matters is making its stop",
		stories: tells(sequence.StoryPit), conditions: pitting, least: 12, most: 30,
		arc: tension, strategy: "Time the stop, then see the whole lane from above.", tts: "Name the driver who is in the pits and the class position.",
		shots: []steps{shot(establish, target, pitLane, 9, 16, say(), timer), shot(payOff, target, aerial, 5, 10)},
	}, {
		name: "Undercut", category: "undercut-overcut", when: "A car comes out of the pits beside a rival, to see whether the stop paid",
		stories: tells(sequence.StoryRejoin), score: 20, least: 7, most: 18,
		arc: tension, strategy: "Go wide to see both cars as one rejoins.", tts: "Say who rejoins, in which class position, and beside whom.",
		shots: []steps{shot(payOff, target, aerial, 5, 9, say(), show(sequence.OverlayBattle, target, second)), shot(reaction, target, trackside, 3, 7)},
	}, {
		name: "Pit Exit", category: "pit-exit", when: "A car comes out of the pits",
		stories: tells(sequence.StoryRejoin), least: 7, most: 18,
		arc: tension, strategy: "Go wide to see where the car rejoins.", tts: "Say who rejoins and in which class position.",
		shots: []steps{shot(payOff, target, aerial, 5, 9, say(), show(sequence.OverlayDriver, target)), shot(reaction, target, trackside, 3, 7)},
	}}
}

func troubleDesigns() []design {
	flag := show(sequence.OverlayFlag)
	const callTrouble = "Name the driver who has slowed. Do not guess the cause."
	return []design{{
		name: "Incident Response", category: "incident", when: "A car has spun, crashed or stopped",
		stories: tells(sequence.StoryIncident, sequence.StoryOffTrack), priority: sequence.PriorityIncident, least: 8, most: 22,
		arc: tension, strategy: "Get there at once, then see the scene from above.", tts: callTrouble,
		shots: []steps{shot(establish, target, trackside, 6, 9, say(), show(sequence.OverlayDriver, target)), shot(reaction, target, aerial, 4, 8)},
	}, {
		name: "First-lap Incident", category: "first-lap-incident", when: "Trouble while the field is still bunched",
		stories: tells(sequence.StoryIncident), conditions: during(phase.Opening), priority: sequence.PriorityIncident, score: 3, least: 7, most: 16,
		arc: tension, strategy: "Start wide, to see who else is caught up.", tts: callTrouble,
		shots: []steps{shot(establish, target, aerial, 5, 7, say()), shot(reaction, target, trackside, 3, 6)},
	}, {
		name: "Incident Replay", category: "incident-replay", when: "A lull after a spin or a crash",
		stories: tells(sequence.StoryReplay), conditions: sequence.Conditions{ReplayOf: phase.EventIncident}, least: 10, most: 14,
		arc: recap, strategy: "Run in from before the trouble, and end behind the car.", tts: "Say whose trouble this is a replay of.",
		shots: []steps{replay(8, 9.5, say()), shot(reaction, target, chase, 2.5, 3)},
	}, {
		name: "Pass Replay", category: "pass-replay", when: "A lull after a pass that was not on air",
		stories: tells(sequence.StoryReplay), conditions: sequence.Conditions{ReplayOf: phase.EventPass}, least: 6, most: 8,
		arc: recap, strategy: "One shot, from the run-up to the exit.", tts: "Say who passed whom, for which class position.",
		shots: []steps{replay(6.5, 7.5, say())},
	}, {
		name: "Start Replay", category: "start-replay", when: "After a start at which the viewer missed a pass or a crash",
		stories: tells(sequence.StoryReplay), conditions: sequence.Conditions{ReplayOf: phase.EventStart}, least: 10, most: 18,
		arc: recap, strategy: "Follow one car from the line to its moment.", tts: "Say whose start this is a replay of.",
		shots: []steps{replay(10, 18, say())},
	}, {
		name: "Field Under Caution", category: "field-under-caution", when: "The race is neutralised",
		stories: tells(sequence.StoryCaution), priority: sequence.PriorityCaution, least: 18, most: 44,
		arc: recap, strategy: "Slow down, and use the time to give the order.", tts: "Say that the field is slowed, and name the driver and the class position.",
		shots: []steps{
			shot(establish, target, aerial, 12, 20, say(), flag, show(sequence.OverlayStandings)),
			shot(build, target, trackside, 9, 16, scene(sequence.SceneStandings)),
		},
	}, {
		name: "Behind the Pace Car", category: "pace-car", when: "The field is queued behind the pace car",
		stories: tells(sequence.StoryCaution), conditions: sequence.Conditions{RequiresPaceCar: true, RequiresFlag: []string{"caution"}},
		priority: sequence.PriorityCaution, least: 18, most: 40,
		arc: recap, strategy: "Travel with the queue.", tts: "Say that the caution is out, and name the driver and the class position.",
		shots: []steps{shot(establish, target, trackside, 11, 18, say(), flag), shot(build, target, chase, 9, 15)},
	}, {
		name: "Restart Preparation", category: "restart-preparation", when: "One lap to green",
		stories: tells(sequence.StoryLineUp), priority: sequence.PriorityCaution, least: 16, most: 36,
		arc: tension, strategy: "See the field form up, then sit with the front row.", tts: "Name the driver who will lead the field to green.",
		shots: []steps{shot(establish, target, aerial, 9, 14, say(), flag), shot(build, target, onboard, 5, 8), shot(build, target, trackside, 7, 12)},
	}}
}
