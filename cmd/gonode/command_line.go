package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gonode/gonode"
)

type commandLine struct {
	flags    map[string][]string
	execArgs []string // the options, as they were typed
	args     []string // the script and its arguments
	envFiles []envFile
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
	if err != nil {
		return line, fmt.Errorf("NODE_OPTIONS: %w", err)
	}
	for name := range line.flags {
		if commandLineOnly(name) {
			return line, fmt.Errorf("--%s is not allowed in NODE_OPTIONS", name)
		}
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
	_, err = line.supervision()
	return line, errors.Join(err, line.validate(), line.checkLoopOptions())
}

var optimizations = map[string]gonode.Optimization{"auto": gonode.OptimizeAuto, "off": gonode.OptimizeOff, "always": gonode.OptimizeAlways}

func (c commandLine) validate() error {
	for name, choices := range map[string][]string{
		"unhandled-rejections": {"throw", "strict", "warn", "warn-with-error-code", "none"},
		"input-type":           {"commonjs", "module", "commonjs-typescript", "module-typescript"},
		"optimize":             slices.Sorted(maps.Keys(optimizations)),
	} {
		if value, given := c.value(name); given && !slices.Contains(choices, value) {
			return fmt.Errorf("invalid value for --%s: use one of %s", name, strings.Join(choices, ", "))
		}
	}
	for _, name := range []string{"test-concurrency", "test-timeout", "stack-trace-limit", "max-old-space-size"} {
		if value, given := c.value(name); given && (value == "" || strings.Trim(value, "0123456789") != "") {
			return fmt.Errorf("invalid value for --%s: use a whole number", name)
		}
	}
	for _, pair := range [][2]string{{"check", "eval"}, {"test", "eval"}, {"test", "check"}, {"test", "interactive"}} {
		if c.has(pair[0]) && c.has(pair[1]) {
			return fmt.Errorf("either --%s or --%s can be used, not both", pair[0], pair[1])
		}
	}
	return nil
}

// readOptions records the options at the start of words, and returns how many
// words they took.
func (c *commandLine) readOptions(words []string) (used int, err error) {
	for used < len(words) && strings.HasPrefix(words[used], "-") && words[used] != "-" && words[used] != "--" {
		spelling, value, joined := strings.Cut(words[used], "=")
		used++
		if spelling == "-pe" {
			spelling = "-p"
		}
		o, known := findOption(spelling)
		if !known {
			return used, fmt.Errorf("bad option: %s%s", spelling, suggestion(spelling))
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
		if strings.HasPrefix(o.name, "env-file") {
			c.envFiles = append(c.envFiles, envFile{path: value, optional: o.name != "env-file"})
		}
		delete(c.flags, opposite(o.name))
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
			reason, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "bad option: "), " (")
			return nil, errors.New(reason)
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
