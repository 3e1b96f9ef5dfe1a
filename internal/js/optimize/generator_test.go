package optimize_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
)

// A generator writes a random program that ends, and that prints all that it computes.
//
// Its rules are templates, in which a capital word stands for a random piece: EXPR, STMT, a
// BLOCK of statements, a VAR to assign to, a KEY, a FUNC that was defined earlier, or a FRESH name.
type generator struct {
	*rand.Rand
	depth     int
	functions int
	names     int
	suspends  string // "yield", "await" or "".
}

var (
	leaves = []string{
		"VAR", "VAR", "VAR", "VAR", "a", "b", "this", "0", "1", "2", "-1", "7", "0.5", "-0", "NaN", "2147483647", "4294967296", "9007199254740991",
		"''", "'x'", "'1'", "'length'", "'é'", "null", "undefined", "true", "false", "shared", "list", "bytes", "turn",
	}
	keys        = []string{"x", "y", "z", "x", "y", "length", "m", "valueOf"}
	expressions = []string{
		"(EXPR + EXPR)", "(EXPR - EXPR)", "(EXPR * EXPR)", "(EXPR / EXPR)", "(EXPR % EXPR)", "(EXPR | EXPR)", "(EXPR & EXPR)", "(EXPR ^ EXPR)",
		"(EXPR << EXPR)", "(EXPR >> EXPR)", "(EXPR >>> EXPR)", "(~EXPR)", "(- EXPR)", "(+ EXPR)", "(!EXPR)", "(typeof EXPR)", "(void EXPR)",
		"(EXPR < EXPR)", "(EXPR >= EXPR)", "(EXPR == EXPR)", "(EXPR === EXPR)", "(EXPR !== EXPR)", "(EXPR == null)", "(typeof EXPR === 'object')",
		"(EXPR && EXPR)", "(EXPR || EXPR)", "(EXPR ?? EXPR)", "(EXPR ? EXPR : EXPR)", "(EXPR, EXPR)", "`${EXPR}-${EXPR}`",
		"(VAR = EXPR)", "(VAR += EXPR)", "(VAR ||= EXPR)", "(VAR++)", "(--VAR)",
		"box(EXPR).KEY", "box(EXPR)[EXPR]", "(EXPR)?.KEY", "(EXPR)?.KEY?.[EXPR]", "box(EXPR).m?.(EXPR)", "shared.m(EXPR)",
		"(box(EXPR).KEY = EXPR)", "(box(EXPR)[index(EXPR)] = EXPR)", "(shared.KEY += EXPR)", "(list[index(EXPR)]++)", "(shared.KEY--)", "(bytes[index(EXPR)] ^= EXPR)",
		"(delete box(EXPR).KEY)", "('KEY' in box(EXPR))", "(EXPR instanceof Point)",
		"({})", "({ x: EXPR })", "({ x: EXPR, y: EXPR })", "({ y: EXPR, x: EXPR, m(k) { return super.x ?? k; } })", "({ ...box(EXPR), z: EXPR })",
		"({ get x() { return turn; }, set y(v) { log(v); } })", "({ __proto__: shared, z: EXPR })", "({ [index(EXPR)]: EXPR })", "({ valueOf() { log('valueOf'); return turn; } })",
		"[]", "[EXPR, , EXPR]", "[...list, EXPR]", "new Point(EXPR, EXPR)", "new Derived(EXPR)", "new Old(EXPR)", "new Derived(EXPR).hidden(EXPR)",
		"FUNC(EXPR, EXPR)", "FUNC(EXPR)", "FUNC(...list)", "FUNC.call(EXPR, EXPR)", "FUNC.bind(shared, EXPR)(EXPR)",
		"keep(() => VAR)", "(() => VAR++)()", "keep(EXPR)", "log(EXPR)",
		"Object.keys(box(EXPR)).length", "Object.freeze(own(EXPR))", "Object.assign({}, unlessGlobal(EXPR), unlessGlobal(EXPR))", "'xyzé'.charCodeAt(EXPR)", "list.push(EXPR)", "list.pop()",
		"list.map((v, i) => i + VAR)",
	}
	// These mention what only the function itself has, and not one within it.
	argumentUses = []string{"arguments.length", "arguments[index(EXPR)]", "FUNC.apply(this, arguments)", "[].slice.call(arguments)", "(arguments[0] = EXPR)"}
	statements   = []string{
		"log(EXPR);", "log(EXPR);", "VAR = EXPR;", "VAR = EXPR;", "EXPR;", "if (EXPR) BLOCK", "if (EXPR) BLOCK else BLOCK", "if (EXPR) return EXPR;",
		"for (let FRESH = 0; FRESH < 3; FRESH++) { keep(() => FRESH); if (EXPR) continue; STMT }",
		"for (var FRESH = 2; FRESH--; ) { STMT if (EXPR) break; }",
		"for (const FRESH of [EXPR, EXPR]) { log(FRESH); STMT }", "for (const FRESH of closing(2)) { STMT }",
		"for (const FRESH in own(EXPR)) { log(FRESH); STMT }",
		"{ const { x: FRESH = EXPR, ...others } = box(EXPR); log(FRESH, others); }", "{ const [FRESH, ...others] = [EXPR, EXPR]; log(FRESH, others); }",
		"[VAR, VAR = EXPR] = closing(3);", "{ log(keep(() => FRESH), EXPR); let FRESH = EXPR; STMT }", "{ if (EXPR) log(FRESH); let FRESH = EXPR; }",
		"switch (EXPR) { case 0: STMT case 1: STMT break; case 'x': case 2: STMT default: STMT case 7: log(7); }",
		"switch (index(EXPR)) { case 0: let FRESH = EXPR; break; case 1: log(FRESH); case 2: case 3: STMT }",
		"try BLOCK catch (FRESH) { log(FRESH); STMT }", "try BLOCK finally BLOCK", "try BLOCK catch BLOCK finally { log('finally'); }", "if (EXPR) throw EXPR;",
		"if (turn === 55) Point.prototype.KEY = EXPR;", "if (turn === 60) delete Point.prototype.KEY;", "if (turn === 50) Object.setPrototypeOf(Old.prototype, own(EXPR));",
		"if (turn === 58) Object.defineProperty(Point.prototype, 'z', { get: () => 9, set: log, configurable: true });", "if (turn === 62) Object.freeze(shared);",
	}

	piece = regexp.MustCompile(`\b(EXPR|STMT|BLOCK|VAR|KEY|FUNC|FRESH)\b`)
)

