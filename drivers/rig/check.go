package rig

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/director/director/drivers/obs"
	"github.com/director/director/drivers/rig/internal/files"
	"github.com/director/director/phase/league"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// modelAnswersWithin allows for a local model that must first be loaded.
const modelAnswersWithin = time.Minute

// A preflight gathers the findings of a check.
type preflight struct{ Report }

func (p *preflight) say(verdict Verdict, part, format string, args ...any) {
	p.Findings = append(p.Findings, Finding{Name: part, Verdict: verdict, Detail: fmt.Sprintf(format, args...)})
}

// Check says what is connected, what is missing and how to mend it. It works no device and changes no file.
// An error is a fault that would keep the rig from starting.
func (r *Rig) Check(ctx context.Context) (Report, error) {
	p, err := r.openParts(ctx, r.settings.Load(), Launch{WatchOnly: true, Logger: r.log})
	if err != nil {
		return Report{}, err
	}
	defer p.close() //nolint:errcheck // it did nothing
	claims := &files.Claims{Log: r.log}
	defer claims.Close()
	if _, err := p.claim(claims); err != nil {
		return Report{}, err
	}
	found, err := p.survey(ctx, !p.settings.demo())
	if err != nil {
		return Report{}, err
	}
	return p.check(ctx, found), nil
}

func (r *parts) check(ctx context.Context, found survey) Report {
	p := &preflight{Report{Capabilities: found.rig.Capabilities}}
	r.checkTiming(p, found)
	checkDevices(p, found.devices)
	checkScenes(p, &found.rig)
	for _, misfit := range found.misfits {
		p.say(Warning, "config", "%s", misfit)
	}
	r.checkFiles(p, found.rig)
	checkEntries(p, r.options.Config.League, r.sheet, found.session)
	r.checkSpeech(ctx, p, &found.rig)
	r.checkModel(ctx, p)
	r.checkControl(ctx, p)
	r.checkDelay(p)
	r.checkUnused(p)
	p.Summary = fmt.Sprintf("Missing: %d. Warnings: %d.", p.count(Missing), p.count(Warning))
	if p.Passed = p.count(Missing)+p.count(Warning) == 0; p.Passed {
		p.Summary = "Ready."
	}
	return p.Report
}

func (r *parts) checkTiming(p *preflight, found survey) {
	switch s := found.session; {
	case len(s.Cars) > 0:
		p.say(Fine, "timing", "%s at %s, %d cars", cmp.Or(string(s.Type), "a session"), cmp.Or(s.Track, "an unnamed track"), len(s.Cars))
	case r.live:
		p.say(Missing, "timing", "no car has been seen; join a session as a spectator, and unpause it")
	default:
		p.say(Missing, "timing", "no car has been seen; give -sim a recording that has frames")
	}
	if found.frameFault != nil {
		p.say(Warning, "timing", "%v", found.frameFault)
	}
}

func checkDevices(p *preflight, devices []sequence.Status) {
	for _, s := range devices {
		switch {
		case !s.Connected:
			p.say(Missing, s.Name, "%s", s.Problem)
		case s.Name == "overlay":
			// Its page can be open only while the rig directs.
		case s.Problem != "":
			p.say(Warning, s.Name, "%s", s.Problem)
		case s.Name == "discord":
			p.say(Fine, s.Name, "the webhook's URL is well formed; nothing was posted")
		case len(s.Scenes) > 0:
			p.say(Fine, s.Name, "connected, %d scenes", len(s.Scenes))
		case len(s.Cameras) > 0:
			p.say(Fine, s.Name, "connected, %d cameras", len(s.Cameras))
		default:
			p.say(Fine, s.Name, "connected")
		}
	}
}

func checkScenes(p *preflight, rig *sequence.Rig) {
	for _, role := range sequence.SceneRoles() {
		if scene := rig.SceneFor(role); scene != "" {
			p.say(Fine, "scenes", "%s is %q", strings.TrimPrefix(role, "role:"), scene)
		}
	}
}

func (r *parts) checkFiles(p *preflight, rig sequence.Rig) {
	faults := libraryFaults(rig, r.options.Library)
	for _, fault := range faults {
		p.say(Warning, "library", "%s", fault)
	}
	if n := len(r.options.Library); n > 0 && len(faults) == 0 {
		p.say(Fine, "library", "all of its %d sequences can be played", n)
	} else if n == 0 && len(r.settings.Library) > 0 {
		p.say(Warning, "library", "%s holds no sequence", strings.Join(r.settings.Library, ", "))
	}
	if err := r.settings.Look.CheckFiles(); err != nil {
		p.say(Warning, "look", "%v", err)
	}
}

