package url

import (
	"errors"
	"slices"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/lib/urlpattern"
	"github.com/gonode/gonode/internal/lib/weburl"
	"github.com/gonode/gonode/jsbind"
)

var errMisplacedBase = errors.New("an object takes its base URL as the property baseURL")

// patternClass is a realm's URLPattern.
type patternClass struct {
	*jsbind.Realm
	constructor *jsbind.Object
}

// PatternConstructor returns the URLPattern class.
func PatternConstructor(r *jsbind.Realm) jsbind.Value {
	return jsbind.Shared(r, (*patternClass).setup).constructor
}

func (p *patternClass) setup(r *jsbind.Realm) {
	class := jsbind.NewClass[urlpattern.Pattern](r, jsbind.ClassSpec{Name: "URLPattern", Style: jsbind.Web, Init: p.construct})
	p.Realm, p.constructor = r, class.Constructor
	for c := range urlpattern.Components {
		class.Getter(c.String(), func(self *urlpattern.Pattern) jsbind.Value { return r.String(self[c].Source) })
	}
	class.Getter("hasRegExpGroups", func(self *urlpattern.Pattern) jsbind.Value {
		return r.Bool(slices.ContainsFunc(self[:], func(m urlpattern.Matcher) bool { return m.HasRegexp }))
	})
	class.Method("exec", 0, p.exec)
	class.Method("test", 0, func(self *urlpattern.Pattern, c jsbind.Call) jsbind.Value {
		_, _, matched := p.match(self, c)
		return r.Bool(matched)
	})
}

func (p *patternClass) construct(this *jsbind.Object, c jsbind.Call) {
	input, baseURL, options := c.Argument(0), c.Argument(1), c.Argument(2)
	if len(c.Arguments) < 3 && !goja.IsString(baseURL) {
		baseURL, options = jsbind.Undefined, baseURL
	}
	if !jsbind.IsNullish(options) {
		p.CheckObject(options, "options")
	}
	pattern, err := p.build(input, baseURL, p.BoolOption(options, "ignoreCase", false))
	if err != nil {
		panic(p.TypeError("ERR_INVALID_URL_PATTERN", "Failed to construct URLPattern: %s", err))
	}
	jsbind.Attach(this, pattern)
}

func (p *patternClass) build(input, baseURL jsbind.Value, ignoreCase bool) (*urlpattern.Pattern, error) {
	init, base, err := p.read(input, baseURL)
	if err != nil {
		return nil, err
	}
	if init == nil {
		init, err = urlpattern.Split(input.String(), p.compile)
		if err != nil {
			return nil, err
		}
		if _, isAbsolute := init[urlpattern.Protocol]; !isAbsolute && base == nil {
			return nil, errors.New("a relative pattern needs a base URL")
		}
	}
	return urlpattern.New(init, base, p.compile, ignoreCase)
}

// read returns no Init for an input that is a string.
func (p *patternClass) read(input, baseURL jsbind.Value) (init urlpattern.Init, base *weburl.URL, err error) {
	if !jsbind.IsUndefined(baseURL) {
		p.CheckString(baseURL, "baseURL")
	}
	if !goja.IsString(input) {
		init = p.readComponents(input)
		if !jsbind.IsUndefined(baseURL) {
			return nil, nil, errMisplacedBase
		}
		baseURL = jsbind.Get(input, "baseURL")
	}
	if jsbind.IsUndefined(baseURL) {
		return init, nil, nil
	}
	parsed, ok := weburl.Parse(p.ToString(baseURL).String(), nil)
	if !ok {
		return nil, nil, errors.New("the base URL is invalid")
	}
	return init, &parsed, nil
}

func (p *patternClass) readComponents(input jsbind.Value) urlpattern.Init {
	if !jsbind.IsNullish(input) {
		p.CheckObject(input, "input")
	}
	init := urlpattern.Init{}
	for c := range urlpattern.Components {
		if value := jsbind.Get(input, c.String()); !jsbind.IsUndefined(value) {
			init[c] = p.ToString(value).String()
		}
	}
	return init
}

// compile is a urlpattern.Compiler.
func (p *patternClass) compile(source string, ignoreCase bool) (urlpattern.Regexp, error) {
	flags := "v"
	if ignoreCase {
		flags = "iv"
	}
	var expression *jsbind.Object
	if thrown := p.Try(func() { expression = p.Construct(p.Intrinsic("RegExp"), p.String(source), p.String(flags)) }); thrown != nil {
		return nil, errors.New(jsbind.Get(thrown, "message").String())
	}
	return func(input string) (captures []*string, matched bool) {
		found, matched := p.Invoke(expression, "exec", p.String(input)).(*jsbind.Object)
		if !matched {
			return nil, false
		}
		items := jsbind.Items(found)[1:]
		captures = make([]*string, len(items))
		for i, item := range items {
			if !jsbind.IsUndefined(item) {
				captures[i] = new(item.String())
			}
		}
		return captures, true
	}, nil
}

// target returns the components of the URL that test or exec is given, or nil if it is invalid.
func (p *patternClass) target(c jsbind.Call) urlpattern.Init {
	init, base, err := p.read(c.Argument(0), c.Argument(1))
	if errors.Is(err, errMisplacedBase) {
		panic(p.TypeError("ERR_OPERATION_FAILED", "Failed to match URLPattern: %s", err))
	} else if err != nil {
		return nil
	}
	if init != nil {
		canonical, _ := init.Canonical(base) // What is invalid matches nothing.
		return canonical
	}
	if parsed, ok := weburl.Parse(c.Argument(0).String(), base); ok {
		return urlpattern.Of(parsed)
	}
	return nil
}

func (p *patternClass) match(self *urlpattern.Pattern, c jsbind.Call) (target urlpattern.Init, captures [urlpattern.Components][]*string, matched bool) {
	target = p.target(c)
	matched = target != nil
	for component := urlpattern.Protocol; matched && component < urlpattern.Components; component++ {
		captures[component], matched = self[component].Match(target[component])
	}
	return target, captures, matched
}

func (p *patternClass) exec(self *urlpattern.Pattern, c jsbind.Call) jsbind.Value {
	target, captures, matched := p.match(self, c)
	if !matched {
		return jsbind.Null
	}
	inputs := []jsbind.Value{c.Argument(0)}
	if jsbind.IsNullish(inputs[0]) {
		inputs[0] = p.NewObject()
	} else if !jsbind.IsUndefined(c.Argument(1)) {
		inputs = append(inputs, c.Argument(1))
	}
	result := p.CreateObject(nil)
	jsbind.Define(result, "inputs", p.NewArray(inputs...))
	for component := range urlpattern.Components {
		entry, groups := p.NewObject(), p.NewObject()
		for i, name := range self[component].Names {
			value := jsbind.Undefined
			if capture := captures[component][i]; capture != nil {
				value = p.String(*capture)
			}
			jsbind.Define(groups, name, value)
		}
		jsbind.Define(entry, "input", p.String(target[component]))
		jsbind.Define(entry, "groups", groups)
		jsbind.Define(result, component.String(), entry)
	}
	return result
}
