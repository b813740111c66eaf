package main

import (
	"context"
	"io"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/sequence"
)

func TestNamesStayTextOnTheTerminal(t *testing.T) {
	const name = "Ann\x1b[2J\r\n\u202e%d"
	var out screen
	aired := sequence.Aired{Start: 3725.9, End: 3738}
	aired.Sequence.Name, aired.Reason = name, "a reason"
	printAired(&out, aired)
	if want := "1:02:05  12 s  Ann [2J   %d: a reason\n"; out.String() != want {
		t.Errorf("printed %q, want %q", &out, want)
	}

	race := saveRace(t, sprint(t), 0, 1, func(u *sim.Update) {
		if u.Session != nil {
			u.Session.Track = name
		}
	})
	wantText(t, start(t, "-check", "-sim", race).succeeds().stderr.String(), "race at Ann [2J   %d, 20 cars")
}

// stalled is a terminal that takes nothing until it is closed.
type stalled struct {
	resume chan struct{}
	to     io.Writer
}

func (s stalled) Write(p []byte) (int, error) {
	<-s.resume
	return s.to.Write(p)
}

func TestConsoleCountsWhatAStalledTerminalMissed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out screen
		terminal := stalled{make(chan struct{}), &out}
		c := newConsole(terminal)
		printLine(c, "first")
		synctest.Wait()
		for i := range waitingLines + 7 {
			printLine(c, "line %d", i)
		}
		close(terminal.resume)
		synctest.Wait()
		printLine(c, "last")
		printLine(c, "last")
		c.close()
		printLine(c, "too late")
		if want := "line 1023\n(7 lines were left out while the terminal was not reading)\nlast\n"; !strings.HasSuffix(out.String(), want) {
			t.Errorf("the output does not end in %q:\n%s", want, &out)
		}
	})
}

func TestAStalledTerminalCostsNoCuts(t *testing.T) {
	t.Parallel()
	terminal := stalled{make(chan struct{}), io.Discard}
	defer close(terminal.resume)
	cuts := filepath.Join(t.TempDir(), "cuts.jsonl")
	args := []string{"-sim", saveRace(t, sprint(t), 0, 120, nil), "-speed", "100", "-cuts", cuts, "-listen", anyPort}
	rig := &running{t: t}
	rig.follow(func() int { return run(context.Background(), args, nil, terminal, terminal) }, func() {})
	rig.succeeds()
	if all := readCuts(t, cuts); len(all) < 5 || all[len(all)-1].T < 80 {
		t.Errorf("the cuts were %+v", all)
	}
}
