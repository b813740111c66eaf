package rig

import (
	"net"
	"testing"
)

func TestTheTabletsLinkNamesTheRealAdapter(t *testing.T) {
	const on, board = net.FlagUp | net.FlagRunning, "d8:bb:c1:10:20:30"
	at := func(name, mac string, flags net.Flags, ip string) networkAdapter {
		hardware, _ := net.ParseMAC(mac)
		return networkAdapter{net.Interface{Name: name, HardwareAddr: hardware, Flags: flags}, net.ParseIP(ip)}
	}
	for _, other := range []networkAdapter{
		at("Ethernet", board, 0, "192.168.0.9"),
		at("Ethernet", board, on, "169.254.3.4"),
		at("Ethernet", board, on, "fd00::5"),
		at("Ethernet 2", "0a:00:27:00:00:0c", on, "192.168.56.1"),
		at("vEthernet (WSL)", "00:15:5d:01:02:03", on, "172.22.16.1"),
		at("VMware Network Adapter VMnet8", "00:50:56:c0:00:08", on, "192.168.80.1"),
		at("Local Area Connection* 10", board, on, "192.168.137.1"),
		at("Office", "", on, "10.8.0.6"),
		at("docker0", "02:42:ac:11:00:01", on, "172.17.0.1"),
	} {
		// With a Hyper-V switch, the real network is reached through a virtual adapter too.
		for _, real := range []string{"Wi-Fi", "vEthernet (External)"} {
			if real != "Wi-Fi" && other.Name == "Office" {
				continue // nothing tells these two apart, so both are printed
			}
			if got := likeliestFirst([]networkAdapter{other, at(real, board, on, "192.168.1.23")}); got[0].String() != "192.168.1.23" {
				t.Errorf("with %s and %s the order is %v", other.Name, real, got)
			}
		}
	}
}