func (g *generator) pick(choices []string) string { return choices[g.IntN(len(choices))] }

func (g *generator) expand(template string) string {
	g.depth++
	defer func() { g.depth-- }()
	g.names++
	fresh := fmt.Sprint("n", g.names)

	return piece.ReplaceAllStringFunc(template, func(name string) string {
		switch name {
		case "EXPR":
			return g.expression()
		case "STMT":
			return g.statement()
		case "BLOCK":
			return g.expand("{ STMT STMT }")
		case "VAR":
			return g.pick([]string{"a", "b", "u", "v", "w", "outer"})
		case "KEY":
			return g.pick(keys)
		case "FUNC":
			return fmt.Sprint("f", g.IntN(g.functions))
		}
		return fresh
	})
}

func (g *generator) expression() string {
	switch {
	case g.IntN(7) < g.depth:
		return g.expand(g.pick(leaves))
	case g.suspends != "" && g.IntN(6) == 0:
		return g.expand("(" + g.suspends + " EXPR)")
	case g.IntN(40) == 0:
		return g.expand(g.pick(argumentUses))
	}
	return g.expand(g.pick(expressions))
}

func (g *generator) statement() string {
	if g.IntN(7) < g.depth {
		return g.expand("log(VAR, EXPR);")
	}
	return g.expand(g.pick(statements))
}

// generate returns the body of a function that takes the names which harness.js defines.
func generate(seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), functions: 1}
	var program strings.Builder
	program.WriteString("function f0(a) { return a; }\n")

	for ; g.functions < 6; g.functions++ {
		parameters, directive := g.pick([]string{"a, b", "a, b", "a, b = 3", "a, ...b"}), ""
		if parameters == "a, b" {
			directive = g.pick([]string{"", "'use strict';"})
		}
		g.suspends = g.pick([]string{"", "", "", "yield", "await"})
		keyword := map[string]string{"": "function", "yield": "function*", "await": "async function"}[g.suspends]
		body := g.expand("var u = a; let v = b, w;\n  STMT\n  STMT\n  STMT\n  return EXPR;")
		fmt.Fprintf(&program, "%s f%d(%s) { %s %s }\n", keyword, g.functions, parameters, directive, body)
	}
	return program.String() + "exercise([f1, f2, f3, f4, f5]);\n"
}
