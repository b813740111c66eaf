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
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/director/director"
	"github.com/director/director/drivers/rig"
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
	if err == nil {
		err = f.do(ctx, stdin, stdout, stderr)
	}
	if err == nil {
		return exitOK
	}
	for line := range strings.Lines(err.Error()) {
		fmt.Fprintln(stderr, "rig:", strings.TrimSpace(rig.Plain(line)))
	}
	if errors.As(err, new(usageError)) {
		return exitUsage
	}
	return exitFailed
}

func (f *flags) do(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer) error {
	if f.printWordings {
		_, err := io.WriteString(stdout, director.BuiltinWordings())
		return err
	}
	r, err := rig.New(f.settings, &rig.Options{
		Logger: rig.NewLogger(stderr), Stdin: stdin, StayOpen: doubleClicked(),
		OnNews: func(line string) { fmt.Fprintln(stdout, line) },
		OnReady: func(page string) {
			if fmt.Fprintln(stdout, "Ctrl-C stops."); doubleClicked() {
				_ = showPage(page) // its address has been printed
			}
		},
	})
	switch {
	case err != nil:
		return usageError{err}
	case f.check:
		return check(ctx, r, stdout, stderr)
	case f.selftest:
		return selfTest(ctx, r, stdout)
	case f.init:
		return writeStarter(ctx, r, f.config, stdout, stderr)
	}
	defer context.AfterFunc(ctx, func() { fmt.Fprintln(stderr, "Stopping. A second Ctrl-C exits at once.") })()
	return r.Run(ctx)
}

// check prints the findings on stderr, and the capabilities on stdout.
func check(ctx context.Context, r *rig.Rig, stdout, stderr io.Writer) error {
	report, err := r.Check(ctx)
	if err != nil {
		return err
	}
	for _, finding := range report.Findings {
		fmt.Fprintln(stderr, finding)
	}
	fmt.Fprintln(stderr, report.Summary)
	out := json.NewEncoder(stdout)
	out.SetIndent("", "  ")
	return out.Encode(report.Capabilities)
}

// selfTest leaves its report in the current folder or, failing that, in the temporary one.
func selfTest(ctx context.Context, r *rig.Rig, out io.Writer) error {
	fmt.Fprintln(out, "Testing the rig. The picture will move for about half a minute, and is then put back.")
	report, err := r.SelfTest(ctx, func(finding rig.Finding) { fmt.Fprintln(out, finding) })
	if err != nil {
		return err
	}
	fmt.Fprintln(out, report.Summary)
	name := "selftest-" + time.Now().Format("20060102-150405") + ".txt"
	path, err := filepath.Abs(name)
	if err != nil || os.WriteFile(path, []byte(report.Text), 0o666) != nil {
		path = filepath.Join(os.TempDir(), name)
		if err := os.WriteFile(path, []byte(report.Text), 0o666); err != nil {
			return fmt.Errorf("saving the self-test's report: %w", err)
		}
	}
	fmt.Fprintln(out, "The report holds no password or key, and can be attached to a bug report:", rig.Plain(path))
	if !report.Passed {
		return errors.New("the self-test did not pass")
	}
	return nil
}

// writeStarter writes to a new file at path, or to stdout when path is empty.
func writeStarter(ctx context.Context, r *rig.Rig, path string, stdout, stderr io.Writer) error {
	text, err := r.Starter(ctx)
	if err != nil {
		return err
	}
	if path == "" {
		_, err := io.WriteString(stdout, text)
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, os.ErrExist) {
		return fmt.Errorf("%s exists, and -init never overwrites; name a new file", path)
	} else if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close()); err == nil {
		fmt.Fprintf(stderr, "Wrote %s. Edit it, then run with -check.\n", rig.Plain(path))
	}
	return err
}
