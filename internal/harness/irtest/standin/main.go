// Standin plays a race as iRacing would publish it, and obeys its window
// messages. It prints an irtest.Report a line, takes "CAR/GROUP" lines as a
// person's camera changes, and quits when its input ends. It runs on Windows.
package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"io"
	"log"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/recording"
	"github.com/director/director/drivers/sim/synthetic"
	"github.com/director/director/internal/harness/irtest"
)

const rowsPerSec, savedPerSec = 60, 10

// A desktop is where the simulator meets other programs.
type desktop struct {
	memory []byte
	// signal wakes those who wait for a row.
	signal   func() error
	commands <-chan irtest.Command
}

type flags struct {
	race                 string
	speed, from, seekSec float64
	deaf, saved          bool
}

func main() {
	var f flags
	flag.StringVar(&f.race, "race", "sprint", "a synthetic race or a recording")
	flag.Float64Var(&f.speed, "speed", 1, "how many times faster than it was raced")
	flag.Float64Var(&f.from, "from", 0, "the session time to start at")
	flag.Float64Var(&f.seekSec, "seek", 0.4, "the seconds on the wall clock that a long seek takes")
	flag.BoolVar(&f.deaf, "deaf", false, "ignore every command, as when iRacing runs as administrator")
	flag.BoolVar(&f.saved, "saved", false, "play the race as a saved replay")
	flag.Parse()
	if err := run(f); err != nil {
		log.Fatal(err)
	}
}

func run(f flags) error {
	p, err := newPlayer(f.race)
	if err != nil {
		return err
	}
	d, err := openDesktop()
	if err != nil {
		return err
	}
	s, out, looks := irtest.NewSimulator(d.memory), json.NewEncoder(os.Stdout), readLines(os.Stdin)
	s.SeekSec, s.Deaf = f.seekSec*f.speed, f.deaf
	defer s.Quit()
	for f.saved && !p.ended {
		u, err := p.advance(1.0 / savedPerSec)
		if err != nil {
			return err
		}
		s.Save(u)
	}
	ticker := time.NewTicker(time.Second / rowsPerSec)
	defer ticker.Stop()
	// The race follows the wall clock, however many ticks a busy machine drops.
	for step, last := f.from-p.ahead.Frame.Time, time.Now(); ; step, last = f.speed*time.Since(last).Seconds(), time.Now() {
		if s.Saved {
			s.Play(step)
		} else if u, err := p.advance(step); err == nil {
			s.Publish(u)
		} else {
			return err
		}
		if err := errors.Join(d.signal(), out.Encode(irtest.Report{State: s.State(), Ended: p.ended})); err != nil {
			return err
		}
		for waiting := true; waiting; {
			select {
			case <-ticker.C:
				waiting = false
			case c := <-d.commands:
				s.Obey(c)
				if err := out.Encode(irtest.Report{Command: &c, State: s.State(), Ended: p.ended}); err != nil {
					return err
				}
			case look, more := <-looks:
				if !more {
					return nil
				}
				car, group, _ := strings.Cut(look, "/")
				s.Look(car, group)
			}
		}
	}
}

func readLines(r io.Reader) <-chan string {
	lines := make(chan string)
	go func() {
		defer close(lines)
		for scanner := bufio.NewScanner(r); scanner.Scan(); {
			lines <- scanner.Text()
		}
	}()
	return lines
}

// A player repeats each frame of a source until the next is due.
type player struct {
	src          sim.Source
	shown, ahead sim.Update
	clock        float64
	ended        bool
}

func newPlayer(race string) (p *player, err error) {
	p = &player{}
	if slices.Contains(synthetic.Names(), race) {
		p.src, err = synthetic.New(race, irtest.Seed)
	} else {
		p.src, err = recording.Open(race, nil)
	}
	if err == nil {
		p.ahead, err = p.src.Next(context.Background())
		p.clock = p.ahead.Frame.Time
	}
	return p, err
}

// advance moves the clock on. After the last frame the cars stand and time passes.
func (p *player) advance(seconds float64) (sim.Update, error) {
	p.clock += max(0, seconds)
	p.shown.Session = nil
	for !p.ended && p.ahead.Frame.Time <= p.clock {
		if p.ahead.Session != nil {
			p.shown.Session = p.ahead.Session
		}
		if p.ahead.Frame.Time < p.shown.Frame.Time {
			p.clock = p.ahead.Frame.Time
		}
		p.shown.Frame = p.ahead.Frame
		p.shown.Frame.Cars = slices.Clone(p.ahead.Frame.Cars)
		var err error
		p.ahead, err = p.src.Next(context.Background())
		if p.ended = errors.Is(err, io.EOF); err != nil && !p.ended {
			return sim.Update{}, err
		}
	}
	if p.ended {
		p.shown.Frame.Time = p.clock
	}
	return p.shown, nil
}
