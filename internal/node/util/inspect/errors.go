package inspect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/jsbind"
)

const framePrefix = "\n    at"

// errorHead returns the stack of an error as it is shown, and settles which
// keys follow it.
func (p *printer) errorHead(s *outline, err *goja.Object, id identity) string {
	stack, ok := p.stackOf(err)
	if !ok {
		return p.read.Call("Object.prototype.toString", err).String()
	}
	name, message := p.quietGet(err, "name"), p.quietGet(err, "message")
	listed := func(key string) bool { return slices.ContainsFunc(s.keys, p.realm.String(key).SameAs) }
	if !p.ShowHidden {
		inStack := func(v goja.Value) bool { return v != nil && (!goja.IsString(v) || strings.Contains(stack, v.String())) }
		s.keys = slices.DeleteFunc(s.keys, func(key goja.Value) bool {
			text := key.String()
			return goja.IsString(key) &&
				(text == "stack" || text == "name" && inStack(name) || text == "message" && inStack(message))
		})
	}
	if p.read.HasOwn(err, "cause") && !listed("cause") {
		s.keys = append(s.keys, p.realm.String("cause"))
	}
	if jsbind.IsArray(p.quietGet(err, "errors")) && p.read.HasOwn(err, "errors") && !listed("errors") {
		s.keys = append(s.keys, p.realm.String("errors"))
	}

	stack = withClassName(stack, name, id)
	// The message may itself hold something that looks like a frame.
	afterMessage := 0
	if goja.IsString(message) {
		if at := strings.Index(stack, message.String()); at > 0 {
			afterMessage = at + len(message.String())
		}
	}
	at := strings.Index(stack[afterMessage:], framePrefix)
	if at < 0 {
		return p.indented("[" + stack + "]")
	}
	at += afterMessage
	frames := p.withoutRepeats(p.withoutFramesOfCause(strings.Split(stack[at+1:], "\n"), err))
	if p.Colors {
		for i, frame := range frames {
			frames[i] = p.highlight(frame)
		}
	}
	return p.indented(stack[:at+1] + strings.Join(frames, "\n"))
}

// quietGet reads a property, and returns nil if its getter throws.
func (p *printer) quietGet(o *goja.Object, name string) (v goja.Value) {
	p.realm.Try(func() { v = jsbind.Get(o, name) })
	return v
}

func (p *printer) stackOf(err *goja.Object) (text string, ok bool) {
	stack := p.quietGet(err, "stack")
	if jsbind.Truthy(stack) && goja.IsString(stack) {
		return stack.String(), true
	}
	if p.realm.Try(func() { text = p.read.Call("Error.prototype.toString", err).String() }) != nil {
		return "", false
	}
	if jsbind.Truthy(stack) && len(p.ancestors) < maxNesting {
		p.ancestors = append(p.ancestors, err)
		defer p.leave()
		text += "\n    " + p.nested(stack, 0, 4)
	}
	return text, true
}

// withClassName makes the first line name the error's class, which it does not
// for a subclass that keeps its parent's name.
func withClassName(stack string, nameValue goja.Value, id identity) string {
	name := "Error"
	if !jsbind.IsNullish(nameValue) {
		name = nameValue.String()
	}
	fallback := "Error"
	if id.constructor == "" {
		if end := strings.IndexAny(stack+"\n", ":\n"); end > 0 && strings.HasSuffix(stack[:end], "Error") {
			fallback, name = stack[:end], stack[:end]
		}
	}
	class := strings.TrimSuffix(id.prefix(fallback, ""), " ")
	rest, leads := strings.CutPrefix(stack, name)
	switch {
	case !jsbind.IsNullish(nameValue) && !goja.IsString(nameValue):
		return strings.Replace(stack, name, name+" ["+class+"]", 1)
	case !leads && id.constructor == "":
		return class + ": " + stack
	case !leads, !strings.HasSuffix(name, "Error"), rest != "" && rest[0] != ':' && rest[0] != '\n':
		return stack
	case strings.Contains(class, name):
		return class + rest
	}
	return class + " [" + name + "]" + rest
}

// withoutFramesOfCause folds a run of frames that the error's cause shows too.
func (p *printer) withoutFramesOfCause(frames []string, err *goja.Object) []string {
	const minRun = 4
	cause := p.quietGet(err, "cause")
	if !p.read.IsError(cause) {
		return frames
	}
	stack := p.quietGet(cause.(*goja.Object), "stack")
	if !goja.IsString(stack) {
		return frames
	}
	causeFrames := strings.Split(stack.String(), "\n")
	for start, frame := range frames {
		match := slices.Index(causeFrames, frame)
		run := 0
		for match >= 0 && start+run < len(frames) && match+run < len(causeFrames) && frames[start+run] == causeFrames[match+run] {
			run++
		}
		if run >= minRun {
			note := fmt.Sprintf("    ... %d lines matching cause stack trace ...", run-2)
			return slices.Replace(frames, start+1, start+run-1, p.style(note, "undefined"))
		}
	}
	return frames
}

// highlight dims the runtime's own frames and the working directory, and
// underlines package names.
func (p *printer) highlight(frame string) string {
	if strings.Contains(frame, "(node:") || strings.HasPrefix(frame, "    at node:") {
		return p.style(frame, "undefined")
	}
	const folder = "node_modules/"
	parts := strings.Split(frame, folder)
	for i, part := range parts[1:] {
		end := strings.IndexByte(part, '/')
		if strings.HasPrefix(part, "@") {
			end += 1 + strings.IndexByte(part[end+1:], '/')
		}
		if end > 0 && strings.HasSuffix(parts[i], "/") {
			parts[i+1] = p.style(part[:end], "module") + part[end:]
		}
	}
	frame = strings.Join(parts, folder)

	dir := strings.TrimSuffix(p.realm.Host.Dir, "/") + "/"
	for _, prefix := range [...]string{"(file://", "file://", "(", ""} {
		before, after, found := strings.Cut(frame, prefix+dir)
		if !found {
			continue
		}
		if inner, closed := strings.CutSuffix(after, ")"); closed && strings.HasPrefix(prefix, "(") {
			after = inner + p.style(")", "undefined")
		}
		return before + p.style(prefix+dir, "undefined") + after
	}
	return frame
}

// withoutRepeats folds frames that repeat, as in a recursion, in a stack longer
// than the default limit.
func (p *printer) withoutRepeats(frames []string) []string {
	const defaultLimit, minRepeated, maxPeriod = 10, 3, 64
	if len(frames) <= defaultLimit {
		return frames
	}
	for start := 0; start < len(frames); start++ {
		for period := 1; period <= maxPeriod && start+2*period <= len(frames); period++ {
			end := start + period
			for end+period <= len(frames) && slices.Equal(frames[start:start+period], frames[end:end+period]) {
				end += period
			}
			repeated := end - start - period
			if repeated < minRepeated {
				continue
			}
			extent := "lines ..."
			if repeated > period {
				extent = fmt.Sprintf("%d lines %d times...", period, repeated/period)
			}
			note := p.style(fmt.Sprintf("    ... collapsed %d duplicate lines matching above %s", repeated, extent), "undefined")
			frames, start = slices.Replace(frames, start+period, end, note), start+period
			break
		}
	}
	return frames
}
