package crypto

import (
	"bytes"
	"crypto"
	"crypto/x509"
	"encoding/asn1"
	"encoding/pem"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/internal/node/crypto/certificate"
	"github.com/gonode/gonode/internal/node/crypto/keys"
	"github.com/gonode/gonode/internal/node/crypto/ossl"
	"github.com/gonode/gonode/jsbind"
)

// A cert is the state of an X509Certificate.
type cert struct{ *x509.Certificate }

// Clone implements clone.Cloneable.
func (c *cert) Clone() func(*jsbind.Realm) *jsbind.Object {
	return func(r *jsbind.Realm) *jsbind.Object {
		return r.Construct(moduleOf(r).need("X509Certificate").Get("X509Certificate"), buffer.New(r, c.Raw))
	}
}

func (m *module) startCertificate(this *jsbind.Object, c jsbind.Call) {
	data := bytes.Clone(m.chunk(c.Argument(0), nil, "buffer"))
	block, rest := pem.Decode(bytes.TrimPrefix(data, []byte("\xef\xbb\xbf")))
	for block != nil && !strings.HasSuffix(block.Type, "CERTIFICATE") {
		block, rest = pem.Decode(rest)
	}
	if block != nil {
		data = block.Bytes
		// A TRUSTED CERTIFICATE block has settings after the certificate.
		if settings, err := asn1.Unmarshal(data, new(asn1.RawValue)); err == nil {
			data = data[:len(data)-len(settings)]
		}
	}
	parsed, err := x509.ParseCertificate(data)
	if err != nil && block == nil {
		err = ossl.NoStartLine
	}
	m.Check(err)
	jsbind.Attach(this, &cert{parsed})
}

func (m *module) certifiedKey(c *cert) *keys.Key {
	key, err := keys.ParseSPKI(c.RawSubjectPublicKeyInfo)
	m.Check(err)
	return key
}

// optional turns the empty string into undefined.
func (m *module) optional(text string) jsbind.Value {
	if text == "" {
		return jsbind.Undefined
	}
	return m.String(text)
}

func (m *module) defineCertificate() {
	class := jsbind.NewClass[cert](m.Realm, jsbind.ClassSpec{Name: "X509Certificate", Length: 1, Style: jsbind.Modern, Init: m.startCertificate})
	jsbind.Define(m.built, "X509Certificate", class.Constructor)
	m.defineCertificateFields(class)
	m.defineCertificateChecks(class)
	for _, name := range []string{"toString", "toJSON"} {
		class.Method(name, 0, func(c *cert, _ jsbind.Call) jsbind.Value {
			return m.String(string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: c.Raw})))
		})
	}
	class.Method("toLegacyObject", 0, func(c *cert, _ jsbind.Call) jsbind.Value { return certificate.LegacyObject(m.Realm, c.Certificate) })
	class.SymbolMethod(m.SymbolFor("nodejs.util.inspect.custom"), func(_ *cert, c jsbind.Call) jsbind.Value {
		fields := m.record()
		for name := range strings.FieldsSeq(`subject subjectAltName issuer infoAccess validFrom validTo validFromDate
			validToDate fingerprint fingerprint256 fingerprint512 keyUsage serialNumber`) {
			jsbind.Define(fields, name, jsbind.Get(c.This, name))
		}
		return m.show("X509Certificate", fields, c.Argument(1))
	})
}

// show is the custom inspection of an object whose fields are getters.
func (m *module) show(class string, fields, options jsbind.Value) jsbind.Value {
	return m.String(class + " " + m.Invoke(m.Require("util").(*jsbind.Object), "inspect", fields, options).String())
}

func (m *module) defineCertificateFields(class *jsbind.Class[cert]) {
	text := func(name string, read func(c *cert) string) {
		class.Getter(name, func(c *cert) jsbind.Value { return m.optional(read(c)) })
	}
	text("subject", func(c *cert) string { return certificate.NameLines(c.Subject) })
	text("issuer", func(c *cert) string { return certificate.NameLines(c.Issuer) })
	text("subjectAltName", func(c *cert) string { return certificate.AltNames(c.Certificate) })
	text("serialNumber", func(c *cert) string { return certificate.Serial(c.Certificate) })
	text("validFrom", func(c *cert) string { return certificate.Time(c.NotBefore) })
	text("validTo", func(c *cert) string { return certificate.Time(c.NotAfter) })
	text("signatureAlgorithmOid", (*cert).signatureOID)
	text("signatureAlgorithm", func(c *cert) string {
		name, _ := signatureAlgorithm(c.signatureOID())
		return name
	})
	text("infoAccess", func(c *cert) string {
		var lines []string
		for _, entry := range certificate.InfoAccess(c.Certificate) {
			lines = append(lines, entry.Name+":"+entry.Value)
		}
		return strings.Join(lines, "\n")
	})
	for name, hash := range map[string]crypto.Hash{"": crypto.SHA1, "256": crypto.SHA256, "512": crypto.SHA512} {
		text("fingerprint"+name, func(c *cert) string { return certificate.Fingerprint(keys.Scheme{Hash: hash}.Digest(c.Raw)) })
	}
	date := func(moment time.Time) jsbind.Value {
		return m.Construct(m.Intrinsic("Date"), m.Int(int(moment.UnixMilli())))
	}
	class.Getter("validFromDate", func(c *cert) jsbind.Value { return date(c.NotBefore) })
	class.Getter("validToDate", func(c *cert) jsbind.Value { return date(c.NotAfter) })
	class.Getter("ca", func(c *cert) jsbind.Value { return m.Bool(c.IsCA) })
	class.Getter("raw", func(c *cert) jsbind.Value { return buffer.New(m.Realm, bytes.Clone(c.Raw)) })
	class.Getter("publicKey", func(c *cert) jsbind.Value { return m.wrapKey(&keyObject{Key: m.certifiedKey(c)}) })
	class.Field("issuerCertificate", func(*cert) jsbind.Value { return jsbind.Undefined })
	class.Getter("keyUsage", func(c *cert) jsbind.Value {
		if usage := certificate.ExtendedKeyUsage(c.Certificate); usage != nil {
			return m.Strings(usage)
		}
		return jsbind.Undefined
	})
}

