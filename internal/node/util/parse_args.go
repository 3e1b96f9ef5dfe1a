package util

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/brand"
	"github.com/gonode/gonode/jsbind"
)

// An option is one entry of parseArgs's options.
type option struct {
	name, short        string
	isString, multiple bool
	fallback           value
}

// A token is an option, a positional or the "--" that ends options.
type token struct {
	kind          string
	index         int
	name, rawName string
	value         value // undefined if an option has none
	inline        bool
}

type argsParser struct {
	*module
	options                                 []option
	strict, allowPositionals, allowNegative bool
	values                                  *object
}

// own reads an own property. One inherited from a polluted prototype is ignored.
func (m *module) own(v value, name string) value {
	if o, ok := v.(*object); ok && brand.ReaderFor(m.Realm).HasOwn(o, name) {
		return jsbind.Get(o, name)
	}
	return jsbind.Undefined
}

func (m *module) parseArgs(c jsbind.Call) value {
	config := c.Argument(0)
	setting := func(name string, fallback bool) bool {
		if v := m.own(config, name); !jsbind.IsNullish(v) {
			return m.CheckBool(v, name)
		}
		return fallback
	}
	args := m.own(config, "args")
	if jsbind.IsNullish(args) {
		args = m.scriptArgs()
	}
	list := m.CheckArray(args, "args")
	p := &argsParser{module: m, strict: setting("strict", true), values: m.CreateObject(nil)}
	p.allowPositionals, p.allowNegative = setting("allowPositionals", !p.strict), setting("allowNegative", false)
	wantsTokens := setting("tokens", false)
	if options := m.own(config, "options"); !jsbind.IsNullish(options) {
		for _, name := range m.CheckObject(options, "options").Keys() {
			p.options = append(p.options, p.readOption(name, jsbind.Get(options, name)))
		}
	}

	var positionals, described []value
	for _, t := range p.tokenize(list) {
		if t.kind == "option" {
			p.store(&t)
		} else if t.kind == "positional" && p.allowPositionals {
			positionals = append(positionals, t.value)
		} else if t.kind == "positional" {
			panic(m.TypeError("ERR_PARSE_ARGS_UNEXPECTED_POSITIONAL",
				"Unexpected argument '%s'. This command does not take positional arguments", t.value))
		}
		if wantsTokens {
			described = append(described, p.describe(t))
		}
	}
	for _, o := range p.options {
		if !goja.IsUndefined(o.fallback) && o.name != "__proto__" && p.values.Get(o.name) == nil {
			jsbind.Define(p.values, o.name, o.fallback)
		}
	}

	result := m.NewObject()
	jsbind.Define(result, "values", p.values)
	jsbind.Define(result, "positionals", m.NewArray(positionals...))
	if wantsTokens {
		jsbind.Define(result, "tokens", m.NewArray(described...))
	}
	return result
}

// scriptArgs returns process.argv after the runtime and, if there is one, the script.
func (m *module) scriptArgs() value {
	process, start := m.Require("process"), 2
	if slices.ContainsFunc(m.CheckArray(jsbind.Get(process, "execArgv"), "execArgv"), func(flag value) bool {
		return slices.Contains([]string{"-e", "--eval", "-p", "--print"}, flag.String())
	}) {
		start = 1
	}
	return m.Invoke(jsbind.Get(process, "argv").ToObject(m.VM), "slice", m.Int(start))
}

func (p *argsParser) readOption(name string, config value) option {
	path := "options." + name
	p.CheckObject(config, path)
	kind := p.own(config, "type")
	if !goja.IsString(kind) || kind.String() != "string" && kind.String() != "boolean" {
		panic(p.InvalidArgType(path+".type", kind, "('string|boolean')"))
	}
	o := option{name: name, isString: kind.String() == "string", fallback: p.own(config, "default")}
	if short := p.own(config, "short"); !goja.IsUndefined(short) {
		o.short = p.CheckString(short, path+".short")
		if utf8.RuneCountInString(o.short) != 1 {
			panic(p.InvalidArgValue(path+".short", short, "must be a single character"))
		}
	}
	if multiple := p.own(config, "multiple"); !goja.IsUndefined(multiple) {
		o.multiple = p.CheckBool(multiple, path+".multiple")
	}

	checkDefault := func(v value, path string) {
		if jsbind.TypeOf(v) != kind.String() {
			panic(p.InvalidArgType(path, v, kind.String()))
		}
	}
	if !goja.IsUndefined(o.fallback) && o.multiple {
		for i, item := range p.CheckArray(o.fallback, path+".default") {
			checkDefault(item, fmt.Sprintf("%s.default[%d]", path, i))
		}
	} else if !goja.IsUndefined(o.fallback) {
		checkDefault(o.fallback, path+".default")
	}
	return o
}

func (p *argsParser) find(name string) (option, bool) {
	if at := slices.IndexFunc(p.options, func(o option) bool { return o.name == name }); at >= 0 {
		return p.options[at], true
	}
	return option{}, false
}

