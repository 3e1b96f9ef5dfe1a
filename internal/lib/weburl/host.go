package weburl

import (
	"fmt"
	"net/netip"
	"strconv"
	"strings"

	"github.com/segmentio/asm/ascii"
	"golang.org/x/net/idna"
)

// parseHost returns the canonical form of a domain, IP address or, outside the
// special schemes, an opaque host.
func parseHost(name string, special bool) (string, bool) {
	if strings.HasPrefix(name, "[") {
		return parseIPv6(name)
	}
	if !special {
		return escape(name, controlSet), !strings.ContainsAny(name, "\x00\t\n\r #/:<>?@[\\]^|")
	}
	if !isPlainDomain(name) {
		var ok bool
		name, ok = ToASCII(Unescape(name))
		if !ok || name == "" || strings.ContainsFunc(name, forbiddenInDomain) {
			return "", false
		}
	}
	if endsInNumber(name) {
		return parseIPv4(name)
	}
	return name, true
}

// isPlainDomain reports whether IDNA processing would leave name as it is.
func isPlainDomain(name string) bool {
	for i := range len(name) {
		if c := name[i]; (c < 'a' || c > 'z') && !isDigit(c) && c != '.' && c != '-' {
			return false
		}
	}
	return !strings.Contains(name, "xn--")
}

func forbiddenInDomain(r rune) bool {
	return r <= ' ' || r == 0x7f || strings.ContainsRune(`#%/:<>?@[\]^|`, r)
}

func idnaProfile() *idna.Profile {
	return idna.New(idna.MapForLookup(), idna.BidiRule(), idna.StrictDomainName(false), idna.CheckHyphens(false))
}

// ToASCII maps a domain as UTS #46 says and encodes it as Punycode.
func ToASCII(domain string) (string, bool) {
	if ascii.ValidString(domain) {
		domain = strings.ToLower(domain)
		if !strings.Contains(domain, "xn--") {
			return domain, true
		}
	}
	encoded, err := idnaProfile().ToASCII(domain)
	return encoded, err == nil
}

// ToUnicode decodes the Punycode labels of a domain.
func ToUnicode(domain string) string {
	if unicode, err := idna.Punycode.ToUnicode(domain); err == nil {
		return unicode
	}
	return domain
}

func endsInNumber(name string) bool {
	name = strings.TrimSuffix(name, ".")
	last := name[strings.LastIndexByte(name, '.')+1:]
	if last == "" || !isDigit(last[0]) {
		return false
	}
	if hex, ok := strings.CutPrefix(last, "0x"); ok {
		return strings.Trim(hex, "0123456789abcdef") == ""
	}
	return strings.Trim(last, "0123456789") == ""
}

// parseIPv4 accepts one to four decimal, octal or hex parts, of which the last
// fills the remaining bytes.
func parseIPv4(name string) (string, bool) {
	if _, err := netip.ParseAddr(name); err == nil {
		return name, true
	}
	parts := strings.Split(strings.TrimSuffix(name, "."), ".")
	if len(parts) > 4 {
		return "", false
	}
	var address uint64
	for i, part := range parts {
		base, bits := 10, 8
		if i == len(parts)-1 {
			bits = 32 - 8*i
		}
		if hex, ok := strings.CutPrefix(part, "0x"); ok {
			part, base = "0"+hex, 16
		} else if strings.HasPrefix(part, "0") {
			base = 8
		}
		number, err := strconv.ParseUint(part, base, bits)
		if err != nil {
			return "", false
		}
		address = address<<bits | number
	}
	return netip.AddrFrom4([4]byte{byte(address >> 24), byte(address >> 16), byte(address >> 8), byte(address)}).String(), true
}

func parseIPv6(bracketed string) (string, bool) {
	literal, closed := strings.CutSuffix(bracketed[1:], "]")
	address, err := netip.ParseAddr(literal)
	if !closed || err != nil || !address.Is6() || address.Zone() != "" {
		return "", false
	}
	if address.Is4In6() { // URLs never show the dotted form
		b := address.As4()
		return fmt.Sprintf("[::ffff:%x:%x]", int(b[0])<<8|int(b[1]), int(b[2])<<8|int(b[3])), true
	}
	return "[" + address.String() + "]", true
}
