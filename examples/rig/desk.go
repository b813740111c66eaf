package main

import (
	"cmp"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/director/director/drivers/desk"
)

const (
	defaultListen = "127.0.0.1:7070"
	deskTokenVar  = "DIRECTOR_DESK_TOKEN"
)

// listen takes the address asked for or, with none, the default one or else any free port.
func listen(addr string, log *slog.Logger) (net.Listener, error) {
	listener, err := net.Listen("tcp", cmp.Or(addr, defaultListen))
	if err != nil && addr == "" {
		log.Warn(defaultListen + " is taken, perhaps by another rig; an overlay in OBS with that address will not show this one")
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return nil, fmt.Errorf("the desk cannot start (%w); give -listen a free address such as %s", err, defaultListen)
	}
	return listener, nil
}

// A site serves the pages of one broadcast after another, at the same addresses.
type site struct {
	listener net.Listener
	server   *http.Server
	// token is empty while only this computer can connect. ownToken is set when the user chose it.
	token    string
	ownToken bool
	pages    atomic.Pointer[desk.Desk]
}

func newSite(listener net.Listener, f *flags, log *slog.Logger) *site {
	s := &site{listener: listener, token: f.secrets.DeskToken, ownToken: f.secrets.DeskToken != ""}
	if !s.ownToken && !s.addr().IP.IsLoopback() {
		var err error
		if s.token, err = lastingToken(f.home); err != nil {
			log.Warn("the desk's token cannot be saved, so its addresses will change at the next start", "cause", err)
		}
	}
	s.server = &http.Server{
		Handler:           http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.pages.Load().ServeHTTP(w, r) }),
		ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute,
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	return s
}

func (s *site) addr() *net.TCPAddr { return s.listener.Addr().(*net.TCPAddr) }

// show serves pages from now on. Those open in a browser reconnect by themselves.
func (s *site) show(pages *desk.Desk) {
	if earlier := s.pages.Swap(pages); earlier != nil {
		_ = earlier.Close() // it cannot fail
	} else {
		go func() { _ = s.server.Serve(s.listener) }() // it ends with close
	}
}

func (s *site) close() {
	if pages := s.pages.Load(); pages != nil {
		_ = pages.Close()
	}
	_ = s.server.Close()
	_ = s.listener.Close()
}

// links returns the pages' addresses as another computer would open them, if any can.
func (s *site) links() desk.Links { return s.pages.Load().Links(s.base(reachable(s.addr().IP))) }

// localLinks returns addresses for this computer, which outlast a change of its place in the network.
func (s *site) localLinks() desk.Links {
	if !s.addr().IP.IsUnspecified() {
		return s.links()
	}
	return s.pages.Load().Links(s.base(net.IPv4(127, 0, 0, 1)))
}

func (s *site) base(ip net.IP) string {
	return "http://" + net.JoinHostPort(ip.String(), strconv.Itoa(s.addr().Port))
}

func (s *site) printLinks(out io.Writer) {
	links := s.links()
	if s.ownToken {
		base := s.base(reachable(s.addr().IP))
		links.Desk = base + "/?token= followed by your token, from " + deskTokenVar + " or [secrets]"
		links.Setup = base + "/setup/?token= followed by the same"
	}
	printLine(out, "Desk:         %s", links.Desk)
	printLine(out, "Set-up:       %s", links.Setup)
	printLine(out, "Monitor:      %s", links.Monitor)
	printLine(out, "Commentators: %s", links.Commentary)
	printLine(out, "Overlay:      %s", links.Overlay)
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
