package util

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/jsbind"
)

// MIME types as the WHATWG MIME Sniffing Standard parses them. Go's mime package
// follows the stricter RFC, and does not keep parameters in order.

const httpWhitespace = "\t\n\r "

type mimeType struct {
	kind, subtype string
	params        *mimeParams
	paramsObject  *object
}

type mimeParams struct{ list [][2]string }

type mimeClasses struct {
	*jsbind.Realm
	types  *jsbind.Class[mimeType]
	params *jsbind.Class[mimeParams]
}

func mimeClassesOf(r *jsbind.Realm) *mimeClasses {
	return jsbind.Shared(r, func(m *mimeClasses, r *jsbind.Realm) {
		m.Realm = r
		m.defineParams()
		m.defineType()
	})
}

func notToken(r rune) bool {
	return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r)
}

func notQuotable(r rune) bool { return r < ' ' && r != '\t' || r == 0x7f || r > 0xff }

// checked returns part, or throws if it has a character that is not allowed.
func (m *mimeClasses) checked(part, what, whole string, invalid func(rune) bool) string {
	where := ""
	if at := strings.IndexFunc(part, invalid); at >= 0 {
		where = fmt.Sprint(" at ", at)
	} else if part != "" || what == "parameter value" {
		return part
	}
	panic(m.TypeError("ERR_INVALID_MIME_SYNTAX", `The MIME syntax for a %s in "%s" is invalid%s`, what, whole, where))
}

func (m *mimeClasses) token(part, what, whole string) string {
	return strings.ToLower(m.checked(part, what, whole, notToken))
}

func (m *mimeClasses) parse(text string) *mimeType {
	kind, rest, found := strings.Cut(strings.TrimLeft(text, httpWhitespace), "/")
	if !found {
		m.checked(kind, "type", text, notToken)
		kind = ""
	}
	subtype, rest, _ := strings.Cut(rest, ";")
	t := &mimeType{
		kind:    m.token(kind, "type", text),
		subtype: m.token(strings.TrimRight(subtype, httpWhitespace), "subtype", text),
		params:  parseParams(strings.TrimRight(rest, httpWhitespace)),
	}
	t.paramsObject = m.params.Wrap(t.params)
	return t
}

func parseParams(text string) *mimeParams {
	params := new(mimeParams)
	for text != "" {
		text = strings.TrimLeft(text, httpWhitespace)
		end := strings.IndexAny(text, ";=")
		if end < 0 {
			break
		}
		name, assigns := text[:end], text[end] == '='
		text = text[end+1:]
		if !assigns {
			continue
		}

		var value string
		quoted := strings.HasPrefix(text, `"`)
		if quoted {
			value, text = cutQuoted(text[1:])
			_, text, _ = strings.Cut(text, ";")
		} else {
			value, text, _ = strings.Cut(text, ";")
			value = strings.TrimRight(value, httpWhitespace)
		}
		valid := name != "" && (quoted || value != "") &&
			!strings.ContainsFunc(name, notToken) && !strings.ContainsFunc(value, notQuotable)
		name = strings.ToLower(name)
		if valid && params.index(name) < 0 {
			params.list = append(params.list, [2]string{name, value})
		}
	}
	return params
}

// cutQuoted reads up to an unescaped quote, or to the end.
func cutQuoted(text string) (value, rest string) {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '"' {
			return out.String(), text[i+1:]
		}
		if text[i] == '\\' && i+1 < len(text) {
			i++
		}
		out.WriteByte(text[i])
	}
	return out.String(), ""
}

func (p *mimeParams) index(name string) int {
	return slices.IndexFunc(p.list, func(param [2]string) bool { return param[0] == name })
}

func (p *mimeParams) String() string {
	parts := make([]string, len(p.list))
	for i, param := range p.list {
		value := param[1]
		if value == "" || strings.ContainsFunc(value, notToken) {
			value = `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value) + `"`
		}
		parts[i] = param[0] + "=" + value
	}
	return strings.Join(parts, ";")
}

func (m *mimeClasses) defineType() {
	m.types = jsbind.NewClass[mimeType](m.Realm, jsbind.ClassSpec{
		Name: "MIMEType", Length: 1, Style: jsbind.Modern,
		Init: func(this *object, c jsbind.Call) { jsbind.Attach(this, m.parse(m.ToString(c.Argument(0)).String())) },
	})
	set := func(v value, what string) string {
		text := m.ToString(v).String()
		return m.token(text, what, text)
	}
	m.types.Accessor("type", func(t *mimeType) value { return m.String(t.kind) },
		func(t *mimeType, v value) { t.kind = set(v, "type") })
	m.types.Accessor("subtype", func(t *mimeType) value { return m.String(t.subtype) },
		func(t *mimeType, v value) { t.subtype = set(v, "subtype") })
	m.types.Getter("essence", func(t *mimeType) value { return m.String(t.kind + "/" + t.subtype) })
	m.types.Getter("params", func(t *mimeType) value { return t.paramsObject })
	m.types.Value("toJSON", m.types.Method("toString", 0, func(t *mimeType, _ jsbind.Call) value {
		if len(t.params.list) == 0 {
			return m.String(t.kind + "/" + t.subtype)
		}
		return m.String(t.kind + "/" + t.subtype + ";" + t.params.String())
	}))
}

func (m *mimeClasses) defineParams() {
	class := jsbind.NewClass[mimeParams](m.Realm, jsbind.ClassSpec{
		Name: "MIMEParams", Style: jsbind.Modern,
		Init: func(this *object, _ jsbind.Call) { jsbind.Attach(this, new(mimeParams)) },
	})
	m.params = class
	class.Method("has", 1, func(p *mimeParams, c jsbind.Call) value { return m.Bool(p.index(c.Argument(0).String()) >= 0) })
	class.Method("get", 1, func(p *mimeParams, c jsbind.Call) value {
		if at := p.index(c.Argument(0).String()); at >= 0 {
			return m.String(p.list[at][1])
		}
		return jsbind.Null
	})
	class.Method("set", 2, func(p *mimeParams, c jsbind.Call) value {
		name, text := m.ToString(c.Argument(0)).String(), m.ToString(c.Argument(1)).String()
		param := [2]string{m.checked(name, "parameter name", name, notToken), m.checked(text, "parameter value", text, notQuotable)}
		if at := p.index(name); at >= 0 {
			p.list[at] = param
		} else {
			p.list = append(p.list, param)
		}
		return nil
	})
	class.Method("delete", 1, func(p *mimeParams, c jsbind.Call) value {
		if at := p.index(c.Argument(0).String()); at >= 0 {
			p.list = slices.Delete(p.list, at, at+1)
		}
		return nil
	})
	iterate := func(name string, item func(param [2]string) value) *object {
		return class.Method(name, 0, func(p *mimeParams, _ jsbind.Call) value {
			items := make([]value, len(p.list))
			for i, param := range p.list {
				items[i] = item(param)
			}
			return m.Invoke(m.NewArray(items...), "values")
		})
	}
	jsbind.DefineSymbol(class.Prototype, goja.SymIterator, iterate("entries", func(param [2]string) value { return m.Strings(param[:]) }))
	iterate("keys", func(param [2]string) value { return m.String(param[0]) })
	iterate("values", func(param [2]string) value { return m.String(param[1]) })
	class.Value("toJSON", class.Method("toString", 0, func(p *mimeParams, _ jsbind.Call) value { return m.String(p.String()) }))
}
