// Server is Race Control for a racing centre:
//
//	go run ./examples/server -listen 127.0.0.1:7071 -db race-control.db
//
// The first start prints an admin token, unless DIRECTOR_ADMIN_TOKEN gives one.
// docs/server.md is its manual.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/director/director/drivers/racecontrol"
	"github.com/director/director/drivers/rig"
	"github.com/director/director/drivers/store"
	"github.com/director/director/drivers/store/postgres"
	"github.com/director/director/drivers/store/sqlite"
)

const (
	exitFailed, exitUsage = 1, 2
	// drainWithin is how long requests in hand get at shutdown.
	drainWithin = 15 * time.Second
)

func main() {
	// A reader of the log that goes away must not take the server with it.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), stopSignals()...)
	// A second signal ends the program at once.
	context.AfterFunc(ctx, stop)
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// stopSignals includes the hang-up of a closed terminal, unless nohup has asked for that to be ignored.
func stopSignals() []os.Signal {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	return signals
}

// run is the whole program. The end of ctx is Ctrl-C.
func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	f, err := parseFlags(args, stderr)
	if errors.Is(err, flag.ErrHelp) {
		return 0
	} else if err != nil {
		printError(stderr, err)
		return exitUsage
	}
	if f.backup != "" {
		err = backUp(ctx, f, stdout)
	} else {
		err = operate(ctx, f, stdout, rig.NewLogger(stderr))
	}
	if err != nil {
		printError(stderr, err)
		return exitFailed
	}
	return 0
}

func printError(w io.Writer, err error) {
	for line := range strings.Lines(err.Error()) {
		fmt.Fprintln(w, "server:", strings.TrimSpace(rig.Plain(line)))
	}
}

func backUp(ctx context.Context, f *flags, stdout io.Writer) error {
	if isPostgres(f.db) {
		return errors.New("-backup copies a SQLite file; back PostgreSQL up with pg_dump, which is also safe while servers run")
	}
	if err := sqlite.Backup(ctx, f.db, f.backup); err != nil {
		return err
	}
	fmt.Fprintf(stdout, "Backed %s up to %s\n", f.db, f.backup)
	return nil
}

func operate(ctx context.Context, f *flags, stdout io.Writer, log *slog.Logger) (err error) {
	opts, err := options(ctx, f, log)
	if err != nil {
		return err
	}
	// A taken port is found before a database is made.
	var listener net.Listener
	if f.addCenter == "" {
		if listener, err = net.Listen("tcp", f.listen); err != nil {
			return fmt.Errorf("-listen: %w", err)
		}
		defer listener.Close()
	}
	db, err := openStore(ctx, f.db)
	if err != nil {
		return fmt.Errorf("-db: %w", err)
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	handler, err := racecontrol.NewHandler(db, opts)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, handler.Close()) }()

	token, err := handler.Bootstrap(ctx, os.Getenv("DIRECTOR_ADMIN_TOKEN"))
	if err != nil {
		return err
	}
	if token != "" {
		fmt.Fprintf(stdout, "Admin token, shown only this once: %s\n", token)
	}
	if f.addCenter != "" {
		id, token, err := handler.AddCenter(ctx, f.addCenter)
		if err == nil {
			fmt.Fprintf(stdout, "Added centre %s. Its admin token, shown only this once: %s\n", id, token)
		}
		return err
	}
	if addr, ok := listener.Addr().(*net.TCPAddr); ok && !addr.IP.IsLoopback() {
		log.Warn("tokens cross the network in the clear; put a TLS proxy in front unless the network is your own")
	}
	fmt.Fprintf(stdout, "Race Control is at http://%s\n", listener.Addr())
	return serve(ctx, listener, handler, log)
}

func options(ctx context.Context, f *flags, log *slog.Logger) (*racecontrol.Options, error) {
	models, err := f.services.OpenModels(ctx, log)
	if err != nil {
		return nil, err
	}
	opts := f.handler
	opts.Planner, opts.NewExecutor, opts.Drafts, opts.Logger = models.Planner, models.NewExecutor, models.Drafts, log
	if f.services.Speech != "" {
		opts.Voice, err = f.services.OpenVoice(ctx)
	}
	return &opts, err
}

type database interface {
	store.Store
	io.Closer
}

// isPostgres also takes any other URL, or a string of settings, which that driver refuses without showing the password.
func isPostgres(db string) bool {
	return strings.Contains(db, "://") || strings.Contains(db, "password=")
}

func openStore(ctx context.Context, db string) (database, error) {
	if isPostgres(db) {
		return postgres.Open(ctx, db)
	}
	return sqlite.Open(ctx, db)
}

func serve(ctx context.Context, listener net.Listener, handler http.Handler, log *slog.Logger) error {
	server := &http.Server{
		Handler: handler, ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn), MaxHeaderBytes: 64 << 10,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 3 * time.Minute, WriteTimeout: 3 * time.Minute, IdleTimeout: 2 * time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainWithin)
	defer cancel()
	if err := server.Shutdown(drain); err != nil {
		log.Warn("some requests were cut off", "cause", err)
	}
	return server.Close()
}
