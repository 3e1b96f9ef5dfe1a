package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gonode/gonode"
	"github.com/gonode/gonode/internal/tools/explore"
)

const (
	// exitUnexplored is the code of a search that could not be made. 0 and 1 are results.
	exitUnexplored = 2
	// runLimit is the real time that one run may take, and outputLimit what it may print.
	runLimit    = 30 * time.Second
	outputLimit = 16 << 20
)

var errEndless = fmt.Errorf("did not end within %v and %d MB of output", runLimit, outputLimit>>20)

// runExplorer searches with a process for each run, so that every option, signal and
// exit acts as it does without --explore.
func runExplorer(line commandLine) int {
	report, err := search(line)
	if err != nil {
		fmt.Fprintln(os.Stderr, "gonode: --explore:", err)
		return exitUnexplored
	}
	printReport(os.Stdout, report)
	return min(len(report.Outcomes)-1, 1)
}

func search(line commandLine) (report explore.Report, err error) {
	var source []byte
	if !line.has("eval") && (len(line.args) == 0 || line.args[0] == "-") {
		source, err = io.ReadAll(os.Stdin)
		if err != nil {
			return report, err
		}
	}
	script := explored{args: slices.Concat(line.inheritedArgs(), []string{"--"}, line.args), input: source}
	first := true
	return explore.Search(line.exploredRuns(), func(token string) (explore.Run, error) {
		run, err := script.run(token)
		if first && run.Log.Stuck {
			return run, errors.New("the program never ends: it waits for connections or data that nothing sends")
		}
		first = false
		return run, err
	})
}

func (c commandLine) exploredRuns() int {
	limit, _ := c.value("explore")
	runs, _ := strconv.Atoi(limit) // It is a number, or empty.
	return cmp.Or(runs, explore.DefaultRuns)
}

// explored is a program that is run once for each token. A nil env is this process's.
type explored struct {
	args, env []string
	input     []byte
}

func (e explored) run(token string) (run explore.Run, err error) {
	self, err := os.Executable()
	if err != nil {
		return run, err
	}
	log, err := os.CreateTemp("", "gonode-explore")
	if err != nil {
		return run, err
	}
	defer os.Remove(log.Name())
	defer log.Close()

	ctx, cancel := context.WithTimeout(context.Background(), runLimit)
	defer cancel()
	output := limitedOutput{overflow: cancel}
	child := exec.CommandContext(ctx, self, append([]string{"--replay=" + token, "--replay-log=" + log.Name()}, e.args...)...)
	child.Env, child.WaitDelay = e.env, time.Second
	child.Stdin, child.Stdout, child.Stderr = bytes.NewReader(e.input), &output, &output
	err = child.Run()
	switch {
	case ctx.Err() != nil:
		run.Output = string(output.text)
		return run, fmt.Errorf("the run with --replay=%s %w", token, errEndless)
	case child.ProcessState == nil:
		return run, err
	}

	// Warnings carry the process id, which is no difference in order.
	run.Output = strings.ReplaceAll(string(output.text), fmt.Sprintf("(node:%d)", child.Process.Pid), "(node:PID)")
	run.Code = child.ProcessState.ExitCode()
	if run.Code == 1 && strings.Count(run.Output, "\n") == 1 && strings.HasSuffix(run.Output, "(MODULE_NOT_FOUND)\n") {
		return run, errors.New(strings.TrimSpace(run.Output)) // There is no script to explore.
	}
	recorded, err := os.ReadFile(log.Name())
	switch {
	case err != nil:
		return run, err
	case len(recorded) == 0: // A signal ended the run.
		run.Log.Truncated = true
		return run, nil
	}
	return run, json.Unmarshal(recorded, &run.Log)
}

type limitedOutput struct {
	text     []byte
	overflow func()
}

func (o *limitedOutput) Write(data []byte) (int, error) {
	if len(o.text) > outputLimit {
		o.overflow()
	} else {
		o.text = append(o.text, data...)
	}
	return len(data), nil
}

// saveChoices is the other end of explored.run.
func saveChoices(line commandLine, runtime *gonode.Runtime) {
	if path, given := line.value("replay-log"); given {
		recorded, err := json.Marshal(runtime.Choices())
		err = errors.Join(err, os.WriteFile(path, recorded, 0o600))
		if err != nil {
			fmt.Fprintln(os.Stderr, "gonode:", err)
		}
	}
}

func printReport(out io.Writer, report explore.Report) {
	for i, outcome := range report.Outcomes {
		fmt.Fprintf(out, "Outcome %d (%d of %s): --replay=%s\n", i+1, outcome.Runs, count(report.Runs, "run"), outcome.Token)
		if outcome.Difference != "" {
			fmt.Fprintf(out, "  because %s\n", outcome.Difference)
		}
		for line := range strings.Lines(outcome.Output) {
			fmt.Fprintf(out, "  │ %s\n", strings.TrimSuffix(line, "\n"))
		}
		if outcome.Code != 0 {
			fmt.Fprintf(out, "  exit code %d\n", outcome.Code)
		}
		fmt.Fprintln(out)
	}

	fmt.Fprintf(out, "%s in %s, %s.\n", count(len(report.Outcomes), "outcome"), count(report.Runs, "run"), coverageOf(report))
	for _, caveat := range caveatsOf(report) {
		fmt.Fprintln(out, caveat)
	}
}

func coverageOf(report explore.Report) string {
	switch {
	case !report.Complete:
		return "only a sample of the orders; --explore=RUNS tries more"
	case report.Uncontrolled:
		return "only a sample of the orders"
	}
	return "covering every order"
}

func caveatsOf(report explore.Report) (caveats []string) {
	if report.Uncontrolled {
		caveats = append(caveats, "The program waits for outside sockets, child processes or threads, whose timing was not varied.")
	}
	if report.Unstable {
		caveats = append(caveats, "One order gave different results, so something else varies too, and tokens may not replay.")
	}
	return caveats
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
