// Command gonode runs Node.js programs.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/gonode/gonode"
	"github.com/gonode/gonode/internal/version"
)

// exitUsage is Node's code for a bad command line.
const exitUsage = 9

func main() {
	os.Exit(run(os.Args[1:]))
}

func run(arguments []string) int {
	line, err := parseCommandLine(arguments, os.Getenv("NODE_OPTIONS"))
	switch {
	case err != nil:
		fmt.Fprintln(os.Stderr, "gonode:", err)
		return exitUsage
	case line.has("help"):
		fmt.Print(helpText())
		return 0
	case line.has("version"):
		fmt.Printf("v%s (gonode %s)\n", version.Node, version.Gonode())
		return 0
	}

	keepHeapFloor()
	err = runProgram(line)
	if exit, ok := errors.AsType[*gonode.ExitError](err); ok {
		fmt.Fprint(os.Stderr, exit.Report)
		return exit.Code
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "gonode:", err)
		return 1
	}
	return 0
}

func runProgram(line commandLine) (err error) {
	source, evaluates := line.value("eval")
	hasScript := !evaluates && len(line.args) > 0 && line.args[0] != "-"
	if hasScript {
		if line.args[0], err = filepath.Abs(line.args[0]); err != nil {
			return err
		}
	}
	// The runtime is never closed: the process is about to end.
	runtime, err := gonode.New(gonode.Config{
		Args: line.args, ExecArgs: line.execArgs, Flags: line.flags, Env: os.Environ(),
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, OwnsProcess: true,
	})
	switch {
	case err != nil:
		return err
	case hasScript:
		return runtime.RunFile(line.args[0])
	case evaluates:
		return runtime.RunSource("[eval]", source, line.has("print"))
	}
	input, err := io.ReadAll(os.Stdin)
	if err != nil {
		return fmt.Errorf("reading the script: %w", err)
	}
	return runtime.RunSource("[stdin]", string(input), line.has("print"))
}
