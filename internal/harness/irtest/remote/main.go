// Remote lets a test outside Wine use the iRacing adapter inside it. It takes a
// step as JSON on each line of its input, prints an irtest.View ten times a
// second, and closes the adapter when its input ends or on Ctrl-C.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"os"
	"os/signal"
	"time"

	"github.com/director/director/drivers/sim/iracing"
	"github.com/director/director/internal/harness/irtest"
	"github.com/director/director/sequence"
)

const printEvery = 100 * time.Millisecond

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	s, err := iracing.New(nil)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	go func() {
		defer stop()
		for in := json.NewDecoder(os.Stdin); ; {
			var step sequence.Step
			if in.Decode(&step) != nil {
				return
			}
			if err := s.Do(ctx, step); err != nil {
				log.Print(err)
			}
		}
	}()
	var view irtest.View
	for out := json.NewEncoder(os.Stdout); ctx.Err() == nil && err == nil; {
		watch(ctx, s, &view)
		view.Status = s.Status()
		err = out.Encode(view)
	}
	return errors.Join(err, s.Close())
}

func watch(ctx context.Context, s *iracing.Sim, view *irtest.View) {
	ctx, cancel := context.WithTimeout(ctx, printEvery)
	defer cancel()
	for {
		u, err := s.Next(ctx)
		if err != nil {
			return
		}
		if u.Session != nil {
			view.SessionID, view.Cars = u.Session.ID, len(u.Session.Cars)
		}
		if u.Frame.Time < view.Time {
			view.Rewinds++
		}
		view.Time, view.OnCamera = u.Frame.Time, u.Frame.OnCamera
		view.Frames++
	}
}
