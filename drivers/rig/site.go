package rig

import (
	"cmp"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/director/director/drivers/desk"
)

const defaultListen = "127.0.0.1:7070"

// listen takes the address asked for or, with none, the default one or else any free port.
func listen(addr string, log *slog.Logger) (net.Listener, error) {
	listener, err := net.Listen("tcp", cmp.Or(addr, defaultListen))
	if err != nil && addr == "" {
		log.Warn(defaultListen + " is taken, perhaps by another rig; an overlay in OBS with that address will not show this one")
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return nil, fmt.Errorf("the desk cannot start (%w); let it listen on a free address such as %s", err, defaultListen)
	}
	return listener, nil
}

// A site is where the pages are served.
type site struct {
	// listener is nil when the program serves the pages itself.
	listener net.Listener
	server   http.Server
	// base is the address for another computer, if any can connect. local outlasts a change of this one's place in the network.
	base, local string
	// others are this computer's other addresses, in case base is on the wrong network.
	others []net.IP
	// token is empty while only this computer can connect. ownToken is set when the user chose it.
	token    string
	ownToken bool
}

func openSite(set *Settings, address string, log *slog.Logger) (*site, error) {
	if address != "" {
		at, err := url.Parse(address)
		if err != nil || at.Host == "" {
			return nil, fmt.Errorf("the rig's address must be such as http://%s", defaultListen)
		}
		s := &site{base: address, local: address}
		s.guard(set, at.Hostname() == "localhost" || net.ParseIP(at.Hostname()).IsLoopback(), log)
		return s, nil
	}
	listener, err := listen(set.Listen, log)
	if err != nil {
		return nil, err
	}
	return siteOn(listener, set, log), nil
}

func siteOn(listener net.Listener, set *Settings, log *slog.Logger) *site {
	addr := listener.Addr().(*net.TCPAddr)
	at := func(ip net.IP) string { return "http://" + net.JoinHostPort(ip.String(), strconv.Itoa(addr.Port)) }
	s := &site{listener: listener, base: at(addr.IP), local: at(addr.IP)}
	if addr.IP.IsUnspecified() {
		s.local = at(net.IPv4(127, 0, 0, 1))
		s.base = s.local
		if own := likeliestFirst(adapters()); len(own) > 0 {
			s.base, s.others = at(own[0]), own[1:]
		}
	}
	s.guard(set, addr.IP.IsLoopback(), log)
	return s
}

func (s *site) guard(set *Settings, loopback bool, log *slog.Logger) {
	if s.token, s.ownToken = set.Secrets.DeskToken, set.Secrets.DeskToken != ""; s.ownToken || loopback {
		return
	}
	var err error
	if s.token, err = lastingToken(set.Home); err != nil {
		log.Warn("the desk's token cannot be saved, so its addresses will change at the next start", "cause", err)
	}
}

func (s *site) serve(pages http.Handler, log *slog.Logger) {
	if s.listener != nil {
		s.server.Handler, s.server.ErrorLog = pages, slog.NewLogLogger(log.Handler(), slog.LevelWarn)
		s.server.ReadHeaderTimeout, s.server.IdleTimeout = 10*time.Second, time.Minute
		go func() { _ = s.server.Serve(s.listener) }() // it ends with close
	}
}

func (s *site) close() {
	if s.listener != nil {
		_ = s.server.Close()
		_ = s.listener.Close()
	}
}

// describe lists the pages' addresses, without a token that the user chose.
func (s *site) describe(pages *desk.Desk) []string {
	links := pages.Links(s.base)
	if s.ownToken {
		links.Desk = s.base + "/?token= followed by your token, from DIRECTOR_DESK_TOKEN or [secrets]"
		links.Setup = s.base + "/setup/?token= followed by the same"
	}
	lines := []string{
		"Desk:         " + links.Desk, "Set-up:       " + links.Setup, "Monitor:      " + links.Monitor,
		"Commentators: " + links.Commentary, "Stewards:     " + links.Stewards, "Overlay:      " + links.Overlay,
	}
	if len(s.others) > 0 {
		lines = append(lines, fmt.Sprintf("If a tablet cannot open these, try this computer's other addresses in their place: %v", s.others))
	}
	return lines
}
