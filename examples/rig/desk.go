package main

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/director/director"
	"github.com/director/director/drivers/desk"
	"github.com/director/director/executor/scorecard"
)

const (
	defaultListen = "127.0.0.1:7070"
	deskTokenVar  = "DIRECTOR_DESK_TOKEN"
)

// listen takes the address asked for or, with none, the default one or else any free port.
func listen(addr string) (net.Listener, error) {
	listener, err := net.Listen("tcp", cmp.Or(addr, defaultListen))
	if err != nil && addr == "" {
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return nil, fmt.Errorf("the desk cannot start (%w); give -listen a free address such as %s", err, defaultListen)
	}
	return listener, nil
}

// serveDesk prints the pages' addresses, and serves them until stop is called.
func (r *rig) serveDesk(listener net.Listener, d *director.Director, score *scorecard.Recorder, out io.Writer) (stop func()) {
	addr := listener.Addr().(*net.TCPAddr)
	given := strings.TrimSpace(os.Getenv(deskTokenVar))
	token := given
	if token == "" && !addr.IP.IsLoopback() {
		token = rand.Text()
	}
	pages := desk.New(d, &desk.Options{Overlay: r.overlay, Scorecard: score.Scorecard, Token: token})
	server := &http.Server{
		Handler: pages, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute,
		ErrorLog: slog.NewLogLogger(r.log.Handler(), slog.LevelWarn),
	}
	go func() { _ = server.Serve(listener) }() // it ends with Close

	base := "http://" + net.JoinHostPort(reachable(addr.IP).String(), strconv.Itoa(addr.Port))
	links := pages.Links(base)
	if given != "" {
		links.Desk = base + "/?token= followed by the value of " + deskTokenVar
	}
	printLine(out, "Desk:         %s", links.Desk)
	printLine(out, "Commentators: %s", links.Commentary)
	printLine(out, "Overlay:      %s", links.Overlay)
	return func() {
		_ = pages.Close()
		_ = server.Close()
	}
}

// reachable turns "every address" into one that a tablet on the same network can open.
func reachable(ip net.IP) net.IP {
	if !ip.IsUnspecified() {
		return ip
	}
	addrs, _ := net.InterfaceAddrs() // without them, loopback still works
	for _, addr := range addrs {
		if own, ok := addr.(*net.IPNet); ok && own.IP.To4() != nil && own.IP.IsPrivate() {
			return own.IP
		}
	}
	return net.IPv4(127, 0, 0, 1)
}
