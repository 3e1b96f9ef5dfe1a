package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A sample is one measurement. Lower is better, and the output must be Node's.
type sample struct {
	cost   float64
	output string
	note   string
}

type workload struct {
	name, unit string
	repeats    int // multiplies the number of runs
	measure    func(rt runtime) (sample, error)
}

func programsIn(pattern string, visit func(name, path string)) {
	paths, _ := filepath.Glob(pattern) // The patterns are valid.
	for _, path := range paths {
		visit(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), path)
	}
}

func headlineWorkloads() (all []workload) {
	programsIn("bench/scripts/*.?js", func(name, path string) {
		w := script(name, path)
		if strings.HasPrefix(name, "start") {
			w.repeats = 10
		}
		all = append(all, w)
	})
	if installed("wrk") && installed("taskset") {
		programsIn("bench/servers/*.?js", func(name, path string) {
			all = append(all, workload{name, "us", 1, func(rt runtime) (sample, error) { return loadServer(rt, path) }})
		})
	}
	for _, connections := range []int{0, 10_000} {
		all = append(all, workload{fmt.Sprint("memory-", connections), "MiB", 1, func(rt runtime) (sample, error) {
			return residentMemory(rt, connections)
		}})
	}
	return all
}

func wideWorkloads() (all []workload) {
	programsIn("bench/wide/*.?js", func(name, path string) { all = append(all, withoutStartUp(script("wide/"+name, path))) })
	return all
}

func script(name, path string) workload {
	return workload{name, "ms", 1, func(rt runtime) (sample, error) { return timeScript(rt, path) }}
}

func command(ctx context.Context, words ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	packages, _ := filepath.Abs("apps/node_modules")
	cmd.Env = append(os.Environ(), "NO_COLOR=1", "NODE_PATH="+packages)
	cmd.WaitDelay = time.Second
	return cmd
}

func runScript(rt runtime, path string, limit time.Duration) (output string, ended *os.ProcessState, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	cmd := command(ctx, slices.Concat(rt.command, []string{path})...)
	printed, err := cmd.Output()
	return string(printed), cmd.ProcessState, err
}

func timeScript(rt runtime, path string) (sample, error) {
	start := time.Now()
	output, _, err := runScript(rt, path, time.Minute)
	return sample{cost: 1e3 * time.Since(start).Seconds(), output: output}, err
}

// cpuOfScript counts the time of all its threads.
func cpuOfScript(rt runtime, path string) (sample, error) {
	output, ended, err := runScript(rt, path, time.Minute)
	if err != nil {
		return sample{}, err
	}
	return sample{cost: 1e3 * (ended.UserTime() + ended.SystemTime()).Seconds(), output: output}, nil
}

// withoutStartUp takes the time of a script that does nothing off each of a workload's.
func withoutStartUp(w workload) workload {
	measure := w.measure
	w.measure = func(rt runtime) (sample, error) {
		idle, idleErr := timeScript(rt, "bench/scripts/start-hello.cjs")
		busy, err := measure(rt)
		busy.cost -= idle.cost
		return busy, errors.Join(idleErr, err)
	}
	return w
}

// orderRow counts the callback-order cases that each runtime gets right.
func orderRow(runtimes []runtime) []string {
	cells := []string{"order"}
	for _, rt := range runtimes {
		passed, total := 0, 0
		programsIn("cmd/gonode/testdata/order/*.?js", func(name, path string) {
			want, _ := os.ReadFile(filepath.Join(filepath.Dir(path), name+".out"))
			output, ended, _ := runScript(rt, path, 5*time.Second)
			total++
			if fmt.Sprintf("%s[exit %d]\n", output, ended.ExitCode()) == string(want) {
				passed++
			}
		})
		cells = append(cells, fmt.Sprintf("%d of %d", passed, total))
	}
	return append(cells, "")
}
