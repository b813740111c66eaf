// Rig directs a broadcast from the simulator's PC: cameras, replays, OBS scenes,
// graphics and speech. It needs no server and no model.
//
//	go run ./examples/rig
//
// With no flags it runs the saved set-up or, until there is one, a demo race. It
// prints the addresses of the operator's desk and of the set-up page. Flags or a
// config file can do the same as that page, and more:
//
//	go run ./examples/rig -sim iracing -obs localhost:4455
//
// docs/race-night.md is its manual.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/director/director"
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
	if !signal.Ignored(syscall.SIGHUP) {
		// The terminal has been closed. Under nohup the rig carries on.
		signal.Notify(signals, syscall.SIGHUP)
	}
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		<-signals
		stop()
		// A terminal that closes may say so twice, which is not a second Ctrl-C.
		for <-signals == syscall.SIGHUP {
			continue
		}
		os.Exit(exitInterrupted)
	}()
	code := run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	if code != exitOK && doubleClicked() {
		// The window would close before anyone could read what went wrong.
		fmt.Fprintln(os.Stderr, "Press Enter to close this window.")
		_, _ = fmt.Scanln()
	}
	os.Exit(code)
}

// run is the whole program. The end of ctx is Ctrl-C.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	f, err := parseFlags(args, stderr)
	if errors.Is(err, flag.ErrHelp) {
		return exitOK
	}
	switch {
	case err != nil:
	case f.directing.PrintWordings:
		_, err = io.WriteString(stdout, director.BuiltinWordings())
	case f.broadcasts():
		err = runStation(ctx, f, stdin, stdout, stderr)
	default:
		err = inspect(ctx, f, stdin, stdout, stderr)
	}
	if err == nil {
		return exitOK
	}
	cli.PrintError(stderr, "rig", err)
	if errors.As(err, new(usageError)) {
		return exitUsage
	}
	return exitFailed
}

// inspect does the work of the flags that direct nothing.
func inspect(ctx context.Context, f *flags, stdin io.Reader, stdout, stderr io.Writer) (err error) {
	r := &rig{flags: f, log: cli.NewLogger(stderr, slog.LevelInfo)}
	defer func() { err = errors.Join(err, r.close()) }()
	if err := r.open(ctx, stdin); err != nil {
		return err
	}
	if f.selftest {
		return r.printSelfTest(ctx, stdout)
	}
	if f.check {
		files := &cli.Files{Log: r.log}
		defer files.Close()
		if _, err := r.claim(files); err != nil {
			return err
		}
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
