package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/director/director/drivers/obs"
	"github.com/director/director/phase/league"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// The verdicts of a preflight.
const (
	fine    = "ok"
	unused  = "off"
	warning = "warning"
	missing = "MISSING"
)

// modelAnswersWithin allows for a local model that must first be loaded.
const modelAnswersWithin = time.Minute

// A preflight prints a line for each finding, and counts the bad ones.
type preflight struct {
	out               io.Writer
	warnings, missing int
}

func (p *preflight) say(verdict, part, format string, args ...any) {
	switch verdict {
	case warning:
		p.warnings++
	case missing:
		p.missing++
	}
	printLine(p.out, "%-8s %-10s %s", verdict, part, fmt.Sprintf(format, args...))
}

// check prints the capabilities on stdout and the preflight on stderr.
func (r *rig) check(ctx context.Context, found findings, stdout, stderr io.Writer) error {
	p := &preflight{out: stderr}
	r.checkTiming(p, found)
	checkDevices(p, found.devices)
	checkScenes(p, &found.rig)
	for _, misfit := range found.misfits {
		p.say(warning, "config", "%s", misfit)
	}
	r.checkFiles(p, found.rig)
	checkEntries(p, r.options.Config.League, found.session)
	r.checkSpeech(ctx, p, &found.rig)
	r.checkModel(ctx, p)
	r.checkControl(ctx, p)
	r.checkDelay(p)
	r.checkUnused(p)
	if p.missing+p.warnings == 0 {
		printLine(p.out, "Ready.")
	} else {
		printLine(p.out, "Missing: %d. Warnings: %d.", p.missing, p.warnings)
	}
	out := json.NewEncoder(stdout)
	out.SetIndent("", "  ")
	return out.Encode(found.rig.Capabilities)
}

func (r *rig) checkTiming(p *preflight, found findings) {
	switch s := found.session; {
	case len(s.Cars) > 0:
		p.say(fine, "timing", "%s at %s, %d cars", cmp.Or(string(s.Type), "a session"), cmp.Or(s.Track, "an unnamed track"), len(s.Cars))
	case r.camera != nil:
		p.say(missing, "timing", "no car has been seen; join a session as a spectator, and unpause it")
	default:
		p.say(missing, "timing", "no car has been seen; give -sim a recording that has frames")
	}
	if found.frameFault != nil {
		p.say(warning, "timing", "%v", found.frameFault)
	}
}

func checkDevices(p *preflight, devices []sequence.Status) {
	for _, s := range devices {
		switch {
		case !s.Connected:
			p.say(missing, s.Name, "%s", s.Problem)
		case s.Name == "overlay":
			// Its page can be open only while the rig directs.
		case s.Problem != "":
			p.say(warning, s.Name, "%s", s.Problem)
		case s.Name == "discord":
			p.say(fine, s.Name, "the webhook's URL is well formed; nothing was posted")
		case len(s.Scenes) > 0:
			p.say(fine, s.Name, "connected, %d scenes", len(s.Scenes))
		case len(s.Cameras) > 0:
			p.say(fine, s.Name, "connected, %d cameras", len(s.Cameras))
		default:
			p.say(fine, s.Name, "connected")
		}
	}
}

func checkScenes(p *preflight, rig *sequence.Rig) {
	for _, role := range sequence.SceneRoles() {
		if scene := rig.SceneFor(role); scene != "" {
			p.say(fine, "scenes", "%s is %q", strings.TrimPrefix(role, "role:"), scene)
		}
	}
}

func (r *rig) checkFiles(p *preflight, rig sequence.Rig) {
	faults := libraryFaults(rig, r.options.Library)
	for _, fault := range faults {
		p.say(warning, "library", "%s", fault)
	}
	if n := len(r.options.Library); n > 0 && len(faults) == 0 {
		p.say(fine, "library", "all of its %d sequences can be played", n)
	} else if n == 0 && r.flags.directing.Library != "" {
		p.say(warning, "library", "%s holds no sequence", r.flags.directing.Library)
	}
	if err := r.flags.settings.LocatedLook().CheckFiles(); err != nil {
		p.say(warning, "look", "%v", err)
	}
}

