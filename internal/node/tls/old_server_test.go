package tls_test

import (
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/gonode/gonode"
)

func TestAClientReachesAServerWithOnlyRSAKeyExchange(t *testing.T) {
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.TLS = &tls.Config{MaxVersion: tls.VersionTLS12, CipherSuites: []uint16{tls.TLS_RSA_WITH_AES_128_GCM_SHA256}}
	server.StartTLS()
	defer server.Close()

	rt, err := gonode.New(gonode.Config{Permissions: gonode.AllowAll()})
	if err != nil {
		t.Fatal(err)
	}
	defer rt.Close()
	script := fmt.Sprintf(`require("tls").connect(%d, "127.0.0.1", { rejectUnauthorized: false }, function () { this.destroy() })`,
		server.Listener.Addr().(*net.TCPAddr).Port)
	if err := rt.RunSource(t.Context(), "connect.js", script); err != nil {
		t.Error(err)
	}
}
