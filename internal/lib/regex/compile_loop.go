package regex

func (c *compiler) repetition(tree *repetition, next *instruction) *instruction {
	items, isSequence := tree.body.(sequence)
	if tree.max == 0 || isSequence && len(items) == 0 {
		return next
	}
	if set, ok := c.charactersOf(tree.body); ok && !c.backward {
		return c.run(tree, newCharClass(set, c.codePoints), next)
	}

	switch {
	case tree.min == 1 && tree.max == 1:
		return c.node(tree.body, next)
	case !tree.nullableBody && tree.max == 1:
		return c.emit(choose(c.node(tree.body, next), next, tree.lazy))
	case !tree.nullableBody && tree.min <= 1 && tree.max == unbounded:
		return c.plainLoop(tree, next)
	default:
		return c.countedLoop(tree, next)
	}
}

// run repeats one character. However long it gets, it leaves at most one choice to remember.
func (c *compiler) run(tree *repetition, class *charClass, next *instruction) *instruction {
	run := instruction{op: opRun, class: class, min: int32(tree.min), max: int32(tree.max), next: next, guard: class.guard}
	if tree.min == 0 {
		run.guard = run.guard.or(next.guard)
	}
	run.possessive = tree.min == tree.max || class.guard.and(next.guard) == guard{}

	retry := run
	retry.op = opShortenRun
	if tree.lazy && !run.possessive {
		run.op, retry.op = opLazyRun, opLengthenRun
	}
	if !run.possessive {
		run.other = c.emit(retry)
	}
	return c.emit(run)
}

// choose branches between a repetition's body and what follows it.
func choose(body, exit *instruction, lazy bool) instruction {
	if lazy {
		body, exit = exit, body
	}
	return instruction{op: opBranch, next: body, other: exit, guard: body.guard.or(exit.guard)}
}

// loopHead emits the instruction that each turn returns to, for the caller to fill in.
func (c *compiler) loopHead(tree *repetition, next *instruction) *instruction {
	if c.backward {
		return c.emit(instruction{guard: anything})
	}
	return c.emit(instruction{guard: c.guardBefore(tree.body, next.guard).or(next.guard)})
}

// turn compiles a loop's body, which forgets what it captured in the turn before.
func (c *compiler) turn(tree *repetition, next *instruction) *instruction {
	body := c.node(tree.body, next)
	if tree.groups.first == tree.groups.end {
		return body
	}
	return c.before(body, instruction{op: opClear, min: int32(2 * tree.groups.first), max: int32(2 * tree.groups.end)})
}

// plainLoop is * or + around a body that always consumes something.
func (c *compiler) plainLoop(tree *repetition, next *instruction) *instruction {
	head := c.loopHead(tree, next)
	body := c.turn(tree, head)

	branch := choose(body, next, tree.lazy)
	branch.index = head.index
	*head = branch
	if tree.min == 1 {
		return body
	}
	return head
}

// countedLoop keeps the number of turns in one register, and where the turn began in the next.
func (c *compiler) countedLoop(tree *repetition, next *instruction) *instruction {
	counter := c.newRegisters()
	head := c.loopHead(tree, next)
	head.op, head.register, head.lazy = opLoop, counter, tree.lazy
	head.min, head.max = int32(tree.min), int32(tree.max)

	end := c.before(head, instruction{op: opCount, register: counter})
	if tree.nullableBody {
		end = c.before(end, instruction{op: opProgress, register: counter, min: head.min})
	}
	body := c.turn(tree, end)
	if tree.nullableBody {
		body = c.before(body, instruction{op: opSave, register: counter + 1})
	}
	head.next, head.other = body, next

	entry := c.before(head, instruction{op: opResetCount, register: counter})
	if tree.min > 0 {
		entry.guard = body.guard
	}
	return entry
}
