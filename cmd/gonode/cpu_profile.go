package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gonode/gonode/internal/tools/cpuprofile"
)

// startCPUProfile samples the JavaScript of every thread, if --cpu-prof asks for
// that. The function it returns writes the profile, in the format of Chrome's DevTools.
func startCPUProfile(line commandLine) (stop func(), err error) {
	if !line.has("cpu-prof") {
		return func() {}, nil
	}
	dir, _ := line.value("cpu-prof-dir")
	name, _ := line.value("cpu-prof-name")
	name = cmp.Or(name, fmt.Sprintf("CPU.%s.%d.cpuprofile", time.Now().Format("20060102.150405"), os.Getpid()))
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, fmt.Errorf("--cpu-prof: %w", err)
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, fmt.Errorf("--cpu-prof: %w", err)
	}
	profile := cpuprofile.Start()
	return func() {
		if err := errors.Join(profile.Stop(file), file.Close()); err != nil {
			fmt.Fprintln(os.Stderr, "gonode: --cpu-prof:", err)
		}
	}, nil
}
