package rig

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/director/director"
	"github.com/director/director/drivers/rig/internal/files"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/sequence"
)

func TestTheConfigFileIsThereAtEveryMomentOfASave(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "rig.toml")
	stored := NewSettings()
	stored.path = save(t, path, "")
	missed, done := make(chan bool), make(chan struct{})
	go func() {
		for gone := false; ; gone = gone || !files.Exists(path) {
			select {
			case <-done:
				missed <- gone
				return
			default:
			}
		}
	}()
	for i := range 10 {
		must(t, files.Replace(path, fmt.Appendf(nil, "# edit %d\n", i), 0o600))
		if kept, err := stored.save(); err != nil || kept == "" {
			t.Errorf("it kept %q (%v)", kept, err)
		}
	}
	if close(done); <-missed {
		t.Error("a kill could have left no file")
	}
}

func TestAKillDuringTheSelfTestDoesNotLeaveTheNextStartOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := startNight(t, newTrack(t), onTrack)
		n.do("live", "")
		n.do("selftest", "")
		time.Sleep(2 * time.Second)
		if state := n.state(); !state.Trial.Running || state.Mode != director.Off {
			t.Fatalf("the self-test is not under way: %+v", state.Trial)
		}
		next := recall(n.settings.Load())
		defer next.close()
		if mode := next.get().Mode; mode != director.Auto {
			t.Errorf("the next start would be in %q", mode)
		}
	})
}

func TestHalfAnUploadHoldsUpNothing(t *testing.T) {
	t.Parallel()
	n := startNight(t, newTrack(t), onTrack)
	body, sender := io.Pipe()
	defer sender.Close()
	go n.request(http.MethodPost, "upload?kind=entries&name=entries.xlsx.csv", body)
	_, err := io.WriteString(sender, "Number,Na")
	must(t, err)
	answered := make(chan int, 1)
	go func() { answered <- n.request(http.MethodPost, "live", nil).Code }()
	eventually(t, "Go live", func() bool { return len(answered) > 0 })
	if sender.CloseWithError(io.ErrUnexpectedEOF); <-answered != http.StatusOK {
		t.Error("Go live was refused")
	}
}

func TestKeptCopiesHoldNoSecretAndAreTheOwnersAlone(t *testing.T) {
	for _, secrets := range []string{
		"[Secrets] # mine\n# obsPassword = 'hunter1'\nobsPassword = '''\nhunter2'''\n",
		"secrets.obsPassword = 'hunter2'\n",
		"secrets = { obsPassword = 'hunter2' }\n",
	} {
		synctest.Test(t, func(t *testing.T) {
			const rest = "[style]\npace = 0.8 # calm\n"
			n := startNight(t, newTrack(t), "# my file\n"+secrets+rest)
			save(t, strings.Replace(n.file, "rig.toml", "rig.20260314-213000.toml", 1), "# my file\n"+secrets+rest)
			n.do("save", `{"secrets": {"obsPassword": ""}}`)
			kept, _ := filepath.Glob(filepath.Join(filepath.Dir(n.file), "rig.*.toml"))
			if len(kept) != 2 || strings.Contains(read(t, n.file), "hunter") {
				t.Errorf("the copies are %q", kept)
			}
			for _, path := range kept {
				info, err := os.Stat(path)
				if must(t, err); read(t, path) != "# my file\n"+rest || info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
					t.Errorf("%s has the mode %v and holds:\n%s", path, info.Mode(), read(t, path))
				}
			}
		})
	}
}

func TestEachUploadShowsItsNameAndSequencesAddUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := startNight(t, newTrack(t), "")
		withID := func(id string) string {
			return `{"id": "` + id + `", "steps": [{"intent": "system.wait", "payload": {"durationMs": 5000}}]}`
		}
		n.do("upload?kind=entries&name=Round+3.csv", "Number,Name\n7,Ann\n")
		n.do("upload?kind=library&name=sponsor.json", withID("one"))
		n.do("upload?kind=library&name=../../grid.json", withID("two"))
		wantText(t, n.refusal("upload?kind=library&name=other.json", withID("two")), `other.json both have the id "two"`)
		state := n.do("upload?kind=library&name=sponsor.json", withID("three"))
		wantText(t, state.Done, "takes the place of the earlier sponsor.json")
		if got := fmt.Sprint(state.Files); got != "map[entries:[Round 3.csv] library:[sponsor.json _grid.json]]" {
			t.Errorf("the page shows %s", got)
		}
		n.stop()
		if library := startNightAt(t, newTrack(t), filepath.Dir(n.file)).live.Load().options.Library; len(library) != 2 || library[0].ID != "three" {
			t.Errorf("after a restart the library is %+v", library)
		}
	})
}

func TestAFeaturedCarThatMayBeASlipIsPointedOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := startNight(t, newTrack(t), onTrack)
		time.Sleep(time.Second)
		racing := n.state().Cars[0].CarNumber
		for number, want := range map[string]string{"999": "no car in this session has this number", "abc": "this is not a car's number", racing: ""} {
			if doubt := n.do("save", `{"driver": {"number": "`+number+`"}}`).Doubts[number]; doubt != want {
				t.Errorf("%s: %q, want %q", number, doubt, want)
			}
		}
	})
}

