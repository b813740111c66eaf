package rig

import (
	"net"
	"regexp"
	"slices"
)

// A networkAdapter is a network interface with one of its addresses.
type networkAdapter struct {
	net.Interface
	ip net.IP
}

// adapters returns what it can: without them, loopback still works.
func adapters() (all []networkAdapter) {
	interfaces, _ := net.Interfaces()
	for _, i := range interfaces {
		addrs, _ := i.Addrs()
		for _, addr := range addrs {
			if own, ok := addr.(*net.IPNet); ok {
				all = append(all, networkAdapter{i, own.IP})
			}
		}
	}
	return all
}

var (
	// virtualName matches the adapters of virtual machines, containers and VPNs.
	virtualName = regexp.MustCompile(`(?i)^(veth|br-|bridge|virbr|docker|u?tun|tap|wg|zt)|virtual|vbox|vmware|vmnet|vpn|wsl|hamachi|zerotier|tailscale|nordlynx|\*`)
	// virtualMAC matches VirtualBox, VMware and Hyper-V, whose adapters Windows may call just "Ethernet 2".
	virtualMAC = regexp.MustCompile(`^(0a:00:27|00:50:56|00:15:5d)`)
)

// doubts counts the signs that an adapter does not lead to the room's network. None is proof.
func (a networkAdapter) doubts() (n int) {
	// A computer is seldom the first address of a network that it did not make itself.
	for _, sign := range []bool{
		virtualName.MatchString(a.Name), virtualMAC.MatchString(a.HardwareAddr.String()),
		len(a.HardwareAddr) == 0 || a.Flags&net.FlagPointToPoint != 0, a.ip.To4()[3] == 1,
	} {
		if sign {
			n++
		}
	}
	return n
}

// likeliestFirst returns the addresses that a tablet on the same network might open.
func likeliestFirst(all []networkAdapter) (ips []net.IP) {
	const connected = net.FlagUp | net.FlagRunning
	all = slices.DeleteFunc(all, func(a networkAdapter) bool {
		return a.Flags&connected != connected || a.ip.To4() == nil || !a.ip.IsPrivate()
	})
	slices.SortStableFunc(all, func(a, b networkAdapter) int { return a.doubts() - b.doubts() })
	for _, a := range all {
		ips = append(ips, a.ip)
	}
	return ips
}
