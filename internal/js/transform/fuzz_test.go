package transform_test

import (
	"errors"
	"testing"

	"github.com/gonode/gonode/internal/js/transform"
	"github.com/gonode/gonode/internal/lib/coverage"
)

func FuzzRewritingGivesCodeOrASyntaxError(f *testing.F) {
	for _, seed := range []string{
		`import a, { b as c } from "m" with { type: "json" }; export * as d from "n"; export default class { x = a(c) }`,
		"export const { a, b: [c] } = await import(`x${import.meta.url}`); export { a as 'z' }",
		`async function* f() { l: for await (using x of y) { yield* /[[a]--b]/v; continue l } }`,
		`{ function g() { return new.target } } exports.a = 1; module.exports = { ...require("b"), c }`,
		`import {`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file := transform.File{Name: "fuzz.js", Text: text}
		transform.CommonJSExports(text)
		_, moduleErr := transform.ESModule(file)
		_, functionErr := transform.Function(file, "exports")
		_, scriptErr := transform.Script(file)
		for _, err := range []error{moduleErr, functionErr, scriptErr} {
			if _, ok := errors.AsType[*transform.SyntaxError](err); err != nil && !ok {
				t.Errorf("got %#v, want a SyntaxError", err)
			}
		}
	})
}

func FuzzCountersChangeNoOutcome(f *testing.F) {
	for _, seed := range []string{
		"a: for (let b of c) { if (b) break a; else do x++; while (y) } switch (z) { case 1: default: return }",
		"export default async function* () { try { yield await a?.b?.(...c) ?? new D() } catch { throw e } finally {} }",
		"class A { b; static { c ? d : e } [f] = () => g || h`${i}` } x = {} / 1 && 2 / 3",
		"enum A { b } namespace C { export const d = <T,>(e: T) => e! / 2 || (f as G) / 3 }",
	} {
		f.Add(seed, false)
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, text string, typed bool) {
		plain := transform.File{Name: "fuzz.js", Text: text, TypeScript: typed}
		counted := plain
		counted.Coverage = new(coverage.Recording)
		outcomes := func(file transform.File) [2]bool {
			_, moduleErr := transform.ESModule(file)
			_, functionErr := transform.Function(file)
			return [2]bool{moduleErr == nil, functionErr == nil}
		}
		if want, got := outcomes(plain), outcomes(counted); got != want {
			t.Errorf("compiles as a module and as a function: got %v, want %v", got, want)
		}
		for _, script := range counted.Coverage.Scripts() {
			for i := range script.Counts {
				script.Counts[i] = int64(i % 3)
			}
		}
		counted.Coverage.Take(func(name string) string { return name })
	})
}
