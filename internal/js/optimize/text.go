package optimize

import (
	"slices"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// toString is the conversion of part of a template literal or, with isKey, of a computed key.
type toString struct {
	value operand
	isKey bool
	*fallback
}

func (n *toString) eval(m *machine) value {
	converted := n.value.get(m)
	if gojaabi.IsString(converted) {
		return converted
	}
	if integer, ok := gojaabi.AsInteger(converted); ok && !n.isKey {
		return asText(integer, nil)
	}
	return n.evaluate(m, converted)
}

type concatenation struct {
	realm *realm
	parts []operand
	pc    int
}

func (n *concatenation) eval(m *machine) value {
	var room [8]value
	parts := room[:0]
	for i := range n.parts {
		parts = append(parts, n.parts[i].get(m))
	}
	m.SetPC(n.pc)
	return n.realm.Concatenate(parts)
}

// A textChain is `a + "b" + c`, which needs none of the strings on the way to its result.
type textChain struct {
	realm *realm
	first operand
	links []textLink
}

type textLink struct {
	value operand
	add   *fallback
}

// textChain returns nil unless t is several additions, of which the first has a string literal.
func (c *compiler) textChain(t *tree) expression {
	var additions []*tree
	for ; t.is(gojaabi.Add); t = t.operands[0] {
		additions = append(additions, t)
	}
	slices.Reverse(additions)
	isLiteral := func(t *tree) bool { return gojaabi.IsString(t.constant()) }
	if len(additions) < 2 || !slices.ContainsFunc(additions[0].operands, isLiteral) {
		return nil
	}

	chain := &textChain{realm: c.realm, first: c.operand(t)}
	for _, addition := range additions {
		chain.links = append(chain.links, textLink{c.operand(addition.operands[1]), c.fallback(addition.op)})
	}
	return chain
}

func (n *textChain) eval(m *machine) value {
	var room [8]value
	first := n.first.get(m)
	if text := asText(unbox(first)); text != nil {
		first = text
	}
	parts := append(room[:0], first)
	for i := range n.links {
		link := &n.links[i]
		added := link.value.get(m)
		m.SetPC(link.add.op.PC)
		if text := asText(unbox(added)); text != nil && gojaabi.IsString(parts[0]) {
			parts = append(parts, text)
		} else {
			parts = append(parts[:0], link.add.evaluate(m, n.join(parts), added))
		}
	}
	return n.join(parts)
}

func (n *textChain) join(parts []value) value {
	if len(parts) == 1 {
		return parts[0]
	}
	return n.realm.Concatenate(parts)
}
