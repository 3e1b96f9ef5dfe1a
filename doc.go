// Package gonode runs Node.js programs inside a Go program.
//
// A [Runtime] is one JavaScript realm on its own event loop and goroutine. It can
// run a program to its end, or stay alive while Go calls into its modules:
//
//	rt, err := gonode.New(gonode.Config{Source: appFS})
//	defer rt.Close()
//	mod, err := rt.Import(ctx, "./app.mjs")
//	err = mod.Call(ctx, "total", &result, order)
//
// Every method may be called from any goroutine. The zero [Config] grants a script
// nothing, and nothing that a script does ends the process or touches another
// runtime. A [Pool] runs calls in parallel.
//
// [Limits] bound what each runtime uses, memory included.
package gonode
