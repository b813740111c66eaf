package main

import (
	"context"
	"io"
	"path/filepath"
	"testing"

	"github.com/director/director/drivers/sim"
)

func TestNamesStayTextOnTheTerminal(t *testing.T) {
	const name = "Ann\x1b[2J\r\n\u202e%d"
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
