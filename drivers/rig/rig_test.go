package rig

import (
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/director/director"
	"github.com/director/director/drivers/desk"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/internal/harness/obstest"
	"github.com/director/director/phase"
)

const onTrack = "[rig]\nsim = 'track'\n"

func TestASaveOnAirLosesNothingOfTheRace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		k := newTrack(t)
		n := startNight(t, k, onTrack+"record = 'race.jsonl'\n")
		time.Sleep(2 * time.Minute)
		if state := n.do("save", `{"rig": {"highlights": "30s"}}`); state.Waiting {
			t.Error("the highlights wait for the end of the race")
		}
		state := n.do("save", `{"rig": {"delay": "8s"}, "pace": 1.3}`)
		if wantText(t, state.Done, "waits for the end of this session"); !state.Waiting || n.live.Load().director.Glance().Plan.Style.Pace != 1.3 {
			t.Error("the delay should wait, and the pace should not")
		}
		time.Sleep(5 * time.Minute)
		wantText(t, n.said.String(), "Highlights: The start")
		if kept, _ := filepath.Glob(filepath.Join(filepath.Dir(n.file), "race*")); len(kept) != 1 || k.opened.Load() != 1 {
			t.Errorf("the simulator was opened %d times, and the race is in %q", k.opened.Load(), kept)
		}
		if n.do("reconnect", "").Waiting || n.live.Load().options.Delay != 8*time.Second {
			t.Error("reconnecting did not bring the delay in")
		}
	})
}

func TestASaveInQualifyingLosesNoTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		k := newTrack(t)
		k.edit = func(u *sim.Update) {
			if u.Session != nil {
				u.Session.Type = phase.Qualify
			}
		}
		n := startNight(t, k, onTrack)
		time.Sleep(4 * time.Minute)
		if state := n.do("save", `{"rig": {"delay": "8s"}}`); !state.Waiting || n.live.Load().director.Glance().Race.Cars[0].BestLapSec == 0 {
			t.Errorf("waiting is %t, and the times are %+v", state.Waiting, n.live.Load().director.Glance().Race.Cars)
		}
	})
}

func TestWhatWaitedIsUsedOnceTheRaceIsOver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		k := newTrack(t)
		k.edit = func(u *sim.Update) {
			if first := k.first.Load(); u.Frame.Time > 60 && first.Session.Type != phase.Practice {
				u.Session = new(*first.Session)
				u.Session.Type = phase.Practice
			}
		}
		n := startNight(t, k, onTrack)
		time.Sleep(30 * time.Second)
		n.do("save", `{"rig": {"delay": "8s"}}`)
		time.Sleep(time.Minute)
		if state := n.state(); state.Waiting || state.Mode != director.Auto || n.live.Load().options.Delay != 8*time.Second {
			t.Errorf("in the next session: waiting %t, mode %s", state.Waiting, state.Mode)
		}
	})
}

func TestARecordedSimulatorKeepsItsAbilitiesAndCountsOnce(t *testing.T) {
	for _, more := range []string{"", "record = 'race.jsonl'\nhighlights = '1m'\n"} {
		synctest.Test(t, func(t *testing.T) {
			k := newTrack(t)
			n := startNight(t, k, onTrack+"delay = '8s'\n"+more)
			time.Sleep(20 * time.Second)
			if cameras := n.live.Load().director.Glance().Rig.Capabilities.CameraGroups; len(cameras) != len(sim.UsualCameras()) {
				t.Errorf("%q: %d cameras", more, len(cameras))
			}
			k.noTape.Store(true)
			time.Sleep(10 * time.Second)
			wantText(t, n.said.String(), "the delay is off")
		})
	}
}