func (p *argsParser) longName(short string) string {
	if at := slices.IndexFunc(p.options, func(o option) bool { return o.short == short }); at >= 0 {
		return p.options[at].name
	}
	return short
}

func (p *argsParser) tokenize(args []value) (tokens []token) {
	ended := false
	for i := 0; i < len(args); i++ {
		switch arg := args[i].String(); {
		case ended || len(arg) < 2 || arg[0] != '-':
			tokens = append(tokens, token{kind: "positional", index: i, value: args[i]})
			continue
		case arg == "--":
			tokens, ended = append(tokens, token{kind: "option-terminator", index: i}), true
			continue
		default:
			tokens = append(tokens, p.optionTokens(arg, i)...)
		}
		// The last option in an argument may take the next one as its value.
		last := &tokens[len(tokens)-1]
		if o, _ := p.find(last.name); o.isString && !last.inline && i+1 < len(args) && !jsbind.IsNullish(args[i+1]) {
			i++
			last.value = args[i]
		}
	}
	return tokens
}

// optionTokens splits "--name", "--name=value" or a group such as "-abcVALUE".
func (p *argsParser) optionTokens(arg string, index int) (tokens []token) {
	t := token{kind: "option", index: index, value: jsbind.Undefined}
	if strings.HasPrefix(arg, "--") {
		t.rawName = arg
		if at := strings.IndexByte(arg[3:], '='); at >= 0 {
			t.rawName, t.value, t.inline = arg[:3+at], p.String(arg[4+at:]), true
		}
		t.name = t.rawName[2:]
		return []token{t}
	}
	for rest := arg[1:]; rest != "" && !t.inline; tokens = append(tokens, t) {
		_, size := utf8.DecodeRuneInString(rest)
		t.name, t.rawName, rest = p.longName(rest[:size]), "-"+rest[:size], rest[size:]
		if o, _ := p.find(t.name); o.isString && rest != "" {
			t.value, t.inline = p.String(rest), true
		}
	}
	return tokens
}

// store records an option's value. A negated option takes the name it negates.
func (p *argsParser) store(t *token) {
	stored := t.value
	positive, negated := strings.CutPrefix(t.name, "no-")
	negated = negated && p.allowNegative
	if p.strict {
		p.check(t, positive, negated)
	}
	if goja.IsUndefined(stored) {
		stored = p.Bool(!negated)
		if negated {
			t.name = positive
		}
	}

	o, _ := p.find(t.name)
	switch earlier, repeated := p.values.Get(t.name).(*object); {
	case t.name == "__proto__":
	case o.multiple && repeated:
		p.Invoke(earlier, "push", stored)
	case o.multiple:
		jsbind.Define(p.values, t.name, p.NewArray(stored))
	default:
		jsbind.Define(p.values, t.name, stored)
	}
}

func (p *argsParser) check(t *token, positive string, negated bool) {
	o, known := p.find(t.name)
	if !known && negated {
		o, known = p.find(positive)
		known = known && !o.isString
	}
	if !known {
		hint := ""
		if p.allowPositionals {
			hint = fmt.Sprintf(". To specify a positional argument starting with a '-', "+
				"place it at the end of the command after '--', as in '-- %q", t.rawName)
		}
		panic(p.TypeError("ERR_PARSE_ARGS_UNKNOWN_OPTION", "Unknown option '%s'%s", t.rawName, hint))
	}

	const code = "ERR_PARSE_ARGS_INVALID_OPTION_VALUE"
	usage, example := "--"+o.name, "'--"+o.name+"=-XYZ'"
	if o.short != "" {
		usage = "-" + o.short + ", " + usage
	}
	if !strings.HasPrefix(t.rawName, "--") {
		example += " or '" + t.rawName + "-XYZ'"
	}
	switch text := t.value.String(); {
	case o.isString && !goja.IsString(t.value):
		panic(p.TypeError(code, "Option '%s <value>' argument missing", usage))
	case !o.isString && !goja.IsUndefined(t.value):
		panic(p.TypeError(code, "Option '%s' does not take an argument", usage))
	case !t.inline && len(text) > 1 && text[0] == '-':
		panic(p.TypeError(code, "Option '%[1]s' argument is ambiguous.\n"+
			"Did you forget to specify the option argument for '%[1]s'?\n"+
			"To specify an option argument starting with a dash use %[2]s.", t.rawName, example))
	}
}

func (p *argsParser) describe(t token) *object {
	described := p.NewObject()
	jsbind.Define(described, "kind", p.String(t.kind))
	if t.kind == "option" {
		jsbind.Define(described, "name", p.String(t.name))
		jsbind.Define(described, "rawName", p.String(t.rawName))
	}
	jsbind.Define(described, "index", p.Int(t.index))
	if t.value != nil {
		jsbind.Define(described, "value", t.value)
	}
	if t.kind == "option" {
		inline := jsbind.Undefined
		if !goja.IsUndefined(t.value) {
			inline = p.Bool(t.inline)
		}
		jsbind.Define(described, "inlineValue", inline)
	}
	return described
}
