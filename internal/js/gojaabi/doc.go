// Package gojaabi is the only way past goja's public API. It offers goja's machine,
// instructions, strings and object interface as opaque types, with operations that
// keep goja's invariants.
//
// It works on mirrors: types of ours with the layout of goja's private ones. [Check]
// compares each with the real one, and must succeed before anything else is used. What
// a layout cannot show, such as the order in which a call's operands are pushed, is a
// convention. Each is stated beside its test in conventions_test.go.
//
// Unless its comment says otherwise, a value belongs to the goroutine that runs its runtime.
package gojaabi
