package transform_test

import (
	"errors"
	"testing"

	"github.com/gonode/gonode/internal/js/transform"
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
