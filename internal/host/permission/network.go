package permission

import (
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A networkRule allows a port, or all if that is zero, on addresses or on a name.
type networkRule struct {
	prefixes []netip.Prefix
	name     string
	port     uint16
}

type networkRules struct {
	rules      []networkRule
	sockets    pathRules
	everywhere bool // some rule has "*" for its host

	// learned holds the name of a rule, for each address that it has resolved to.
	lock    sync.Mutex
	learned map[learnedAddress]bool
}

type learnedAddress struct {
	name    string
	address netip.Addr
}

func newNetworkRules(entries []string) (*networkRules, error) {
	n := &networkRules{learned: map[learnedAddress]bool{}}
	for _, entry := range entries {
		if entry == "*" || strings.HasPrefix(entry, "/") {
			n.sockets = append(n.sockets, newPathRules([]string{entry}, "/")...)
		}
		if !strings.HasPrefix(entry, "/") {
			rule, err := parseRule(entry)
			if err != nil {
				return nil, err
			}
			n.rules = append(n.rules, rule)
			n.everywhere = n.everywhere || strings.HasPrefix(entry, "*")
		}
	}
	return n, nil
}

func parseRule(entry string) (rule networkRule, err error) {
	host, port, err := net.SplitHostPort(entry)
	if err != nil {
		host = strings.Trim(entry, "[]")
	} else if number, err := strconv.ParseUint(port, 10, 16); err == nil {
		rule.port = uint16(number)
	} else {
		return rule, fmt.Errorf("%q has no valid port", entry)
	}
	both := func(v4, v6 string) []netip.Prefix {
		return []netip.Prefix{netip.MustParsePrefix(v4), netip.MustParsePrefix(v6)}
	}
	address, addressErr := netip.ParseAddr(host)
	switch prefix, prefixErr := netip.ParsePrefix(host); {
	case host == "*":
		rule.prefixes = both("0.0.0.0/0", "::/0")
	case host == "localhost":
		rule.name, rule.prefixes = host, both("127.0.0.1/32", "::1/128")
	case prefixErr == nil:
		rule.prefixes = []netip.Prefix{prefix}
	case addressErr == nil:
		rule.prefixes = []netip.Prefix{netip.PrefixFrom(address.Unmap(), address.Unmap().BitLen())}
	case host == "" || strings.ContainsAny(host, "/:* "):
		return rule, fmt.Errorf("%q is not a host name, an address or a subnet", entry)
	default:
		rule.name = normalName(host)
	}
	return rule, nil
}

func normalName(name string) string { return strings.ToLower(strings.TrimSuffix(name, ".")) }

// allowName refuses to look up other names, since a query can carry data out.
func (n *networkRules) allowName(name string) bool {
	name = normalName(name)
	return n.everywhere || name == "localhost" && len(n.rules) > 0 ||
		slices.ContainsFunc(n.rules, func(rule networkRule) bool { return rule.name == name && name != "" })
}

// learn lets a name stand for its public addresses. Whoever controls a name could
// point it at the host's own network, so such addresses need a rule of their own.
func (n *networkRules) learn(name string, addresses []netip.Addr) {
	name = normalName(name)
	if !slices.ContainsFunc(n.rules, func(rule networkRule) bool { return rule.name == name }) {
		return
	}
	shared := netip.MustParsePrefix("100.64.0.0/10")
	n.lock.Lock()
	defer n.lock.Unlock()
	for _, address := range addresses {
		if address.IsGlobalUnicast() && !address.IsPrivate() && !shared.Contains(address) {
			n.learned[learnedAddress{name, address}] = true
		}
	}
}

func (n *networkRules) allow(resource string) bool {
	endpoint, err := netip.ParseAddrPort(resource)
	if err != nil {
		// An abstract socket has no path, so only "*" allows one.
		return strings.HasPrefix(resource, "/") && n.sockets.allow(resource) || slices.Contains(n.sockets, "/")
	}
	address := endpoint.Addr().Unmap().WithZone("")
	n.lock.Lock()
	defer n.lock.Unlock()
	return slices.ContainsFunc(n.rules, func(rule networkRule) bool {
		return (rule.port == 0 || rule.port == endpoint.Port()) && (n.learned[learnedAddress{rule.name, address}] ||
			slices.ContainsFunc(rule.prefixes, func(prefix netip.Prefix) bool { return prefix.Contains(address) }))
	})
}
