package tls

import (
	"crypto/tls"
	"slices"
	"strings"
)

// This file translates between crypto/tls's identifiers and OpenSSL's names.

var versionNames = []string{"TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3"}

func versionName(version uint16) string { return versionNames[version-tls.VersionTLS10] }

func parseVersion(name string) (version uint16, ok bool) {
	i := slices.Index(versionNames, name)
	return uint16(tls.VersionTLS10 + i), i >= 0
}

// suites lists those that Node allows by default: all but RC4 and 3DES.
func suites() []*tls.CipherSuite {
	return slices.DeleteFunc(append(tls.CipherSuites(), tls.InsecureCipherSuites()...), func(suite *tls.CipherSuite) bool {
		return strings.Contains(suite.Name, "RC4") || strings.Contains(suite.Name, "3DES")
	})
}

func suiteVersion(id uint16) uint16 {
	all := suites()
	return slices.Min(all[slices.IndexFunc(all, func(suite *tls.CipherSuite) bool { return suite.ID == id })].SupportedVersions)
}

// suiteName turns TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256 into ECDHE-RSA-AES128-GCM-SHA256.
func suiteName(id uint16) string {
	name := tls.CipherSuiteName(id)
	if !strings.Contains(name, "_WITH_") {
		return name
	}
	return strings.NewReplacer("TLS_RSA_WITH_", "", "TLS_", "", "_WITH_", "-", "AES_", "AES", "_CBC", "",
		"POLY1305_SHA256", "POLY1305", "_", "-").Replace(name)
}

// matchesSuite reports whether a word of a cipher list, such as "ECDHE+AESGCM", selects a suite.
func matchesSuite(word, name string) bool {
	parts := strings.Split(name, "-")
	ephemeral := parts[0] == "ECDHE"
	for alias := range strings.SplitSeq(word, "+") {
		matches := alias == name || slices.Contains(parts, alias)
		switch alias {
		case "ALL", "DEFAULT", "HIGH":
			matches = true
		case "EECDH", "ECDH", "kEECDH", "kECDHE":
			matches = ephemeral
		case "RSA", "kRSA":
			matches = !ephemeral
		case "aRSA":
			matches = !slices.Contains(parts, "ECDSA")
		case "AESGCM":
			matches = slices.Contains(parts, "GCM")
		case "AES":
			matches = strings.Contains(name, "AES")
		case "SHA1":
			matches = slices.Contains(parts, "SHA")
		}
		if !matches {
			return false
		}
	}
	return true
}

// parseCiphers reads an OpenSSL cipher list. crypto/tls chooses the order, and the
// suites of TLS 1.3, itself.
func parseCiphers(list string) (older []uint16, namesModern bool) {
	words := strings.FieldsFunc(list, func(c rune) bool { return strings.ContainsRune(":, ", c) })
	for _, suite := range suites() {
		name, chosen, banned := suiteName(suite.ID), false, false
		for _, word := range words {
			word, _, _ = strings.Cut(word, "@")
			if matchesSuite(strings.TrimLeft(word, "!-"), name) {
				chosen, banned = word[0] != '-', banned || word[0] == '!'
			}
		}
		if modern := name == suite.Name; modern {
			namesModern = namesModern || slices.Contains(words, name)
		} else if chosen && !banned {
			older = append(older, suite.ID)
		}
	}
	return older, namesModern
}

type group struct {
	id    tls.CurveID
	bits  int
	names []string
}

var groups = []group{
	{tls.X25519, 253, []string{"X25519", "x25519"}},
	{tls.CurveP256, 256, []string{"prime256v1", "P-256", "secp256r1"}},
	{tls.CurveP384, 384, []string{"secp384r1", "P-384"}},
	{tls.CurveP521, 521, []string{"secp521r1", "P-521"}},
	{tls.X25519MLKEM768, 0, []string{"X25519MLKEM768"}},
}

// parseGroups reads the ecdhCurve option, and skips groups that crypto/tls lacks.
func parseGroups(list string) (ids []tls.CurveID) {
	for name := range strings.SplitSeq(list, ":") {
		if i := slices.IndexFunc(groups, func(g group) bool { return slices.Contains(g.names, name) }); i >= 0 {
			ids = append(ids, groups[i].id)
		}
	}
	return ids
}
