package childprocess

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"
	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/fs"
	"github.com/gonode/gonode/internal/node/process"
	"github.com/gonode/gonode/jsbind"
)

// These variables tell a child about its channel. They are Node's, so either end
// can be a real Node.
const (
	channelVariable = "NODE_CHANNEL_FD"
	codecVariable   = "NODE_CHANNEL_SERIALIZATION_MODE"
)

func (m *module) fork(c call) value {
	r := m.r
	script := fs.PathText(r, c.Argument(0), "modulePath")
	args, given := c.Argument(1), c.Argument(2)
	var words []string
	switch {
	case jsbind.IsNullish(args):
	case jsbind.TypeOf(args) == "object" && !jsbind.IsArray(args):
		given = args
	default:
		words = m.words(args, "args")
	}
	if !jsbind.IsNullish(given) {
		r.CheckObject(given, "options")
	}

	options := m.copyOptions(given)
	jsbind.Define(options, "shell", r.Bool(false))
	jsbind.Define(options, "stdio", m.forkStdio(options))
	program := jsbind.Get(options, "execPath")
	if !program.ToBoolean() {
		program = jsbind.Get(process.Object(r), "execPath")
	}
	m.text(program, "options.execPath")

	words = slices.Concat(m.execArgv(jsbind.Get(options, "execArgv")), []string{script}, words)
	return m.spawn(m.command(program, r.Strings(words), options)).Object
}

func (m *module) execArgv(given value) []string {
	if given.ToBoolean() {
		return m.words(given, "options.execArgv")
	}
	// A child that inherited the script of -e would fork again, without end.
	flags := m.words(jsbind.Get(process.Object(m.r), "execArgv"), "process.execArgv")
	for i := 0; i < len(flags); i++ {
		name, _, joined := strings.Cut(flags[i], "=")
		if slices.Contains([]string{"-e", "--eval", "-p", "--print", "-pe"}, name) {
			end := i + 1
			if !joined && end < len(flags) && flags[end] != "-e" && flags[end] != "--eval" {
				end++
			}
			flags = slices.Delete(flags, i, end)
			i--
		}
	}
	return flags
}

func (m *module) forkStdio(options value) value {
	r, stdio := m.r, jsbind.Get(options, "stdio")
	ipc := r.String("ipc")
	switch {
	case jsbind.IsArray(stdio):
		if !slices.ContainsFunc(r.CheckArray(stdio, "stdio"), ipc.StrictEquals) {
			panic(r.Error("ERR_CHILD_PROCESS_IPC_REQUIRED",
				"Forked processes must have an IPC channel, missing value 'ipc' in options.stdio"))
		}
		return stdio
	case goja.IsString(stdio):
	case jsbind.Get(options, "silent").ToBoolean():
		stdio = r.String("pipe")
	default:
		stdio = r.String("inherit")
	}
	return r.NewArray(append(expandStdio(r, stdio), ipc)...)
}

// ConnectToParent gives process its send method and message events, if this process
// was forked. It must run before the entry script.
func ConnectToParent(r *jsbind.Realm) {
	env := &r.Host.Env
	fd, err := strconv.Atoi(env.Get(channelVariable))
	if err != nil || !r.Host.OwnsProcess() {
		return
	}
	codec := codecFor(r, r.String(cmp.Or(env.Get(codecVariable), "json")))
	// Neither the variables nor the descriptor are for our own children.
	env.Unset(channelVariable)
	env.Unset(codecVariable)
	unix.CloseOnExec(fd)

	pipe := r.Loop.NewPipe()
	r.Check(pipe.Open(fd))
	channel := openChannel(events.Of(r, process.Object(r)), pipe, codec)
	channel.inChild = true
	channel.updateRef()
}
