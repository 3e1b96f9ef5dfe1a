package weburl

import (
	"bytes"
	"strings"
)

// Parse parses input, which is relative to base unless base is nil.
func Parse(input string, base *URL) (u URL, ok bool) {
	for input != "" && input[0] <= ' ' {
		input = input[1:]
	}
	for input != "" && input[len(input)-1] <= ' ' {
		input = input[:len(input)-1]
	}
	rest, fragment := cutBefore(stripNewlines(input), '#')
	rest, query := cutBefore(rest, '?')

	scheme, afterScheme, hasScheme := cutScheme(rest)
	switch {
	case hasScheme:
		u.Scheme, rest = scheme, afterScheme
		if base != nil && (base.Scheme != scheme || !u.isSpecial()) {
			base = nil
		}
	case base == nil, base.OpaquePath && (rest != "" || query != "" || fragment == ""):
		return u, false
	default:
		u.Scheme = base.Scheme
	}

	slashes := 0
	for slashes < len(rest) && u.isSlash(rest[slashes]) {
		slashes++
	}
	switch {
	case base != nil && rest == "":
		u, ok = *base, true
	case u.Scheme == "file":
		ok = u.parseFile(rest, slashes, base)
	case u.isSpecial() && (slashes >= 2 || base == nil):
		ok = u.parseAuthority(rest[slashes:])
	case slashes >= 2:
		ok = u.parseAuthority(rest[2:])
	case base != nil:
		u, ok = *base, true
		u.Query, u.Path = "", ""
		if slashes == 0 {
			u.Path = u.parent(base.Path)
		}
		u.parsePath(rest)
	case slashes == 1:
		u.parsePath(rest)
		ok = true
	default:
		u.Path, u.OpaquePath, ok = escape(rest, controlSet), true, true
		if path, found := strings.CutSuffix(u.Path, " "); found {
			u.Path = path + "%20" // so that removing the query cannot expose a trailing space
		}
	}
	if query != "" {
		u.parseQuery(query)
	}
	u.Fragment = escape(fragment, fragmentSet)
	return u, ok
}

// cutBefore splits s just before the first c.
func cutBefore(s string, c byte) (before, from string) {
	if i := strings.IndexByte(s, c); i >= 0 {
		return s[:i], s[i:]
	}
	return s, ""
}

func stripNewlines(s string) string {
	for i := range len(s) {
		if s[i] < ' ' {
			return strings.NewReplacer("\t", "", "\n", "", "\r", "").Replace(s)
		}
	}
	return s
}

func cutScheme(s string) (scheme, rest string, ok bool) {
	for i := range len(s) {
		c := s[i]
		if c == ':' && i > 0 {
			return strings.ToLower(s[:i]), s[i+1:], true
		}
		if !isLetter(c) && (i == 0 || !isDigit(c) && c != '+' && c != '-' && c != '.') {
			break
		}
	}
	return "", s, false
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }

func (u *URL) isSlash(c byte) bool {
	return c == '/' || c == '\\' && u.isSpecial()
}

func (u *URL) authorityEnd(s string) int {
	for i := range len(s) {
		if u.isSlash(s[i]) || s[i] == '?' || s[i] == '#' {
			return i
		}
	}
	return len(s)
}

// cutPort splits at the first colon outside an IPv6 literal.
func cutPort(s string) (host, port string, found bool) {
	bracketed := false
	for i := range len(s) {
		switch s[i] {
		case '[', ']':
			bracketed = s[i] == '['
		case ':':
			if !bracketed {
				return s[:i], s[i+1:], true
			}
		}
	}
	return s, "", false
}

