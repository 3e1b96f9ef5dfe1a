package tls

import (
	"crypto/x509"
	"time"

	"github.com/gonode/gonode/internal/node/crypto/certificate"
	"github.com/gonode/gonode/jsbind"
)

// checkRevocation needs a current list from every issuer in the chain, once there is any.
func (t *trustStore) checkRevocation(chain []*x509.Certificate) *jsbind.CodedError {
	if len(t.revocations) == 0 {
		return nil
	}
	for i, cert := range chain {
		issuer := chain[min(i+1, len(chain)-1)]
		if issuer == cert && !certificate.SelfSigned(cert) {
			break
		}
		if fault := t.checkAgainstLists(cert, issuer); fault != nil {
			return fault
		}
	}
	return nil
}

func (t *trustStore) checkAgainstLists(cert, issuer *x509.Certificate) *jsbind.CodedError {
	fault, now := chainFault("UNABLE_TO_GET_CRL", "unable to get certificate CRL"), time.Now()
	cleared := false
	for _, list := range t.revocations {
		switch {
		case issuer.CheckSignature(list.SignatureAlgorithm, list.RawTBSRevocationList, list.Signature) != nil:
		case !allowsKeyUsage(issuer, x509.KeyUsageCRLSign):
			fault = chainFault("UNSPECIFIED", "key usage does not include CRL signing")
		case revokes(list, cert):
			return chainFault("CERT_REVOKED", "certificate revoked")
		case now.Before(list.ThisUpdate):
			fault = chainFault("CRL_NOT_YET_VALID", "CRL is not yet valid")
		case !list.NextUpdate.IsZero() && now.After(list.NextUpdate):
			fault = chainFault("CRL_HAS_EXPIRED", "CRL has expired")
		default:
			cleared = true
		}
	}
	if cleared {
		return nil
	}
	return fault
}

func revokes(list *x509.RevocationList, cert *x509.Certificate) bool {
	for _, entry := range list.RevokedCertificateEntries {
		if entry.SerialNumber.Cmp(cert.SerialNumber) == 0 {
			return true
		}
	}
	return false
}

// parseRevocations reads a CRL of either version. The newer parser takes only the second.
func parseRevocations(der []byte) (*x509.RevocationList, error) {
	if list, err := x509.ParseRevocationList(der); err == nil {
		return list, nil
	}
	old, err := x509.ParseDERCRL(der) //nolint:staticcheck // It alone reads version 1, which openssl ca still writes.
	if err != nil {
		return nil, err
	}
	list := &x509.RevocationList{
		RawTBSRevocationList: old.TBSCertList.Raw, Signature: old.SignatureValue.RightAlign(),
		ThisUpdate: old.TBSCertList.ThisUpdate, NextUpdate: old.TBSCertList.NextUpdate,
	}
	list.SignatureAlgorithm = map[string]x509.SignatureAlgorithm{
		"1.2.840.113549.1.1.11": x509.SHA256WithRSA, "1.2.840.113549.1.1.12": x509.SHA384WithRSA,
		"1.2.840.113549.1.1.13": x509.SHA512WithRSA, "1.2.840.10045.4.3.2": x509.ECDSAWithSHA256,
		"1.2.840.10045.4.3.3": x509.ECDSAWithSHA384,
	}[old.SignatureAlgorithm.Algorithm.String()]
	for _, entry := range old.TBSCertList.RevokedCertificates {
		list.RevokedCertificateEntries = append(list.RevokedCertificateEntries, x509.RevocationListEntry{SerialNumber: entry.SerialNumber})
	}
	return list, nil
}
