package worker

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/host/thread"
	"github.com/gonode/gonode/internal/node/fs"
	"github.com/gonode/gonode/jsbind"
)

// An entry is what a worker runs. One of its fields is set, or none for empty source.
type entry struct {
	path, dataURL, source string
}

const evalName = "[worker eval]"

func readEntry(r *jsbind.Realm, filename, options jsbind.Value) entry {
	if eval := jsbind.Get(options, "eval"); eval.ToBoolean() {
		if !goja.IsString(filename) {
			panic(r.InvalidArgValue("options.eval", eval, "must be false when 'filename' is not a string"))
		}
		return entry{source: filename.String()}
	}
	if href := jsbind.Get(filename, "href"); href.ToBoolean() {
		if strings.HasPrefix(href.String(), "data:") {
			return entry{dataURL: href.String()}
		}
		return entry{path: fs.PathText(r, filename, "filename")}
	}
	if !goja.IsString(filename) {
		panic(r.InvalidArgType("filename", filename, "string", "URL"))
	}
	path := filename.String()
	if filepath.IsAbs(path) || strings.HasPrefix(path, "./") || strings.HasPrefix(path, "../") {
		return entry{path: r.Host.Abs(path)}
	}
	hint := ""
	for _, scheme := range []string{"file://", "data:"} {
		if strings.HasPrefix(path, scheme) {
			hint = " Wrap " + scheme + " URLs with `new URL`."
		}
	}
	panic(r.TypeError("ERR_WORKER_PATH", "The worker script or module filename must be an absolute path or a "+
		`relative path starting with './' or '../'.%s Received "%s"`, hint, path))
}

// readHost makes a worker's view of the world, all but its standard streams. The
// Guard is always the parent's, so no option can widen it.
func readHost(r *jsbind.Realm, main entry, options jsbind.Value) *jsbind.Host {
	parent := r.Host
	host := &jsbind.Host{
		NativeMemory: r.Host.NativeMemory,
		Zone:         r.Host.Zone.Follower(),
		Optimize:     parent.Optimize,
		ExecPath:     parent.ExecPath, ExecArgs: parent.ExecArgs, Flags: maps.Clone(parent.Flags),
		ParseFlags: parent.ParseFlags, AllowedFlags: parent.AllowedFlags,
		Dir: parent.Dir, Guard: parent.Guard, Role: roleUnder(parent.Role),
		Logger: parent.Logger, Mounts: parent.Mounts, Descriptors: parent.Descriptors, PoolJobs: parent.PoolJobs,
		Env: readEnv(r, jsbind.Get(options, "env")),
	}
	switch {
	case main.path != "":
		host.Args = []string{main.path}
	case main.dataURL == "":
		host.Args = []string{evalName}
	}
	if argv := jsbind.Get(options, "argv"); argv.ToBoolean() {
		host.Args = append(host.Args, readWords(r, argv, "options.argv")...)
	}
	readFlags(r, host, jsbind.Get(options, "execArgv"))
	return host
}

// readFlags applies a worker's own execArgv and NODE_OPTIONS, if it has either.
func readFlags(r *jsbind.Realm, host *jsbind.Host, execArgv jsbind.Value) {
	const invalid = "Initiated Worker with invalid %s: %s"
	nodeOptions := host.Env.Get("NODE_OPTIONS")
	inherited := nodeOptions == r.Host.Env.Get("NODE_OPTIONS")
	if execArgv.ToBoolean() {
		host.ExecArgs = readWords(r, execArgv, "options.execArgv")
		if end := slices.Index(host.ExecArgs, "--"); end >= 0 {
			host.ExecArgs = host.ExecArgs[:end]
		}
		var err error
		host.Flags, err = parseFlags(host, host.ExecArgs)
		if err != nil {
			panic(r.Error("ERR_WORKER_INVALID_EXEC_ARGV", invalid, "execArgv flags", err))
		}
	} else if inherited {
		return
	}

	// The parent's variable may well hold options that are for the whole process.
	flags, err := parseFlags(host, strings.Fields(nodeOptions))
	if err != nil && !inherited {
		panic(r.Error("ERR_WORKER_INVALID_EXEC_ARGV", invalid, "NODE_OPTIONS env variable", err))
	} else if err == nil {
		for name, values := range host.Flags {
			flags[name] = slices.Concat(flags[name], values)
		}
		host.Flags = flags
	}
}

func readWords(r *jsbind.Realm, list jsbind.Value, name string) (words []string) {
	for _, item := range r.CheckArray(list, name) {
		words = append(words, r.Invoke(r.VM.GlobalObject(), "String", item).String())
	}
	return words
}

func parseFlags(host *jsbind.Host, words []string) (map[string][]string, error) {
	switch {
	case len(words) == 0:
		return map[string][]string{}, nil
	case host.ParseFlags == nil:
		return nil, errors.New(strings.Join(words, ", "))
	}
	return host.ParseFlags(words)
}

func readEnv(r *jsbind.Realm, option jsbind.Value) jsbind.Env {
	switch object, isObject := option.(*jsbind.Object); {
	case jsbind.IsNullish(option):
		return jsbind.NewEnv(r.Host.Env.Entries())
	case option.SameAs(shareEnv(r)):
		return r.Host.Env
	case isObject:
		env := jsbind.NewEnv(nil)
		for _, name := range object.Keys() {
			env.Set(name, r.ToString(jsbind.Get(object, name)).String())
		}
		return env
	}
	panic(r.InvalidArgType("options.env", option, "object", "undefined", "null", "worker_threads.SHARE_ENV"))
}

// limits holds the resourceLimits option.
type limits map[string]float64

func readLimits(option jsbind.Value) limits {
	given := limits{}
	for _, name := range []string{"maxYoungGenerationSizeMb", "maxOldGenerationSizeMb", "codeRangeSizeMb", "stackSizeMb"} {
		if size := jsbind.Get(option, name); goja.IsNumber(size) {
			given[name] = size.ToFloat()
		}
	}
	return given
}

// enforce limits a thread to the size of both generations. A worker of an embedded runtime
// cannot have more than its parent.
func (l limits) enforce(t *thread.Thread) {
	const youngGenerationMb, mostMb = 48, 1 << 30
	old := l["maxOldGenerationSizeMb"]
	if !(old > 0) {
		return
	}
	young := l["maxYoungGenerationSizeMb"]
	if !(young > 0) {
		young = min(old, youngGenerationMb)
	}
	limit := int64(min(old+young, mostMb) * (1 << 20))
	if t.Realm.Host.Role != jsbind.Embedded || t.MemoryLimit() == 0 || limit < t.MemoryLimit() {
		t.LimitMemory(max(limit, 1))
	}
}

func (l limits) value(r *jsbind.Realm) jsbind.Value {
	object := r.NewObject()
	for _, name := range slices.Sorted(maps.Keys(l)) {
		jsbind.Define(object, name, r.Number(l[name]))
	}
	return object
}

func roleUnder(parent jsbind.Role) jsbind.Role {
	if parent == jsbind.Embedded {
		return jsbind.Embedded
	}
	return jsbind.CommandWorker
}
