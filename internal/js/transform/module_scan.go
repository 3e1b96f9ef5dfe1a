package transform

import (
	"slices"
	"strings"
	"sync"

	"github.com/dop251/goja"
)

// defaultName stands for the binding of an `export default` until the syntax
// tree can rename it to "default", which gives anonymous functions that name.
const defaultName = "$$def"

// A moduleScan finds a file's imports and exports, and rewrites them in place
// into code that goja's parser accepts. No other byte moves.
type moduleScan struct {
	Interface
	code   []byte
	tokens []token
	at     int

	// importLocals and exportLocals are the variables that correspond to
	// Interface.Imports and Interface.Exports.
	importLocals []string
	exportLocals []token

	// declarations holds the offsets of the exported declarations.
	declarations map[int]bool

	firstStatic   *token
	renamedImport bool
	malformed     *token
}

func scanModule(code string) *moduleScan {
	tokens := spareTokens.Get().(*[]token)
	*tokens = tokenizeInto(*tokens, code)
	s := &moduleScan{code: []byte(code), tokens: *tokens, declarations: make(map[int]bool)}
	previous := ""
	for s.peek().kind != endToken && s.malformed == nil {
		t := s.take()
		if previous != "." {
			if t.text == "import" {
				s.importKeyword(t)
			} else if t.text == "export" && t.depth == 0 {
				s.noteStatic(t)
				s.exportStatement(t)
			}
		}
		previous = s.tokens[s.at-1].text
	}

	s.tokens = nil
	spareTokens.Put(tokens)
	return s
}

// spareTokens saves a fifth of what loading a module would allocate.
var spareTokens = sync.Pool{New: func() any { return new([]token) }}

func (s *moduleScan) peek() token {
	return s.ahead(0)
}

func (s *moduleScan) ahead(distance int) token {
	return s.tokens[min(s.at+distance, len(s.tokens)-1)]
}

func (s *moduleScan) take() token {
	t := s.peek()
	if t.kind != endToken {
		s.at++
	}
	return t
}

func (s *moduleScan) accept(text string) bool {
	if s.peek().text != text {
		return false
	}
	s.take()
	return true
}

// expect takes a token, which must satisfy ok.
func (s *moduleScan) expect(ok bool) token {
	t := s.take()
	if !ok && s.malformed == nil {
		s.malformed = &t
	}
	return t
}

func (s *moduleScan) expectText(text string) {
	s.expect(s.peek().text == text)
}

func (s *moduleScan) expectName() token {
	return s.expect(s.peek().kind == nameToken)
}

// expectKey takes a name or a string, and gives the token its value as text.
func (s *moduleScan) expectKey() token {
	if s.peek().kind != stringToken {
		return s.expectName()
	}
	t := s.take()
	t.text = unquote(t.text)
	return t
}