func TestASavedReplayIsScannedOnlyWhenAsked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		k := newTrack(t)
		k.saved.Store(true)
		n := startNight(t, k, onTrack+"highlights = '1m'\n")
		time.Sleep(10 * time.Second)
		if k.scans.Load() != 0 || !n.state().SavedReplay {
			t.Fatalf("with highlights in the saved set-up: %d scans", k.scans.Load())
		}
		n.do("film", "")
		time.Sleep(10 * time.Second)
		n.stop()
		n = startNight(t, k, onTrack+"cuts = 'cuts.jsonl'\n", "highlights", "1m")
		if time.Sleep(10 * time.Second); k.scans.Load() != 2 {
			t.Errorf("%d scans, want one for the button and one for the command line", k.scans.Load())
		}
		if aired, _ := filepath.Glob(filepath.Join(filepath.Dir(n.file), "cuts*")); len(aired) > 0 {
			t.Errorf("the replay was directed before its scan, into %q", aired)
		}
	})
}

func TestASavedReplayIsNotScannedWhileOBSStreams(t *testing.T) {
	t.Parallel()
	k, studio := newTrack(t), obstest.StartStandIn(t, "Race")
	k.saved.Store(true)
	studio.Streaming.Store(true)
	n := startNight(t, k, onTrack+"obs = '"+studio.Addr+"'\n", "highlights", "1m")
	eventually(t, "the warning", func() bool { return strings.Contains(n.said.String(), "OBS is streaming") })
	if wantText(t, n.refusal("film", ""), "stop the stream first"); k.scans.Load() != 0 {
		t.Error("the scan went on air")
	}
	studio.Streaming.Store(false)
	eventually(t, "the scan", func() bool { return k.scans.Load() == 1 })
}

func TestSkippedFramesReachTheLogTheDeskAndTheCheck(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const cause = "two cars have the number"
		k := newTrack(t)
		k.edit = func(u *sim.Update) {
			if u.Session != nil {
				u.Session.Cars[1].Number = u.Session.Cars[0].Number
			}
		}
		n := startNight(t, k, onTrack)
		time.Sleep(5 * time.Second)
		wantText(t, n.said.String(), cause)
		wantText(t, n.state().Silence, cause)
		n.stop()
		report, err := n.Check(t.Context())
		if must(t, err); report.Passed || !slices.ContainsFunc(report.Findings, func(f Finding) bool { return strings.Contains(f.Detail, cause) }) {
			t.Errorf("the check found %v", report.Findings)
		}
	})
}

// everywhere listens on loopback, and says that it listens on every address.
type everywhere struct{ net.Listener }

func (e everywhere) Addr() net.Addr {
	return &net.TCPAddr{IP: net.IPv4zero, Port: e.Listener.Addr().(*net.TCPAddr).Port}
}

func TestADeskOpenToOtherComputersNeedsATokenThatLasts(t *testing.T) {
	home := t.TempDir()
	serve := func(given string) (printed string) {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		must(t, err)
		d, err := director.New(noRace{}, nil)
		must(t, err)
		site := siteOn(everywhere{listener}, &Settings{Home: home, Secrets: Secrets{DeskToken: given}}, quiet)
		defer site.close()
		pages := desk.New(d, &desk.Options{Token: site.token})
		lines := site.describe(pages)
		_, token, _ := strings.Cut(strings.Fields(lines[0])[1], "token=")
		for query, want := range map[string]int{"": http.StatusUnauthorized, "?token=" + token + given: http.StatusOK} {
			reply := httptest.NewRecorder()
			if pages.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, site.local+"/"+query, nil)); reply.Code != want {
				t.Errorf("the desk answered %d to %q", reply.Code, query)
			}
		}
		return strings.ReplaceAll(strings.Join(lines, "\n"), strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)+"/", "PORT/")
	}
	if first, second := serve(""), serve(""); first != second {
		t.Errorf("a restart changed the addresses from:\n%s\nto:\n%s", first, second)
	}
	if printed := serve("a-long-token-of-mine"); strings.Contains(printed, "of-mine") {
		t.Errorf("the token was printed:\n%s", printed)
	}
}
