package transform

import (
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/unistring"
)

// Two things get past goja's parser under another name of the same length: the keyword
// import, and the private names #get and #set, which it takes for the start of an accessor.
// The stand-ins for those are two symbols that Unicode allows in names only for old times' sake.
const (
	privateGet = "#\u2118"
	privateSet = "#\u212E"
)

// renamePrivateNames renames each #get and #set that could be a field with no semicolon.
func (u *unit) renamePrivateNames(code string) string {
	if !strings.Contains(code, "#get") && !strings.Contains(code, "#set") {
		return code
	}

	renamed, tokens := []byte(code), tokenize(code)
	for i, t := range tokens[:len(tokens)-1] {
		next := tokens[i+1]
		if t.text != "#get" && t.text != "#set" || !next.startsLine || next.text == "in" || i == 0 || tokens[i-1].text == "." {
			continue
		}
		u.renamedPrivate = true
		if t.text == "#get" {
			copy(renamed[t.start:], privateGet)
		} else {
			copy(renamed[t.start:], privateSet)
		}
	}
	return string(renamed)
}

func (w *walker) restorePrivateName(name *ast.PrivateIdentifier) {
	if w.unit.renamedPrivate {
		text := "#" + name.Name.String()
		w.restoreSource(&text)
		name.Name = unistring.NewFromString(text[1:])
	}
}

// restoreSource undoes the renaming in the text of a function or class.
func (w *walker) restoreSource(source *string) {
	if w.unit.renamedImport {
		*source = strings.ReplaceAll(*source, ImportName, "import")
	}
	if w.unit.renamedPrivate {
		*source = strings.NewReplacer(privateGet, "#get", privateSet, "#set").Replace(*source)
	}
}

// To the parser the renamed keyword is a variable, so the walker enforces its grammar.

func (w *walker) isImport(e ast.Expression) bool {
	name, ok := e.(*ast.Identifier)
	return ok && w.unit.renamedImport && name.Name == ImportName
}

func (w *walker) refuseImport(e ast.Expression, message string) {
	if w.isImport(e) {
		w.fail(e.Idx0(), message)
	}
}

func (w *walker) checkImportCall(call *ast.CallExpression) {
	spread := slices.IndexFunc(call.ArgumentList, func(argument ast.Expression) bool {
		_, ok := argument.(*ast.SpreadElement)
		return ok
	})
	switch {
	case len(call.ArgumentList) == 0:
		w.fail(call.RightParenthesis, "import() requires a specifier")
	case spread >= 0:
		w.fail(call.ArgumentList[spread].Idx0(), "Unexpected token '...'")
	case len(call.ArgumentList) > 2:
		w.fail(call.ArgumentList[2].Idx0(), "import() takes at most two arguments")
	}
}
