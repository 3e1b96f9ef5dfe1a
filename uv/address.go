package uv

import (
	"net"
	"net/netip"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// BindOptions adjusts how a socket takes its address.
type BindOptions struct {
	// IPv6Only keeps an IPv6 socket from serving IPv4 too.
	IPv6Only bool
	// ReusePort lets several sockets bind the same address and share its load.
	ReusePort bool
	// ReuseAddr lets a UDP socket bind an address in use. TCP always sets it.
	ReuseAddr bool
}

func bindInet(fd int, address netip.AddrPort, options BindOptions) error {
	if !address.Addr().IsValid() {
		return syscall.EINVAL
	}
	if options.ReuseAddr {
		if err := setFlag(fd, unix.SOL_SOCKET, unix.SO_REUSEADDR, true); err != nil {
			return err
		}
	}
	if options.ReusePort {
		if err := enableReusePort(fd); err != nil {
			return err
		}
	}
	// Set even when false, because the system's default varies.
	if address.Addr().Is6() {
		if err := setFlag(fd, unix.IPPROTO_IPV6, unix.IPV6_V6ONLY, options.IPv6Only); err != nil {
			return err
		}
	}
	return unix.Bind(fd, toSockaddr(address))
}

func setFlag(fd, level, name int, enable bool) error {
	value := 0
	if enable {
		value = 1
	}
	return unix.SetsockoptInt(fd, level, name, value)
}

func familyOf(address netip.Addr) int {
	if address.Is4() {
		return unix.AF_INET
	}
	return unix.AF_INET6
}

func toSockaddr(address netip.AddrPort) unix.Sockaddr {
	ip, port := address.Addr(), int(address.Port())
	if ip.Is4() {
		return &unix.SockaddrInet4{Addr: ip.As4(), Port: port}
	}
	return &unix.SockaddrInet6{Addr: ip.As16(), Port: port, ZoneId: zoneIndex(ip.Zone())}
}

// fromSockaddr takes an address from package syscall, because package unix makes a
// second system call for each one that it reads, to ask for the protocol.
func fromSockaddr(address syscall.Sockaddr) netip.AddrPort {
	switch address := address.(type) {
	case *syscall.SockaddrInet4:
		return netip.AddrPortFrom(netip.AddrFrom4(address.Addr), uint16(address.Port))
	case *syscall.SockaddrInet6:
		ip := netip.AddrFrom16(address.Addr).WithZone(zoneName(address.ZoneId))
		return netip.AddrPortFrom(ip, uint16(address.Port))
	}
	return netip.AddrPort{}
}

// zoneIndex finds the interface of an IPv6 zone, given as a name or a number.
func zoneIndex(zone string) uint32 {
	if zone == "" {
		return 0
	}
	if device, err := net.InterfaceByName(zone); err == nil {
		return uint32(device.Index)
	}
	index, _ := strconv.ParseUint(zone, 10, 32)
	return uint32(index)
}

func zoneName(index uint32) string {
	if index == 0 {
		return ""
	}
	if device, err := net.InterfaceByIndex(int(index)); err == nil {
		return device.Name
	}
	return strconv.Itoa(int(index))
}

func localAddr(fd int) (netip.AddrPort, error) {
	address, err := syscall.Getsockname(fd)
	return fromSockaddr(address), newError("getsockname", err)
}

func peerAddr(fd int) (netip.AddrPort, error) {
	address, err := syscall.Getpeername(fd)
	return fromSockaddr(address), newError("getpeername", err)
}
