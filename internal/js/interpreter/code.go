package interpreter

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// A Code is a template in one runtime: how often it has run, and its optimised form.
//
// Most functions are made once. So the first closure that an expression makes has a Code of
// its own, which may rely on just where that closure's variables are. Any others share one.
type Code struct {
	*Template
	realm  *Realm
	script *scriptState

	// direct is set once there is optimised code that needs nothing around it.
	direct    Body
	runtime   *goja.Runtime // That of the realm, once direct is set.
	frameSize int
	program   *gojaabi.Program // Nil until it first runs.
	optimized Optimized
	coldRuns  int // How many calls and loop turns are left before it is hot.

	// Every closure of this code has knownScope so many levels out from its own. It may be nil.
	knownScope *gojaabi.Scope
	knownLevel int

	shared       []*Code // By child: nil, madeOnce or the code that later closures share.
	instanceRoom int     // For the objects that it constructs.
}

// A scriptState is what the functions of one run of a script have in common.
type scriptState struct {
	referrer        *goja.Object
	templateObjects map[*gojaabi.TemplateOperands]*goja.Object
}

var madeOnce = new(Code)

// Compiling is repaid after so many calls and loop turns. A long function takes more.
const hotAfter, instructionsPerRun = 40, 16

// Realm returns the realm that the code runs in.
func (c *Code) Realm() *Realm { return c.realm }

// KnownScope returns the scope that is so many levels out from that of the code's closures, if all have the same.
func (c *Code) KnownScope(level int) *gojaabi.Scope {
	if c.knownScope == nil || level < c.knownLevel {
		return nil
	}
	scope := c.knownScope
	for range level - c.knownLevel {
		scope = scope.Outer
	}
	return scope
}

func runningCode(m *Machine) *Code { return m.Running().Owner.(*Code) }

// codeFor returns the code for a new closure of a child, which is made in a scope.
func (c *Code) codeFor(child *Child, scope *gojaabi.Scope) *Code {
	if c.shared == nil {
		c.shared = make([]*Code, c.children)
	}
	existing := c.shared[child.index]
	if existing != nil && existing != madeOnce {
		return existing
	}

	code := &Code{Template: child.Template, realm: c.realm, script: c.script, knownScope: scope}
	if existing == nil {
		c.shared[child.index] = madeOnce // To keep that code would keep its scope.
		return code
	}
	for c.knownScope != nil && code.knownScope != c.knownScope {
		code.knownScope = code.knownScope.Outer
		code.knownLevel++
	}
	code.knownScope, c.shared[child.index] = c.knownScope, code
	return code
}

// warm counts a call or a loop's turn.
func (c *Code) warm() {
	if c.program == nil {
		c.prepared.Do(c.prepare)
		c.program = new(gojaabi.Program)
		c.program.Init(c.bytecode, c.instructions, c)
		c.coldRuns = hotAfter + c.bytecode.Len()/instructionsPerRun
		if c.realm.Optimizer.Always {
			c.coldRuns = 1
		}
	}
	c.coldRuns--
	if c.coldRuns == 0 && c.realm.Optimizer.Compile != nil {
		c.optimize()
	}
}

func (c *Code) optimize() {
	c.optimized = c.realm.Optimizer.Compile(c)
	if c.optimized != nil && !c.hasTry && !c.isCoroutine() {
		c.direct, c.frameSize = c.optimized.Body()
		c.runtime = c.realm.VM
	}
}
