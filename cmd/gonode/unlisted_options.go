package main

import (
	"slices"
	"strings"

	"github.com/gonode/gonode/internal/lib/diff"
)

// Options that people have in their package.json, and that need nothing of us. A
// name that ends in "=" takes a value.
const (
	// defaultOptions ask for what gonode does anyway.
	defaultOptions = `experimental-abortcontroller experimental-detect-module experimental-fetch
		experimental-global-customevent experimental-global-navigator experimental-global-webcrypto
		experimental-json-modules experimental-modules experimental-repl-await
		experimental-require-module experimental-specifier-resolution= experimental-strip-types
		experimental-top-level-await experimental-transform-types experimental-websocket experimental-worker
		es-module-specifier-resolution= require-module strip-types async-context-frame harmony
		harmony-top-level-await openssl-legacy-provider no-addons no-experimental-sqlite no-experimental-wasi
		experimental-wasi-unstable-preview1 experimental-sqlite napi-modules trace-uncaught force-async-hooks-checks http-parser= jitless`

	// tuningOptions adjust V8, which is not here.
	tuningOptions = `max-old-space-size-percentage= max-semi-space-size= min-semi-space-size=
		max-heap-size= initial-heap-size= initial-old-space-size= stack-size= gc-interval= v8-pool-size=
		optimize-for-size opt lazy sparkplug maglev turbofan always-turbofan use-idle-notification gc-global
		turbo-fast-api-calls trace-gc trace-opt trace-deopt perf-basic-prof perf-prof interpreted-frames-native-stack
		huge-max-old-generation-size use-largepages= async-stack-traces`
)

// findInList looks a name up in one of the lists above.
func findInList(list, name string) (option, bool) {
	for entry := range strings.FieldsSeq(list) {
		switch entry {
		case name:
			return option{name: name}, true
		case name + "=":
			return option{name: name, value: "VALUE"}, true
		}
	}
	return option{}, false
}

// findUnlisted finds an option that is in no group: one of the lists above, or the
// opposite of a switch.
func findUnlisted(name string) (option, bool) {
	if o, found := findInList(defaultOptions+" "+tuningOptions, name); found {
		return o, true
	}
	o, found := findInGroups("--" + opposite(name))
	if !found {
		o, found = findInList(tuningOptions, opposite(name))
	}
	return option{name: name}, found && o.value == ""
}

// opposite adds or removes a switch's "no-".
func opposite(name string) string {
	if positive, negated := strings.CutPrefix(name, "no-"); negated {
		return positive
	}
	return "no-" + name
}

// ignoredOptions lists the given options that tune V8.
func (c commandLine) ignoredOptions() (ignored []string) {
	for name := range c.flags {
		if _, tunes := findInList(tuningOptions, strings.TrimPrefix(name, "no-")); tunes {
			ignored = append(ignored, "--"+name)
		}
	}
	slices.Sort(ignored)
	return ignored
}

// optionNames lists every option's long name.
func optionNames() []string {
	names := strings.Fields(strings.ReplaceAll(defaultOptions+" "+tuningOptions, "=", ""))
	for _, group := range optionGroups {
		for _, o := range group.options {
			names = append(names, o.name)
		}
	}
	return names
}

// commandLineOnly reports whether NODE_OPTIONS may not hold an option.
func commandLineOnly(name string) bool {
	return isSupervisionOption(name) || slices.Contains([]string{
		"eval", "print", "check", "interactive", "test", "run", "env-file", "env-file-if-exists", "help", "version",
	}, name)
}

// environmentOptions lists the spellings that NODE_OPTIONS may hold.
func environmentOptions() (spellings []string) {
	for _, name := range slices.DeleteFunc(optionNames(), commandLineOnly) {
		spellings = append(spellings, "--"+name)
		o, _ := findOption("--" + name)
		if o.short != "" {
			spellings = append(spellings, "-"+o.short)
		}
		if _, negates := findOption("--" + opposite(name)); negates {
			spellings = append(spellings, "--"+opposite(name))
		}
	}
	return spellings
}

// suggestion says what to do about an unknown option, or is empty.
func suggestion(spelling string) string {
	typed := strings.ToLower(strings.TrimLeft(spelling, "-"))
	switch {
	case strings.HasPrefix(typed, "inspect"):
		return " (gonode has no debugger)"
	case typed == "loader", typed == "experimental-loader":
		return " (call module.register from a file given to --import)"
	}
	best, least := "", min(len(typed)/2, 4)+1
	for _, name := range optionNames() {
		// A near miss that means the reverse is no help.
		if distance := editDistance(typed, name); distance < least && name != opposite(typed) {
			best, least = name, distance
		}
	}
	if best == "" {
		return ""
	}
	return " (did you mean --" + best + "?)"
}

// editDistance counts the insertions and deletions that turn a into b. A wrong letter, or
// two in the wrong order, is one of each.
func editDistance(a, b string) int {
	return 2*len(diff.Edits(len(a), len(b), func(i, j int) bool { return a[i] == b[j] })) - len(a) - len(b)
}
