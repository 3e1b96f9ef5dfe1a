package engine

import (
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
	"github.com/dop251/goja"
)

const (
	// maxBacktracking bounds a match's backtracking stack, in 8-byte slots.
	// regexp2's default fails on a string literal of 40 KB.
	maxBacktracking = 32 << 20

	maxRegExpGroups  = 32767
	maxRecentRegExps = 512
)

type regExpState struct {
	class     *goja.Object
	construct construct

	// repaired holds what goja does not know about a repaired expression.
	repaired *hidden[*repairedRegExp]

	// compiled holds an instance of each recent pattern and its flags, to clone.
	compiled map[[2]string]*goja.Object
}

type repairedRegExp struct {
	hasIndices, unicodeSets bool
	matcher                 *regexp2.Regexp
	unicode                 bool
}

// raiseBacktrackingLimit changes a default for the whole process, since goja
// passes no options to regexp2.
var raiseBacktrackingLimit = sync.OnceFunc(func() {
	regexp2.DefaultOptimizationOptions.MaxBacktrackingStackSize = maxBacktracking
})

// RegExpNeedsRepair reports whether goja would refuse or mismatch an expression.
func RegExpNeedsRepair(pattern, flags string) bool {
	return strings.ContainsAny(flags, "dv") || hasTooManyGroups(pattern) ||
		!strings.Contains(flags, "u") && mentionsSurrogates(pattern)
}

func hasTooManyGroups(pattern string) bool {
	return len(pattern) > maxRegExpGroups && strings.Count(pattern, "(")-strings.Count(pattern, ")")/2 > maxRegExpGroups
}

func (r *Realm) repairRegExp() {
	raiseBacktrackingLimit()

	state := &r.regExps
	state.class = r.global("RegExp")
	behaviour := behaviourOf(state.class)
	state.construct, behaviour.construct = behaviour.construct, r.constructRegExp
	behaviour.call = func(call goja.FunctionCall) goja.Value {
		pattern, ok := call.Argument(0).(*goja.Object)
		if ok && pattern.ClassName() == "RegExp" && goja.IsUndefined(call.Argument(1)) && pattern.Get("constructor") == state.class {
			return pattern
		}
		return r.constructRegExp(call.Arguments, state.class)
	}

	prototype := member(state.class, "prototype")
	r.wrap(prototype, "exec", orderMatch)
	r.wrapFunction(prototype.GetSymbol(goja.SymMatch).(*goja.Object), orderMatch)
	r.defineGetter(prototype, "hasIndices", func(call goja.FunctionCall) goja.Value {
		return r.vm.ToValue(r.repairOf(call.This).hasIndices)
	})
	r.defineGetter(prototype, "unicodeSets", func(call goja.FunctionCall) goja.Value {
		return r.vm.ToValue(r.repairOf(call.This).unicodeSets)
	})
}

// orderMatch lists the index of a new match before its input.
func orderMatch(call goja.FunctionCall, original native) goja.Value {
	result := original(call)
	if match := arrayOf(result); match != nil {
		if names := *match.table().names; len(names) == 4 && names[1] == "input" && names[2] == "index" {
			names[1], names[2] = names[2], names[1]
		}
	}
	return result
}

func (r *Realm) repairOf(regExp goja.Value) repairedRegExp {
	if r.regExps.repaired != nil {
		if repair, ok := r.regExps.repaired.get(regExp); ok {
			return *repair
		}
	}
	return repairedRegExp{}
}

func (r *Realm) constructRegExp(args []goja.Value, newTarget *goja.Object) *goja.Object {
	pattern, flags := argument(args, 0), argument(args, 1)
	if model, ok := pattern.(*goja.Object); ok && model.ClassName() == "RegExp" {
		// goja's clone shares the compiled matcher, but ignores newTarget.
		if goja.IsUndefined(flags) && (newTarget == nil || newTarget == r.regExps.class) {
			return r.cloneRegExp(model)
		}
		if pattern = model.Get("source"); goja.IsUndefined(flags) {
			flags = model.Get("flags")
		}
	}

	source, isText := pattern.(goja.String)
	flagText := ""
	if !goja.IsUndefined(flags) {
		flagText = toString(r.vm, flags).String()
	}
	switch {
	case !isText:
		return r.regExps.construct([]goja.Value{pattern, r.vm.ToValue(flagText)}, newTarget)
	case newTarget == nil || newTarget == r.regExps.class:
		return r.recallRegExp(source, flagText)
	}
	return r.compileRegExp(source, flagText, newTarget)
}

func (r *Realm) compileRegExp(source goja.String, flags string, newTarget *goja.Object) *goja.Object {
	if RegExpNeedsRepair(toWTF8(source), flags) {
		return r.newRepairedRegExp(source, flags, newTarget)
	}
	return r.regExps.construct([]goja.Value{source, r.vm.ToValue(flags)}, newTarget)
}

// recallRegExp compiles a pattern only if it has not done so lately.
func (r *Realm) recallRegExp(source goja.String, flags string) *goja.Object {
	state, key := &r.regExps, [2]string{toWTF8(source), flags}
	model := state.compiled[key]
	if model == nil {
		model = r.compileRegExp(source, flags, state.class)
		if state.compiled == nil || len(state.compiled) >= maxRecentRegExps {
			state.compiled = make(map[[2]string]*goja.Object)
		}
		state.compiled[key] = model
	}
	clone := r.cloneRegExp(model)
	detachInput(clone)
	return clone
}

