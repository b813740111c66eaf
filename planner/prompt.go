package planner

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/director/director/internal/ask"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

const instruction = "You plan the television coverage of a sim race. Write 20 to 30 reusable shot templates, and the Style " +
	"that the operator's notes and summary ask for, as JSON. During the race an executor picks a template, casts it and times it.\n" + ask.DataRule

// promptedSequences is how many of the operator's sequences the model sees.
const promptedSequences = 50

func prompt(b *Brief, knowledge string) string {
	var p ask.Page
	writeRig(&p, b)
	writeDrivers(&p, b)
	writeLibrary(&p, b)
	writeSession(&p, b)
	p.Section("HOW TO WRITE A TEMPLATE")
	p.WriteString(templateGuide)
	p.Section("HOW TO WRITE THE STYLE")
	p.WriteString(styleGuide)
	if set := ask.JSON(b.Style); set != "{}" {
		p.Line("The operator has set this by hand, and it outranks yours: %s", set)
	}
	p.Section("BROADCAST KNOWLEDGE")
	p.Line("%s", knowledge)
	p.Prose("RACE DIRECTOR'S NOTES", b.Notes, "This is how the centre likes to direct. It outranks the general guidance above.")
	p.Prose("SESSION SUMMARY", b.Summary, "This is what today's broadcast is about. Write templates for its story and in its tone. Where it and the notes conflict, it outranks them.")
	return p.String()
}

// offered lists the intents that a template may use.
func offered(b *Brief) []sequence.Capability {
	intents := []sequence.Capability{{Intent: sequence.IntentWait, Description: "Hold the picture. It takes a holdHint and no payload."}}
	for _, c := range b.Rig.Capabilities.Intents {
		known, err := b.Rig.Registry.Lookup(c.Intent)
		if err == nil {
			c.Schema, c.Description = known.Schema(), known.Description
		}
		// A template has no use for the tape's frame numbers, and never for erasing it.
		onTape := strings.HasPrefix(c.Intent, "broadcast.setReplay") || c.Intent == "broadcast.replayFromTo"
		if c.Active && !onTape && !slices.ContainsFunc(intents, func(o sequence.Capability) bool { return o.Intent == c.Intent }) {
			intents = append(intents, c)
		}
	}
	return intents
}

func writeRig(p *ask.Page, b *Brief) {
	has := &b.Rig.Capabilities
	p.Section("INTENTS")
	for _, c := range offered(b) {
		if p.Line("- %s: %s", ask.Quote(c.Intent), ask.QuoteUpTo(c.Description, 200)); len(c.Schema) > 0 && len(c.Schema) < 2000 {
			p.Line("  payload: %s", ask.JSON(c.Schema))
		}
	}
	for _, e := range has.ExtensionContexts {
		p.Line("- about %s: %s", ask.Quote(e.ExtensionID), ask.QuoteUpTo(e.AIContext, 1500))
	}
	p.Section("CONNECTIONS")
	for _, name := range slices.Sorted(maps.Keys(has.Connections)) {
		p.Line("- %s: %s", ask.Quote(name), map[bool]string{true: "connected", false: "not connected"}[has.Connections[name].Connected])
	}
	p.Section("CAMERAS")
	for _, g := range has.CameraGroups {
		p.Line("- %d %s, %s", g.Number, ask.Quote(g.Name), b.Rig.RoleOf(g.Name))
	}
	p.Section("OBS SCENES")
	for _, scene := range has.Scenes {
		roles := slices.DeleteFunc(sequence.SceneRoles(), func(role string) bool { return b.Rig.SceneFor(role) != scene })
		if d := b.Rig.OnboardOf(scene); d != nil {
			roles = append(roles, "onboard of car "+ask.Quote(d.Number))
		}
		p.Line("- %s", strings.Join(append([]string{ask.Quote(scene)}, roles...), ", "))
	}
	if len(has.Scenes) == 0 {
		p.Line("None. Switch no scenes.")
	}
}

type rosterLine struct{ number, driver, model, class string }

func roster(b *Brief) []rosterLine {
	var cars []rosterLine
	for _, e := range b.Session.Cars {
		cars = append(cars, rosterLine{e.Number, e.Driver, e.Model, e.Class})
	}
	if len(cars) == 0 {
		for _, c := range b.Rig.Capabilities.Drivers {
			cars = append(cars, rosterLine{c.CarNumber, c.UserName, c.CarName, ""})
		}
	}
	return cars
}

