// Package weburl implements the WHATWG URL Standard on Go strings: parsing,
// serialising, the setters and form encoding. Components that need no escaping
// are slices of the input, so parsing a typical request URL does not allocate.
package weburl

import (
	"strconv"
	"strings"
)

// URL is a parsed URL. Every component is already percent-encoded.
type URL struct {
	Scheme   string // without the colon
	Username string
	Password string
	Host     string
	Port     string // empty when absent or the scheme's default
	Path     string
	Query    string // with its "?", or empty when absent
	Fragment string // with its "#", or empty when absent

	HasHost    bool // an empty host differs from none
	OpaquePath bool // as in "mailto:x", where the path has no segments
}

// defaultPort returns the port of a special scheme, and whether it is one.
func defaultPort(scheme string) (port string, special bool) {
	switch scheme {
	case "http", "ws":
		return "80", true
	case "https", "wss":
		return "443", true
	case "ftp":
		return "21", true
	}
	return "", scheme == "file"
}

// isSpecial reports whether the standard gives the scheme rules of its own.
func (u *URL) isSpecial() bool {
	_, special := defaultPort(u.Scheme)
	return special
}

// HostPort returns the host, with the port if there is one.
func (u *URL) HostPort() string {
	if u.Port == "" {
		return u.Host
	}
	return u.Host + ":" + u.Port
}

// String serialises the URL.
func (u *URL) String() string {
	authority := ""
	switch {
	case u.HasHost && u.Password != "":
		authority = "//" + u.Username + ":" + u.Password + "@"
	case u.HasHost && u.Username != "":
		authority = "//" + u.Username + "@"
	case u.HasHost:
		authority = "//"
	case strings.HasPrefix(u.Path, "//"):
		authority = "/." // or the path would be read back as a host
	}
	return u.Scheme + ":" + authority + u.HostPort() + u.Path + u.Query + u.Fragment
}

// Origin serialises the URL's origin, which is "null" for most schemes.
func (u *URL) Origin() string {
	if u.Scheme == "blob" {
		if inner, ok := Parse(u.Path, nil); ok && (inner.Scheme == "http" || inner.Scheme == "https") {
			return inner.Origin()
		}
	}
	if !u.isSpecial() || u.Scheme == "file" {
		return "null"
	}
	return u.Scheme + "://" + u.HostPort()
}

// The setters ignore a value that they cannot apply, as the standard says.

// SetScheme changes the scheme, but never between a special one and another.
func (u *URL) SetScheme(value string) {
	scheme, _, ok := cutScheme(stripNewlines(value) + ":")
	port, special := defaultPort(scheme)
	switch {
	case !ok, special != u.isSpecial():
	case scheme == "file" && (u.Username != "" || u.Password != "" || u.Port != ""):
	case u.Scheme == "file" && u.Host == "":
	default:
		u.Scheme = scheme
		if u.Port == port {
			u.Port = ""
		}
	}
}

func (u *URL) takesCredentialsAndPort() bool {
	return u.Host != "" && u.Scheme != "file"
}

// SetUsername changes the user name.
func (u *URL) SetUsername(value string) {
	if u.takesCredentialsAndPort() {
		u.Username = escape(value, userinfoSet)
	}
}

// SetPassword changes the password.
func (u *URL) SetPassword(value string) {
	if u.takesCredentialsAndPort() {
		u.Password = escape(value, userinfoSet)
	}
}

// SetHost changes the host and, if withPort allows one, the port. It reports
// whether the host was accepted.
func (u *URL) SetHost(value string, withPort bool) bool {
	if u.OpaquePath {
		return false
	}
	value = stripNewlines(value)
	value = value[:u.authorityEnd(value)]
	if u.Scheme == "file" {
		return u.parseFileHost(value)
	}
	name, port, hasPort := cutPort(value)
	if hasPort && !withPort {
		return false
	}
	if name == "" && (hasPort || u.isSpecial() || u.Username != "" || u.Password != "" || u.Port != "") {
		return false
	}
	host, ok := parseHost(name, u.isSpecial())
	if !ok {
		return false
	}
	u.Host, u.HasHost = host, true
	if port != "" {
		u.SetPort(port)
	}
	return true
}

// SetPort changes the port to the digits that value starts with.
func (u *URL) SetPort(value string) {
	if !u.takesCredentialsAndPort() {
		return
	}
	if value == "" {
		u.Port = ""
		return
	}
	value = stripNewlines(value)
	if digits := value[:len(value)-len(strings.TrimLeft(value, "0123456789"))]; digits != "" {
		u.parsePort(digits)
	}
}

func (u *URL) parsePort(digits string) bool {
	if digits != "" {
		number, err := strconv.ParseUint(digits, 10, 16)
		if err != nil {
			return false
		}
		if digits[0] == '0' {
			digits = strconv.Itoa(int(number))
		}
	}
	if standard, _ := defaultPort(u.Scheme); digits == standard {
		digits = ""
	}
	u.Port = digits
	return true
}

// SetPath replaces the path.
func (u *URL) SetPath(value string) {
	if u.OpaquePath {
		return
	}
	u.Path = ""
	value = stripNewlines(value)
	if value != "" || u.isSpecial() || !u.HasHost {
		u.parsePath(value)
	}
}

// SetQuery replaces the query. An empty value removes it.
func (u *URL) SetQuery(value string) {
	u.Query = ""
	if value != "" {
		u.parseQuery("?" + stripNewlines(strings.TrimPrefix(value, "?")))
	}
}

// SetFragment replaces the fragment. An empty value removes it.
func (u *URL) SetFragment(value string) {
	u.Fragment = ""
	if value != "" {
		u.Fragment = escape("#"+stripNewlines(strings.TrimPrefix(value, "#")), fragmentSet)
	}
}