// parseAuthority parses "user:password@host:port/path".
func (u *URL) parseAuthority(s string) (ok bool) {
	end := u.authorityEnd(s)
	authority, path := s[:end], s[end:]
	at := strings.LastIndexByte(authority, '@')
	if at >= 0 {
		username, password, _ := strings.Cut(authority[:at], ":")
		u.Username, u.Password = escape(username, userinfoSet), escape(password, userinfoSet)
	}
	name, port, hasPort := cutPort(authority[at+1:])
	special := u.isSpecial()
	if name == "" && (special || hasPort || at >= 0) {
		return false
	}
	u.Host, ok = parseHost(name, special)
	if !ok || !u.parsePort(port) {
		return false
	}
	u.HasHost = true
	if path != "" || special {
		u.parsePath(path)
	}
	return true
}

// parseFile parses what follows "file:", where a Windows drive letter is part
// of the path wherever it appears.
func (u *URL) parseFile(s string, slashes int, base *URL) bool {
	u.HasHost = true
	switch {
	case slashes >= 2:
		s = s[2:]
		if end := u.authorityEnd(s); !isDrive(s[:end]) {
			if !u.parseFileHost(s[:end]) {
				return false
			}
			s = s[end:]
		}
	case base != nil:
		u.Host = base.Host
		switch {
		case startsWithDrive(s[slashes:]):
		case slashes == 0:
			u.Path = u.parent(base.Path)
		case startsWithDrive(base.Path[1:]):
			u.Path = base.Path[:3]
		}
	}
	u.parsePath(s)
	return true
}

func (u *URL) parseFileHost(name string) bool {
	host, ok := "", true
	if name != "" {
		host, ok = parseHost(name, true)
	}
	if host == "localhost" {
		host = ""
	}
	if ok {
		u.Host = host
	}
	return ok
}

func isDrive(s string) bool {
	return len(s) == 2 && isLetter(s[0]) && (s[1] == ':' || s[1] == '|')
}

func startsWithDrive(s string) bool {
	return len(s) >= 2 && isDrive(s[:2]) && (len(s) == 2 || s[2] == '/' || s[2] == '\\')
}

// parent returns path without its last segment. A drive letter is never removed.
func (u *URL) parent(path string) string {
	if u.Scheme == "file" && len(path) == 3 && isDrive(path[1:]) {
		return path
	}
	return path[:max(0, strings.LastIndexByte(path, '/'))]
}

// parsePath appends the segments of s to u.Path, resolving "." and "..".
func (u *URL) parsePath(s string) {
	if u.isSpecial() {
		s = strings.ReplaceAll(s, `\`, "/")
	}
	s = escape(s, pathSet)
	if u.Path == "" && u.Scheme != "file" && strings.HasPrefix(s, "/") &&
		!strings.Contains(s, "/.") && !strings.Contains(s, "/%2") {
		u.Path = s
		return
	}

	path := []byte(u.Path)
	for s, more := strings.TrimPrefix(s, "/"), true; more; {
		var segment string
		segment, s, more = strings.Cut(s, "/")
		dots := dotSegment(segment)
		atDrive := u.Scheme == "file" && len(path) == 3 && isDrive(string(path[1:]))
		if dots == 2 && !atDrive {
			path = path[:max(0, bytes.LastIndexByte(path, '/'))]
		}
		switch {
		case dots == 0 && u.Scheme == "file" && len(path) == 0 && isDrive(segment):
			path = append(path, '/', segment[0], ':')
		case dots == 0:
			path = append(append(path, '/'), segment...)
		case !more:
			path = append(path, '/')
		}
	}
	u.Path = string(path)
}

// dotSegment returns 1 for ".", 2 for ".." and otherwise 0, escaped or not.
func dotSegment(segment string) int {
	if len(segment) > len("%2e%2e") {
		return 0
	}
	switch strings.ToLower(segment) {
	case ".", "%2e":
		return 1
	case "..", ".%2e", "%2e.", "%2e%2e":
		return 2
	}
	return 0
}

func (u *URL) parseQuery(query string) {
	if u.isSpecial() {
		u.Query = escape(query, specialQuerySet)
	} else {
		u.Query = escape(query, querySet)
	}
}
