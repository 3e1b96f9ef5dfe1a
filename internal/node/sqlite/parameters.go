package sqlite

import (
	"slices"

	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/jsbind"
)

// bind starts the statement afresh, with an optional object of named parameters and then the anonymous ones.
func (s *statement) bind(arguments []jsbind.Value) {
	m := s.conn.m
	s.runs++
	s.rewind()
	s.conn.check(s.stmt.ClearBindings())

	if len(arguments) > 0 {
		named, isObject := arguments[0].(*jsbind.Object)
		if _, isBlob := m.Bytes(arguments[0]); isObject && !isBlob {
			arguments = slices.Clone(arguments[1:]) // A getter may move the stack.
			s.bindNamed(named)
		}
	}
	position := 0
	for _, value := range arguments {
		for position < len(s.parameters) && isNamed(s.parameters[position]) {
			position++
		}
		position++
		s.conn.check(m.bindValue(s.stmt, position, value))
	}
}

func isNamed(parameter string) bool { return parameter != "" && parameter[0] != '?' }

func (s *statement) bindNamed(values *jsbind.Object) {
	m := s.conn.m
	for _, key := range objects.Keys(values) {
		position := slices.Index(s.parameters, key)
		if position < 0 && s.bareNames {
			position = s.findBare(key)
		}
		if position >= 0 && key != "" {
			s.conn.check(m.bindValue(s.stmt, position+1, jsbind.Get(values, key)))
		} else if !s.unknownNames {
			panic(m.invalidState("Unknown named parameter '" + key + "'"))
		}
	}
}

// findBare returns the position of the parameter that has a name after its prefix, or -1.
func (s *statement) findBare(name string) int {
	found := -1
	for position, parameter := range s.parameters {
		if parameter == "" || parameter[1:] != name {
			continue
		}
		if found >= 0 {
			panic(s.conn.m.Error("ERR_INVALID_STATE",
				"Cannot create bare named parameter '%s' because of conflicting names '%s' and '%s'.", name, s.parameters[found], parameter))
		}
		found = position
	}
	return found
}
