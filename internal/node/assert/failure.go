package assert

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"

	"github.com/gonode/gonode/jsbind"
)

//go:embed assertion_error.js
var errorSource string

var errorScript = jsbind.NewScript("node:internal/assert/assertion_error", errorSource)

// A failure describes an assertion that did not hold. Any field may be zero.
type failure struct {
	actual, expected value
	message          value  // the user's: text, or an error to throw instead
	generated        string // used without a message; by default the operator words one
	operator         string // by default the name of the assertion
	stackStart       value  // the function whose caller the stack begins with
	wording          string // the operator that words the message, if it is another
}

func (m *module) assertionError() *object {
	if m.errorClass == nil {
		m.errorClass = errorScript.Run(m.Realm, m.NewFunction("explain", 5, func(c jsbind.Call) value {
			custom := ""
			if c.Argument(3).ToBoolean() {
				custom = c.Argument(3).String()
			}
			return m.String(m.explain(c.Argument(0).String(), c.Argument(1), c.Argument(2), custom, c.Argument(4).String()))
		})).(*object)
	}
	return m.errorClass
}

// failed returns what a failed assertion throws.
func (m *module) failed(a assertion, f failure) value {
	if m.read.IsError(f.message) {
		return f.message
	}
	generated := jsbind.IsNullish(f.message) && f.generated != ""
	if generated {
		f.message = m.String(f.generated)
	}
	operator := m.String(cmp.Or(f.operator, a.operator))
	options := m.CreateObject(nil)
	jsbind.Define(options, "actual", jsbind.OrUndefined(f.actual))
	jsbind.Define(options, "expected", jsbind.OrUndefined(f.expected))
	jsbind.Define(options, "message", jsbind.OrUndefined(f.message))
	jsbind.Define(options, "operator", m.String(cmp.Or(f.wording, operator.String())))
	jsbind.Define(options, "stackStartFn", jsbind.OrUndefined(f.stackStart))
	jsbind.Define(options, "diff", m.String(cmp.Or(a.diff, "simple")))
	err := m.Construct(m.assertionError(), options)
	jsbind.Set(err, "operator", operator)
	if generated {
		jsbind.Set(err, "generatedMessage", m.Bool(true))
	}
	return err
}

// joinStacks continues a stack with the frames of an earlier error, leaving out
// the frames that both have.
func joinStacks(stack, earlier string) string {
	start := strings.Index(earlier, "\n    at")
	if start < 0 {
		return stack
	}
	lines, frames := strings.Split(stack, "\n"), strings.Split(earlier[start+1:], "\n")
	if shared := slices.IndexFunc(lines, func(line string) bool { return slices.Contains(frames, line) }); shared >= 0 {
		lines = lines[:shared]
	}
	return strings.Join(append(lines, frames...), "\n")
}

// withoutStack copies an error so that it is shown without its stack.
func (m *module) withoutStack(err *object, depth int) *object {
	const maxCauses = 100 // a chain of causes may be a cycle
	shown := m.CreateObject(err.Prototype())
	for _, key := range err.Keys() {
		jsbind.Define(shown, key, jsbind.Get(err, key))
	}
	jsbind.DefineHidden(shown, "message", jsbind.Get(err, "message"))
	if m.read.HasOwn(err, "cause") {
		cause := jsbind.Get(err, "cause")
		if m.read.IsError(cause) && depth < maxCauses {
			cause = m.withoutStack(cause.(*object), depth+1)
		}
		jsbind.DefineHidden(shown, "cause", cause)
	}
	return shown
}

// addCaller gives a failure that arose in a promise job, whose frames lead
// nowhere, those of the call that began the assertion.
func (m *module) addCaller(failure value, name string, caller *object) {
	if err, ok := failure.(*object); ok && err.Prototype() == m.assertionError().Get("prototype") {
		_, frames, _ := strings.Cut(jsbind.Get(caller, "stack").String(), "\n")
		jsbind.Set(err, "stack", m.String(jsbind.Get(err, "stack").String()+"\n    at async "+name+" (node:assert)\n"+frames))
	}
}
