package os

import (
	"cmp"
	"net"
	"net/netip"

	"github.com/gonode/gonode/jsbind"
)

func networkInterfaces(r *jsbind.Realm) jsbind.Value {
	devices, err := net.Interfaces()
	check(r, "uv_interface_addresses", err)

	result := r.NewObject()
	for _, device := range devices {
		if device.Flags&net.FlagUp == 0 || device.Flags&net.FlagRunning == 0 {
			continue
		}
		addresses, err := device.Addrs()
		check(r, "uv_interface_addresses", err)

		var list []jsbind.Value
		for _, address := range addresses {
			if network, ok := address.(*net.IPNet); ok {
				list = append(list, describeAddress(r, &device, network))
			}
		}
		if len(list) > 0 {
			jsbind.Define(result, device.Name, r.NewArray(list...))
		}
	}
	return result
}

func describeAddress(r *jsbind.Realm, device *net.Interface, network *net.IPNet) jsbind.Value {
	mask, _ := netip.AddrFromSlice(network.Mask)
	family := "IPv6"
	if network.IP.To4() != nil {
		family = "IPv4"
	}
	info := record(r,
		field{"address", r.String(network.IP.String())},
		field{"netmask", r.String(mask.String())},
		field{"family", r.String(family)},
		field{"mac", r.String(cmp.Or(device.HardwareAddr.String(), "00:00:00:00:00:00"))},
		field{"internal", r.Bool(device.Flags&net.FlagLoopback != 0)},
		field{"cidr", r.String(network.String())},
	)

	if family == "IPv6" {
		scope := 0
		if network.IP.IsLinkLocalUnicast() {
			scope = device.Index
		}
		jsbind.Define(info, "scopeid", r.Int(scope))
	}
	return info
}
