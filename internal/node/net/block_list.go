package net

import (
	"fmt"
	"math"
	"net/netip"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/lib/ipaddr"
	"github.com/gonode/gonode/jsbind"
)

// blockList is a net.BlockList. Rules are ranges of IPv6 addresses, which hold
// IPv4 ones in their mapped form.
type blockList struct{ rules []blockRule }

type blockRule struct {
	first, last netip.Addr
	text        string
}

func widen(address netip.Addr) netip.Addr { return netip.AddrFrom16(address.As16()) }

func (b *blockList) blocks(address netip.Addr) bool {
	address = widen(address)
	return b != nil && slices.ContainsFunc(b.rules, func(rule blockRule) bool {
		return rule.first.Compare(address) <= 0 && address.Compare(rule.last) <= 0
	})
}

// Blocks reports whether v is a net.BlockList that blocks the address.
func Blocks(v jsbind.Value, address netip.Addr) bool {
	return jsbind.StateOf[blockList](v).blocks(address)
}

func (b *blockList) add(first, last netip.Addr, kind, detail string) {
	b.rules = slices.Insert(b.rules, 0, blockRule{widen(first), widen(last), kind + ": " + familyName(first) + " " + detail})
}

func (b *blockList) addSubnet(network netip.Addr, bits int) {
	first := netip.PrefixFrom(network, bits).Masked().Addr()
	last := first.As16()
	for bit := bits + 128 - network.BitLen(); bit < 128; bit++ {
		last[bit/8] |= 0x80 >> (bit % 8)
	}
	b.add(first, netip.AddrFrom16(last), "Subnet", fmt.Sprintf("%s/%d", network, bits))
}

// addText adds a rule in the form that the rules property shows. Others are ignored.
func (b *blockList) addText(rule string) {
	words := strings.Fields(rule)
	if len(words) != 3 {
		return
	}
	from, to, _ := strings.Cut(words[2], "-")
	first, validFirst := ipaddr.Parse(from)
	last, validLast := ipaddr.Parse(to)
	if prefix, err := netip.ParsePrefix(words[2]); err == nil && words[0] == "Subnet:" {
		b.addSubnet(prefix.Addr(), prefix.Bits())
	} else if validFirst && words[0] == "Address:" {
		b.add(first, first, "Address", from)
	} else if validFirst && validLast && words[0] == "Range:" {
		b.add(first, last, "Range", words[2])
	}
}

// socketAddress is a net.SocketAddress.
type socketAddress struct {
	address   netip.Addr
	port      uint16
	flowLabel int
}

// parseIn parses an address that must be of the named family.
func parseIn(r *jsbind.Realm, text string, family jsbind.Value, familyParameter string) (netip.Addr, bool) {
	name := "ipv4"
	if !jsbind.IsUndefined(family) {
		name = strings.ToLower(family.String())
	}
	if name != "ipv4" && name != "ipv6" || !jsbind.IsUndefined(family) && !goja.IsString(family) {
		panic(r.InvalidArgValue(familyParameter, family, "is invalid"))
	}
	address, ok := ipaddr.Parse(text)
	return address, ok && address.Is4() == (name == "ipv4")
}

func ruleAddress(r *jsbind.Realm, value jsbind.Value, name string, family jsbind.Value) (netip.Addr, bool) {
	if given := jsbind.StateOf[socketAddress](value); given != nil {
		return given.address, true
	}
	text := r.CheckString(value, name)
	if !jsbind.IsUndefined(family) {
		r.CheckString(family, "family")
	}
	return parseIn(r, text, family, "options.family")
}

func mustParse(r *jsbind.Realm, address netip.Addr, ok bool) netip.Addr {
	if !ok {
		panic(r.Error("ERR_INVALID_ADDRESS", "Invalid socket address"))
	}
	return address
}

func addBrandCheck[T any](r *jsbind.Realm, class *jsbind.Class[T], name string) {
	r.Method(class.Constructor, name, 1, func(c jsbind.Call) jsbind.Value { return r.Bool(jsbind.StateOf[T](c.Argument(0)) != nil) })
}

