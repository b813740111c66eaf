package desk

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/director/director"
	"github.com/director/director/internal/harness/browsertest"
	"github.com/director/director/internal/harness/testenv"
)

func pictureIn(t *testing.T, tk take) (p picture) {
	t.Helper()
	if err := json.Unmarshal(tk.frame["picture"], &p); err != nil {
		t.Fatal(err)
	}
	return p
}

// TestMonitorScreenshots takes pictures for a person to judge, when DIRECTOR_SCREENSHOTS names a directory.
func TestMonitorScreenshots(t *testing.T) {
	if os.Getenv("DIRECTOR_SCREENSHOTS") == "" {
		t.Skip("DIRECTOR_SCREENSHOTS names no directory")
	}
	role := func(name string) func(take) bool {
		return func(tk take) bool { return tk.time > 100 && !tk.replay && pictureIn(t, tk).Role == name }
	}
	moments := map[string]func(take) bool{
		"grid": func(tk take) bool { return tk.graphics.Grid != nil },
		"fight": func(tk take) bool {
			b := tk.graphics.Battle
			return tk.time > 200 && b != nil && b.GapSec < 0.25 && role("trackside")(tk)
		},
		"caution": func(tk take) bool { return tk.graphics.Flag != nil && tk.graphics.Flag.Flag == "caution" },
		"replay":  func(tk take) bool { return tk.replay && !tk.graphics.Wipe },
		"stop":    func(tk take) bool { return tk.graphics.PitStop != nil && tk.graphics.PitStop.StopSec > 0 },
		"lap":     func(tk take) bool { return tk.graphics.BestLap != nil },
		"finish":  func(tk take) bool { return tk.graphics.Winner != nil },
		"result":  func(tk take) bool { return tk.graphics.Results != nil },
		"aerial":  role("aerial"), "chase": role("chase"), "onboard": role("onboard"), "rear": role("rear"), "scenic": role("scenic"),
	}
	for _, name := range []string{"sprint", "multiclass", "oval", "qualify"} {
		t.Run(name, func(t *testing.T) {
			takes := record(t, name, tickEvery, director.Options{}, monitor)
			screen := newProjector(t, takes[0])
			p := browsertest.Open(t, screen.server.URL+"/monitor")
			for moment, holds := range moments {
				const runUp = 9
				for i := range len(takes) - runUp {
					if clip := takes[i : i+runUp]; !slices.ContainsFunc(clip, func(tk take) bool { return !holds(tk) }) {
						screen.play(clip...)
						p.Screenshot(fmt.Sprintf("%s-%s", name, moment))
						break
					}
				}
			}
		})
	}
}

// look reads the monitor's canvas: the share of it that has a car's vivid paint, and a checksum.
const look = `(() => {
	const canvas = document.getElementById('picture');
	const pixels = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data;
	let [paint, sum] = [0, 0];
	for (let i = 0; i < pixels.length; i += 4) {
		const [most, least] = [Math.max(pixels[i], pixels[i + 1], pixels[i + 2]), Math.min(pixels[i], pixels[i + 1], pixels[i + 2])];
		paint += most > 60 && least < most * 0.2;
		sum = (sum * 31 + most) % 1e9;
	}
	return {paint: paint * 4 / pixels.length, sum};
})()`

func TestMonitorDrawsTheCarOnAirInEachRole(t *testing.T) {
	const set = `{"lengthM":4000,"cars":{}}`
	still := func(role string, time float64, cars ...position) take {
		return take{frame: frame{"set": []byte(set), "graphics": []byte("{}"), "picture": encode(picture{Time: time, Car: "7", Role: role, Camera: role, Cars: append([]position{}, cars...)})}}
	}
	screen := newProjector(t, still("", 0))
	p := browsertest.Open(t, screen.server.URL+"/monitor")
	p.Resize(640, 360)
	p.WaitText("#slate", "Waiting for the race")
	sum := 0.0
	for i, role := range []string{"trackside", "aerial", "chase", "onboard", "rear", "pit-lane", "scenic", ""} {
		// The other car is half a lap away, so any paint is that of the car on air.
		at := 0.1 * float64(i)
		screen.play(still(role, 100*float64(i+1), position{Number: "7", Pct: at + 0.2}, position{Number: "8", Pct: math.Mod(at+0.7, 1)}))
		p.Wait(fmt.Sprintf("document.querySelector('#picture[data-role=%q]') && (now => now.sum != %f && now.paint > 0.0001)(%s)", role, sum, look))
		sum = browsertest.Eval[float64](p, look+".sum")
	}
	p.WaitGone("#slate")
}

