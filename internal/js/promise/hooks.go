package promise

// Hooks follow the life of each promise. They may run scripts, and must not throw.
type Hooks interface {
	// Init is told of a new promise. One that `then` or `await` made has a parent.
	Init(p, parent *Promise)
	// Before and After surround the reaction for which a promise with a parent was made.
	Before(p *Promise)
	After(p *Promise)
	// Settled is told that a promise is fulfilled or rejected.
	Settled(p *Promise)
}

// A hookedReaction is one that was added while there were hooks.
type hookedReaction struct {
	Reaction
	promise *Promise
}

// hooked announces a reaction's promise. For an await, that is made only for the hooks to see.
func (r *Realm) hooked(reaction Reaction, parent *Promise) Reaction {
	var p *Promise
	if next, ok := reaction.(*derived); ok {
		p = &next.Promise
	} else {
		p = new(Promise)
		p.initUnannounced(r)
	}
	r.Hooks.Init(p, parent)
	return &hookedReaction{reaction, p}
}

func (h *hookedReaction) React(result Value, rejected bool) {
	r := h.promise.realm
	if r.Hooks != nil {
		r.Hooks.Before(h.promise)
	}
	h.Reaction.React(result, rejected)
	if r.Hooks != nil {
		r.Hooks.After(h.promise)
	}
}
