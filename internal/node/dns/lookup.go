package dns

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/lib/ipaddr"
	"github.com/gonode/gonode/jsbind"
)

// The flags of getaddrinfo, with Linux's values.
const (
	hintV4Mapped   = 8
	hintAll        = 16
	hintAddrConfig = 32
)

var orders = []string{"verbatim", "ipv4first", "ipv6first"}

// A lookup asks the system, so that the hosts file counts as well as DNS.
type lookup struct {
	host          string
	family, hints int
	order         string
	all           bool
}

func (m *module) parseLookup(host, options jsbind.Value) lookup {
	r, l := m.realm, lookup{order: m.order}
	if host.ToBoolean() {
		l.host = r.CheckString(host, "hostname")
		if strings.Contains(l.host, "\x00") {
			panic(r.InvalidArgValue("hostname", host, "must be a string without null bytes"))
		}
	}
	if goja.IsNumber(options) {
		l.family = checkFamily(r, options, "family")
		return l
	}
	if _, ok := options.(*jsbind.Object); !ok && !jsbind.IsNullish(options) {
		panic(r.InvalidArgType("options", options, "integer", "object"))
	}
	given := func(name string) (jsbind.Value, bool) {
		value := jsbind.Get(options, name)
		return value, !jsbind.IsNullish(value)
	}
	if hints, ok := given("hints"); ok {
		l.hints = int(r.CheckNumber(hints, "options.hints"))
		if l.hints&^(hintV4Mapped|hintAll|hintAddrConfig) != 0 {
			panic(r.InvalidArgValue("hints", hints, "is invalid"))
		}
	}
	if family, ok := given("family"); ok {
		l.family = checkFamily(r, family, "options.family")
	}
	if all, ok := given("all"); ok {
		l.all = r.CheckBool(all, "options.all")
	}
	if verbatim, ok := given("verbatim"); ok {
		l.order = "ipv4first"
		if r.CheckBool(verbatim, "options.verbatim") {
			l.order = "verbatim"
		}
	}
	if order, ok := given("order"); ok {
		l.order = r.CheckOneOf(order, "options.order", orders...)
	}
	return l
}

func checkFamily(r *jsbind.Realm, value jsbind.Value, name string) int {
	text := value.String()
	if goja.IsNumber(value) && (text == "0" || text == "4" || text == "6") || text == "IPv4" || text == "IPv6" {
		return int(text[len(text)-1] - '0')
	}
	panic(r.InvalidArgValue(name, value, "must be one of: 0, 4, 6"))
}

func (l lookup) run(ctx context.Context, host *jsbind.Host) ([]netip.Addr, error) {
	if err := host.Permit(jsbind.LookUp, l.host); err != nil {
		return nil, err
	}
	found, err := net.DefaultResolver.LookupNetIP(ctx, "ip", l.host)
	for i := range found {
		found[i] = found[i].Unmap()
	}
	if host.Guard != nil {
		host.Guard.Resolved(l.host, found)
	}
	found = l.choose(found)
	if len(found) > 0 {
		return found, nil
	}
	failure := &queryError{code: "ENOTFOUND", errno: -3008, call: "getaddrinfo", host: l.host}
	if cause, ok := errors.AsType[*net.DNSError](err); ok && !cause.IsNotFound {
		failure.code, failure.errno = "EAI_AGAIN", -3001
	}
	return nil, failure
}

// choose applies the family, the hints and the order.
func (l lookup) choose(found []netip.Addr) (chosen []netip.Addr) {
	mapped := l.family == 6 && l.hints&hintV4Mapped != 0 && (l.hints&hintAll != 0 || !slices.ContainsFunc(found, netip.Addr.Is6))
	for _, address := range found {
		if mapped {
			address = netip.AddrFrom16(address.As16())
		}
		if (l.family == 0 || l.family == ipaddr.Family(address)) && !slices.Contains(chosen, address) {
			chosen = append(chosen, address)
		}
	}
	if l.order != "verbatim" {
		slices.SortStableFunc(chosen, func(a, b netip.Addr) int {
			if l.order == "ipv6first" {
				a, b = b, a
			}
			return cmp.Compare(a.BitLen(), b.BitLen())
		})
	}
	return chosen
}

func (m *module) lookup(c jsbind.Call) operation {
	r, l := m.realm, m.parseLookup(c.Argument(0), c.Argument(1))
	var found []netip.Addr
	op := operation{name: "lookup", slow: true, result: func() jsbind.Value {
		entries := make([]jsbind.Value, len(found))
		for i, address := range found {
			entries[i] = fields(r, "address family", address.String(), ipaddr.Family(address))
		}
		if l.all {
			return r.NewArray(entries...)
		}
		if len(entries) == 0 {
			return fields(r, "address family", nil, max(l.family, 4))
		}
		return entries[0]
	}}
	op.detail = func() *jsbind.Object {
		return fields(r, "hostname family hints verbatim order addresses", l.host, l.family, l.hints, l.order == "verbatim", l.order,
			r.Invoke(r.NewArray(), "concat", op.result()))
	}
	if !l.all {
		op.spread = []string{"address", "family"}
	}
	if address, ok := ipaddr.Parse(l.host); ok {
		found = []netip.Addr{address}
	} else if l.host != "" {
		op.work = func(ctx context.Context) (err error) {
			found, err = l.run(ctx, r.Host)
			return err
		}
	}
	return op
}

func (m *module) lookupService(c jsbind.Call) operation {
	r := m.realm
	if len(c.Arguments) != 2 {
		panic(r.MissingArgs("address", "port"))
	}
	address, ok := ipaddr.Parse(c.Argument(0).String())
	if !ok {
		panic(r.InvalidArgValue("address", c.Argument(0), "is invalid"))
	}
	port := r.CheckPort(c.Argument(1), "Port", true)
	var names []string
	return operation{
		name: "lookupService", slow: true, spread: []string{"hostname", "service"},
		detail: func() *jsbind.Object {
			return fields(r, "host port hostname service", address.String(), port, names[0], serviceName(port))
		},
		work: func(ctx context.Context) (err error) {
			if err := r.Host.Permit(jsbind.LookUp, address.String()); err != nil {
				return err
			}
			names, err = net.DefaultResolver.LookupAddr(ctx, address.String())
			if err != nil || len(names) == 0 {
				return &queryError{code: "ENOTFOUND", errno: -3008, call: "getnameinfo", host: address.String()}
			}
			return nil
		},
		result: func() jsbind.Value {
			return fields(r, "hostname service", strings.TrimSuffix(names[0], "."), serviceName(port))
		},
	}
}

// serviceName knows the ports that Go's resolver does. Others show as numbers.
func serviceName(port uint16) string {
	known := map[uint16]string{
		21: "ftp", 22: "ssh", 23: "telnet", 25: "smtp", 53: "domain", 80: "http", 110: "pop3", 143: "imap2",
		443: "https", 465: "submissions", 993: "imaps", 995: "pop3s",
	}
	return cmp.Or(known[port], strconv.Itoa(int(port)))
}
