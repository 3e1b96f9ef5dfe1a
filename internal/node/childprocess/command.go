package childprocess

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"syscall"

	"github.com/dop251/goja"
	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/internal/node/constants"
	"github.com/gonode/gonode/internal/node/fs"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// command checks the arguments of spawn and its kin. The result is a copy of the
// options with file, args and envPairs added, as ChildProcess's spawn method takes it.
func (m *module) command(file, args, given value) *jsbind.Object {
	r := m.r
	program := m.text(file, "file")
	if program == "" {
		panic(r.InvalidArgValue("file", file, "cannot be empty"))
	}

	var words []string
	switch {
	case jsbind.IsArray(args):
		words = m.words(args, "args")
	case jsbind.TypeOf(args) == "object" && !goja.IsNull(args):
		given = args
	case !jsbind.IsNullish(args):
		panic(r.InvalidArgType("args", args, "object"))
	}
	if !jsbind.IsUndefined(given) {
		r.CheckObject(given, "options")
	}
	options := m.copyOptions(given)
	m.checkOptions(options)

	if shell := m.shell(jsbind.Get(options, "shell")); shell != "" {
		if len(words) > 0 {
			r.Deprecate("DEP0190", "Passing args to a child process with shell option true can lead to security "+
				"vulnerabilities, as the arguments are not escaped, only concatenated.")
		}
		program, words = shell, []string{"-c", strings.Join(slices.Insert(words, 0, program), " ")}
	}
	name := program
	if argv0 := jsbind.Get(options, "argv0"); !jsbind.IsNullish(argv0) {
		name = m.text(argv0, "options.argv0")
	}

	jsbind.Define(options, "file", r.String(program))
	jsbind.Define(options, "args", r.Strings(slices.Insert(words, 0, name)))
	jsbind.Define(options, "envPairs", r.Strings(m.environment(jsbind.Get(options, "env"))))
	return options
}

// copyOptions takes own properties only, so that a polluted Object.prototype
// cannot choose a shell or a user.
func (m *module) copyOptions(given value) *jsbind.Object {
	options := m.r.CreateObject(nil)
	if source, ok := given.(*jsbind.Object); ok {
		for _, key := range source.Keys() {
			jsbind.Define(options, key, jsbind.Get(source, key))
		}
	}
	return options
}

func (m *module) checkOptions(options *jsbind.Object) {
	r := m.r
	if cwd := jsbind.Get(options, "cwd"); !jsbind.IsNullish(cwd) {
		jsbind.Define(options, "cwd", r.String(fs.PathText(r, cwd, "options.cwd")))
	}
	for _, name := range []string{"detached", "windowsHide", "windowsVerbatimArguments"} {
		if v := jsbind.Get(options, name); !jsbind.IsNullish(v) {
			r.CheckBool(v, "options."+name)
		}
	}
	identity(r, options, "uid")
	identity(r, options, "gid")
}

func identity(r *jsbind.Realm, options value, name string) *uint32 {
	v := jsbind.Get(options, name)
	if jsbind.IsNullish(v) {
		return nil
	}
	if !goja.IsNumber(v) || v.ToFloat() != float64(int32(v.ToInteger())) {
		panic(r.InvalidArgType("options."+name, v, "int32"))
	}
	return new(uint32(v.ToInteger()))
}

// text accepts a string that can be passed to the system.
func (m *module) text(v value, name string) string {
	text := m.r.CheckString(v, name)
	if strings.IndexByte(text, 0) >= 0 {
		panic(m.r.InvalidArgValue(name, v, "must be a string without null bytes"))
	}
	return text
}

// words converts the items of an array to such strings.
func (m *module) words(array value, name string) []string {
	items := m.r.CheckArray(array, name)
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = item.String()
		if strings.IndexByte(words[i], 0) >= 0 {
			m.text(m.r.String(words[i]), fmt.Sprintf("%s[%d]", name, i))
		}
	}
	return words
}

func (m *module) shell(v value) string {
	switch {
	case jsbind.IsNullish(v) || jsbind.IsFalse(v):
		return ""
	case jsbind.IsTrue(v):
		return "/bin/sh"
	case !goja.IsString(v):
		panic(m.r.InvalidArgType("options.shell", v, "boolean", "string"))
	}
	return m.text(v, "options.shell")
}

