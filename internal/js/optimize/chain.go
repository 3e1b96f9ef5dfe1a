package optimize

import "slices"

// A draft is what the compiler knows of a block that has only its ending so far.
type draft struct {
	effects []expression
	tested  *tree // For finding switch statements.
	isLoop  bool
}

func (c *compiler) draftOf(b *block) *draft { return &c.drafts[b.pc] }

// isBare reports whether a block's ending is all that it will have.
func (c *compiler) isBare(b *block) bool {
	return len(c.draftOf(b).effects) == 0 && !c.draftOf(b).isLoop
}

func (b *block) onlyJumps() bool { return b.effect == nil && b.test == nil && b.next != nil }

// destination passes over blocks that only jump.
func (c *compiler) destination(b *block) *block {
	for b != nil && c.isBare(b) && b.onlyJumps() {
		b = b.next
	}
	return b
}

func (c *compiler) skipEmptyBlocks() {
	for _, b := range c.function.blocks {
		if b != nil {
			b.next, b.other = c.destination(b.next), c.destination(b.other)
		}
	}
	c.function.first = c.destination(c.function.blocks[c.code.Start()])
}

// chainEffects makes each block the start of a chain that ends as the block did.
func (c *compiler) chainEffects() {
	for pc, b := range c.function.blocks {
		for _, effect := range slices.Backward(c.drafts[pc].effects) {
			b.prepend(blockFor(effect))
		}
		if c.drafts[pc].isLoop {
			b.prepend(block{})
		}
	}
}

func (b *block) prepend(first block) {
	first.next, first.pc, first.height = b.next, b.pc, b.height
	if !b.onlyJumps() {
		first.next = new(*b)
	}
	*b = first
}

// blockFor leaves an assignment to a slot, which most statements are, for the block to store.
func blockFor(effect expression) block {
	switch store := effect.(type) {
	case *storeSlot:
		return block{effect: store.value.node, slot: store.slot}
	case *assignSlot:
		return block{effect: store.value.node, slot: store.slot, check: store.check}
	}
	return block{effect: effect, slot: noSlot}
}
