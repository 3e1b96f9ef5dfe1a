package clone

import "github.com/gonode/gonode/jsbind"

// The marks that a script can put on an object.
type (
	untransferable bool
	uncloneable    bool
)

// AddMarkers gives node:worker_threads the functions that keep an object from being
// moved or copied.
func AddMarkers(r *jsbind.Realm, exports *jsbind.Object) {
	r.Method(exports, "markAsUntransferable", 1, mark[untransferable])
	r.Method(exports, "markAsUncloneable", 1, mark[uncloneable])
	r.Method(exports, "isMarkedAsUntransferable", 1, func(c jsbind.Call) jsbind.Value {
		object, ok := c.Argument(0).(*jsbind.Object)
		return r.Bool(ok && jsbind.OwnStateOf[untransferable](object) != nil)
	})
}

func mark[Mark untransferable | uncloneable](c jsbind.Call) jsbind.Value {
	if object, ok := c.Argument(0).(*jsbind.Object); ok {
		jsbind.Attach(object, new(Mark))
	}
	return jsbind.Undefined
}

// MarkUntransferable keeps an object from being named in a transfer list.
func MarkUntransferable(object *jsbind.Object) {
	mark[untransferable](jsbind.Call{Arguments: []jsbind.Value{object}})
}
