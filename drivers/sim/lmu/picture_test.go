package lmu

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/director/director/internal/harness/lmutest"
	"github.com/director/director/sequence"
)

func TestEachCameraIsTheGamesOwn(t *testing.T) {
	inBooth(t, func(b *booth) {
		rig := sequence.Rig{Capabilities: sequence.Capabilities{CameraGroups: b.sim.Status().Cameras}}
		for role, reported := range map[string][]string{
			sequence.CameraTrackside: {"TRACKSIDE"}, sequence.CameraChase: {"SWINGMAN"},
			sequence.CameraOnboard: {"ONBOARD00", "COCKPIT", "NOSECAM"}, sequence.CameraRear: {"ONBOARD06", "ONBOARD05"},
		} {
			var shown []string
			for _, name := range rig.CamerasFor(role) {
				b.do(cutTo("33-2", name))
				b.run(10) // long enough for the trackside cameras to cut among themselves
				shown = append(shown, b.game.Screen().Camera)
				p := b.sim.Picture()
				want(b, "the picture", []string{p.Car, p.Camera, b.frame.OnCamera}, []string{"33-2", name, "33-2"})
			}
			want(b, role, shown, reported)
		}
		// One for the car and one for each camera, with none sent twice.
		want(b, "the commands", b.game.Screen().Commands, 8)
		want(b, "changes by hand", b.sim.Status().Manual, 0)
		wantRefusal(b, b.sim.Do(b.Context(), cutTo("33", "Helicam")), "want one of Trackside, Chase")
	})
}

func TestACutIsSentUntilItShows(t *testing.T) {
	inBooth(t, func(b *booth) {
		b.game.Set(lmutest.Conditions{Deaf: true})
		b.do(cutTo("33", ""))
		b.run(10)
		b.wantLamp(true, "ignoring camera commands")
		want(b, "the commands", b.game.Screen().Commands, 3)

		b.do(cutTo("33", "Chase"))
		b.run(0.3)
		b.do(cutTo("397", ""))
		b.run(0.3)
		b.game.Set(lmutest.Conditions{})
		b.run(1)
		b.wantScreen(3, "SWINGMAN", false)
		b.wantLamp(true, "")
	})
}

func TestAPersonsChangesAreCountedAndLeft(t *testing.T) {
	inBooth(t, func(b *booth) {
		for i, change := range []func(*lmutest.Screen){
			func(s *lmutest.Screen) { s.Slot = 2 },
			func(s *lmutest.Screen) { s.Camera = "ONBOARD03" },
			func(s *lmutest.Screen) { s.Replaying = true },
		} {
			b.game.ByHand(change)
			b.run(5)
			want(b, "changes by hand", b.sim.Status().Manual, i+1)
		}
		b.wantScreen(2, "ONBOARD03", true)
		want(b, "the wipe", b.sim.Status().Seeking, false)

		b.do(cutTo("33", "Roof"))
		b.run(2)
		b.wantScreen(1, "ONBOARD00", false)

		// The game moves on by itself when its car leaves.
		b.run(3)
		b.edit(func(t *lmutest.Timing) { t.Cars = append(t.Cars[:1], t.Cars[2:]...) })
		b.run(0.3)
		b.game.ByHand(func(s *lmutest.Screen) { s.Slot = 0 })
		b.run(1)
		want(b, "changes by hand", b.sim.Status().Manual, 3)
	})
}

// behindTheWipe does a step, and runs until the wipe would lift.
func (b *booth) behindTheWipe(step sequence.Step) {
	b.Helper()
	b.do(step)
	want(b, "the wipe at once", b.sim.Status().Seeking, true)
	for i := 0; b.sim.Status().Seeking; i++ {
		if b.run(0.01); i > 1000 {
			b.Fatal("the wipe never lifts")
		}
	}
}

func TestAReplayIsHiddenUntilItIsRight(t *testing.T) {
	inBooth(t, func(b *booth) {
		b.behindTheWipe(replayOf(41.7, "33", "Trackside"))
		b.wantScreen(1, "TRACKSIDE", true)
		if status := b.sim.Status(); status.SeekSec < 1.6 || status.SeekSec > 2.5 || b.sim.Picture().Live {
			b.Errorf("the status is %+v, and the picture %+v", status, b.sim.Picture())
		}
		before := b.frames
		b.run(5)
		want(b, "the frames during the replay", b.frames-before, 25)

		b.behindTheWipe(replayOf(50, "397", ""))
		b.wantScreen(3, "TRACKSIDE", true)
		want(b, "the seeks", b.game.Screen().Seeks, []int{41, 50})

		b.do(toLive())
		b.behindTheWipe(cutTo("33-2", "Chase"))
		b.wantScreen(4, "SWINGMAN", false)
		b.do(toLive())
		b.run(5)
		b.wantScreen(4, "SWINGMAN", false)
		want(b, "changes by hand", b.sim.Status().Manual, 0)
		wantRefusal(b, b.sim.Do(b.Context(), replayOf(5000, "", "")), "cannot start at 5000 s")
	})
}

