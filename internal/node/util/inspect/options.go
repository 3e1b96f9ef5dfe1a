package inspect

import (
	"math"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/brand"
	"github.com/gonode/gonode/jsbind"
)

// Values of Options.Compact, besides a number of levels.
const (
	CompactNever  = 0  // compact: false
	CompactLegacy = -1 // compact: true
)

// Options are the options of util.inspect. Start from [Defaults].
type Options struct {
	ShowHidden       bool
	Colors           bool
	CustomInspect    bool
	ShowProxy        bool
	Sorted           bool
	NumericSeparator bool
	Depth            float64
	BreakLength      float64
	MaxArrayLength   float64
	MaxStringLength  float64
	Compact          float64
	Getters          string      // "", "get", "set" or "all"
	Compare          jsbind.Func // the function form of sorted

	nullDepth bool
	stylize   jsbind.Func
	given     *goja.Object // what the script passed, for custom inspect methods
}

// settings is what scripts can configure through the inspect function.
type settings struct {
	read     *brand.Reader
	custom   *goja.Symbol
	function *goja.Object // nil until a script asks for it
	defaults Options
	// commonClasses names the prototypes that most objects have.
	commonClasses map[*goja.Object]string
	// scriptDefaults overrides defaults, once a script has asked for defaultOptions.
	scriptDefaults *goja.Object
}

func settingsOf(r *jsbind.Realm) *settings {
	return jsbind.Shared(r, func(s *settings, r *jsbind.Realm) {
		s.read = brand.ReaderFor(r)
		s.custom = r.SymbolFor("nodejs.util.inspect.custom")
		s.commonClasses = map[*goja.Object]string{}
		for _, name := range [...]string{"Object", "Array", "Function", "Error"} {
			s.commonClasses[r.Intrinsic(name+".prototype")] = name
		}
		s.defaults = Options{
			CustomInspect: true, Depth: 2, BreakLength: 80, MaxArrayLength: 100, MaxStringLength: 10000, Compact: 3,
		}
	})
}

// Defaults returns the current util.inspect.defaultOptions.
func Defaults(r *jsbind.Realm) Options {
	s := settingsOf(r)
	options := s.defaults
	if s.scriptDefaults != nil {
		options.Merge(s.scriptDefaults)
		options.given = nil
	}
	return options
}

// Merge applies the properties of a JavaScript options object, if v is one.
func (o *Options) Merge(v goja.Value) {
	given, ok := v.(*goja.Object)
	if !ok {
		return
	}
	o.given = given
	for _, name := range given.Keys() {
		o.set(name, jsbind.Get(given, name))
	}
}

func (o *Options) set(name string, v goja.Value) {
	switch name {
	case "showHidden":
		o.ShowHidden = v.ToBoolean()
	case "colors":
		o.Colors = v.ToBoolean()
	case "customInspect":
		o.CustomInspect = v.ToBoolean()
	case "showProxy":
		o.ShowProxy = v.ToBoolean()
	case "numericSeparator":
		o.NumericSeparator = v.ToBoolean()
	case "sorted":
		o.Sorted = v.ToBoolean()
		o.Compare, _ = jsbind.AsFunc(v)
	case "depth":
		o.Depth, o.nullDepth = limit(v), goja.IsNull(v)
	case "breakLength":
		o.BreakLength = v.ToFloat()
	case "maxArrayLength":
		o.MaxArrayLength = limit(v)
	case "maxStringLength":
		o.MaxStringLength = limit(v)
	case "compact":
		o.Compact = CompactNever
		if jsbind.IsTrue(v) {
			o.Compact = CompactLegacy
		} else if v.ToFloat() >= 1 {
			o.Compact = v.ToFloat()
		}
	case "getters":
		o.Getters = ""
		if jsbind.IsTrue(v) {
			o.Getters = "all"
		} else if goja.IsString(v) {
			o.Getters = v.String()
		}
	case "stylize":
		o.stylize, _ = jsbind.AsFunc(v)
	}
}