// checkEntries shows how the entry list was understood, since a misspelt class gets a winner of its own.
func checkEntries(p *preflight, l *league.League, sheet league.Sheet, session timing.Session) {
	if l == nil || len(l.Entries) == 0 {
		return
	}
	inClass := map[string]int{}
	for _, e := range l.Entries {
		inClass[e.Class]++
	}
	summary := fmt.Sprintf("drivers: %d", len(l.Entries))
	for _, class := range slices.Sorted(maps.Keys(inClass)) {
		if class != "" {
			summary += fmt.Sprintf("; in %q: %d", class, inClass[class])
		}
	}
	p.say(Fine, "entries", "%s", summary)
	if sheet.Columns != nil {
		p.say(Fine, "entries", "%s", sheet.Taken())
	}
	for _, doubt := range sheet.Doubts {
		p.say(Warning, "entries", "%s", doubt)
	}
	var unlisted []string
	for _, car := range l.Unlisted(session) {
		unlisted = append(unlisted, "#"+car.Number)
	}
	if len(unlisted) > 0 {
		p.say(Warning, "entries", "not on the list, and so shown with the simulator's names and classes: %s", strings.Join(unlisted, ", "))
	}
}

func (r *parts) checkModel(ctx context.Context, p *preflight) {
	if r.settings.Model == "" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, modelAnswersWithin)
	defer cancel()
	if err := r.settings.probeModels(ctx); err != nil {
		p.say(Missing, "model", "%v; until it does, the built-in rules decide", err)
	} else {
		p.say(Fine, "model", "%s answers", r.settings.Model)
	}
}

func (r *parts) checkSpeech(ctx context.Context, p *preflight, rig *sequence.Rig) {
	r.checkSpeechServer(ctx, p)
	if !rig.Serves(sequence.IntentAnnounce) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, surveyFor)
	defer cancel()
	scenes, err := r.obs.InaudibleScenes(ctx)
	if err != nil {
		p.say(Warning, "speech", "cannot tell where it is audible: %v", err)
	} else if len(scenes) > 0 {
		p.say(Warning, "speech", "inaudible in %s; add the existing media source %q to each that the director uses, and unmute it",
			quoted(scenes), obs.SpeechSource)
	}
}

// checkSpeechServer tries both voices, since a wrong name shows only when it is used.
func (r *parts) checkSpeechServer(ctx context.Context, p *preflight) {
	if r.settings.Speech != "openai" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, sampleWithin)
	defer cancel()
	for _, speaker := range []string{sequence.Caller, sequence.Analyst} {
		if _, err := r.settings.sample(ctx, speaker); err != nil {
			p.say(Missing, "speech", "the %s's voice does not answer: %v", speaker, err)
			return
		}
	}
}

func (r *parts) checkControl(ctx context.Context, p *preflight) {
	set := r.settings
	if set.Server == "" {
		return
	}
	if err := probeServer(ctx, set.Server, set.Session, set.Secrets.ServerToken); err != nil {
		p.say(Missing, "server", "%v", err)
	} else {
		p.say(Fine, "server", "it takes the token and has the session")
	}
}

func (r *parts) checkDelay(p *preflight) {
	delay := r.options.Delay
	if delay == 0 {
		return
	}
	p.say(Warning, "delay", "-delay leaves outside overlays and commentators %s ahead of the picture; delay them as much, or give them the desk's pages", delay)
	if slices.ContainsFunc(r.options.Config.Drivers, func(d sequence.Driver) bool { return d.Onboard != "" && !d.OnboardDelayed }) {
		p.say(Warning, "delay", "onboard scenes that run live are not shown; delay each by %s in OBS and set onboardDelayed = true for its driver", delay)
	}
	if err := r.canDelay(); err != nil {
		p.say(Missing, "delay", "%v", err)
	}
}

func (r *parts) checkUnused(p *preflight) {
	if r.camera == nil {
		p.say(Unused, "cameras", "this race has no picture; give -sim a simulator (%s) to move its cameras", r.settings.simulatorNames())
	}
	if r.obs == nil {
		p.say(Unused, "obs", "add -obs localhost:4455 to switch scenes")
	}
	if r.settings.Speech == "" {
		p.say(Unused, "speech", "add -speech local, gemini or openai for announcements")
	}
	if !r.settings.Discord {
		p.say(Unused, "discord", "add -discord to post to a channel")
	}
}

// quoted lists names as "Race", "Replay".
func quoted(names []string) string {
	list := make([]string, len(names))
	for i, name := range names {
		list[i] = strconv.Quote(name)
	}
	return strings.Join(list, ", ")
}