func TestItEndsLiveWheneverAReplayIsCutShort(t *testing.T) {
	for _, lag := range []time.Duration{300 * time.Millisecond, 2500 * time.Millisecond, 4 * time.Second, 7 * time.Second} {
		for _, after := range []float64{0, 0.1, 0.5, 1.4, 2, 3.5, 6} {
			inBooth(t, func(b *booth) {
				b.game.Set(lmutest.Conditions{ToggleLag: lag})
				b.do(replayOf(40, "33", ""))
				b.run(after)
				b.do(toLive())
				b.run(45)
				sent := b.game.Screen().Commands
				b.run(15)
				if s, status := b.game.Screen(), b.sim.Status(); s.Replaying || s.Commands > sent || status.Seeking || status.Manual > 0 {
					b.Errorf("with a lag of %v and a return after %v s, the game shows %+v; the status is %+v", lag, after, s, status)
				}
			})
		}
	}
}

func TestCloseEndsAReplay(t *testing.T) {
	for _, after := range []float64{0, 0.1, 1, 5} {
		inBooth(t, func(b *booth) {
			b.do(replayOf(40, "", ""))
			b.run(after)
			must(b, b.sim.Close())
			time.Sleep(5 * time.Second)
			b.wantScreen(0, "COCKPIT", false)
		})
	}
}

func TestAReplayThatACrashLeftIsEnded(t *testing.T) {
	for _, watchOnly := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			b := &booth{T: t, game: lmutest.New(t, underWay())}
			b.game.ByHand(func(s *lmutest.Screen) { s.Replaying = true })
			b.sim = connect(t, b.game, Options{WatchOnly: watchOnly})
			b.run(2)
			b.wantScreen(0, "COCKPIT", watchOnly)
			if watchOnly {
				wantRefusal(t, b.sim.Do(t.Context(), toLive()), "only to be watched")
				must(t, b.sim.Close())
				want(t, "the commands", b.game.Screen().Commands, 0)
			}
		})
	}
}

func TestAReplayEndsAfterAMishap(t *testing.T) {
	asSaved := func(t *lmutest.Timing) {
		for i := range t.Cars {
			t.Cars[i].Control = 3
		}
	}
	inBooth(t, func(b *booth) {
		b.behindTheWipe(replayOf(40, "", ""))
		b.game.Set(lmutest.Conditions{Down: true})
		b.run(5)
		b.game.Set(lmutest.Conditions{})
		b.run(2)
		b.wantScreen(0, "COCKPIT", false)

		b.behindTheWipe(replayOf(40, "", ""))
		b.edit(asSaved)
		b.run(2)
		b.wantScreen(0, "COCKPIT", false)

		// A replay that really is a saved one is the user's.
		b.game.ByHand(func(s *lmutest.Screen) { s.Replaying = true })
		b.run(5)
		b.wantScreen(0, "COCKPIT", true)
	})
}

func TestReplaysThatDoNotStartAreTurnedOff(t *testing.T) {
	inBooth(t, func(b *booth) {
		b.game.Set(lmutest.Conditions{NoTape: true})
		for range 3 {
			b.behindTheWipe(replayOf(40, "33", ""))
			b.wantScreen(0, "COCKPIT", false)
		}
		b.wantLamp(true, "replays are off")
		want(b, "what is off", b.sim.Status().Off, []string{sequence.IntentReplay})
		wantRefusal(b, b.sim.Do(b.Context(), replayOf(40, "", "")), "replays are off")

		b.game.Set(lmutest.Conditions{})
		b.run(offFor.Seconds())
		b.behindTheWipe(replayOf(600, "", ""))
		b.wantLamp(true, "")
	})
}

func TestAGameThatIsStuckInAReplaySaysSo(t *testing.T) {
	inBooth(t, func(b *booth) {
		b.behindTheWipe(replayOf(40, "", ""))
		b.game.Set(lmutest.Conditions{NoTape: true})
		b.behindTheWipe(toLive())
		b.wantLamp(true, "did not leave its replay")
		b.game.Set(lmutest.Conditions{})
		b.run(10)
		b.wantLamp(true, "")
		b.wantScreen(0, "COCKPIT", false)

		b.behindTheWipe(replayOf(40, "", ""))
		b.game.Set(lmutest.Conditions{NoTape: true})
		wantRefusal(b, b.sim.Close(), "did not leave its replay")
	})
}

func TestTheCameraIsLeftAloneWhileTheUserDrives(t *testing.T) {
	inBooth(t, func(b *booth) {
		b.game.Set(lmutest.Conditions{Deaf: true})
		b.do(cutTo("33", ""))
		b.run(0.1)
		b.edit(func(t *lmutest.Timing) { t.Info.Driving = true })
		before := b.frames
		b.run(5)
		b.wantLamp(false, "you are driving")
		wantRefusal(b, b.sim.Do(b.Context(), replayOf(40, "", "")), "you are driving")
		want(b, "the commands, with the one from before", b.game.Screen().Commands, 1)
		want(b, "the frames meanwhile", b.frames-before, 25)
		b.edit(nil)
		b.run(1)
		b.wantLamp(true, "")
	})
}
