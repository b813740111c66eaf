package desk

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/director/director"
	"github.com/director/director/internal/harness/browsertest"
	"github.com/director/director/phase"
)

// A sight is what can be read on the overlay.
type sight struct {
	Flag, Progress, Replay string
	// Leaders are the cars in first place in the tower, and Winners those on the winner's plate or the results.
	Leaders, Winners []string
	// Faults are graphics that overlap, leave the screen, or hold what no viewer should read.
	Faults []string
}

// lookAt draws each of the graphics with the overlay's own code, and reads the page.
const lookAt = `Promise.all([import('./web/graphics/index.js'), import('./web/labels.js')]).then(([{overlay}, {setLabels}]) => {
	setLabels(%s);
	window.stage ??= (document.body.replaceChildren(), overlay(document.body));
	const seen = selector => [...document.querySelectorAll(selector)].filter(e => e.checkVisibility({visibilityProperty: true, opacityProperty: true}));
	const words = selector => seen(selector).map(e => e.innerText.replace(/\s+/g, ' ')).join('');
	const cars = selector => seen(selector).map(e => e.querySelector('.badge').innerText);
	for (const e of document.querySelectorAll('.graphic')) e.style.transition = 'none';
	return %s.map(graphics => {
		stage.render({graphics, look: {}}, {});
		const up = seen('.graphic:not(#wipe)').map(e => [e, e.getBoundingClientRect()]);
		const faults = up.flatMap(([e, a], i) => [
			...up.slice(0, i).filter(([, b]) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1).map(([other]) => e.id + ' covers ' + other.id),
			...(a.left < 0 || a.top < 0 || a.right > innerWidth || a.bottom > innerHeight ? [e.id + ' leaves the screen'] : []),
			...(e.innerText.match(/undefined|NaN|null|(?<![\d:.])0\.0+(?!\d)/i) ?? []).map(word => e.id + ' reads ' + word),
		]);
		return {
			Flag: words('#flag'), Progress: words('#standings .heading'), Replay: words('#replay'), Faults: faults,
			Leaders: cars('#standings [data-place="1"]'), Winners: cars('#winner .plate, #results[data-kind="results"] [data-place="1"]'),
		};
	});
})`

func sightsOf(p *browsertest.Page, takes []take) []sight {
	var sights []sight
	for batch := range slices.Chunk(takes, 200) {
		var all []json.RawMessage
		for _, take := range batch {
			all = append(all, take.frame["graphics"])
		}
		sights = append(sights, browsertest.Eval[[]sight](p, fmt.Sprintf(lookAt, batch[0].frame["labels"], encode(all)))...)
	}
	return sights
}

// flagsOf lists what the overlay may read while the simulator shows these flags.
func flagsOf(tr truth) []string {
	switch f := tr.frame; {
	case f.Flags.Checkered || f.State == phase.Checkered || f.State == phase.Cooldown:
		return []string{"CHECKERED FLAG"}
	case f.State.BeforeStart():
		return []string{"ON THE GRID", "PACE LAP"}
	case f.Flags.Caution:
		return []string{"CAUTION", "ONE TO GREEN"}
	case f.Flags.White:
		return []string{"FINAL LAP"}
	case f.Flags.Yellow:
		return []string{"LOCAL YELLOW", "FINAL LAP"}
	}
	return []string{"GREEN FLAG", "FINAL LAP"}
}

var lapPattern = regexp.MustCompile(`^LAP (\d+)( / \d+| [\d:]+)?$`)

func showsProgress(heading string, tr truth) bool {
	if lap := lapPattern.FindStringSubmatch(heading); lap != nil {
		return lap[1] == strconv.Itoa(max(1, tr.lap))
	} else if heading == "FINISH" {
		return slices.Contains(flagsOf(tr), "CHECKERED FLAG")
	}
	return tr.frame.State.BeforeStart() && strings.ContainsAny(heading, "123456789")
}

func TestOverlayTellsEveryMomentOfEachRace(t *testing.T) {
	// The tower waits for a pass to stand, so it may be this many takes behind the truth.
	const step, behind = 2 * time.Second, 2
	p := browsertest.Open(t, "about:blank")
	for _, name := range []string{"sprint", "multiclass", "oval", "duo"} {
		takes := record(t, name, step, director.Options{}, viewers)
		p.Goto(newProjector(t, take{}).server.URL + "/overlay")
		winners, crowned := takes[len(takes)-1].truth.leaders, map[string]bool{}
		var replays, misled, faults int
		for i, s := range sightsOf(p, takes) {
			check := func(what string, holds bool) {
				if !holds {
					if faults++; faults <= 5 {
						t.Errorf("%s at %.0f s: %s; the overlay shows %+v, and %v lead on lap %d", name, takes[i].time, what, s, takes[i].truth.leaders, takes[i].truth.lap)
					}
				}
			}
			lately := func(holds func(truth) bool) bool {
				return slices.ContainsFunc(takes[max(0, i-behind):i+1], func(old take) bool { return holds(old.truth) })
			}
			check("the layout is at fault", len(s.Faults) == 0)
			if takes[i].replay {
				replays++
				check("a replay needs its caption and no live timing", len(s.Replay) > len("REPLAY ") && s.Flag == "" && len(s.Leaders) == 0)
				continue
			}
			check("the picture is live", s.Replay == "")
			check("the flag is wrong", lately(func(tr truth) bool { return slices.Contains(flagsOf(tr), s.Flag) }))
			check("the progress is wrong", lately(func(tr truth) bool { return showsProgress(s.Progress, tr) }))
			check("a class has no leader", len(s.Leaders) == len(winners))
			for _, car := range s.Leaders {
				if lately(func(tr truth) bool { return slices.Contains(tr.leaders, car) }) {
					continue
				}
				// The demos have a simulator's glitches: a car drops out of the telemetry, or is reported 45 m ahead as it turns into the pits.
				misled++
				check("car "+car+" does not lead", lately(func(tr truth) bool { return tr.hidden }) ||
					slices.ContainsFunc(takes[i:min(len(takes), i+behind+1)], func(soon take) bool { return slices.Contains(soon.truth.inPits, car) }))
			}
			for _, car := range s.Winners {
				check("car "+car+" has not won", takes[i].truth.finished && slices.Contains(winners, car))
				crowned[car] = true
			}
		}
		if len(crowned) != len(winners) || replays == 0 || !takes[len(takes)-1].graphics.Lasting {
			t.Errorf("%s: crowned %v of the winners %v, with %d moments of replay, and ended on %s", name, crowned, winners, replays, takes[len(takes)-1].frame["graphics"])
		}
		t.Logf("%s: %d moments, %d in replays, %d with a leader that the telemetry got wrong", name, len(takes), replays, misled)
	}
}
