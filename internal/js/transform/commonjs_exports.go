package transform

// CommonJSExports finds, without running it, the names that a CommonJS module
// exports and the modules whose exports it passes on. An ES module may import
// these by name. It knows the patterns that compilers and people write:
//
//	exports.name = …            Object.defineProperty(exports, "name", …)
//	module.exports = { name }   module.exports = require("other")
//	__exportStar(require("other"), exports)
//	var other = require("other"); Object.keys(other).forEach(…)
func CommonJSExports(code string) (names, reexports []string) {
	f := exportFinder{tokens: tokenize(code), required: make(map[string]string)}
	for i := range f.tokens {
		if f.tokens[i].kind == nameToken && !f.match(i-1, ".") || f.match(i, "__exportStar") {
			f.examine(i)
		}
	}
	return f.names, f.reexports
}

type exportFinder struct {
	tokens           []token
	names, reexports []string

	// required maps a top-level variable to the module that it was set to.
	required map[string]string
}

func (f *exportFinder) at(i int) token {
	if i < 0 || i >= len(f.tokens) {
		return token{}
	}
	return f.tokens[i]
}

func (f *exportFinder) match(i int, texts ...string) bool {
	for offset, text := range texts {
		if f.at(i+offset).text != text {
			return false
		}
	}
	return true
}

// key returns the name or string at i.
func (f *exportFinder) key(i int) (string, bool) {
	t := f.at(i)
	if t.kind == stringToken {
		return unquote(t.text), true
	}
	return t.text, t.kind == nameToken
}

func (f *exportFinder) addName(i int) {
	if name, ok := f.key(i); ok {
		f.names = append(f.names, name)
	}
}

// requireAt returns the specifier if a require call starts at i.
func (f *exportFinder) requireAt(i int) (string, bool) {
	if f.match(i, "require", "(") && f.at(i+2).kind == stringToken && f.match(i+3, ")") {
		return f.key(i + 2)
	}
	return "", false
}

func (f *exportFinder) addReexport(i int) {
	if specifier, ok := f.requireAt(i); ok {
		f.reexports = append(f.reexports, specifier)
	}
}

// afterExports returns the index after `exports` or `module.exports` at i, or -1.
func (f *exportFinder) afterExports(i int) int {
	switch {
	case f.match(i, "exports"):
		return i + 1
	case f.match(i, "module", ".", "exports"):
		return i + 3
	}
	return -1
}

func (f *exportFinder) examine(i int) {
	switch f.tokens[i].text {
	case "exports", "module":
		if next := f.afterExports(i); next >= 0 {
			f.assignment(next, f.tokens[i].text == "module")
		}
	case "Object":
		if f.match(i+1, ".", "defineProperty", "(") {
			if next := f.afterExports(i + 4); f.match(next, ",") && f.at(next+1).kind == stringToken {
				f.addName(next + 1)
			}
		} else if specifier, ok := f.required[f.at(i+4).text]; ok && f.match(i+1, ".", "keys", "(") && f.match(i+5, ")", ".", "forEach") {
			f.reexports = append(f.reexports, specifier)
		}
	case "__exportStar", "__export":
		if f.match(i+1, "(") {
			f.addReexport(i + 2)
		}
	case "var", "let", "const":
		value := i + 3
		if f.match(value, "_interopRequireWildcard", "(") {
			value += 2
		}
		if specifier, ok := f.requireAt(value); ok && f.match(i+2, "=") && f.tokens[i].depth == 0 {
			f.required[f.at(i+1).text] = specifier
		}
	}
}

// assignment examines what follows the exports object.
func (f *exportFinder) assignment(i int, onModule bool) {
	switch {
	case f.match(i, ".") && f.match(i+2, "="):
		f.addName(i + 1)
	case f.match(i, "[") && f.at(i+1).kind == stringToken && f.match(i+2, "]", "="):
		f.addName(i + 1)
	case onModule && f.match(i, "=", "{"):
		f.reexports = nil
		f.objectLiteral(i + 1)
	case onModule && f.match(i, "="):
		f.reexports = nil
		f.addReexport(i + 1)
	}
}

// objectLiteral reads properties for as long as their values are plain names, which
// is as far as Node looks.
func (f *exportFinder) objectLiteral(i int) {
	for more := true; more; more = f.match(i, ",") {
		i++
		switch _, isKey := f.key(i); {
		case f.match(i, "...", "require"):
			f.addReexport(i + 1)
			i += 5
		case f.match(i, "..."):
			i += 2
		case isKey && !f.match(i+1, ":"):
			f.addName(i)
			i++
		case isKey && f.at(i+2).kind == nameToken:
			f.addName(i)
			i += 3
		}
	}
}
