package urlpattern

import (
	"fmt"
	"strings"

	"github.com/gonode/gonode/internal/lib/weburl"
)

// A Component is one of the eight parts of a URL.
type Component int

// The components, in the order of a URL.
const (
	Protocol Component = iota
	Username
	Password
	Hostname
	Port
	Pathname
	Search
	Hash
	Components // how many there are
)

func (c Component) String() string {
	return [...]string{"protocol", "username", "password", "hostname", "port", "pathname", "search", "hash"}[c]
}

func specialSchemes() []string { return []string{"http", "https", "ws", "wss", "ftp", "file"} }

// Of returns the components of a URL, without their punctuation.
func Of(u weburl.URL) Init {
	return Init{
		Protocol: u.Scheme, Username: u.Username, Password: u.Password, Hostname: u.Host, Port: u.Port,
		Pathname: u.Path, Search: strings.TrimPrefix(u.Query, "?"), Hash: strings.TrimPrefix(u.Fragment, "#"),
	}
}

func syntaxOf(c Component) syntax {
	s := syntax{canonical: c.canonical}
	switch c {
	case Hostname:
		s.delimiter = "."
	case Pathname:
		s.delimiter, s.prefix = "/", "/"
	default:
	}
	return s
}

// canonical returns text, which is all or some of a component, as the URL parser would leave it.
func (c Component) canonical(text string) (string, error) {
	u, ok := weburl.URL{Scheme: "https", Host: "host", HasHost: true}, true
	switch c {
	case Protocol:
		u, ok = weburl.Parse(text+"://host", nil)
	case Username:
		u.SetUsername(text)
	case Password:
		u.SetPassword(text)
	case Hostname:
		ok = u.SetHost(text, false)
	case Port:
		u.Scheme = "" // so that no port is the default
		u.SetPort(text)
		ok = u.Port != ""
	case Pathname:
		if !strings.HasPrefix(text, "/") {
			// The dash keeps leading dots from being a segment of their own.
			u.SetPath("/-" + text)
			return u.Path[min(len("/-"), len(u.Path)):], nil
		}
		u.SetPath(text)
	case Search:
		u.Scheme = ""
		u.SetQuery("?" + text)
	default:
		u.SetFragment("#" + text)
	}
	if !ok {
		return "", fmt.Errorf("%q is not valid in a %s", text, c)
	}
	return Of(u)[c], nil
}

func canonicalOpaquePath(text string) (string, error) { return weburl.Escape(text, ""), nil }

func isIPv6Pattern(hostname string) bool {
	return len(hostname) > 1 && hostname[0] == '[' || strings.HasPrefix(hostname, "{[") || strings.HasPrefix(hostname, `\[`)
}

func canonicalIPv6(text string) (string, error) {
	if strings.Trim(text, "0123456789abcdefABCDEF[]:") != "" {
		return "", fmt.Errorf("%q is not valid in an IPv6 address", text)
	}
	return strings.ToLower(text), nil
}
