package childprocess

import "github.com/gonode/gonode/jsbind"

type syncBinding struct{ object *jsbind.Object }

// SyncBinding returns process.binding('spawn_sync'). Every synchronous child goes
// through its spawn method, which coverage tools wrap to add to the environment.
func SyncBinding(r *jsbind.Realm) jsbind.Value { return jsbind.Shared(r, (*syncBinding).setup).object }

func (b *syncBinding) setup(r *jsbind.Realm) {
	m := &module{r: r}
	b.object = r.NewObject()
	r.Method(b.object, "spawn", 0, func(c call) value { return m.runSync(r.CheckObject(c.Argument(0), "options")) })
}

func (m *module) spawnSync(command *jsbind.Object) *jsbind.Object {
	r := m.r
	return r.Invoke(SyncBinding(r).(*jsbind.Object), "spawn", command).ToObject(r.VM)
}
