// Command bench compares gonode with whichever other runtimes are installed: in
// callback order, in speed and in memory. Run it from the project's root:
//
//	go run ./bench [-only REGEXP] [-runs N] [NAME=COMMAND ...]
//
// It builds gonode, and finds node, bun and deno on the PATH unless they are named.
// The programs in bench/packages make a second table, once npm has installed their packages
// there. Those in bench/wide, one for each way of using a module, make a third.
// Servers need wrk and taskset, and the comparison with libuv needs cc and libuv.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A runtime is a command that runs a script.
type runtime struct {
	name    string
	command []string
}

func main() {
	only := flag.String("only", "", "run the programs whose names match this")
	runs := flag.Int("runs", 3, "runs of each program, of which the median counts")
	baseline := flag.String("goja_nodejs", "", "run this script on goja_nodejs's event loop, and exit")
	flag.Parse()
	log.SetFlags(0)
	if *baseline != "" {
		runOnGojaNodejs(*baseline)
		return
	}
	if err := compare(*only, *runs, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func compare(only string, runs int, named []string) error {
	wanted, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "gonode-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	runtimes, err := findRuntimes(scratch, named)
	if err != nil {
		return err
	}

	headline := newTable(runtimes, wanted, runs)
	if wanted.MatchString("order") {
		headline.addRow(orderRow(runtimes)...)
	}
	headline.measure(headlineWorkloads())
	if err := headline.print(); err != nil {
		return err
	}

	if err := comparePackages(scratch, runtimes, wanted, runs); err != nil {
		return err
	}

	// There are many of these, so only gonode and the reference run them.
	wide := newTable(runtimes[:min(2, len(runtimes))], wanted, runs)
	wide.measure(wideWorkloads())
	wide.addMean()
	if err := wide.print(); err != nil || !wanted.MatchString("libuv") {
		return err
	}
	return compareWithLibuv(scratch)
}

// comparePackages takes goja alone as the reference.
func comparePackages(scratch string, runtimes []runtime, wanted *regexp.Regexp, runs int) error {
	workloads, err := packageWorkloads(scratch)
	if err != nil {
		return err
	}
	packages := newTable(runtimes, wanted, runs)
	packages.reference = max(0, slices.IndexFunc(runtimes, func(rt runtime) bool { return rt.name == "goja_nodejs" }))
	packages.measure(workloads)
	packages.addMean()
	return packages.print()
}

// findRuntimes returns gonode, then Node if there is one, then the others.
func findRuntimes(scratch string, named []string) ([]runtime, error) {
	gonode := filepath.Join(scratch, "gonode")
	build := exec.Command("go", "build", "-o", gonode, "./cmd/gonode")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	if err := build.Run(); err != nil {
		return nil, fmt.Errorf("building gonode: %w", err)
	}
	self, err := os.Executable()
	runtimes := []runtime{
		{"gonode", []string{gonode}}, {"node", []string{"node"}}, {"bun", []string{"bun"}},
		{"deno", []string{"deno", "run", "--allow-all"}}, {"goja_nodejs", []string{self, "-goja_nodejs"}},
	}
	for _, argument := range named {
		name, command, _ := strings.Cut(argument, "=")
		if i := slices.IndexFunc(runtimes, func(rt runtime) bool { return rt.name == name }); i >= 0 {
			runtimes[i].command = strings.Fields(command)
		} else {
			runtimes = append(runtimes, runtime{name, strings.Fields(command)})
		}
	}
	return slices.DeleteFunc(runtimes, func(rt runtime) bool { return len(rt.command) == 0 || !installed(rt.command[0]) }), err
}

func installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}