func (r *Realm) cloneRegExp(model *goja.Object) *goja.Object {
	clone := r.regExps.construct([]goja.Value{model}, r.regExps.class)
	r.noteRepair(clone, r.repairOf(model))
	return clone
}

func (r *Realm) newRepairedRegExp(source goja.String, flags string, newTarget *goja.Object) *goja.Object {
	pattern := toWTF8(source)
	refuse := func(reason string) {
		panic(r.newError("SyntaxError", "Invalid regular expression: /%s/%s: %s", source, flags, reason))
	}
	if hasTooManyGroups(pattern) {
		refuse("Regular expression too large")
	}

	repair := repairedRegExp{hasIndices: strings.Contains(flags, "d"), unicodeSets: strings.Contains(flags, "v")}
	gojaFlags := strings.Replace(strings.Replace(flags, "d", "", 1), "v", "u", 1)
	if strings.Count(gojaFlags, "u") > 1 || strings.ContainsAny(gojaFlags, "dv") {
		panic(r.newError("SyntaxError", "Invalid flags supplied to RegExp constructor '%s'", flags))
	}
	repair.unicode = strings.Contains(gojaFlags, "u")

	translated := source
	if repair.unicodeSets {
		text, err := translateUnicodeSets(pattern)
		if err != nil {
			refuse(err.Error())
		}
		translated = goja.StringFromUTF16(decodeWTF8(nil, text))
	}

	regExp := r.regExps.construct([]goja.Value{translated, r.vm.ToValue(gojaFlags)}, newTarget)
	sourceSlot, matcher := regExpInternals(regExp)
	*sourceSlot = source
	if !repair.unicode && mentionsSurrogates(pattern) {
		separated, err := compileWithSurrogates(pattern, flags)
		if err != nil {
			refuse(err.Error())
		}
		*matcher = separated
	}
	repair.matcher = *matcher

	r.noteRepair(regExp, repair)
	return regExp
}

// noteRepair records the flags that goja knows nothing of.
func (r *Realm) noteRepair(regExp *goja.Object, repair repairedRegExp) {
	if !repair.hasIndices && !repair.unicodeSets {
		return
	}
	if r.regExps.repaired == nil {
		r.regExps.repaired = newHidden[*repairedRegExp](r)
		r.reportRepairedFlags()
	}
	r.regExps.repaired.set(regExp, &repair)

	// Redefining a property takes an instance off goja's fast paths, which
	// would skip exec and the flag getters.
	throwIf(regExp.DefineDataProperty("lastIndex", r.vm.ToValue(0), goja.FLAG_TRUE, goja.FLAG_FALSE, goja.FLAG_FALSE))
}

// reportRepairedFlags teaches RegExp.prototype the d and v flags.
func (r *Realm) reportRepairedFlags() {
	prototype := member(r.regExps.class, "prototype")

	r.wrapFunction(r.getterOf(prototype, "flags"), func(call goja.FunctionCall, original native) goja.Value {
		flags := original(call).String()
		repair := r.repairOf(call.This)
		if repair.unicodeSets {
			flags = strings.Replace(flags+"v", "yv", "vy", 1)
		}
		if repair.hasIndices {
			flags = "d" + flags
		}
		return r.vm.ToValue(flags)
	})
	r.wrapFunction(r.getterOf(prototype, "unicode"), func(call goja.FunctionCall, original native) goja.Value {
		if r.repairOf(call.This).unicodeSets {
			return booleanValue(false)
		}
		return original(call)
	})
	r.wrap(prototype, "toString", func(call goja.FunctionCall, _ native) goja.Value {
		object := call.This.ToObject(r.vm)
		var text goja.StringBuilder
		for _, name := range [...]string{"source", "flags"} {
			text.WriteRune('/')
			text.WriteString(toString(r.vm, property(object, name)))
		}
		return text.String()
	})
	r.wrap(prototype, "exec", func(call goja.FunctionCall, original native) goja.Value {
		repair := r.repairOf(call.This)
		if repair.unicodeSets && !leaveSurrogatePair(call.This.(*goja.Object), call.Argument(0)) {
			return goja.Null()
		}
		result := original(call)
		if match, ok := result.(*goja.Object); ok && repair.hasIndices {
			throwIf(match.Set("indices", r.matchIndices(match, repair)))
		}
		return result
	})
}

// leaveSurrogatePair moves lastIndex out of the middle of a character, and reports
// whether a match can follow. Without the u flag goja steps over an empty match by one
// code unit, and would then find the same match for ever.
func leaveSurrogatePair(regExp *goja.Object, input goja.Value) bool {
	text, isText := input.(goja.String)
	index, _ := integerOf(regExp.Get("lastIndex"))
	if !isText || index <= 0 || index >= int64(text.Length()) ||
		utf16.DecodeRune(rune(text.CharAt(int(index-1))), rune(text.CharAt(int(index)))) == utf8.RuneError {
		return true
	}
	if regExp.Get("sticky").ToBoolean() {
		throwIf(regExp.Set("lastIndex", 0))
		return false
	}
	throwIf(regExp.Set("lastIndex", index+1))
	return true
}