func TestThePictureOfAReplayIsThePast(t *testing.T) {
	testenv.WholeRaces(t)
	for _, delay := range []time.Duration{0, 6 * time.Second} {
		live, replayed := map[int]picture{}, 0
		var behind []float64
		var last []position
		takes := record(t, "sprint", time.Second, director.Options{Delay: delay}, monitor)
		for _, tk := range takes {
			p := pictureIn(t, tk)
			if !p.Replay {
				// While the telemetry stalls the live picture stands still, and a replay glides on.
				if !slices.Equal(p.Cars, last) {
					live[int(p.Time)], last = p, p.Cars
				}
				behind = append(behind, tk.truth.time-p.Time)
				continue
			}
			then, known := live[int(p.Time)]
			if !known {
				continue
			}
			replayed++
			// The two pictures are up to a second apart, in which no car does a fiftieth of the lap. Telemetry may have lost one.
			misplaced := slices.DeleteFunc(slices.Clone(then.Cars), func(was position) bool {
				return slices.ContainsFunc(p.Cars, func(is position) bool {
					return is.Number == was.Number && math.Abs(math.Remainder(is.Pct-was.Pct, 1)) < 0.02
				})
			})
			if len(misplaced) > 1 {
				t.Fatalf("the replay of %.1f s misplaces %+v", p.Time, misplaced)
			}
		}
		if slices.Sort(behind); math.Abs(behind[len(behind)/2]-delay.Seconds()) > 0.5 {
			t.Errorf("under a delay of %s the live picture is usually %.1f s behind", delay, behind[len(behind)/2])
		}
		if replayed == 0 && delay == 0 {
			t.Error("no replay was drawn")
		}
	}
}

// furthestOffCentre drives two cars round a lap, and returns how far from the middle of the frame the one on air gets.
const furthestOffCentre = `Promise.all(['cameras', 'lens', 'track'].map(name => import('./web/monitor/' + name + '.js'))).then(([{operator}, {lens}, {trackOf}]) => {
	let furthest = 0;
	for (const track of [trackOf({lengthM: 4000}), trackOf({lengthM: 2000, oval: true})])
		for (const role of ['trackside', 'aerial']) for (const camera of ['TV1', 'TV2', 'TV3']) for (const gapM of [-45, -20, 8, 30, 45])
			for (let metres = 0; metres < track.lengthM; metres += 7) {
				const cars = [metres, metres + gapM].map((metres, n) => ({n: String(n), metres, acrossM: 2, at: track.at(metres, 2)}));
				const view = lens({canvas: {width: 1, height: 9 / 16}}, operator()(track, cars, {car: '0', role, camera}, {jumped: true}));
				furthest = Math.max(furthest, Math.abs(view.spot(cars[0].at)[0] - 0.5));
			}
	return furthest;
})`

func TestTheTowerNeverHidesTheCarOnAir(t *testing.T) {
	p := browsertest.Open(t, newProjector(t, take{}).server.URL+"/overlay")
	// The tower ends 19 of the screen's 80 rem from the left.
	if off, room := browsertest.Eval[float64](p, furthestOffCentre), 0.5-19.0/80; off >= room {
		t.Errorf("the car gets %.2f of the frame from its middle, and the tower begins at %.2f", off, room)
	}
}
