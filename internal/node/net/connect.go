package net

import (
	"math"
	"net/netip"
	"slices"
	"strconv"
	"syscall"
	"time"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/lib/ipaddr"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/internal/node/timers"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// normalizeArguments turns the forms that connect and listen take, (options),
// (path) and (port, host), into options and an optional callback.
func normalizeArguments(r *jsbind.Realm, args []jsbind.Value) (options *jsbind.Object, callback jsbind.Func) {
	if len(args) == 0 {
		return r.NewObject(), callback
	}
	if jsbind.IsArray(args[0]) { // as net.connect passes them on
		args = jsbind.Items(args[0].(*jsbind.Object))
		return normalizeArguments(r, slices.DeleteFunc(args, func(v jsbind.Value) bool { return jsbind.IsNullish(v) || jsbind.IsArray(v) }))
	}
	callback, _ = jsbind.AsFunc(args[len(args)-1])
	first := args[0]
	if object, ok := first.(*jsbind.Object); ok && !jsbind.IsFunction(first) {
		return object, callback
	}
	options = r.NewObject()
	if isPath(first) {
		jsbind.Set(options, "path", first)
		return options, callback
	}
	jsbind.Set(options, "port", first)
	if len(args) > 1 && goja.IsString(args[1]) {
		jsbind.Set(options, "host", args[1])
	}
	return options, callback
}

func isPath(v jsbind.Value) bool { return goja.IsString(v) && !(v.ToFloat() >= 0) }

// A dial is one call of connect. It may try several addresses in turn.
type dial struct {
	socket    *Socket
	port      uint16
	local     netip.Addr
	localPort uint16
	blockList *blockList

	addresses []netip.Addr // those yet to try
	failures  []jsbind.Value
	patience  int64 // how long to give each address but the last
	timer     *timers.Timer
	several   bool
	began     time.Time
}

func (d *dial) active() bool { return d.socket.dial == d }

func (d *dial) cancel() {
	d.timer.Stop()
	d.socket.dial = nil
}

// connect is the connect method.
func (s *Socket) connect(options *jsbind.Object, callback jsbind.Func) {
	r := s.Realm
	if callback.Valid() {
		events.OnceFunc(r, s.Object, "connect", callback)
	}
	path := jsbind.Get(options, "path")
	if jsbind.IsUndefined(options.Get("port")) && jsbind.IsNullish(path) {
		panic(r.TypeError("ERR_MISSING_ARGS", `The "options" or "port" or "path" argument must be specified`))
	}
	// Node undoes its own replacement of write here, and with it any script's.
	if write := s.module.socket.Prototype.Get("write"); s.Lookup("write") != write {
		jsbind.Set(s.Object, "write", write)
	}
	if s.Destroyed() {
		s.Undestroy()
		s.sawFIN, s.closeAnnounced, s.bytesRead, s.bytesWritten = false, false, 0, 0
	}
	if s.dial != nil || s.handle != nil {
		errno := syscall.EISCONN
		if s.dial != nil {
			errno = syscall.EALREADY
		}
		r.NextTick(func() { s.Destroy(CallError(r, "connect", errno)) })
		return
	}
	publishSocket(r, "net.client.socket", s)
	s.context = r.Context()
	s.touch()
	d := &dial{socket: s, began: time.Now(), blockList: jsbind.StateOf[blockList](options.Get("blockList"))}
	if path.ToBoolean() {
		d.connectPipe(r.CheckString(path, "options.path"))
	} else {
		d.connectTCP(options)
	}
}

// begin makes the socket a connecting one, on a handle that is not yet connected.
func (d *dial) begin(handle Transport) {
	s := d.socket
	if s.handle != nil {
		s.handle.Close(nil)
	}
	s.dial, s.handle, s.transport, s.view = d, handle, handle, nil
	setOwner(handle, s.Object)
	if s.settings.unref {
		handle.Unref()
	}
}

func (d *dial) connectPipe(path string) {
	s, r := d.socket, d.socket.Realm
	pipe := r.Loop.NewPipe()
	d.begin(pipe)
	if err := permitSocket(r, jsbind.Connect, path); err != nil {
		r.NextTick(func() { s.Destroy(r.ErrorValue(err)) })
		return
	}
	r.Host.Confine(pipe, jsbind.Connect)
	pipe.Connect(SocketPath(r, path), func(err error) {
		r.Enter(s.context, func() {
			switch {
			case !d.active():
			case err != nil:
				s.Destroy(AddressError(r, "connect", err, path, 0))
			default:
				d.succeed()
			}
		})
	})
}

func permitSocket(r *jsbind.Realm, access jsbind.Access, path string) error {
	if path[0] != 0 {
		path = uv.FS{Dir: r.Host.Dir}.Resolve(path)
	}
	return r.Host.Permit(access, path)
}

// SocketPath resolves the name of a Unix socket. Such names are short, so one
// stays relative if the process shares the runtime's working directory.
func SocketPath(r *jsbind.Realm, path string) string {
	if r.Host.OwnsProcess() || path == "" || path[0] == 0 {
		return path
	}
	return r.Host.Abs(path)
}

func (d *dial) connectTCP(options *jsbind.Object) {
	s, r := d.socket, d.socket.Realm
	host := "localhost"
	if given := jsbind.Get(options, "host"); given.ToBoolean() {
		host = r.CheckString(given, "options.host")
	}
	d.readEndpoints(options)
	anyFamily := s.module.autoSelectFamily
	if given := jsbind.Get(options, "autoSelectFamily"); !jsbind.IsNullish(given) {
		anyFamily = r.CheckBool(given, "options.autoSelectFamily")
	}
	d.patience = s.module.attemptTimeout
	if given := jsbind.Get(options, "autoSelectFamilyAttemptTimeout"); !jsbind.IsNullish(given) {
		d.patience = checkAttemptTimeout(r, given, "options.autoSelectFamilyAttemptTimeout")
	}

	if address, ok := ipaddr.Parse(host); ok {
		d.begin(r.Loop.NewTCP())
		d.addresses = []netip.Addr{address}
		r.NextTick(d.tryNext)
		return
	}
	family := jsbind.Get(options, "family")
	oneFamily := family.StrictEquals(r.Int(4)) || family.StrictEquals(r.Int(6))
	d.lookUp(host, options, anyFamily && !oneFamily && !d.local.IsValid())
}

func checkAttemptTimeout(r *jsbind.Realm, value jsbind.Value, name string) int64 {
	return int64(max(10, r.CheckInt(value, name, 1, math.MaxInt32)))
}

func (d *dial) readEndpoints(options *jsbind.Object) {
	r := d.socket.Realm
	if given := jsbind.Get(options, "localAddress"); given.ToBoolean() {
		var ok bool
		d.local, ok = ipaddr.Parse(given.String())
		if !ok {
			panic(invalidIP(r, given))
		}
	}
	if given := jsbind.Get(options, "localPort"); given.ToBoolean() {
		d.localPort = uint16(r.CheckNumber(given, "options.localPort"))
	}
	if port := jsbind.Get(options, "port"); !jsbind.IsUndefined(port) {
		if !goja.IsNumber(port) && !goja.IsString(port) {
			panic(r.InvalidArgType("options.port", port, "number", "string"))
		}
		d.port = r.CheckPort(port, "Port", true)
	}
}

func invalidIP(r *jsbind.Realm, value jsbind.Value) jsbind.Value {
	return r.TypeError("ERR_INVALID_IP_ADDRESS", "Invalid IP address: %s", value)
}

func (d *dial) lookUp(host string, options *jsbind.Object, all bool) {
	s, r := d.socket, d.socket.Realm
	lookup := jsbind.Get(options, "lookup")
	if jsbind.IsNullish(lookup) {
		lookup = jsbind.Export("dns", "lookup")(r)
	}
	fn := r.CheckFunc(lookup, "options.lookup")
	query := r.NewObject()
	jsbind.Set(query, "family", jsbind.Get(options, "family"))
	jsbind.Set(query, "hints", r.Int(int(jsbind.Get(options, "hints").ToInteger())))
	if all {
		jsbind.Set(query, "all", r.Bool(true))
	}
	jsbind.Set(s.Object, "_host", r.String(host))
	d.begin(r.Loop.NewTCP())
	fn.Call(jsbind.Undefined, r.String(host), query, r.NewFunc(func(c jsbind.Call) jsbind.Value {
		if err := d.resolved(host, c, all); err != nil && d.active() {
			r.NextTick(func() { s.Destroy(err) })
		} else {
			d.tryNext()
		}
		return jsbind.Undefined
	}).Object)
}

// resolved takes in the answer of a look-up.
func (d *dial) resolved(host string, answer jsbind.Call, all bool) jsbind.Value {
	s, r := d.socket, d.socket.Realm
	if err := stream.AsError(answer.Argument(0)); err != nil {
		s.Emit("lookup", err, jsbind.Undefined, jsbind.Undefined, r.String(host))
		return err
	}
	found := [][2]jsbind.Value{{answer.Argument(1), answer.Argument(2)}}
	if all && jsbind.IsArray(answer.Argument(1)) {
		found = nil
		for _, item := range jsbind.Items(answer.Argument(1).(*jsbind.Object)) {
			found = append(found, [2]jsbind.Value{jsbind.Get(item, "address"), jsbind.Get(item, "family")})
		}
	}
	problem := invalidIP
	culprit := jsbind.Undefined
	for i, entry := range found {
		s.Emit("lookup", answer.Argument(0), entry[0], entry[1], r.String(host))
		address, ok := ipaddr.Parse(entry[0].String())
		ok = ok && goja.IsString(entry[0])
		if family := entry[1].ToInteger(); ok && (family == 4 || family == 6) {
			if !slices.Contains(d.addresses, address) {
				d.addresses = append(d.addresses, address)
			}
		} else {
			culprit = entry[0]
			if ok && i == 0 {
				problem = func(*jsbind.Realm, jsbind.Value) jsbind.Value { return d.invalidFamily(entry[1], host) }
			}
		}
	}
	if len(d.addresses) == 0 {
		return problem(r, culprit)
	}
	d.addresses = alternateFamilies(d.addresses)
	d.several = len(d.addresses) > 1
	if d.several {
		jsbind.Set(s.Object, "autoSelectFamilyAttemptedAddresses", r.NewArray())
	}
	return nil
}

func (d *dial) invalidFamily(family jsbind.Value, host string) jsbind.Value {
	r := d.socket.Realm
	err := r.RangeError("ERR_INVALID_ADDRESS_FAMILY", "Invalid address family: %s %s:%d", family, host, d.port)
	jsbind.Define(err, "host", r.String(host))
	jsbind.Define(err, "port", r.Int(int(d.port)))
	return err
}

// alternateFamilies orders addresses as RFC 8305 does, from the first one's family.
func alternateFamilies(addresses []netip.Addr) (mixed []netip.Addr) {
	var groups [2][]netip.Addr
	for _, address := range addresses {
		if address.Is4() == addresses[0].Is4() {
			groups[0] = append(groups[0], address)
		} else {
			groups[1] = append(groups[1], address)
		}
	}
	for i := range addresses {
		for _, group := range groups {
			if i < len(group) {
				mixed = append(mixed, group[i])
			}
		}
	}
	return mixed
}

func (d *dial) tryNext() {
	if !d.active() {
		return
	}
	s, r := d.socket, d.socket.Realm
	if len(d.addresses) == 0 {
		d.giveUp()
		return
	}
	address := d.addresses[0]
	d.addresses = d.addresses[1:]
	if len(d.failures) > 0 {
		d.begin(r.Loop.NewTCP())
	}
	tcp := s.handle.(*uv.TCP)
	if err := d.prepare(tcp, address); err != nil {
		d.failures = append(d.failures, err)
		d.tryNext()
		return
	}

	about := []jsbind.Value{r.String(address.String()), r.Int(int(d.port)), r.Int(ipaddr.Family(address))}
	fail := func(event string, cause error) {
		err := AddressError(r, "connect", cause, address.String(), int(d.port))
		d.failures = append(d.failures, err)
		s.Emit(event, append(about, err)...)
		d.tryNext()
	}
	s.Emit("connectionAttempt", about...)
	if !d.active() {
		return
	}
	if attempted, ok := s.Lookup("autoSelectFamilyAttemptedAddresses").(*jsbind.Object); ok && d.several {
		r.Invoke(attempted, "push", r.String(address.String()+":"+strconv.Itoa(int(d.port))))
	}
	if len(d.addresses) > 0 {
		d.timer = timers.New(r, func() { fail("connectionAttemptTimeout", syscall.ETIMEDOUT) })
		d.timer.Start(d.patience)
	}
	tcp.Connect(netip.AddrPortFrom(address, d.port), func(err error) {
		if !d.active() || s.handle != Transport(tcp) {
			return
		}
		r.Enter(s.context, func() {
			d.timer.Stop()
			if err != nil {
				fail("connectionAttemptFailed", err)
			} else {
				d.succeed()
			}
		})
	})
}

// prepare checks the block list and the permissions, and binds the local address.
func (d *dial) prepare(tcp *uv.TCP, remote netip.Addr) jsbind.Value {
	r, local := d.socket.Realm, d.local
	if d.blockList.blocks(remote) {
		return r.Error("ERR_IP_BLOCKED", "IP(%s) is blocked by net.BlockList", remote)
	}
	if err := r.Host.PermitAddress(jsbind.Connect, netip.AddrPortFrom(remote, d.port)); err != nil {
		return r.ErrorValue(err)
	}
	if !local.IsValid() {
		if d.localPort == 0 {
			return nil
		}
		local = netip.IPv6Unspecified()
		if remote.Is4() {
			local = netip.IPv4Unspecified()
		}
	}
	if err := tcp.Bind(netip.AddrPortFrom(local, d.localPort), uv.BindOptions{}); err != nil {
		return AddressError(r, "bind", err, local.String(), int(d.localPort))
	}
	return nil
}

func (d *dial) giveUp() {
	r, err := d.socket.Realm, d.failures[0]
	if d.several {
		all := r.Construct(r.Intrinsic("AggregateError"), r.NewArray(d.failures...))
		jsbind.Define(all, "code", jsbind.Get(err, "code"))
		err = all
	}
	d.socket.Destroy(err)
}

func (d *dial) succeed() {
	s := d.socket
	s.dial = nil
	s.Adopt(s.handle)
	s.touch()
	d.recordTiming()
	s.Emit("connect")
	s.Emit("ready")
	// Reading at once is how a socket that nobody reads learns of its end.
	if !s.Destroyed() && !s.Realm.Invoke(s.Object, "isPaused").ToBoolean() {
		s.Readable.Read(0)
	}
}
