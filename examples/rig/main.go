// Rig directs a broadcast from the simulator's PC. It needs no server:
//
//	go run ./examples/rig -sim iracing -obs localhost:4455
//
// With no flags it directs a demo race and prints the address of the desk.
// docs/race-night.md is its manual.
package main

import (
	"context"
	"errors"
	"flag"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/director/director/examples/internal/cli"
)

// The exit codes.
const (
	exitOK          = 0
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)

func main() {
	// The work is small, and waking a second thread for each frame takes cycles from the simulator and the encoder.
	runtime.GOMAXPROCS(1)
	// A reader of the output that goes away must not take the broadcast with it.
	signal.Ignore(syscall.SIGPIPE)
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		<-signals
		stop()
		<-signals
		os.Exit(exitInterrupted)
	}()
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// run is the whole program. The end of ctx is Ctrl-C.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	f, err := parseFlags(args, stderr)
	if errors.Is(err, flag.ErrHelp) {
		return exitOK
	} else if err != nil {
		cli.PrintError(stderr, "rig", err)
		return exitUsage
	}
	if err := operate(ctx, f, stdin, stdout, stderr); err != nil {
		cli.PrintError(stderr, "rig", err)
		return exitFailed
	}
	return exitOK
}

func operate(ctx context.Context, f *flags, stdin io.Reader, stdout, stderr io.Writer) (err error) {
	if f.broadcasts() {
		lines, notices := newConsole(stdout), newConsole(stderr)
		defer notices.close()
		defer lines.close()
		stdout, stderr = lines, notices
	}
	r := &rig{flags: f, log: cli.NewLogger(stderr, slog.LevelInfo)}
	defer func() { err = errors.Join(err, r.close()) }()
	if err := r.open(ctx, stdin); err != nil {
		return err
	}
	if f.broadcasts() {
		return r.broadcast(ctx, stdout)
	}
	found, err := r.survey(ctx)
	if err != nil {
		return err
	}
	if f.init {
		return writeStarter(found, f.directing.Config, stdout, stderr)
	}
	return r.check(ctx, found, stdout, stderr)
}