func (m *module) defineCertificateChecks(class *jsbind.Class[cert]) {
	keyOfKind := func(v jsbind.Value, kind string) *keys.Key {
		key := m.checkKeyObject(v, "pkey")
		if key.kind() != kind {
			panic(m.InvalidArgValue("pkey", v, "is invalid"))
		}
		return key.Key
	}
	class.Method("checkPrivateKey", 1, func(self *cert, c jsbind.Call) jsbind.Value {
		return m.Bool(keyOfKind(c.Argument(0), "private").Matches(m.certifiedKey(self)))
	})
	class.Method("verify", 1, func(self *cert, c jsbind.Call) jsbind.Value {
		public, err := x509.ParsePKIXPublicKey((&keyObject{Key: keyOfKind(c.Argument(0), "public")}).material())
		issuer := x509.Certificate{PublicKey: public}
		return m.Bool(err == nil && issuer.CheckSignature(self.SignatureAlgorithm, self.RawTBSCertificate, self.Signature) == nil)
	})
	class.Method("checkIssued", 1, func(self *cert, c jsbind.Call) jsbind.Value {
		issuer := jsbind.StateOf[cert](c.Argument(0))
		if issuer == nil {
			panic(m.InvalidArgType("otherCert", c.Argument(0), "X509Certificate"))
		}
		sameID := self.AuthorityKeyId == nil || issuer.SubjectKeyId == nil || bytes.Equal(self.AuthorityKeyId, issuer.SubjectKeyId)
		maySign := issuer.KeyUsage == 0 || issuer.KeyUsage&x509.KeyUsageCertSign != 0
		return m.Bool(sameID && maySign && bytes.Equal(self.RawIssuer, issuer.RawSubject))
	})
	class.Method("checkHost", 2, func(self *cert, c jsbind.Call) jsbind.Value {
		host, rules := m.readMatch(c, "name")
		return m.optional(rules.Host(self.Certificate, host))
	})
	class.Method("checkEmail", 2, func(self *cert, c jsbind.Call) jsbind.Value {
		address, rules := m.readMatch(c, "email")
		return m.optional(rules.Email(self.Certificate, address))
	})
	class.Method("checkIP", 2, func(self *cert, c jsbind.Call) jsbind.Value {
		text, _ := m.readMatch(c, "ip")
		wanted, err := netip.ParseAddr(text)
		if err != nil {
			panic(m.TypeError("ERR_INVALID_ARG_VALUE", "Invalid IP"))
		}
		for _, address := range self.IPAddresses {
			if slices.Equal(wanted.AsSlice(), address) {
				return c.Argument(0)
			}
		}
		return nil
	})
}

func (m *module) readMatch(c jsbind.Call, argument string) (string, certificate.Matching) {
	name, options := m.CheckString(c.Argument(0), argument), c.Argument(1)
	m.checkOptions(options)
	rules := certificate.Matching{
		Subject:               m.StringOption(options, "subject", "default"),
		Wildcards:             m.BoolOption(options, "wildcards", true),
		PartialWildcards:      m.BoolOption(options, "partialWildcards", true),
		MultiLabelWildcards:   m.BoolOption(options, "multiLabelWildcards", false),
		SingleLabelSubdomains: m.BoolOption(options, "singleLabelSubdomains", false),
	}
	if !slices.Contains([]string{"default", "always", "never"}, rules.Subject) {
		panic(m.InvalidArgValue("options.subject", m.String(rules.Subject), "is invalid"))
	}
	if strings.Contains(name, "\x00") {
		panic(m.TypeError("ERR_INVALID_ARG_VALUE", "Invalid name"))
	}
	return name, rules
}
