// Package proxy sends the requests of http, https and fetch through the proxy that
// HTTP_PROXY, HTTPS_PROXY and NO_PROXY name.
package proxy

import (
	"cmp"
	"encoding/base64"
	"net/netip"
	"strconv"
	"strings"

	"github.com/gonode/gonode/internal/lib/weburl"
	"github.com/gonode/gonode/jsbind"
)

// Settings holds the proxy variables of one environment.
type Settings struct {
	http, https string
	// exceptions are the entries of NO_PROXY, in lower case.
	exceptions []string
}

// readSettings prefers a variable's lower-case name, as curl does.
func readSettings(variable func(name string) string) *Settings {
	get := func(name string) string { return cmp.Or(variable(name), variable(strings.ToUpper(name))) }
	return &Settings{
		http:       get("http_proxy"),
		https:      get("https_proxy"),
		exceptions: strings.Fields(strings.ReplaceAll(strings.ToLower(get("no_proxy")), ",", " ")),
	}
}

// exempts reports whether NO_PROXY lists a target. A plain name stands for itself
// alone, unless withSubdomains is set.
func (s *Settings) exempts(host, port string, withSubdomains bool) bool {
	host = strings.Trim(strings.ToLower(host), "[]")
	for _, entry := range s.exceptions {
		entry = strings.Trim(strings.TrimSuffix(entry, ":"+port), "[]")
		if entry == "*" || entry == host || inRange(host, entry) {
			return true
		}
		domain := strings.TrimLeft(entry, "*.")
		if (domain != entry || withSubdomains) && strings.HasSuffix(host, "."+domain) {
			return true
		}
		if entry == "."+host {
			return true
		}
	}
	return false
}

// inRange reports whether host is an address within an entry such as 10.0.0.1-10.0.0.9.
func inRange(host, entry string) bool {
	from, to, _ := strings.Cut(entry, "-")
	address, _ := netip.ParseAddr(host)
	first, _ := netip.ParseAddr(from)
	last, _ := netip.ParseAddr(to)
	return address.Is4() && first.Is4() && last.Is4() && first.Compare(address) <= 0 && address.Compare(last) <= 0
}

// A Server is a proxy.
type Server struct {
	url weburl.URL
}

func parseServer(text string) (*Server, error) {
	url, ok := weburl.Parse(text, nil)
	// A URL parser would drop line breaks without a word.
	if !ok || strings.ContainsAny(text, "\r\n") || url.Scheme != "http" && url.Scheme != "https" {
		return nil, &jsbind.CodedError{Code: "ERR_PROXY_INVALID_CONFIG", Message: "Invalid proxy URL: " + text}
	}
	return &Server{url}, nil
}

// authorization returns the value of Proxy-Authorization, or "" if there is none.
func (s *Server) authorization() string {
	if s.url.Username == "" && s.url.Password == "" {
		return ""
	}
	return "Basic " + base64.StdEncoding.EncodeToString(weburl.UnescapeBytes(s.url.Username+":"+s.url.Password))
}

// fields returns the header lines that a request to the proxy carries.
func (s *Server) fields(keepAlive bool) (lines string) {
	if credentials := s.authorization(); credentials != "" {
		lines = "proxy-authorization: " + credentials + "\r\n"
	}
	if keepAlive {
		return lines + "proxy-connection: keep-alive\r\n"
	}
	return lines
}

// describe gives the server to connect.js. Its origin, which errors show, has no password.
func (s *Server) describe(r *jsbind.Realm, keepAlive bool) *jsbind.Object {
	secure := s.url.Scheme == "https"
	port, _ := strconv.Atoi(cmp.Or(s.url.Port, defaultPort(secure)))

	object := r.NewObject()
	jsbind.Define(object, "origin", r.String(s.url.Origin()))
	jsbind.Define(object, "host", r.String(strings.Trim(s.url.Host, "[]")))
	jsbind.Define(object, "port", r.Int(port))
	jsbind.Define(object, "secure", r.Bool(secure))
	jsbind.Define(object, "fields", r.String(s.fields(keepAlive)))
	return object
}

func defaultPort(secure bool) string {
	if secure {
		return "443"
	}
	return "80"
}