func TestTheDeskAndThePageFeatureTheSameDrivers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := startNight(t, newTrack(t), onTrack)
		time.Sleep(time.Second)
		car := n.state().Cars[0].CarNumber
		onDesk := func(on bool) {
			if err := n.live.Load().director.Feature(car, on); err != nil {
				t.Fatal(err)
			}
		}
		onPage := func(on bool) { n.do("save", fmt.Sprintf(`{"driver": {"number": %q, "remove": %v}}`, car, !on)) }
		for i, change := range []func(bool){onPage, onDesk, onPage, onPage, onDesk, onPage, onPage, onDesk, onDesk, onPage} {
			on := i%2 == 0
			change(on)
			listed := slices.ContainsFunc(n.state().Config.Drivers, func(d sequence.Driver) bool { return d.Number == car && !d.Background })
			if featured := slices.Contains(n.live.Load().director.Glance().Featured, car); featured != on || listed != on {
				t.Fatalf("after change %d the car is featured: %v, and listed: %v; want %v", i, featured, listed, on)
			}
		}
	})
}

func TestAStarAtTheDeskFindsADriverWhoIsFeaturedByAccount(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		k := newTrack(t)
		k.edit = func(u *sim.Update) {
			if u.Session != nil {
				u.Session.Cars[0].Account = "4711"
			}
		}
		n := startNight(t, k, onTrack+"\n[[drivers]]\naccount = '4711'\n")
		time.Sleep(time.Second)
		car, d := n.state().Cars[0].CarNumber, n.live.Load().director
		want := func(on bool) {
			t.Helper()
			listed := n.state().Config.Drivers
			if len(listed) != 1 || listed[0].Background == on || slices.Contains(d.Glance().Featured, car) != on {
				t.Fatalf("the page has %+v and the desk %q; want featured to be %v", listed, d.Glance().Featured, on)
			}
		}
		for _, driver := range []string{`"number": "` + car + `"`, `"account": "4711"`} {
			must(t, d.Feature(car, false))
			want(false)
			n.do("save", `{"driver": {`+driver+`}}`)
			want(true)
		}
	})
}

func TestThePageNamesNoFlag(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := startNight(t, newTrack(t), "", "seed", "2")
		var said []string
		for _, change := range []string{
			`{"speech": "local"}`, `{"speech": "loud", "obs": "localhost"}`, `{"delay": "2m"}`, `{"highlights": "1s"}`, `{"discord": "true"}`,
			`{"highlights": "1m", "replays": "false"}`, `{"obs": "ftp://"}`, `{"sim": "other"}`,
		} {
			said = append(said, n.refusal("save", `{"rig": `+change+`}`))
		}
		n.do("selftest", "")
		time.Sleep(time.Minute)
		said = append(said, fmt.Sprint(n.state().Trial.Findings), editable(NewSettings()).Error())
		for _, broken := range []string{"entries = 'gone'", "wordings = 'gone'", "notes = 'gone'", "record = 'no/folder'", "model = 'other'", "sim = 'gone'"} {
			said = append(said, startNight(t, newTrack(t), "[rig]\n"+broken).refusal("live", ""))
		}
		for _, message := range said {
			if regexp.MustCompile(`(^|[ (])-[a-z]`).MatchString(message) {
				t.Error(message)
			}
		}
	})
}

func TestThePageKnowsWhenTheSimulatorDoesNotAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		k := newTrack(t)
		n := startNight(t, k, onTrack)
		for _, silent := range []bool{false, true} {
			k.silent.Store(silent)
			if time.Sleep(10 * time.Second); silent != (n.state().Silence != "") {
				t.Errorf("silent is %t, and the page is told %q", silent, n.state().Silence)
			}
		}
	})
}

func TestASaveUndoesNoEditOfTheFile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := startNight(t, newTrack(t), "[[drivers]]\nnumber = '7'\n", "highlights", "1m")
		save(t, n.file, "[rig]\nseed = 9\n[[drivers]]\nnumber = '7'\nname = 'Ann'\n[[drivers]]\naccount = '12'\n[look]\ntitle = 'Cup'\ngraphics = { wipe = false }\n")
		n.do("save", `{"driver": {"number": "7", "onboard": "Seat 1"}}`)
		n.do("save", `{"look": {"accent": "#ff8000", "graphics": {"battle": false}}}`)
		again := NewSettings()
		must(t, again.Load(n.file))
		var drivers []string
		for _, d := range again.Config.Drivers {
			drivers = append(drivers, d.Number+d.Account+d.Name+d.Onboard)
		}
		if look := again.Look; again.Seed != 9 || again.Highlights != 0 || !slices.Equal(drivers, []string{"7AnnSeat 1", "12"}) ||
			look.Title+look.Accent != "Cup#ff8000" || len(look.Graphics) != 2 {
			t.Errorf("the file has become:\n%s", read(t, n.file))
		}
	})
}

func TestASimulatorThatCannotDelayCanStillBeChosen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		k := newTrack(t)
		k.noTape.Store(true)
		n := startNight(t, k, "[rig]\ndelay = '8s'\n")
		if state := n.do("save", `{"rig": {"sim": "track"}}`); state.Rig["delay"] != "0s" || !state.Directing || state.Mode != director.Off {
			t.Errorf("the settings are %v, and the mode %s", state.Rig, state.Mode)
		}
		wantText(t, n.refusal("save", `{"rig": {"delay": "8s"}}`), "cannot hold its picture back")
	})
}