func limit(v goja.Value) float64 {
	if jsbind.IsNullish(v) {
		return math.Inf(1)
	}
	return v.ToFloat()
}

// define copies the options onto a JavaScript object.
func (o *Options) define(r *jsbind.Realm, target *goja.Object, depth goja.Value) {
	compact, sorted, getters := r.Number(o.Compact), r.Bool(o.Sorted), r.String(o.Getters)
	if o.Compact < 1 {
		compact = r.Bool(o.Compact == CompactLegacy)
	}
	if o.Compare.Valid() {
		sorted = o.Compare.Object
	}
	if o.Getters == "" || o.Getters == "all" {
		getters = r.Bool(o.Getters == "all")
	}
	jsbind.Define(target, "showHidden", r.Bool(o.ShowHidden))
	jsbind.Define(target, "depth", depth)
	jsbind.Define(target, "colors", r.Bool(o.Colors))
	jsbind.Define(target, "customInspect", r.Bool(o.CustomInspect))
	jsbind.Define(target, "showProxy", r.Bool(o.ShowProxy))
	jsbind.Define(target, "maxArrayLength", r.Number(o.MaxArrayLength))
	jsbind.Define(target, "maxStringLength", r.Number(o.MaxStringLength))
	jsbind.Define(target, "breakLength", r.Number(o.BreakLength))
	jsbind.Define(target, "compact", compact)
	jsbind.Define(target, "sorted", sorted)
	jsbind.Define(target, "getters", getters)
	jsbind.Define(target, "numericSeparator", r.Bool(o.NumericSeparator))
}

// optionsObject makes the second argument of a custom inspect method.
func (p *printer) optionsObject(depth goja.Value) *goja.Object {
	r, object := p.realm, p.realm.NewObject()
	if p.stylizeFunction == nil {
		styler := newPrinter(r, p.Options)
		p.stylizeFunction = r.NewFunction("stylize", 2, func(c jsbind.Call) goja.Value {
			return r.String(styler.style(c.Argument(0).String(), c.Argument(1).String()))
		})
	}
	jsbind.Define(object, "stylize", p.stylizeFunction)
	p.define(r, object, depth)
	if p.given != nil {
		for _, name := range p.given.Keys() {
			if !p.read.HasOwn(object, name) {
				jsbind.Define(object, name, jsbind.Get(p.given, name))
			}
		}
	}
	return object
}

// Function returns util.inspect.
func Function(r *jsbind.Realm) *goja.Object {
	s := settingsOf(r)
	if s.function != nil {
		return s.function
	}
	function := r.NewFunction("inspect", 2, func(c jsbind.Call) goja.Value {
		options := Defaults(r)
		// The old signature is inspect(value, showHidden, depth, colors).
		for i, name := range [...]string{"depth", "colors"} {
			if v := c.Argument(2 + i); !goja.IsUndefined(v) {
				options.set(name, v)
			}
		}
		if jsbind.IsBool(c.Argument(1)) {
			options.ShowHidden = c.Argument(1).ToBoolean()
		}
		options.Merge(c.Argument(1))
		return r.String(With(r, c.Argument(0), options))
	})
	jsbind.Define(function, "custom", s.custom)

	current := func(goja.Value) goja.Value {
		if s.scriptDefaults == nil {
			defaults := r.NewObject()
			s.defaults.define(r, defaults, r.Number(s.defaults.Depth))
			s.read.Call("Object.seal", jsbind.Undefined, defaults)
			s.scriptDefaults = defaults
		}
		return s.scriptDefaults
	}
	r.HiddenAccessor(function, "defaultOptions", current, func(_, options goja.Value) {
		s.read.Call("Object.assign", jsbind.Undefined, current(nil), r.CheckObject(options, "options"))
	})
	r.Lazy(function, "colors", func() goja.Value { return newColors(r) })
	r.Lazy(function, "styles", func() goja.Value { return newStyles(r) })
	s.function = function
	return function
}
