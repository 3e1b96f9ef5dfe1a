package process

import (
	"math"
	"os/user"
	"slices"
	"strconv"
	"syscall"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// addCredentials adds the user and group ids, and the umask.
func (p *process) addCredentials() {
	r := p.Realm
	for _, id := range []struct {
		name, kind string
		get        func() int
		set        func(int) error
	}{
		{"uid", "User", syscall.Getuid, syscall.Setuid}, {"euid", "User", syscall.Geteuid, syscall.Seteuid},
		{"gid", "Group", syscall.Getgid, syscall.Setgid}, {"egid", "Group", syscall.Getegid, syscall.Setegid},
	} {
		p.method("get"+id.name, 0, func(jsbind.Call) jsbind.Value { return r.Int(id.get()) })
		p.method("set"+id.name, 1, func(c jsbind.Call) jsbind.Value {
			p.requireOwnership("set" + id.name)
			p.checkCall("set"+id.name, id.set(p.credential(c.Argument(0), "id", id.kind)))
			return jsbind.Undefined
		})
	}
	p.method("getgroups", 0, func(jsbind.Call) jsbind.Value {
		groups, err := syscall.Getgroups()
		p.checkCall("getgroups", err)
		if !slices.Contains(groups, syscall.Getegid()) {
			groups = append(groups, syscall.Getegid())
		}
		values := make([]jsbind.Value, len(groups))
		for i, group := range groups {
			values[i] = r.Int(group)
		}
		return r.NewArray(values...)
	})
	p.method("setgroups", 1, func(c jsbind.Call) jsbind.Value {
		p.requireOwnership("setgroups")
		var groups []int
		for i, group := range r.CheckArray(c.Argument(0), "groups") {
			groups = append(groups, p.credential(group, "groups["+strconv.Itoa(i)+"]", "Group"))
		}
		p.checkCall("setgroups", syscall.Setgroups(groups))
		return jsbind.Undefined
	})
	p.method("initgroups", 2, p.initGroups)
	p.method("umask", 1, p.umask)
}

func (p *process) checkCall(call string, err error) {
	if err != nil {
		errno := uv.ErrnoOf(err)
		panic(p.Realm.SystemError(errno, call, uv.ErrnoName(errno)+", "+uv.ErrnoMessage(errno)))
	}
}

func (p *process) checkCredential(value jsbind.Value, name string) {
	if goja.IsNumber(value) {
		p.Realm.CheckInt(value, name, 0, math.MaxUint32)
	} else if !goja.IsString(value) {
		panic(p.Realm.InvalidArgType(name, value, "number", "string"))
	}
}

// credential resolves the name or number of a "User" or "Group".
func (p *process) credential(value jsbind.Value, name, kind string) int {
	p.checkCredential(value, name)
	id := value.String()
	if goja.IsString(value) {
		id = ""
		if kind == "Group" {
			if group, err := user.LookupGroup(value.String()); err == nil {
				id = group.Gid
			}
		} else if account, err := user.Lookup(value.String()); err == nil {
			id = account.Uid
		}
	}
	number, err := strconv.Atoi(id)
	if err != nil {
		panic(p.Realm.Error("ERR_UNKNOWN_CREDENTIAL", "%s identifier does not exist: %s", kind, value))
	}
	return number
}

func (p *process) initGroups(c jsbind.Call) jsbind.Value {
	p.requireOwnership("initgroups")
	p.checkCredential(c.Argument(0), "user")
	groups := []int{p.credential(c.Argument(1), "extraGroup", "Group")}
	account, err := user.LookupId(strconv.Itoa(p.credential(c.Argument(0), "user", "User")))
	p.checkCall("initgroups", err)
	ids, err := account.GroupIds()
	p.checkCall("initgroups", err)
	for _, id := range ids {
		if group, err := strconv.Atoi(id); err == nil {
			groups = append(groups, group)
		}
	}
	p.checkCall("initgroups", syscall.Setgroups(groups))
	return jsbind.Undefined
}

func (p *process) umask(c jsbind.Call) jsbind.Value {
	r, mask := p.Realm, c.Argument(0)
	if jsbind.IsUndefined(mask) {
		// The only way to read it is to set it. A strict mask is the safe one to
		// show other threads meanwhile.
		current := syscall.Umask(0o077)
		syscall.Umask(current)
		return r.Int(current)
	}
	p.requireOwnership("umask")
	if goja.IsString(mask) {
		octal, err := strconv.ParseUint(mask.String(), 8, 32)
		if err != nil {
			panic(r.InvalidArgValue("mask", mask, "must be a 32-bit unsigned integer or an octal string"))
		}
		mask = r.Int(int(octal))
	}
	return r.Int(syscall.Umask(r.CheckInt(mask, "mask", 0, math.MaxUint32)))
}
