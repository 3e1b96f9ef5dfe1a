// Package ipaddr reads IP addresses as Node does.
package ipaddr

import (
	"net/netip"
	"strings"
)

// Parse parses an IPv4 or IPv6 address, as net.isIP judges them.
func Parse(text string) (netip.Addr, bool) {
	address, err := netip.ParseAddr(text)
	unusual := func(c rune) bool {
		return !strings.ContainsRune("0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-.:", c)
	}
	return address, err == nil && !strings.ContainsFunc(address.Zone(), unusual)
}

// Family returns 4 or 6, or 0 for the zero address.
func Family(address netip.Addr) int {
	switch {
	case address.Is4():
		return 4
	case address.Is6():
		return 6
	}
	return 0
}
