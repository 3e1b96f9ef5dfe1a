package permission

import (
	"net/netip"
	"testing"

	"github.com/gonode/gonode/jsbind"
)

// This test only asks the guard: it opens no socket.
func TestNetworkRules(t *testing.T) {
	g, err := NewGuard(Policy{Connect: []string{"api.test:443", "198.51.100.0/24", "[2001:db8::1]:53", "/run/app"}}, "/")
	if err != nil {
		t.Fatal(err)
	}
	public, loopback := netip.MustParseAddr("203.0.113.5"), netip.MustParseAddr("127.0.0.1")
	g.Resolved("API.test.", []netip.Addr{public, loopback})
	g.Resolved("other.test", []netip.Addr{public.Next()})
	for resource, want := range map[string]bool{
		"203.0.113.5:443": true, "203.0.113.5:80": false, "203.0.113.6:443": false, "127.0.0.1:443": false,
		"198.51.100.7:1": true, "[::ffff:198.51.100.7]:1": true, "[2001:db8::1]:53": true, "[2001:db8::1]:54": false,
		"/run/app/db.sock": true, "/run/app/../db.sock": false, "\x00abstract": false,
	} {
		if g.Permits(jsbind.Connect, resource) != want || g.Permits(jsbind.Listen, resource) {
			t.Errorf("%q: want %v", resource, want)
		}
	}
	if !g.Permits(jsbind.LookUp, "api.test") || g.Permits(jsbind.LookUp, "secret.api.test") {
		t.Error("only a listed name may be looked up")
	}
	if _, err := NewGuard(Policy{Listen: []string{"http://host/"}}, "/"); err == nil {
		t.Error("a URL was taken for a host")
	}
}
