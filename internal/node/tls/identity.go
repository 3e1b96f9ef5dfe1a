package tls

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/gonode/gonode/internal/lib/ipaddr"
	"github.com/gonode/gonode/jsbind"
)

// checkServerIdentity returns an error if a certificate, in its plain-object form,
// is not for the host (RFC 6125), and else undefined.
func checkServerIdentity(r *jsbind.Realm, hostValue, cert jsbind.Value) jsbind.Value {
	host := strings.TrimSuffix(hostValue.String(), ".")
	reason := identityFault(host, cert)
	if reason == "" {
		return jsbind.Undefined
	}
	err := r.Error("ERR_TLS_CERT_ALTNAME_INVALID", "Hostname/IP does not match certificate's altnames: %s", reason)
	jsbind.Define(err, "reason", r.String(reason))
	jsbind.Define(err, "host", r.String(host))
	jsbind.Define(err, "cert", cert)
	return err
}

func identityFault(host string, cert jsbind.Value) string {
	var altNames string
	if value := jsbind.Get(cert, "subjectaltname"); value.ToBoolean() {
		altNames = value.String()
	}
	if address, ok := ipaddr.Parse(host); ok {
		var listed []string
		for _, name := range namesOfKind(altNames, "IP Address:") {
			other, _ := ipaddr.Parse(name)
			if other == address {
				return ""
			}
			listed = append(listed, other.String())
		}
		return fmt.Sprintf("IP: %s is not in the cert's list: %s", host, strings.Join(listed, ", "))
	}

	// The common name counts only in a certificate that has no DNS names.
	patterns, fault := namesOfKind(altNames, "DNS:"), "is not in the cert's altnames: "+altNames
	if common := jsbind.Get(jsbind.Get(cert, "subject"), "CN"); patterns == nil {
		if !common.ToBoolean() {
			return "Cert does not contain a DNS name"
		}
		patterns, fault = []string{common.String()}, "is not cert's CN: "+common.String()
		if jsbind.IsArray(common) {
			patterns = nil
			for _, name := range jsbind.Items(common.(*jsbind.Object)) {
				patterns = append(patterns, name.String())
			}
		}
	}
	if slices.ContainsFunc(patterns, func(pattern string) bool { return matchesHost(pattern, host) }) {
		return ""
	}
	return fmt.Sprintf("Host: %s. %s", host, fault)
}

// namesOfKind picks from a list of alternative names. A quoted name has its commas escaped.
func namesOfKind(altNames, kind string) (names []string) {
	for entry := range strings.SplitSeq(altNames, ", ") {
		name, ok := strings.CutPrefix(entry, kind)
		if ok && (!strings.HasPrefix(name, `"`) || json.Unmarshal([]byte(name), &name) == nil) {
			names = append(names, name)
		}
	}
	return names
}

// matchesHost allows one wildcard, in the first label, under at least two others.
func matchesHost(pattern, host string) bool {
	if strings.ContainsFunc(pattern+host, func(c rune) bool { return c <= ' ' || c > '~' }) {
		return false
	}
	labels := strings.Split(strings.ToLower(strings.TrimSuffix(pattern, ".")), ".")
	wanted := strings.Split(strings.ToLower(host), ".")
	if slices.Contains(labels, "") || !slices.Equal(labels[1:], wanted[1:]) {
		return false
	}
	prefix, suffix, wild := strings.Cut(labels[0], "*")
	if !wild || strings.Contains(labels[0], "xn--") {
		return labels[0] == wanted[0]
	}
	rest, ok := strings.CutPrefix(wanted[0], prefix)
	return ok && len(labels) > 2 && !strings.Contains(suffix, "*") && strings.HasSuffix(rest, suffix)
}
