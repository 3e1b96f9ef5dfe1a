package process

import (
	"cmp"
	"strings"
	"syscall"
	"time"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/lib/timezone"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

func (p *process) addEnvironment() {
	r := p.Realm
	// Packages tell by its constructor that it is not a plain object.
	env, prototype := r.VM.NewDynamicObject(environment{r}), r.NewObject()
	jsbind.DefineHidden(prototype, "constructor", r.NewFunc(func(jsbind.Call) jsbind.Value { return nil }).Object)
	r.Check(env.SetPrototype(prototype))
	p.define("env", env)
	p.method("loadEnvFile", 0, environment{r}.loadEnvFile)
	p.method("cwd", 0, func(jsbind.Call) jsbind.Value { return r.String(r.Host.Dir) })
	p.method("chdir", 1, func(c jsbind.Call) jsbind.Value {
		target := r.CheckString(c.Argument(0), "directory")
		if !r.Host.Files().IsMounted(target) {
			r.Check(r.Host.Permit(jsbind.ReadFiles, r.Host.Abs(target)))
		}
		if err := changeDir(r.Host, target); err != nil {
			r.Check(&uv.Error{Op: "chdir", Path: r.Host.Dir, Dest: target, Errno: uv.ErrnoOf(err)})
		}
		if p.onChangeDir != nil {
			p.onChangeDir()
		}
		return jsbind.Undefined
	})
}

func changeDir(host *jsbind.Host, target string) error {
	// Looking inside fails for a file, and for a directory that we may not enter.
	if _, err := host.Files().Stat(target + "/."); err != nil || target == "" {
		return cmp.Or[error](err, syscall.ENOENT)
	}
	dir, err := host.Files().Realpath(target)
	if err != nil {
		return err
	}
	if host.OwnsProcess() {
		if err := syscall.Chdir(dir); err != nil {
			return err
		}
	}
	host.Dir = dir
	return nil
}

// environment is process.env, as a goja.DynamicObject.
type environment struct{ realm *jsbind.Realm }

func (e environment) Get(name string) jsbind.Value {
	if value, ok := e.realm.Host.Env.Lookup(name); ok {
		return e.realm.String(value)
	}
	return nil
}

func (e environment) Set(name string, value jsbind.Value) bool {
	if _, ok := value.(*goja.Symbol); ok {
		panic(e.realm.NewError("TypeError", "Cannot convert a Symbol value to a string"))
	}
	if name != "" && !strings.Contains(name, "=") {
		text, _, _ := strings.Cut(value.String(), "\x00")
		e.realm.Host.Env.Set(name, text)
		e.changed(name)
	}
	return true
}

func (e environment) Has(name string) bool { return e.Get(name) != nil }

func (e environment) Delete(name string) bool {
	e.realm.Host.Env.Unset(name)
	e.changed(name)
	return true
}

func (e environment) Keys() []string { return e.realm.Host.Env.Names() }

// changed makes local times follow TZ.
func (e environment) changed(name string) {
	if name != "TZ" {
		return
	}
	host := e.realm.Host
	switch zone, set := host.Env.Lookup("TZ"); {
	case set && host.Guard != nil:
		host.Zone.Set(timezone.FromName(zone))
	case set:
		host.Zone.Set(timezone.FromTZ(zone))
	case host.Role == jsbind.Embedded:
		host.Zone.Set(time.Local)
	default:
		host.Zone.Set(timezone.System())
	}
}
