package main

import (
	"fmt"
	"strings"
)

type option struct {
	name  string
	short string
	// value names the option's argument. It is empty for a switch, and in brackets
	// if it is optional.
	value string
	// help is empty for an option that is accepted but not listed.
	help string
}

// takesValue reports whether the option needs an argument.
func (o option) takesValue() bool { return o.value != "" && o.value[0] != '[' }

type optionGroup struct {
	title   string
	options []option
}

var optionGroups = []optionGroup{
	{"Running", []option{
		{"eval", "e", "CODE", "run CODE in place of a script"},
		{"print", "p", "", "like --eval, and print the result"},
		{"check", "c", "", "check the syntax, and run nothing"},
		{"run", "", "SCRIPT", "run a script of package.json"},
		{"interactive", "i", "", "start the REPL, even if stdin is no terminal"},
		{"env-file", "", "FILE", "set environment variables from FILE"},
		{"env-file-if-exists", "", "FILE", "the same, but FILE may be missing"},
		{"input-type", "", "TYPE", "treat --eval or stdin as commonjs or module"},
		{"require", "r", "MODULE", "require MODULE first"},
		{"import", "", "MODULE", "import MODULE first"},
		{"conditions", "C", "NAME", "add a condition for package exports"},
		{"preserve-symlinks", "", "", "do not resolve symbolic links in module paths"},
		{"preserve-symlinks-main", "", "", ""},
		{"expose-gc", "", "", ""},
		{"title", "", "TITLE", ""},
		{"enable-source-maps", "", "", "follow source maps in stack traces"},
		{"stack-trace-limit", "", "FRAMES", ""},
		{"max-old-space-size", "", "MIB", "end a script that holds more memory"},
		{"optimize", "", "MODE", "compile code that is hot (auto), none (off) or all (always)"},
		{"cpu-prof", "", "", "write a profile of the JavaScript, for DevTools"},
		{"cpu-prof-dir", "", "DIR", ""}, {"cpu-prof-name", "", "FILE", ""},
		{"heapsnapshot-signal", "", "SIGNAL", "write a snapshot of the heap on SIGNAL, for DevTools"},
	}},
	{"Testing", []option{
		{"test", "", "", "run the given test files, or all that are found"},
		{"test-name-pattern", "", "REGEXP", "run only tests whose name matches"},
		{"test-skip-pattern", "", "REGEXP", "leave out tests whose name matches"},
		{"test-only", "", "", "run only tests marked only"},
		{"test-reporter", "", "NAME", "spec, tap, dot, junit, lcov, or a module"},
		{"test-reporter-destination", "", "FILE", "where each reporter writes: stdout, stderr or a file"},
		{"test-update-snapshots", "", "", "write snapshots in place of comparing them"},
		{"experimental-test-coverage", "", "", "report the lines, branches and functions that ran"},
		{"test-coverage-include", "", "GLOB", "report only on these files"},
		{"test-coverage-exclude", "", "GLOB", "leave out these files, in place of the tests"},
		{"test-coverage-lines", "", "PERCENT", "fail if fewer lines ran; also -branches and -functions"},
		{"test-coverage-branches", "", "PERCENT", ""}, {"test-coverage-functions", "", "PERCENT", ""},
		{"experimental-test-module-mocks", "", "", ""},
		{"experimental-vm-modules", "", "", ""}, {"experimental-import-meta-resolve", "", "", ""},
		{"test-concurrency", "", "FILES", ""}, {"test-timeout", "", "MS", ""}, {"test-force-exit", "", "", ""},
	}},
	{supervisionGroup, []option{
		{"supervise", "", "", "restart after a crash, reload on SIGHUP, drain on SIGTERM, trace on SIGUSR1"},
		{"loops", "", "N|auto", "supervise N copies of the script, which share its ports"},
		{"watch", "", "", "reload when a file that was loaded changes"},
		{"metrics", "", "[HOST:]PORT", "supervise, and serve /metrics, /healthz and /readyz"},
		{"block-timeout", "", "TIME", "restart a server whose loop is blocked for so long (30s)"},
		{"drain-timeout", "", "TIME", "limit the wait for requests in flight (30s)"},
		{"start-timeout", "", "TIME", "limit the wait for a new loop to listen (30s)"},
		{"watch-preserve-output", "", "", ""},
	}},
	{"Network", []option{
		{"max-http-header-size", "", "BYTES", "limit the head of an HTTP message (16384)"},
		{"insecure-http-parser", "", "", "accept malformed HTTP"},
		{"dns-result-order", "", "ORDER", "verbatim, ipv4first or ipv6first"},
		{"use-env-proxy", "", "", "go by HTTP_PROXY, HTTPS_PROXY and NO_PROXY"},
		{"use-system-ca", "", "", "trust the system's certificates too"},
		{"tls-keylog", "", "FILE", "append TLS keys to FILE, for a packet analyser"},
		{"tls-min-v1.0", "", "", ""}, {"tls-min-v1.1", "", "", ""}, {"tls-min-v1.2", "", "", ""}, {"tls-min-v1.3", "", "", ""},
		{"tls-max-v1.2", "", "", ""}, {"tls-max-v1.3", "", "", ""},
		{"use-bundled-ca", "", "", ""}, {"no-use-system-ca", "", "", ""}, {"no-use-env-proxy", "", "", ""},
		{"no-network-family-autoselection", "", "", ""},
	}},
	{"Permissions", []option{
		{"permission", "", "", "forbid files, child processes and workers, except for:"},
		{"allow-fs-read", "", "PATH", "reading below PATH, or * for all"},
		{"allow-fs-write", "", "PATH", "writing below PATH, or * for all"},
		{"allow-child-process", "", "", "child processes"},
		{"allow-worker", "", "", "worker threads"},
		{"allow-addons", "", "", ""}, {"allow-wasi", "", "", ""}, {"allow-inspector", "", "", ""},
	}},
	{"Event loop", []option{
		{"event-loop", "", "KIND", "node, or browser for the HTML Standard's loop"},
		{"trace-phases", "", "", "print each turn, phase, callback, tick and microtask"},
		{"trace-file", "", "FILE", "write a trace: .json for Perfetto, or an .html page"},
		{"warn-blocked", "", "TIME", "print the stack of what holds the loop for TIME, such as 100ms"},
		{"why-alive", "", "", "on SIGUSR2 or an interrupt, list what keeps the process alive"},
		{"virtual-time", "", "", "let the clock jump whenever only timers remain"},
		{"explore", "", "[RUNS]", "rerun under the orders that Node could take (200); with --test, name flaky tests"},
		{"replay", "", "TOKEN", "run in an order that --explore found"},
		{"replay-log", "", "FILE", ""},
	}},
	{"Errors and warnings", []option{
		{"unhandled-rejections", "", "MODE", "throw, strict, warn, warn-with-error-code or none"},
		{"no-warnings", "", "", "print no warnings"},
		{"disable-warning", "", "CODE", "print no warnings of this code or type"},
		{"trace-warnings", "", "", "print the stack of each warning"},
		{"redirect-warnings", "", "FILE", "append warnings to FILE"},
		{"no-deprecation", "", "", "emit no deprecation warnings"},
		{"throw-deprecation", "", "", "throw deprecation warnings"},
		{"trace-deprecation", "", "", ""},
		{"pending-deprecation", "", "", ""},
	}},
	{"Information", []option{
		{"version", "v", "", "print the version"},
		{"help", "h", "", "print this text"},
	}},
}

func findOption(spelling string) (option, bool) {
	o, found := findInGroups(spelling)
	if name, long := strings.CutPrefix(spelling, "--"); long && !found {
		return findUnlisted(strings.ReplaceAll(name, "_", "-"))
	}
	return o, found
}

func findInGroups(spelling string) (option, bool) {
	for _, group := range optionGroups {
		for _, o := range group.options {
			if strings.ReplaceAll(spelling, "_", "-") == "--"+o.name || o.short != "" && spelling == "-"+o.short {
				return o, true
			}
		}
	}
	return option{}, false
}

func helpText() string {
	var text strings.Builder
	text.WriteString("Usage: gonode [options] [script | -e CODE | -] [arguments]\n")
	for _, group := range optionGroups {
		fmt.Fprintf(&text, "\n%s:\n", group.title)
		for _, o := range group.options {
			if o.help == "" {
				continue
			}
			spelling := "    --" + o.name
			if o.short != "" {
				spelling = "-" + o.short + ", --" + o.name
			}
			if o.value != "" {
				spelling += strings.Replace("="+o.value, "=[", "[=", 1)
			}
			fmt.Fprintf(&text, "  %-33s %s\n", spelling, o.help)
		}
	}
	return text.String()
}
