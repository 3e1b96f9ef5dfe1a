package url

import (
	"fmt"
	"strings"

	"github.com/gonode/gonode/internal/lib/weburl"
	"github.com/gonode/gonode/jsbind"
)

// legacyParser fills in the properties of one Url.
type legacyParser struct {
	*legacy
	url   *jsbind.Object
	input string
}

func (p *legacyParser) set(name, text string) { jsbind.Set(p.url, name, p.String(text)) }

func (l *legacy) parseInto(url *jsbind.Object, v jsbind.Value, parseQuery, slashesDenoteHost bool) *jsbind.Object {
	p := &legacyParser{l, url, l.CheckString(v, "url")}
	rest := strings.TrimFunc(p.input, func(r rune) bool { return r <= ' ' || r == '\u00a0' || r == '\ufeff' })
	end := strings.IndexAny(rest, "?#")
	if end < 0 {
		end = len(rest)
	}
	if strings.Contains(rest[:end], `\`) {
		rest = strings.ReplaceAll(rest[:end], `\`, "/") + rest[end:]
	}

	// A plain request target is taken as it is, without escaping.
	plain := !slashesDenoteHost && strings.HasPrefix(rest, "/") && !strings.HasPrefix(rest, "///") &&
		!strings.Contains(rest[:end], "@") && !strings.ContainsFunc(rest, isHashOrSpace)
	protocol, hasHostname := "", false
	if !plain {
		protocol, rest = cutProtocol(rest)
		if protocol != "" {
			p.set("protocol", protocol)
		}
		if protocol != "javascript:" {
			rest, hasHostname = p.authority(protocol, rest, slashesDenoteHost)
			rest = escapeUnsafe(rest)
		}
	}

	if at := strings.IndexByte(rest, '#'); at >= 0 {
		p.set("hash", rest[at:])
		rest = rest[:at]
	}
	pathname, query, hasQuery := strings.Cut(rest, "?")
	search := rest[len(pathname):]
	if hasQuery {
		p.set("search", search)
		p.set("query", query)
	}
	if parseQuery {
		jsbind.Set(url, "query", l.Invoke(l.Require("querystring").(*jsbind.Object), "parse", l.String(query)))
	}
	if pathname == "" && hasHostname && hasSlashes(protocol) {
		pathname, rest = "/", "/"+search
	}
	if pathname != "" {
		p.set("pathname", pathname)
	}
	if rest != "" {
		p.set("path", rest)
	}
	if plain {
		p.set("href", rest)
	} else {
		p.set("href", l.format(url))
	}
	return url
}

func isHashOrSpace(r rune) bool {
	return r == '#' || r == ' ' || '\t' <= r && r <= '\r' || r == '\u00a0' || r == '\ufeff'
}

func cutProtocol(s string) (protocol, rest string) {
	rest = strings.TrimLeft(s, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.+-")
	if len(rest) == len(s) || !strings.HasPrefix(rest, ":") {
		return "", s
	}
	return strings.ToLower(s[:len(s)-len(rest)+1]), rest[1:]
}

func escapeUnsafe(s string) string {
	const unsafe = "\t\n\r \"'<>\\^`{|}"
	var out strings.Builder
	for at := strings.IndexAny(s, unsafe); at >= 0; at = strings.IndexAny(s, unsafe) {
		fmt.Fprintf(&out, "%s%%%02X", s[:at], s[at])
		s = s[at+1:]
	}
	return out.String() + s
}

// authority reads the credentials, host and port, if the URL has a place for
// them, and returns what follows.
func (p *legacyParser) authority(protocol, rest string, slashesDenoteHost bool) (after string, hasHostname bool) {
	behind, slashes := strings.CutPrefix(rest, "//")
	segment, _, _ := strings.Cut(behind, "/")
	user, host, _ := strings.Cut(segment, "@")
	if slashes && (slashesDenoteHost || protocol != "" || user != "" && host != "" && host[0] != '@') {
		jsbind.Set(p.url, "slashes", p.Bool(true))
		rest = behind
	} else if protocol == "" || hasSlashes(protocol) {
		return rest, false
	}

	end := strings.IndexAny(rest+"/", "/?#")
	host, rest = strings.Map(dropTabOrNewline, rest[:end]), rest[end:]
	if at := strings.LastIndexByte(host, '@'); at >= 0 {
		p.set("auth", decodeComponent(p.Realm, host[:at]))
		host = host[at+1:]
	}
	if stray := strings.IndexAny(host, " \"%';<>\\^`{|}"); stray >= 0 {
		host, rest = host[:stray], host[stray:]+rest
	}
	port := ""
	if name, ok := strings.CutSuffix(strings.TrimRight(host, "0123456789"), ":"); ok {
		host, port = name, host[len(name)+1:]
	}
	if at := strings.IndexByte(host, ':'); at >= 0 && !isBracketed(host) {
		p.Deprecate("DEP0170", "The URL "+p.input+" is invalid. Future versions of Node.js will throw an error.")
		host, rest = host[:at], "/"+host[at:]+rest
	}

	host = p.canonicalHost(host)
	p.set("host", host)
	p.set("hostname", host)
	if port != "" {
		p.set("port", port)
		p.set("host", host+":"+port)
	}
	if isBracketed(host) {
		p.set("hostname", host[1:len(host)-1])
		if !strings.HasPrefix(rest, "/") {
			rest = "/" + rest
		}
	}
	return rest, host != ""
}

func dropTabOrNewline(r rune) rune {
	if r == '\t' || r == '\n' || r == '\r' {
		return -1
	}
	return r
}

// canonicalHost refuses a name that, once mapped to ASCII, would spoof another part of the URL.
func (p *legacyParser) canonicalHost(host string) string {
	const maxLength = 255
	if host == "" || len([]rune(host)) > maxLength {
		return ""
	}
	forbidden := "\x00\t\n\r #%/<>?@\\^|"
	if isBracketed(host) {
		host = strings.ToLower(host)
	} else if ascii, ok := weburl.ToASCII(host); ok {
		host, forbidden = ascii, forbidden+":[]"
	} else {
		host = ""
	}
	if host == "" || strings.ContainsAny(host, forbidden) {
		panic(invalidURL(p.Realm, p.input))
	}
	return host
}