// checkEntries shows how the entry list was understood, since a misspelt class gets a winner of its own.
func checkEntries(p *preflight, l *league.League, session timing.Session) {
	if l == nil || len(l.Entries) == 0 {
		return
	}
	// Every car that this league knows comes out of Apply with the same team.
	const mark = "\x00listed"
	marking, inClass := &league.League{}, map[string]int{}
	for _, e := range l.Entries {
		marking.Entries = append(marking.Entries, league.Entry{Number: e.Number, Team: mark})
		inClass[e.Class]++
	}
	summary := fmt.Sprintf("drivers: %d", len(l.Entries))
	for _, class := range slices.Sorted(maps.Keys(inClass)) {
		if class != "" {
			summary += fmt.Sprintf("; in %q: %d", class, inClass[class])
		}
	}
	p.say(fine, "entries", "%s", summary)
	var unlisted []string
	for _, car := range marking.Apply(session).Cars {
		if car.Team != mark {
			unlisted = append(unlisted, "#"+car.Number)
		}
	}
	if len(unlisted) > 0 {
		p.say(warning, "entries", "not on the list, and so shown with the simulator's names and classes: %s", strings.Join(unlisted, ", "))
	}
}

func (r *rig) checkModel(ctx context.Context, p *preflight) {
	model := &r.flags.model
	if model.Service == "" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, modelAnswersWithin)
	defer cancel()
	if err := model.Probe(ctx); err != nil {
		p.say(missing, "model", "%v; until it does, the built-in rules decide", err)
	} else {
		p.say(fine, "model", "%s answers", model.Service)
	}
}

func (r *rig) checkSpeech(ctx context.Context, p *preflight, rig *sequence.Rig) {
	if !rig.Serves(sequence.IntentAnnounce) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, surveyFor)
	defer cancel()
	scenes, err := r.obs.InaudibleScenes(ctx)
	if err != nil {
		p.say(warning, "speech", "cannot tell where it is audible: %v", err)
	} else if len(scenes) > 0 {
		p.say(warning, "speech", "inaudible in %s; add the existing media source %q to each that the director uses, and unmute it",
			quoted(scenes), obs.SpeechSource)
	}
}

func (r *rig) checkControl(ctx context.Context, p *preflight) {
	f := r.flags
	if f.server == "" {
		return
	}
	if err := probeServer(ctx, f.server, f.session, f.secrets.ServerToken); err != nil {
		p.say(missing, "server", "%v", err)
	} else {
		p.say(fine, "server", "it takes the token and has the session")
	}
}

func (r *rig) checkDelay(p *preflight) {
	delay := r.options.Delay
	if delay == 0 {
		return
	}
	p.say(warning, "delay", "-delay leaves outside overlays and commentators %s ahead of the picture; delay them as much, or give them the desk's pages", delay)
	if slices.ContainsFunc(r.options.Config.Drivers, func(d sequence.Driver) bool { return d.Onboard != "" && !d.OnboardDelayed }) {
		p.say(warning, "delay", "onboard scenes that run live are not shown; delay each by %s in OBS and set onboardDelayed = true for its driver", delay)
	}
	if err := r.canDelay(); err != nil {
		p.say(missing, "delay", "%v", err)
	}
}

func (r *rig) checkUnused(p *preflight) {
	if r.camera == nil {
		p.say(unused, "cameras", "this race has no picture; add -sim iracing or -sim acc to move a simulator's cameras")
	}
	if r.obs == nil {
		p.say(unused, "obs", "add -obs localhost:4455 to switch scenes")
	}
	if r.flags.speech == "" {
		p.say(unused, "speech", "add -speech local or -speech gemini for announcements")
	}
	if !r.flags.discord {
		p.say(unused, "discord", "add -discord to post to a channel")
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