func writeDrivers(p *ask.Page, b *Brief) {
	p.Section("CONFIGURED DRIVERS")
	featured := b.Rig.Featured(&b.Style)
	for _, number := range featured {
		d := cmp.Or(b.Rig.Driver(number), &sequence.Driver{})
		p.Line("- car %s, name %s, rig %s, onboard scene %s", ask.Quote(number), ask.Quote(d.Name), ask.Quote(d.Rig), ask.Quote(b.Rig.SceneFor(d.Onboard)))
	}
	if len(featured) == 0 {
		p.Line("None.")
	}
	p.Section("THE FIELD (number, driver, car, class)")
	for _, c := range roster(b) {
		p.Line("- %s", ask.QuoteAll([]string{c.number, c.driver, c.model, c.class}))
	}
}

func writeLibrary(p *ask.Page, b *Brief) {
	if len(b.Library) > 0 {
		p.Section("THE OPERATOR'S SEQUENCES")
		p.Line("Match their manner. They stay in the plan as they are, unless you adapt one and give its id as adaptedFrom.")
	}
	for _, s := range b.Library[:min(len(b.Library), promptedSequences)] {
		p.Line("- id %s, name %s, for %s", ask.Quote(s.ID), ask.Quote(s.Name), ask.QuoteUpTo(cmp.Or(s.Metadata.Applicability.Description, s.Description), 200))
		for _, step := range s.Steps[:min(len(s.Steps), 20)] {
			if hint := step.Metadata.HoldHint; hint.MaxMs > 0 && step.Intent == sequence.IntentWait {
				p.Line("  - wait %d to %d ms", hint.MinMs, hint.MaxMs)
			} else {
				p.Line("  - %s %.300s", ask.Quote(step.Intent), ask.JSON(step.Payload))
			}
		}
	}
	lessons := slices.DeleteFunc(slices.Clone(b.Lessons), func(l sequence.Lesson) bool { return l.Used == 0 })
	slices.SortStableFunc(lessons, func(a, b sequence.Lesson) int {
		return cmp.Or(cmp.Compare(b.Liked+b.Skipped, a.Liked+a.Skipped), cmp.Compare(b.Used, a.Used))
	})
	if len(lessons) > 0 {
		p.Section("THIS CENTRE'S PAST BROADCASTS")
		p.Line("Write more like what was liked, under the same name, and less like what was skipped.")
	}
	for _, l := range lessons[:min(len(lessons), 30)] {
		p.Line("- %s: used %d, liked %d, skipped %d", ask.Quote(l.Name), l.Used, l.Liked, l.Skipped)
	}
}

func writeSession(p *ask.Page, b *Brief) {
	s := b.Session.Session
	p.Section("SESSION")
	p.Line("- type %s, track %s, series %s, %d cars", ask.Quote(cmp.Or(s.Type, phase.Race)), ask.Quote(s.Track), ask.Quote(s.Series), len(roster(b)))
	if s.TotalLaps > 0 {
		p.Line("- %d laps", s.TotalLaps)
	}
	if s.TotalTimeSec > 0 {
		p.Line("- %.0f minutes", s.TotalTimeSec/60)
	}
	p.Line("- caution rule %s", ask.Quote(cmp.Or(s.Cautions, "unknown")))
	for _, c := range b.Rig.Track(&s).Corners {
		if c.Number > 0 {
			p.Line("- corner %s, turn %d", ask.Quote(c.Name), c.Number)
		} else {
			p.Line("- corner %s", ask.Quote(c.Name))
		}
	}
	if b.Rain {
		p.Line("- It is raining: expect spins, and stops for tyres.")
	}
	if b.RedFlag {
		p.Line("- The session is under a red flag: expect a long wait and a restart.")
	}
	p.Section("TEMPLATES WANTED (how many, phase, category: stories)")
	for _, w := range wanted(b) {
		if w.count > 0 {
			p.Line("- %d, %s", w.count, w.what)
		}
	}
	p.Section("RESTRICTIONS")
	p.Line("- Use only the intents, cameras and scenes listed above. Write no car number or driver's name into a step.")
	if s.Cautions == phase.LocalCautions || s.Cautions == phase.NoCautions {
		p.Line("- No pace car templates: none is deployed.")
	}
	if !s.Type.IsRace() {
		p.Line("- No start, battle or victory templates: this is not a race.")
	}
	if s.Type == phase.Qualify {
		p.Line("- No caution templates in qualifying.")
	}
	if b.Rig.DelaySec > 0 {
		p.Line("- The picture is delayed, so most onboard scenes cannot be used.")
	}
}

