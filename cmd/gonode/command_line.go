package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gonode/gonode"
)

type commandLine struct {
	flags    map[string][]string
	execArgs []string // the options, as they were typed
	args     []string // the script and its arguments
}

func (c commandLine) has(name string) bool { return len(c.flags[name]) > 0 }

func (c commandLine) value(name string) (string, bool) {
	values := c.flags[name]
	if len(values) == 0 {
		return "", false
	}
	return values[len(values)-1], true
}

func parseCommandLine(arguments []string, nodeOptions string) (commandLine, error) {
	line := commandLine{flags: map[string][]string{}}
	words, err := splitNodeOptions(nodeOptions)
	if err == nil {
		_, err = line.readOptions(words)
	}
	if err == nil && (line.has("eval") || line.has("print") || line.has("help") || line.has("version")) {
		err = errors.New("--eval, --print, --help and --version are not allowed")
	}
	if err != nil {
		return line, fmt.Errorf("NODE_OPTIONS: %w", err)
	}

	used, err := line.readOptions(arguments)
	if err != nil {
		return line, err
	}
	line.execArgs, line.args = arguments[:used], arguments[used:]
	if len(line.args) > 0 && line.args[0] == "--" {
		line.args = line.args[1:]
	}
	for name := range line.flags {
		if strings.HasPrefix(name, "allow-") && !line.has("permission") {
			return line, fmt.Errorf("--%s needs --permission", name)
		}
	}
	modes := []string{"throw", "strict", "warn", "warn-with-error-code", "none"}
	if mode, given := line.value("unhandled-rejections"); given && !slices.Contains(modes, mode) {
		return line, errors.New("invalid value for --unhandled-rejections")
	}
	return line, line.checkLoopOptions()
}

// readOptions records the options at the start of words, and returns how many
// words they took.
func (c commandLine) readOptions(words []string) (used int, err error) {
	for used < len(words) && strings.HasPrefix(words[used], "-") && words[used] != "-" && words[used] != "--" {
		spelling, value, joined := strings.Cut(words[used], "=")
		used++
		if spelling == "-pe" {
			spelling = "-p"
		}
		o, known := findOption(spelling)
		if !known {
			return used, fmt.Errorf("bad option: %s", spelling)
		}
		if o.name == "print" && (joined || used < len(words) && !isOptionName(words[used])) {
			c.flags["print"] = []string{""}
			o, _ = findOption("--eval")
		}
		if o.takesValue() && !joined {
			if used == len(words) {
				return used, fmt.Errorf("%s requires an argument", spelling)
			}
			value = words[used]
			used++
		}
		c.flags[o.name] = append(c.flags[o.name], value)
	}
	return used, nil
}

// parseWorkerFlags reads the execArgv of a Worker, where options that concern the
// whole process have no place.
func parseWorkerFlags(words []string) (map[string][]string, error) {
	line := commandLine{flags: map[string][]string{}}
	for rest := words; len(rest) > 0; {
		used, err := line.readOptions(rest)
		if err != nil {
			return nil, errors.New(strings.TrimPrefix(err.Error(), "bad option: "))
		}
		rest = rest[min(used+1, len(rest)):]
	}
	for _, name := range []string{"title", "help", "version", "expose-gc"} {
		if line.has(name) {
			return nil, errors.New("--" + name)
		}
	}
	return line.flags, nil
}

func isOptionName(word string) bool {
	spelling, _, _ := strings.Cut(word, "=")
	_, known := findOption(spelling)
	return known
}

// splitNodeOptions splits at spaces, except inside double quotes, where a
// backslash escapes the next character.
func splitNodeOptions(text string) ([]string, error) {
	var words []string
	var word []byte
	quoted := false
	for i := 0; i <= len(text); i++ {
		switch {
		case i == len(text) || text[i] == ' ' && !quoted:
			if len(word) > 0 {
				words, word = append(words, string(word)), nil
			}
		case text[i] == '"':
			quoted = !quoted
		case text[i] == '\\' && quoted && i+1 < len(text):
			i++
			word = append(word, text[i])
		default:
			word = append(word, text[i])
		}
	}
	if quoted {
		return nil, errors.New("unterminated string")
	}
	return words, nil
}

// permissions follows Node's model, which leaves the network and the environment open.
func (c commandLine) permissions(hasScript bool) gonode.Permissions {
	allowed := gonode.AllowAll()
	if c.has("permission") {
		allowed.Read, allowed.Write = c.flags["allow-fs-read"], c.flags["allow-fs-write"]
		allowed.ChildProcesses, allowed.Workers = c.has("allow-child-process"), c.has("allow-worker")
		if hasScript {
			allowed.Read = append(slices.Clip(allowed.Read), c.args[0])
		}
	}
	return allowed
}
