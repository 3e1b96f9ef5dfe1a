package dns

import (
	"context"
	"fmt"
	"math"
	"net/netip"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/dns/dnsmessage"

	"github.com/gonode/gonode/internal/lib/ipaddr"
	"github.com/gonode/gonode/jsbind"
)

// A resolver asks name servers directly.
type resolver struct {
	realm      *jsbind.Realm
	settings   settings
	chosen     bool // the script chose the servers
	active     context.Context
	cancel     context.CancelFunc
	lastPosted chan struct{}
}

func newResolver(r *jsbind.Realm, options jsbind.Value) *resolver {
	res := &resolver{realm: r, settings: settings{timeout: 2 * time.Second, maxTimeout: 5 * time.Second}}
	if timeout := r.IntOption(options, "timeout", -1, -1, math.MaxInt32); timeout >= 0 {
		res.settings.timeout = time.Duration(max(timeout, 1)) * time.Millisecond
	}
	if limit := r.IntOption(options, "maxTimeout", 0, 0, math.MaxUint32); limit > 0 {
		res.settings.maxTimeout = time.Duration(limit) * time.Millisecond
	}
	res.settings.tries = r.IntOption(options, "tries", 4, 1, math.MaxInt32)
	return res
}

func (res *resolver) servers() []netip.AddrPort {
	if res.settings.servers == nil && !res.chosen {
		res.settings.servers = systemServers()
	}
	return res.settings.servers
}

func (res *resolver) permit(name string) error {
	if !res.chosen {
		return res.realm.Host.Permit(jsbind.LookUp, name)
	}
	for _, server := range res.servers() {
		if err := res.realm.Host.PermitAddress(jsbind.Connect, server); err != nil {
			return err
		}
	}
	return nil
}

// ask makes the operation for a query. Errors name the subject, and the call.
func (res *resolver) ask(name string, kind recordType, subject, call string, withTTL bool) operation {
	r := res.realm
	if res.active == nil {
		res.active, res.cancel = context.WithCancel(r.Host.Lifetime)
	}
	res.servers()
	active, current, refusal := res.active, res.settings, res.permit(name)
	var answers []dnsmessage.Resource
	return operation{
		name: call, lastPosted: &res.lastPosted,
		detail: func() *jsbind.Object { return fields(r, "host ttl", subject, withTTL) },
		work: func(context.Context) error {
			if refusal != nil {
				return refusal
			}
			var code string
			answers, code = current.query(active, name, kind.code)
			answers = slices.DeleteFunc(answers, func(a dnsmessage.Resource) bool { return kind.name != "ANY" && a.Header.Type != kind.code })
			if code == "" && len(answers) == 0 {
				code = "ENODATA"
			}
			if code != "" {
				return &queryError{code: code, call: call, host: subject}
			}
			return nil
		},
		result: func() jsbind.Value { return present(r, kind, answers, withTTL) },
	}
}

func (res *resolver) resolveAs(kind recordType, c jsbind.Call) operation {
	name := res.realm.CheckString(c.Argument(0), "name")
	withTTL := strings.HasPrefix(kind.name, "A") && jsbind.Get(c.Argument(1), "ttl").ToBoolean()
	return res.ask(name, kind, name, kind.call(), withTTL)
}

func typeNamed(name string) (recordType, bool) {
	if i := slices.IndexFunc(recordTypes, func(t recordType) bool { return t.name == name }); i >= 0 {
		return recordTypes[i], true
	}
	return recordType{}, false
}

func (res *resolver) resolve(c jsbind.Call) operation {
	name := "A"
	if !jsbind.IsUndefined(c.Argument(1)) {
		name = res.realm.CheckString(c.Argument(1), "rrtype")
	}
	kind, ok := typeNamed(name)
	if !ok {
		panic(res.realm.InvalidArgValue("rrtype", c.Argument(1), "is invalid"))
	}
	return res.resolveAs(kind, c)
}

func (res *resolver) reverse(c jsbind.Call) operation {
	text := res.realm.CheckString(c.Argument(0), "name")
	address, ok := ipaddr.Parse(text)
	if !ok {
		return operation{refusal: &queryError{code: "EINVAL", errno: -22, call: "getHostByAddr", host: text}}
	}
	name := ""
	for _, part := range slices.Backward(address.AsSlice()) {
		if address.Is4() {
			name += fmt.Sprintf("%d.", part)
		} else {
			name += fmt.Sprintf("%x.%x.", part&15, part>>4)
		}
	}
	if address.Is4() {
		name += "in-addr.arpa"
	} else {
		name += "ip6.arpa"
	}
	kind, _ := typeNamed("PTR")
	return res.ask(name, kind, text, "getHostByAddr", false)
}

func (res *resolver) getServers(jsbind.Call) jsbind.Value {
	res.realm.Check(res.realm.Host.Permit(jsbind.Environment, "name servers"))
	var texts []string
	for _, server := range res.servers() {
		if server.Port() == defaultPort {
			texts = append(texts, server.Addr().String())
		} else {
			texts = append(texts, server.String())
		}
	}
	return res.realm.Strings(texts)
}

func (res *resolver) setServers(c jsbind.Call) jsbind.Value {
	r := res.realm
	var servers []netip.AddrPort
	for i, value := range r.CheckArray(c.Argument(0), "servers") {
		if jsbind.IsUndefined(value) {
			continue
		}
		text := r.CheckString(value, fmt.Sprintf("servers[%d]", i))
		server, err := netip.ParseAddrPort(text)
		if address, ok := ipaddr.Parse(strings.Trim(text, "[]")); ok {
			server = netip.AddrPortFrom(address, defaultPort)
		} else if err != nil {
			panic(r.TypeError("ERR_INVALID_IP_ADDRESS", "Invalid IP address: %s", text))
		}
		servers = append(servers, server)
	}
	res.settings.servers, res.chosen = servers, true
	return jsbind.Undefined
}

func (res *resolver) setLocalAddress(c jsbind.Call) jsbind.Value {
	r := res.realm
	var local [2]netip.Addr
	for i, name := range []string{"ipv4", "ipv6"} {
		if i > 0 && jsbind.IsUndefined(c.Argument(i)) {
			break
		}
		address, ok := ipaddr.Parse(r.CheckString(c.Argument(i), name))
		if !ok || local[address.BitLen()/128].IsValid() {
			panic(r.InvalidArgValue(name, c.Argument(i), "is invalid"))
		}
		local[address.BitLen()/128] = address
	}
	res.settings.local = local
	return jsbind.Undefined
}

func (res *resolver) cancelAll(jsbind.Call) jsbind.Value {
	if res.active != nil {
		res.cancel()
		res.active = nil
	}
	return jsbind.Undefined
}