type want struct {
	count int
	what  string
}

// wanted weights the categories for the session: a long race needs more rhythm and stops, a sprint more fights.
func wanted(b *Brief) []want {
	s := b.Session.Session
	pick := func(condition bool, yes, no int) int {
		if condition {
			return yes
		}
		return no
	}
	rivals := want{pick(len(b.Rig.Featured(&b.Style)) > 1 || b.Summary != "", 2, 0), "any phase, two featured drivers together: rivals"}
	if !s.Type.IsRace() {
		return []want{
			{pick(s.Type == phase.Qualify, 10, 7), "rhythm, hot lap and timing comparison: flying-lap"},
			{pick(s.Type == phase.Qualify, 5, 7), "rhythm, solo driver feature and field recap: featured, field"},
			{pick(s.Type == phase.Qualify, 2, 3), "rhythm, scenic interlude: scenic"},
			{3, "any phase, incident and its replay: incident, replay"}, rivals,
		}
	}
	long := s.TotalTimeSec >= 40*60 || float64(s.TotalLaps)*cmp.Or(s.TrackLengthM, 4000) >= 120_000
	return []want{
		{2, "pre-green, grid walk and field overview: grid"},
		{3, "opening, race start, restart and first-lap incident: start, restart, incident"},
		{pick(long, 6, 4), "rhythm, solo driver feature, position recap, leader and scenic interlude: featured, field, leader, scenic"},
		{pick(long, 5, 7), "action, closing battle, multi-car battle and completed pass: battle, pass"},
		{pick(long, 3, 1), "pit-cycle, pit entry, pit stop and undercut or overcut: pit, rejoin"},
		{2, "any phase, incident and incident replay: incident, replay"},
		{pick(s.Cautions == phase.FullCautions || b.RedFlag, 3, 1), "caution, field under caution and restart preparation: caution, line-up"},
		{4, "closing, championship battle, final lap, victory and the finishers behind: battle, final-lap, victory, finish"},
		rivals,
	}
}

const templateGuide = `- A shot is a broadcast.showLiveCam, then any other steps, then a system.wait with a holdHint and a narrativePurpose.
- A payload is a list of key and value, both text. Prefer roles, such as role:trackside and role:main, to names.
- The executor fills these, and no others: ${targetDriver}, ${secondDriver} and ${thirdDriver} (car numbers; in a battle the
  attacker, the defender and the next car in the pack), ${targetOnboard} and ${secondOnboard} (their onboard scenes; the step
  is skipped for a car without one), ${cameraGroup}, ${ttsMessage} (written from your ttsGuidance) and ${replayTime}.
- conditions.stories says what the template can tell. Add other conditions only where it would be wrong without them.
- durationRange bounds the sum of the waits, in milliseconds. Give the shots of one template different hints.
- priority is incident for a reaction to a crash, caution for a neutralised race, and otherwise normal.
- narrative.arc is tension-release, discovery, recap or celebration; opensWith is establish-wide, driver-onboard or replay.
- Returning to the main scene, and from a replay, is done for you.
`

const styleGuide = `Code enforces the Style on every shot, so put each wish of the notes and the summary into it. Leave out what they do not ask for.
Where the two conflict, follow the summary.
- featured: car numbers; lockFeatured shows little else. rivalGapSec: the gap at which two of them are a story.
- weights: a multiplier from 0.01 to 10 for a kind of story. pace: 0.5 for long holds to 2 for quick cuts.
- openings: for a phase, the start or a restart, the first camera or scene with its holdMs, and minHoldMs for every shot.
- bannedCameras, with the track and a camera to use instead. favouriteCameras, at one of the session's corners (the
  camera then goes there as a featured driver comes to it) or between two fractions of the lap. Never guess where a corner is.
- scenes: minIntervalSec between two uses of a scene, its least holdMs, and the scene that it is followedBy.
- standingsEverySec: the longest without the standings under green.
- transition and transitionMs. noOnboardWhilePitting. reactionHoldMs: time on board a featured driver after a spin, and
  offTrackHoldMs after any trip off the track.
- talk and tone; a playful one gives no gaps. practiceAsRace: direct a practice session as a race. battleGapSec: the gap that counts as a fight.
- advisory: each wish that none of these can express, in a few words.
`
