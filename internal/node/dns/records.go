package dns

import (
	"net/netip"
	"slices"
	"strings"

	"golang.org/x/crypto/cryptobyte"
	"golang.org/x/net/dns/dnsmessage"

	"github.com/gonode/gonode/jsbind"
)

// A recordType is a kind of record, and the suffix of the method that asks for it.
type recordType struct {
	name, method string
	code         dnsmessage.Type
}

const (
	typeNAPTR dnsmessage.Type = 35
	typeTLSA  dnsmessage.Type = 52
	typeCAA   dnsmessage.Type = 257
)

var recordTypes = []recordType{
	{"A", "4", dnsmessage.TypeA}, {"AAAA", "6", dnsmessage.TypeAAAA}, {"ANY", "Any", dnsmessage.TypeALL},
	{"CAA", "Caa", typeCAA}, {"CNAME", "Cname", dnsmessage.TypeCNAME}, {"MX", "Mx", dnsmessage.TypeMX},
	{"NAPTR", "Naptr", typeNAPTR}, {"NS", "Ns", dnsmessage.TypeNS}, {"PTR", "Ptr", dnsmessage.TypePTR},
	{"SOA", "Soa", dnsmessage.TypeSOA}, {"SRV", "Srv", dnsmessage.TypeSRV}, {"TLSA", "Tlsa", typeTLSA},
	{"TXT", "Txt", dnsmessage.TypeTXT},
}

// call is the name that errors give the query, such as queryAaaa.
func (t recordType) call() string { return "query" + t.name[:1] + strings.ToLower(t.name[1:]) }

// fields makes an object from a list of names, separated by spaces, and their values.
func fields(r *jsbind.Realm, names string, values ...any) *jsbind.Object {
	object := r.NewObject()
	for i, name := range strings.Fields(names) {
		jsbind.Define(object, name, r.VM.ToValue(values[i]))
	}
	return object
}

func hostName(name dnsmessage.Name) string { return strings.TrimSuffix(name.String(), ".") }

// describe gives an answer's full form, as resolveAny shows it, and the property
// that stands for it in a query of its own type, if one does.
func describe(r *jsbind.Realm, answer dnsmessage.Resource) (full *jsbind.Object, essence string) {
	switch body := answer.Body.(type) {
	case *dnsmessage.AResource:
		return fields(r, "address ttl", netip.AddrFrom4(body.A).String(), answer.Header.TTL), "address"
	case *dnsmessage.AAAAResource:
		return fields(r, "address ttl", netip.AddrFrom16(body.AAAA).String(), answer.Header.TTL), "address"
	case *dnsmessage.CNAMEResource:
		return fields(r, "value", hostName(body.CNAME)), "value"
	case *dnsmessage.NSResource:
		return fields(r, "value", hostName(body.NS)), "value"
	case *dnsmessage.PTRResource:
		return fields(r, "value", hostName(body.PTR)), "value"
	case *dnsmessage.TXTResource:
		return fields(r, "entries", r.Strings(body.TXT)), "entries"
	case *dnsmessage.MXResource:
		return fields(r, "exchange priority", hostName(body.MX), body.Pref), ""
	case *dnsmessage.SRVResource:
		return fields(r, "name port priority weight", hostName(body.Target), body.Port, body.Priority, body.Weight), ""
	case *dnsmessage.SOAResource:
		return fields(r, "nsname hostmaster serial refresh retry expire minttl",
			hostName(body.NS), hostName(body.MBox), body.Serial, body.Refresh, body.Retry, body.Expire, body.MinTTL), ""
	case *dnsmessage.UnknownResource:
		return describeRaw(r, body.Type, body.Data), ""
	}
	return nil, ""
}

// describeRaw reads the records that dnsmessage does not. It gives nil for a malformed one.
func describeRaw(r *jsbind.Realm, kind dnsmessage.Type, data cryptobyte.String) *jsbind.Object {
	text := func(into *string) bool {
		var piece cryptobyte.String
		ok := data.ReadUint8LengthPrefixed(&piece)
		*into = string(piece)
		return ok
	}
	switch kind {
	case typeCAA:
		var critical uint8
		if tag := ""; data.ReadUint8(&critical) && text(&tag) && len(strings.Fields(tag)) == 1 {
			return fields(r, "critical "+tag, critical, string(data))
		}
	case typeTLSA:
		if len(data) >= 3 {
			return fields(r, "certUsage selector match data", data[0], data[1], data[2], r.VM.NewArrayBuffer(data[3:]))
		}
	case typeNAPTR:
		var order, preference uint16
		var flags, service, pattern, label string
		if data.ReadUint16(&order) && data.ReadUint16(&preference) && text(&flags) && text(&service) && text(&pattern) {
			var labels []string
			for text(&label) && label != "" {
				labels = append(labels, label)
			}
			return fields(r, "flags service regexp replacement order preference",
				flags, service, pattern, strings.Join(labels, "."), order, preference)
		}
	}
	return nil
}

// present makes the result of a query from those answers that it asked for.
func present(r *jsbind.Realm, asked recordType, answers []dnsmessage.Resource, withTTL bool) jsbind.Value {
	var values []jsbind.Value
	for _, answer := range answers {
		i := slices.IndexFunc(recordTypes, func(t recordType) bool { return t.code == answer.Header.Type })
		switch full, essence := describe(r, answer); {
		case full == nil || i < 0:
		case asked.name == "ANY":
			jsbind.Define(full, "type", r.String(recordTypes[i].name))
			values = append(values, full)
		case essence != "" && !withTTL:
			values = append(values, full.Get(essence))
		case asked.name == "SOA":
			return full
		default:
			values = append(values, full)
		}
	}
	return r.NewArray(values...)
}
