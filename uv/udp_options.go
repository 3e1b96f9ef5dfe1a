package uv

import (
	"net/netip"
	"syscall"

	"golang.org/x/sys/unix"
)

// These options need a socket, so call Bind first.

// SetBroadcast allows or forbids sending to broadcast addresses.
func (u *UDP) SetBroadcast(enable bool) error {
	return newError("setBroadcast", setFlag(u.Fd(), unix.SOL_SOCKET, unix.SO_BROADCAST, enable))
}

// SetTTL sets how many hops a datagram may make, from 1 to 255.
func (u *UDP) SetTTL(hops int) error {
	if hops < 1 || hops > 255 {
		return newError("setTTL", syscall.EINVAL)
	}
	return newError("setTTL", u.setIPOption(unix.IP_TTL, unix.IPV6_UNICAST_HOPS, hops))
}

// SetMulticastTTL sets how many hops a multicast datagram may make, up to 255.
func (u *UDP) SetMulticastTTL(hops int) error {
	return newError("setMulticastTTL", u.setIPOption(unix.IP_MULTICAST_TTL, unix.IPV6_MULTICAST_HOPS, hops))
}

// SetMulticastLoopback says whether this machine receives its own multicasts.
func (u *UDP) SetMulticastLoopback(enable bool) error {
	value := 0
	if enable {
		value = 1
	}
	return newError("setMulticastLoopback", u.setIPOption(unix.IP_MULTICAST_LOOP, unix.IPV6_MULTICAST_LOOP, value))
}

// SetMulticastInterface picks the interface for outgoing multicasts: by its
// address for IPv4, and by the address's zone for IPv6.
func (u *UDP) SetMulticastInterface(device netip.Addr) error {
	var err error
	if device.Is4() {
		err = unix.SetsockoptInet4Addr(u.Fd(), unix.IPPROTO_IP, unix.IP_MULTICAST_IF, device.As4())
	} else {
		err = unix.SetsockoptInt(u.Fd(), unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_IF, int(zoneIndex(device.Zone())))
	}
	return newError("setMulticastInterface", err)
}

// JoinGroup starts receiving a multicast group on device, which is named as for
// SetMulticastInterface. The zero Addr lets the system choose.
func (u *UDP) JoinGroup(group, device netip.Addr) error {
	return newError("addMembership", u.setMembership(unix.IP_ADD_MEMBERSHIP, unix.IPV6_JOIN_GROUP, group, device))
}

// LeaveGroup undoes JoinGroup.
func (u *UDP) LeaveGroup(group, device netip.Addr) error {
	return newError("dropMembership", u.setMembership(unix.IP_DROP_MEMBERSHIP, unix.IPV6_LEAVE_GROUP, group, device))
}

func (u *UDP) setMembership(option4, option6 int, group, device netip.Addr) error {
	if !group.Is4() {
		request := unix.IPv6Mreq{Multiaddr: group.As16(), Interface: zoneIndex(device.Zone())}
		return unix.SetsockoptIPv6Mreq(u.Fd(), unix.IPPROTO_IPV6, option6, &request)
	}
	request := unix.IPMreq{Multiaddr: group.As4()}
	if device.Is4() {
		request.Interface = device.As4()
	}
	return unix.SetsockoptIPMreq(u.Fd(), unix.IPPROTO_IP, option4, &request)
}

func (u *UDP) setIPOption(option4, option6, value int) error {
	local, err := u.LocalAddr()
	if err != nil {
		return err
	}
	if local.Addr().Is4() {
		return unix.SetsockoptInt(u.Fd(), unix.IPPROTO_IP, option4, value)
	}
	return unix.SetsockoptInt(u.Fd(), unix.IPPROTO_IPV6, option6, value)
}