// unquote returns the value of a string literal.
func unquote(literal string) string {
	if strings.Contains(literal, `\`) {
		if value, err := goja.New().RunString(literal); err == nil {
			return value.String()
		}
	}
	return strings.TrimSuffix(literal[1:], literal[:1])
}

func (s *moduleScan) noteStatic(t token) {
	if s.firstStatic == nil {
		s.firstStatic = &t
	}
}

// describeStatic says why the file cannot be anything but an ES module.
func (s *moduleScan) describeStatic() string {
	switch s.firstStatic.text {
	case "import":
		return "Cannot use import statement outside a module"
	case "meta":
		return "Cannot use 'import.meta' outside a module"
	}
	return "Unexpected token 'export'"
}

// replace overwrites the code from start up to the next token with text and
// spaces. Line breaks stay unless text needs their room.
func (s *moduleScan) replace(start int, text string) {
	for i := start; i < s.peek().start; i++ {
		if s.code[i] != '\n' {
			s.code[i] = ' '
		}
	}
	copy(s.code[start:], text)
}

// list reads the items of a list in braces.
func (s *moduleScan) list(item func()) {
	s.expectText("{")
	for s.malformed == nil && !s.accept("}") {
		item()
		if s.peek().text != "}" {
			s.expectText(",")
		}
	}
}

// renaming reads `name` or `name as other`.
func (s *moduleScan) renaming() (from, to token) {
	from = s.expectKey()
	if s.accept("as") {
		return from, s.expectKey()
	}
	return from, from
}

// request reads a specifier with its attributes, and returns its index.
func (s *moduleScan) request() int {
	if s.peek().kind != stringToken {
		s.expect(false)
	}
	request := Request{Specifier: s.expectKey().text}
	if s.accept("with") {
		request.Attributes = make(map[string]string)
		s.list(func() {
			key := s.expectKey().text
			s.expectText(":")
			request.Attributes[key] = s.expectKey().text
		})
	}
	s.Requests = append(s.Requests, request)
	return len(s.Requests) - 1
}

// endStatement blanks out a whole import or export statement.
func (s *moduleScan) endStatement(keyword token) {
	if next := s.peek(); next.text != ";" && !next.startsLine && next.kind != endToken {
		s.expect(false)
	}
	s.replace(keyword.start, ";")
}

func (s *moduleScan) importKeyword(keyword token) {
	switch next := s.peek(); {
	case next.text == "(":
		// A method may be called import too.
		if after := s.ahead(max(int(next.partner)-s.at, 0) + 1); after.text == "{" && keyword.depth > 0 && !after.startsLine {
			return
		}
	case next.text == "." && s.ahead(1).text == "meta":
		s.noteStatic(s.ahead(1))
	default:
		if keyword.depth == 0 {
			s.noteStatic(keyword)
			s.importStatement(keyword)
		}
		return
	}
	copy(s.code[keyword.start:], ImportName)
	s.renamedImport = true
}

func (s *moduleScan) importStatement(keyword token) {
	bind := func(name string, at, local token) {
		s.Imports = append(s.Imports, Import{Request: len(s.Requests), Name: name, Offset: at.start})
		s.importLocals = append(s.importLocals, local.text)
	}

	if s.peek().kind != stringToken {
		more := true
		if s.peek().kind == nameToken {
			local := s.take()
			bind("default", local, local)
			more = s.accept(",")
		}
		if more && s.accept("*") {
			s.expectText("as")
			local := s.expectName()
			bind(Namespace, local, local)
		} else if more {
			s.list(func() {
				name, local := s.renaming()
				bind(name.text, name, local)
			})
		}
		s.expectText("from")
	}
	s.request()
	s.endStatement(keyword)
}

func (s *moduleScan) export(name string, local token) {
	s.Exports = append(s.Exports, name)
	s.exportLocals = append(s.exportLocals, local)
}

func (s *moduleScan) exportStatement(keyword token) {
	switch next := s.peek(); next.text {
	case "*":
		s.exportAll()
		s.endStatement(keyword)
	case "{":
		s.exportList()
		s.endStatement(keyword)
	case "default":
		s.take()
		s.exportDefault(keyword)
	case "var", "let", "const", "function", "async", "class":
		s.declarations[next.start] = true
		s.replace(keyword.start, ";")
	default:
		s.expect(false)
	}
}

func (s *moduleScan) exportAll() {
	star := s.take()
	if !s.accept("as") {
		s.expectText("from")
		s.Stars = append(s.Stars, s.request())
		return
	}
	name := s.expectKey().text
	s.expectText("from")
	s.Reexports = append(s.Reexports, Reexport{name, Import{s.request(), Namespace, star.start}})
}

func (s *moduleScan) exportList() {
	var pairs [][2]token
	s.list(func() {
		from, to := s.renaming()
		pairs = append(pairs, [2]token{from, to})
	})

	if s.accept("from") {
		request := s.request()
		for _, pair := range pairs {
			s.Reexports = append(s.Reexports, Reexport{pair[1].text, Import{request, pair[0].text, pair[0].start}})
		}
		return
	}
	for _, pair := range pairs {
		s.export(pair[1].text, pair[0])
	}
}

func (s *moduleScan) exportDefault(keyword token) {
	var head []string
	if s.peek().text == "async" && s.ahead(1).text == "function" && !s.ahead(1).startsLine {
		head = append(head, "async")
	}
	for _, word := range [...]string{"class", "function", "*"} {
		if s.ahead(len(head)).text == word && (word != "*" || slices.Contains(head, "function")) {
			head = append(head, word)
		}
	}

	if name := s.ahead(len(head)); head != nil && name.kind == nameToken && name.text != "extends" {
		s.export("default", name)
		s.replace(keyword.start, ";")
		return
	}

	s.export("default", token{text: "default", start: keyword.start})
	if head == nil {
		s.replace(keyword.start, ";const "+defaultName+"=")
		return
	}
	s.at += len(head)
	s.replace(keyword.start, ";"+strings.Join(head, " ")+" "+defaultName)
}
