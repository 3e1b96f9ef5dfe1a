package main

import (
	"fmt"
	"log"
	"os"

	"github.com/dop251/goja"
	"github.com/dop251/goja_nodejs/console"
	"github.com/dop251/goja_nodejs/eventloop"
	"github.com/dop251/goja_nodejs/require"
)

// runOnGojaNodejs runs a script as a Go program that embeds goja usually does.
func runOnGojaNodejs(path string) {
	source, err := os.ReadFile(path)
	if err != nil {
		log.Fatal(err)
	}
	printLine := func(text string) { fmt.Println(text) }
	registry := require.NewRegistry()
	registry.RegisterNativeModule(console.ModuleName, console.RequireWithPrinter(console.StdPrinter{StdoutPrint: printLine, StderrPrint: printLine}))
	eventloop.NewEventLoop(eventloop.WithRegistry(registry)).Run(func(vm *goja.Runtime) {
		if _, err := vm.RunScript(path, string(source)); err != nil {
			log.Fatal(err)
		}
	})
}