// environment includes inherited properties, and leaves out undefined ones.
func (m *module) environment(env value) (pairs []string) {
	r := m.r
	if !env.ToBoolean() {
		env = jsbind.Get(r.Require("process"), "env")
	}

	seen := map[string]bool{}
	for object := env.ToObject(r.VM); object != nil; object = object.Prototype() {
		for _, key := range object.Keys() {
			v := jsbind.Get(env, key)
			if seen[key] || jsbind.IsUndefined(v) {
				continue
			}
			seen[key] = true
			pair := key + "=" + v.String()
			if strings.IndexByte(pair, 0) >= 0 {
				m.text(r.String(key), "options.env['"+key+"']")
				m.text(r.String(v.String()), "options.env['"+key+"']")
			}
			pairs = append(pairs, pair)
		}
	}

	// Coverage follows a child, unless its environment says otherwise.
	const coverage = "NODE_V8_COVERAGE"
	if dir := r.Host.Env.Get(coverage); dir != "" && !slices.Contains(env.ToObject(r.VM).Keys(), coverage) && !seen[coverage] {
		pairs = append(pairs, coverage+"="+dir)
	}
	return pairs
}

// processOptions converts a command, apart from its stdio.
func processOptions(r *jsbind.Realm, command value) uv.ProcessOptions {
	r.Check(r.Host.Permit(jsbind.Spawn, jsbind.Get(command, "file").String()))
	strings := func(name string) []string {
		list := []string{}
		if v := jsbind.Get(command, name); !jsbind.IsUndefined(v) {
			for _, item := range r.CheckArray(v, "options."+name) {
				list = append(list, item.String())
			}
		}
		return list
	}

	options := uv.ProcessOptions{
		Env:      strings("envPairs"),
		File:     r.CheckString(jsbind.Get(command, "file"), "options.file"),
		Args:     strings("args"),
		Detached: jsbind.Get(command, "detached").ToBoolean(),
		UID:      identity(r, command, "uid"),
		GID:      identity(r, command, "gid"),
	}
	if jsbind.IsUndefined(jsbind.Get(command, "envPairs")) {
		options.Env = r.Host.Env.Entries()
	}
	if cwd := jsbind.Get(command, "cwd"); goja.IsString(cwd) {
		options.Dir = cwd.String()
	}
	if !r.Host.OwnsProcess() {
		options.Dir = uv.FS{Dir: r.Host.Dir}.Resolve(cmp.Or(options.Dir, "."))
	}
	return options
}

// timeout returns the option in milliseconds, or 0.
func (m *module) timeout(options value) int64 {
	v := jsbind.Get(options, "timeout")
	if jsbind.IsNullish(v) {
		return 0
	}
	if !goja.IsNumber(v) || v.ToFloat() < 0 || v.ToFloat() != math.Trunc(v.ToFloat()) || goja.IsInfinity(v) {
		panic(m.r.OutOfRange("timeout", "an unsigned integer", v))
	}
	return min(v.ToInteger(), math.MaxInt32)
}

// maxBuffer returns the most output to collect.
func (m *module) maxBuffer(options value) int {
	const fallback = 1 << 20
	v := options.(*jsbind.Object).Get("maxBuffer")
	switch {
	case v == nil:
		return fallback
	case jsbind.IsNullish(v):
		return math.MaxInt
	case !goja.IsNumber(v) || !(v.ToFloat() >= 0):
		panic(m.r.OutOfRange("options.maxBuffer", "a positive number", v))
	}
	return int(min(v.ToFloat(), jsbind.MaxSafeInteger))
}

func (m *module) killSignal(options value) syscall.Signal {
	v := jsbind.Get(options, "killSignal")
	switch {
	case jsbind.IsNullish(v):
		return syscall.SIGTERM
	case !goja.IsString(v) && !goja.IsNumber(v):
		panic(m.r.InvalidArgType("options.killSignal", v, "string", "number"))
	}
	return checkSignalName(m.r, v)
}

// checkSignalName accepts the number of a signal, or its name in either case.
func checkSignalName(r *jsbind.Realm, v value) syscall.Signal {
	var signal syscall.Signal
	if goja.IsString(v) {
		signal = constants.Signal(strings.ToUpper(v.String()))
	} else if goja.IsNumber(v) && v.ToFloat() == float64(v.ToInteger()) {
		signal = syscall.Signal(v.ToInteger())
	}
	if unix.SignalName(signal) == "" {
		panic(r.TypeError("ERR_UNKNOWN_SIGNAL", "Unknown signal: %s", v))
	}
	return signal
}
