package tls

import (
	"bytes"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/crypto/x509roots/fallback/bundle"

	"github.com/gonode/gonode/internal/node/crypto/certificate"
	"github.com/gonode/gonode/jsbind"
)

// A trustStore judges peers' chains. It is immutable, and safe on any goroutine.
type trustStore struct {
	authorities  func() []*x509.Certificate
	revocations  []*x509.RevocationList
	partialChain bool // an authority need not be a root

	once                 sync.Once
	roots, intermediates *x509.CertPool
}

// bundledRoots are Mozilla's, as Node's are. Parsing them takes some milliseconds.
var bundledRoots = sync.OnceValue(func() (roots []*x509.Certificate) {
	for root := range bundle.Roots() {
		// A root with a constraint is one that Mozilla is retiring.
		if cert, err := x509.ParseCertificate(root.Certificate); err == nil && root.Constraint == nil {
			roots = append(roots, cert)
		}
	}
	return roots
})

// readPermitted reads a file that the environment names, which a script can change.
func readPermitted(host *jsbind.Host, path string) ([]byte, error) {
	if err := host.Permit(jsbind.ReadFiles, host.Abs(path)); err != nil {
		return nil, err
	}
	return os.ReadFile(host.Abs(path))
}

func systemRoots(host *jsbind.Host) []*x509.Certificate {
	for _, path := range []string{
		host.Env.Get("SSL_CERT_FILE"), "/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem",
	} {
		if text, err := readPermitted(host, path); err == nil {
			roots, _ := parseCertificates(text)
			return roots
		}
	}
	return nil
}

func pemBlocks(text []byte, kind string) (blocks []*pem.Block) {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		if strings.HasSuffix(block.Type, kind) {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// parseCertificates returns those that are valid, and the errors of the others.
func parseCertificates(text []byte) (certs []*x509.Certificate, failures error) {
	for _, block := range pemBlocks(text, "CERTIFICATE") {
		if cert, err := x509.ParseCertificate(block.Bytes); err != nil {
			failures = errors.Join(failures, err)
		} else {
			certs = append(certs, cert)
		}
	}
	return certs, failures
}

func chainFault(code, message string) *jsbind.CodedError {
	return &jsbind.CodedError{Code: code, Message: message}
}

// verify returns the peer's chain, as far as it can be followed, and what is wrong with it.
func (t *trustStore) verify(sent []*x509.Certificate, ofClient bool) ([]*x509.Certificate, *jsbind.CodedError) {
	if len(sent) == 0 {
		return nil, chainFault("UNABLE_TO_GET_ISSUER_CERT", "unable to get issuer certificate")
	}
	t.once.Do(t.buildPools)
	options := x509.VerifyOptions{Roots: t.roots, Intermediates: t.intermediates.Clone()}
	for _, cert := range sent[1:] {
		options.Intermediates.AddCert(cert)
	}
	if ofClient {
		options.KeyUsages = []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}
	}
	chains, err := sent[0].Verify(options)
	if err != nil {
		chain := follow(sent[0], slices.Concat(sent[1:], t.authorities()))
		return chain, t.explain(err, chain)
	}
	if i := slices.IndexFunc(chains[0], hasWeakKey); i == 0 {
		return chains[0], chainFault("UNSPECIFIED", "EE certificate key too weak")
	} else if i > 0 {
		return chains[0], chainFault("UNSPECIFIED", "CA certificate key too weak")
	}
	return chains[0], t.checkRevocation(chains[0])
}

// hasWeakKey applies crypto/rsa's usual minimum, which a program may have switched off.
func hasWeakKey(cert *x509.Certificate) bool {
	return rsaKeyBelow(cert, 1024)
}

func rsaKeyBelow(cert *x509.Certificate, bits int) bool {
	key, isRSA := cert.PublicKey.(*rsa.PublicKey)
	return isRSA && key.N.BitLen() < bits
}

func (t *trustStore) buildPools() {
	t.roots, t.intermediates = x509.NewCertPool(), x509.NewCertPool()
	for _, cert := range t.authorities() {
		if t.partialChain || certificate.SelfSigned(cert) {
			t.roots.AddCert(cert)
		} else {
			t.intermediates.AddCert(cert)
		}
	}
}

// follow links a certificate to its issuers by name alone.
func follow(leaf *x509.Certificate, known []*x509.Certificate) []*x509.Certificate {
	chain := []*x509.Certificate{leaf}
	for last := leaf; !certificate.SelfSigned(last) && len(chain) < 16; chain = append(chain, last) {
		i := slices.IndexFunc(known, func(cert *x509.Certificate) bool { return bytes.Equal(cert.RawSubject, last.RawIssuer) })
		if i < 0 {
			break
		}
		last = known[i]
	}
	return chain
}

func (t *trustStore) explain(err error, chain []*x509.Certificate) *jsbind.CodedError {
	last := chain[len(chain)-1]
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok {
		switch {
		case invalid.Reason == x509.Expired && time.Now().Before(invalid.Cert.NotBefore):
			return chainFault("CERT_NOT_YET_VALID", "certificate is not yet valid")
		case invalid.Reason == x509.Expired:
			return chainFault("CERT_HAS_EXPIRED", "certificate has expired")
		case invalid.Reason == x509.IncompatibleUsage:
			return chainFault("INVALID_PURPOSE", "unsuitable certificate purpose")
		case invalid.Reason == x509.TooManyIntermediates:
			return chainFault("PATH_LENGTH_EXCEEDED", "path length constraint exceeded")
		case slices.ContainsFunc(t.authorities(), last.Equal):
			return chainFault("INVALID_CA", err.Error())
		}
	}
	switch root, trusted := certificate.SelfSigned(last), slices.ContainsFunc(t.authorities(), last.Equal); {
	case root && trusted:
		return chainFault("CERT_SIGNATURE_FAILURE", "certificate signature failure")
	case root && len(chain) == 1:
		return chainFault("DEPTH_ZERO_SELF_SIGNED_CERT", "self-signed certificate")
	case root:
		return chainFault("SELF_SIGNED_CERT_IN_CHAIN", "self-signed certificate in certificate chain")
	case len(chain) == 1:
		return chainFault("UNABLE_TO_VERIFY_LEAF_SIGNATURE", "unable to verify the first certificate")
	case trusted:
		return chainFault("UNABLE_TO_GET_ISSUER_CERT", "unable to get issuer certificate")
	}
	return chainFault("UNABLE_TO_GET_ISSUER_CERT_LOCALLY", "unable to get local issuer certificate")
}

// checkRevocation needs a list from every issuer in the chain, once there is any.
func (t *trustStore) checkRevocation(chain []*x509.Certificate) *jsbind.CodedError {
	for i := 0; len(t.revocations) > 0 && i < len(chain)-1; i++ {
		listed := false
		for _, list := range t.revocations {
			if chain[i+1].CheckSignature(list.SignatureAlgorithm, list.RawTBSRevocationList, list.Signature) != nil {
				continue
			}
			listed = true
			for _, entry := range list.RevokedCertificateEntries {
				if entry.SerialNumber.Cmp(chain[i].SerialNumber) == 0 {
					return chainFault("CERT_REVOKED", "certificate revoked")
				}
			}
		}
		if !listed {
			return chainFault("UNABLE_TO_GET_CRL", "unable to get certificate CRL")
		}
	}
	return nil
}
