package rig

import (
	"fmt"
	"io"
	"testing"
	"testing/synctest"
	"time"
)

func TestStandardInputCatchesUpWithAFeedInUnixTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const epoch, frames = 1_790_000_000, 40
		stdin, feed := io.Pipe()
		began := time.Now()
		go func() {
			defer feed.Close()
			fmt.Fprintln(feed, `{"format":1,"session":{"type":"race","cars":[{"number":"7"}]}}`)
			for i := range frames {
				if i == 5 {
					time.Sleep(20 * time.Second)
				}
				time.Sleep(time.Until(began.Add(time.Duration(i) * time.Second)))
				fmt.Fprintf(feed, `{"t":%d,"laps":[0],"pct":[%g]}`+"\n", epoch+i, float64(i)/100)
			}
		}()
		r := &parts{settings: &Settings{Sim: "-", Speed: 1}}
		must(t, r.openRace(stdin))
		for i := range frames {
			u, err := r.source.Next(t.Context())
			must(t, err)
			if late := time.Since(began).Seconds() - (u.Frame.Time - epoch); i >= 25 && late != 0 {
				t.Fatalf("frame %d came %v s late", i, late)
			}
		}
	})
}
