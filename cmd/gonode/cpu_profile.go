package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/dop251/goja"
)

// startCPUProfile samples the JavaScript of every thread, if --cpu-prof asks for
// that. The function it returns writes the profile, in pprof's format.
func startCPUProfile(line commandLine) (stop func(), err error) {
	if !line.has("cpu-prof") {
		return func() {}, nil
	}
	dir, _ := line.value("cpu-prof-dir")
	name, _ := line.value("cpu-prof-name")
	name = cmp.Or(name, fmt.Sprintf("CPU.%s.%d.pprof", time.Now().Format("20060102.150405"), os.Getpid()))
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, fmt.Errorf("--cpu-prof: %w", err)
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, fmt.Errorf("--cpu-prof: %w", err)
	}
	return func() {
		goja.StopProfile()
		if err := file.Close(); err != nil {
			fmt.Fprintln(os.Stderr, "gonode: --cpu-prof:", err)
		}
	}, goja.StartProfile(file)
}
