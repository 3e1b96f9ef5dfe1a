package tty

import (
	"slices"
	"strings"

	"github.com/gonode/gonode/jsbind"
)

// Colour depths, in bits.
const (
	monochrome = 1
	colors16   = 4
	colors256  = 8
	trueColor  = 24
)

// variables finds an environment variable.
type variables func(name string) (value string, set bool)

// colorDepth guesses from the environment how many bits of colour a terminal has.
func colorDepth(lookup variables) int {
	get := func(name string) string {
		value, _ := lookup(name)
		return value
	}
	has := func(name string) bool {
		_, set := lookup(name)
		return set
	}

	if level, forced := lookup("FORCE_COLOR"); forced {
		return forcedDepth(level)
	}
	switch {
	case get("NO_COLOR") != "" || get("NODE_DISABLE_COLORS") != "" || get("TERM") == "dumb":
		return monochrome
	case get("TMUX") != "":
		return trueColor
	case has("TF_BUILD") && has("AGENT_NAME"), has("TEAMCITY_VERSION"):
		return colors16
	case has("CI") && slices.ContainsFunc([]string{"GITHUB_ACTIONS", "GITEA_ACTIONS", "CIRCLECI"}, has):
		return trueColor
	case has("CI") && slices.ContainsFunc([]string{"GITLAB_CI", "TRAVIS", "APPVEYOR", "BUILDKITE", "DRONE"}, has):
		return colors256
	case has("CI"):
		return monochrome
	}

	switch get("TERM_PROGRAM") {
	case "iTerm.app", "HyperTerm", "MacTerm":
		return trueColor
	case "Apple_Terminal":
		return colors256
	}
	return depthOfTerminal(strings.ToLower(get("TERM")), get("COLORTERM"))
}

func forcedDepth(level string) int {
	switch level {
	case "", "1", "true":
		return colors16
	case "2":
		return colors256
	case "3":
		return trueColor
	}
	return monochrome
}

func depthOfTerminal(name, colorTerm string) int {
	const colorFamilies = "ansi color linux direct xterm screen rxvt vt100 vt220 con eterm gnome hurd kterm mlterm putty cygwin dtterm"
	mentions := func(word string) bool { return strings.Contains(name, word) }
	switch {
	case colorTerm == "truecolor" || colorTerm == "24bit":
		return trueColor
	case slices.ContainsFunc([]string{"truecolor", "24bit", "kitty", "mosh", "terminator"}, mentions):
		return trueColor
	case strings.HasPrefix(name, "xterm-256"):
		return colors256
	case colorTerm != "" || name == "st" || slices.ContainsFunc(strings.Fields(colorFamilies), mentions):
		return colors16
	}
	return monochrome
}

// addColorMethods adds methods that ignore their receiver: packages call them on
// the prototype itself.
func addColorMethods(r *jsbind.Realm, prototype *jsbind.Object) {
	depth := func(env jsbind.Value) int {
		if jsbind.IsUndefined(env) {
			return colorDepth(r.Host.Env.Lookup)
		}
		return colorDepth(func(name string) (string, bool) {
			if value := jsbind.Get(env, name); !jsbind.IsUndefined(value) {
				return value.String(), true
			}
			return "", false
		})
	}

	r.Method(prototype, "getColorDepth", 0, func(c jsbind.Call) jsbind.Value { return r.Int(depth(c.Argument(0))) })
	r.Method(prototype, "hasColors", 2, func(c jsbind.Call) jsbind.Value {
		count, env := c.Argument(0), c.Argument(1)
		if _, isObject := count.(*jsbind.Object); jsbind.IsUndefined(env) && (isObject || jsbind.IsUndefined(count)) {
			count, env = r.Int(16), count
		}
		return r.Bool(r.CheckInt(count, "count", 2, jsbind.MaxSafeInteger) <= 1<<depth(env))
	})
}
