package process

import "github.com/gonode/gonode/jsbind"

// addPermission adds process.permission, if anything is forbidden.
func (p *process) addPermission() {
	r := p.Realm
	if r.Host.Guard == nil {
		return
	}
	scopes := map[string][]jsbind.Access{
		"fs": {jsbind.ReadFiles, jsbind.WriteFiles}, "fs.read": {jsbind.ReadFiles}, "fs.write": {jsbind.WriteFiles},
		"child": {jsbind.Spawn}, "worker": {jsbind.StartWorkers},
	}
	permission := r.NewObject()
	r.Method(permission, "has", 2, func(c jsbind.Call) jsbind.Value {
		needed, path := scopes[r.CheckString(c.Argument(0), "scope")], "/"
		if !jsbind.IsNullish(c.Argument(1)) {
			path = r.Host.Abs(c.Argument(1).String())
		}
		allowed := needed != nil
		for _, access := range needed {
			allowed = allowed && r.Host.Guard.Permits(access, path)
		}
		return r.Bool(allowed)
	})
	p.define("permission", permission)
}