func blockListClass(r *jsbind.Realm) jsbind.Value {
	class := jsbind.NewClass[blockList](r, jsbind.ClassSpec{
		Name: "BlockList", Style: jsbind.Modern,
		Init: func(this *jsbind.Object, _ jsbind.Call) { jsbind.Attach(this, new(blockList)) },
	})
	addBrandCheck(r, class, "isBlockList")
	address := func(value jsbind.Value, name string, family jsbind.Value) netip.Addr {
		parsed, ok := ruleAddress(r, value, name, family)
		return mustParse(r, parsed, ok)
	}
	class.Method("addAddress", 1, func(b *blockList, c jsbind.Call) jsbind.Value {
		only := address(c.Argument(0), "address", c.Argument(1))
		b.add(only, only, "Address", only.String())
		return nil
	})
	class.Method("addRange", 2, func(b *blockList, c jsbind.Call) jsbind.Value {
		first, last := address(c.Argument(0), "start", c.Argument(2)), address(c.Argument(1), "end", c.Argument(2))
		if last.Less(first) {
			panic(r.InvalidArgValue("start", c.Argument(0), "must come before end"))
		}
		b.add(first, last, "Range", first.String()+"-"+last.String())
		return nil
	})
	class.Method("addSubnet", 2, func(b *blockList, c jsbind.Call) jsbind.Value {
		network := address(c.Argument(0), "network", c.Argument(2))
		b.addSubnet(network, r.CheckInt(c.Argument(1), "prefix", 0, network.BitLen()))
		return nil
	})
	class.Method("check", 1, func(b *blockList, c jsbind.Call) jsbind.Value {
		parsed, ok := ruleAddress(r, c.Argument(0), "address", c.Argument(1))
		return r.Bool(ok && b.blocks(parsed))
	})
	rules := func(b *blockList) jsbind.Value {
		texts := make([]string, len(b.rules))
		for i, rule := range b.rules {
			texts[i] = rule.text
		}
		return r.Strings(texts)
	}
	class.Getter("rules", rules)
	class.Method("toJSON", 0, func(b *blockList, _ jsbind.Call) jsbind.Value { return rules(b) })
	class.Method("fromJSON", 1, func(b *blockList, c jsbind.Call) jsbind.Value {
		data := c.Argument(0)
		if goja.IsString(data) {
			data = r.Engine.JSON.Parse(data.String())
		}
		for _, rule := range r.CheckArray(data, "data") {
			b.addText(r.CheckString(rule, "data"))
		}
		return nil
	})
	return class.Constructor
}

func socketAddressClass(r *jsbind.Realm) jsbind.Value {
	class := jsbind.NewClass[socketAddress](r, jsbind.ClassSpec{
		Name: "SocketAddress", Style: jsbind.Modern,
		Init: func(this *jsbind.Object, c jsbind.Call) {
			options := c.Argument(0)
			if !jsbind.IsUndefined(options) {
				r.CheckObject(options, "options")
			}
			family, anywhere := jsbind.Get(options, "family"), "127.0.0.1"
			if strings.EqualFold(family.String(), "ipv6") {
				anywhere = "::"
			}
			parsed, ok := parseIn(r, r.StringOption(options, "address", anywhere), family, "options.family")
			a := &socketAddress{flowLabel: r.IntOption(options, "flowlabel", 0, 0, math.MaxUint32)}
			if port := jsbind.Get(options, "port"); !jsbind.IsUndefined(port) {
				a.port = r.CheckPort(port, "options.port", true)
			}
			a.address = mustParse(r, parsed, ok)
			jsbind.Attach(this, a)
		},
	})
	addBrandCheck(r, class, "isSocketAddress")
	r.Method(class.Constructor, "parse", 1, func(c jsbind.Call) jsbind.Value {
		// The URL parser knows every way to write an address.
		url := r.Invoke(jsbind.Export("url", "URL")(r).(*jsbind.Object), "parse", r.String("http://"+r.CheckString(c.Argument(0), "input")))
		address, ok := ipaddr.Parse(strings.Trim(jsbind.Get(url, "hostname").String(), "[]"))
		if !ok {
			return jsbind.Undefined
		}
		return class.Wrap(&socketAddress{address: address, port: uint16(jsbind.Get(url, "port").ToInteger())})
	})
	class.Getter("address", func(a *socketAddress) jsbind.Value { return r.String(a.address.String()) })
	class.Getter("port", func(a *socketAddress) jsbind.Value { return r.Int(int(a.port)) })
	class.Getter("family", func(a *socketAddress) jsbind.Value { return r.String(strings.ToLower(familyName(a.address))) })
	class.Getter("flowlabel", func(a *socketAddress) jsbind.Value { return r.Int(a.flowLabel) })
	class.Method("toJSON", 0, func(_ *socketAddress, c jsbind.Call) jsbind.Value {
		fields := r.NewObject()
		for _, name := range []string{"address", "port", "family", "flowlabel"} {
			jsbind.Set(fields, name, jsbind.Get(c.This, name))
		}
		return fields
	})
	return class.Constructor
}
