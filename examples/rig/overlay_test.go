package main

import (
	"net"
	"testing"

	"github.com/director/director/drivers/obs"
	"github.com/director/director/internal/harness/obstest"
)

func TestTheOverlayComesUpInAnOBSThatStartedFirst(t *testing.T) {
	free, err := net.Listen("tcp", anyPort)
	must(t, err)
	must(t, free.Close())
	studio := obstest.StartStandIn(t, "Race")
	studio.SetInput(obs.OverlaySource, obstest.Input{Kind: "browser_source", URL: "http://" + free.Addr().String() + "/overlay"})
	studio.SetItems("Race", obstest.Item{Source: obs.OverlaySource})
	if _, shown := studio.Page(obs.OverlaySource); shown {
		t.Fatal("the page loaded with no rig")
	}
	rig := start(t, "-obs", studio.Addr, "-listen", free.Addr().String())
	rig.awaitNotice("overlay: ready")
	rig.stop()
	if loads, shown := studio.Page(obs.OverlaySource); loads != 2 || !shown {
		t.Errorf("the page was loaded %d times, and shown is %v", loads, shown)
	}
}
