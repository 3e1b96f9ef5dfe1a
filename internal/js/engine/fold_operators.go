package engine

import (
	"math"

	"github.com/dop251/goja"
)

// unaryOperator returns what folds an instruction with one operand, or nil.
func (f *folder) unaryOperator(o *operation) func(expression) expression {
	switch o.name {
	case "getProp":
		return func(object expression) expression { return f.readProperty(o, object) }
	case "_not":
		return negation
	case "_inc":
		return func(e expression) expression { return increment(o, e.compute, 1) }
	case "_dec":
		return func(e expression) expression { return increment(o, e.compute, -1) }
	case "_typeof", "_neg", "_plus", "_bnot", "_toNumber", "_toString", "getPrivatePropRes":
		return func(e expression) expression {
			operand := e.compute
			return expression{compute: func(m *machine) goja.Value { return o.evaluate(m, operand(m)) }}
		}
	}
	return nil
}

// binaryOperator returns what folds an instruction with two operands, or nil.
func (f *folder) binaryOperator(o *operation) func(left, right expression) expression {
	switch o.name {
	case "_getElem":
		return func(object, key expression) expression { return f.readElement(o, object, key) }
	case "_op_strict_eq":
		return strictEquality
	case "_op_strict_neq":
		return func(left, right expression) expression { return negation(strictEquality(left, right)) }
	case "_op_lt", "_op_lte", "_op_gt", "_op_gte":
		return func(left, right expression) expression { return comparison(o, left.compute, right.compute) }
	case "_op_eq", "_op_neq":
		return func(left, right expression) expression { return looseEquality(o, left, right) }
	case "_op_in", "_op_instanceof":
		return func(left, right expression) expression { return otherTest(o, left.compute, right.compute) }
	case "_add", "_sub", "_mul", "_div", "_mod", "_exp", "_and", "_or", "_xor", "_sal", "_sar", "_shr":
		return func(left, right expression) expression { return arithmetic(o, left.compute, right.compute) }
	}
	return nil
}

func negation(e expression) expression {
	if test := e.test; test != nil {
		return booleanExpression(func(m *machine) bool { return !test(m) })
	}
	operand := e.compute
	return booleanExpression(func(m *machine) bool { return !isTruthy(operand(m)) })
}

func logicalOperator(jump string, left, right expression) expression {
	first, second := left.compute, right.compute
	if jump == "jcoalesc" {
		return expression{compute: func(m *machine) goja.Value {
			if value := first(m); !isNullish(value) {
				return value
			}
			return second(m)
		}}
	}

	decisive, testFirst, testSecond := jump == "jeq", left.condition(), right.condition()
	return expression{
		compute: func(m *machine) goja.Value {
			if value := first(m); isTruthy(value) == decisive {
				return value
			}
			return second(m)
		},
		test: func(m *machine) bool {
			if testFirst(m) == decisive {
				return decisive
			}
			return testSecond(m)
		},
	}
}

func conditionalOperator(test condition, ifTrue, ifFalse computation) expression {
	return expression{compute: func(m *machine) goja.Value {
		if test(m) {
			return ifTrue(m)
		}
		return ifFalse(m)
	}}
}

func strictEquality(left, right expression) expression {
	if left.constant != nil {
		left, right = right, left
	}
	first, second, constant := left.compute, right.compute, right.constant
	if constant == nil {
		return booleanExpression(func(m *machine) bool { return first(m).StrictEquals(second(m)) })
	}

	if text, ok := asciiOf(constant); ok {
		return booleanExpression(func(m *machine) bool {
			value := first(m)
			if other, ok := asciiOf(value); ok {
				return other == text
			}
			return constant.StrictEquals(value)
		})
	}
	if isNullish(constant) {
		kind := kindOf(constant)
		return booleanExpression(func(m *machine) bool { return kindOf(first(m)) == kind })
	}
	return booleanExpression(func(m *machine) bool { return constant.StrictEquals(first(m)) })
}

func comparison(o *operation, first, second computation) expression {
	ifLess, ifGreater := o.name == "_op_lt" || o.name == "_op_lte", o.name == "_op_gt" || o.name == "_op_gte"
	ifEqual := o.name == "_op_lte" || o.name == "_op_gte"
	return booleanExpression(func(m *machine) bool {
		left, right := first(m), second(m)
		x, isNumber := numberOf(left)
		y, isNumberToo := numberOf(right)
		switch {
		case !isNumber || !isNumberToo:
			return isTruthy(o.evaluate(m, left, right))
		case x < y:
			return ifLess
		case x > y:
			return ifGreater
		}
		return ifEqual && x == y
	})
}

func looseEquality(o *operation, left, right expression) expression {
	if right.constant == nil || !isNullish(right.constant) {
		return otherTest(o, left.compute, right.compute)
	}
	operand, equal := left.compute, o.name == "_op_eq"
	return booleanExpression(func(m *machine) bool { return isNullish(operand(m)) == equal })
}

func otherTest(o *operation, first, second computation) expression {
	return booleanExpression(func(m *machine) bool { return isTruthy(o.evaluate(m, first(m), second(m))) })
}

func increment(o *operation, operand computation, change int64) expression {
	return expression{compute: func(m *machine) goja.Value {
		value := operand(m)
		if integer, ok := integerOf(value); ok && -maxExactInteger < integer && integer < maxExactInteger {
			return integerValue(integer + change)
		}
		return o.evaluate(m, value)
	}}
}

func arithmetic(o *operation, first, second computation) expression {
	onIntegers, onNumbers := integerOperator(o.name), numberOperator(o.name)
	return expression{compute: func(m *machine) goja.Value {
		left, right := first(m), second(m)
		if x, ok := integerOf(left); ok && onIntegers != nil {
			if y, ok := integerOf(right); ok {
				if result := onIntegers(x, y); -maxExactInteger <= result && result <= maxExactInteger {
					return integerValue(result)
				}
			}
		}
		if x, ok := numberOf(left); ok && onNumbers != nil {
			if y, ok := numberOf(right); ok {
				return numberValue(onNumbers(x, y))
			}
		}
		// goja copies both of two strings from Go that it has not looked at, which would
		// make a loop of += quadratic. Once it has their length, it joins them as a rope.
		if kindOf(left) == kindOf(right) && kindOf(left) != kinds.ascii {
			if text, ok := left.(goja.String); ok {
				text.Length()
			}
		}
		return o.evaluate(m, left, right)
	}}
}

// integerOperator returns a function whose result counts only if it is in the exact range.
func integerOperator(name string) func(x, y int64) int64 {
	switch name {
	case "_add":
		return func(x, y int64) int64 { return x + y }
	case "_sub":
		return func(x, y int64) int64 { return x - y }
	case "_mod":
		return func(x, y int64) int64 {
			if x < 0 || y == 0 { // The result could be -0 or NaN.
				return math.MaxInt64
			}
			return x % y
		}
	case "_and":
		return func(x, y int64) int64 { return int64(int32(x & y)) }
	case "_or":
		return func(x, y int64) int64 { return int64(int32(x | y)) }
	case "_xor":
		return func(x, y int64) int64 { return int64(int32(x ^ y)) }
	case "_sal":
		return func(x, y int64) int64 { return int64(int32(x) << (y & 31)) }
	case "_sar":
		return func(x, y int64) int64 { return int64(int32(x) >> (y & 31)) }
	case "_shr":
		return func(x, y int64) int64 { return int64(uint32(x) >> (y & 31)) }
	}
	return nil
}

func numberOperator(name string) func(x, y float64) float64 {
	switch name {
	case "_add":
		return func(x, y float64) float64 { return x + y }
	case "_sub":
		return func(x, y float64) float64 { return x - y }
	case "_mul":
		return func(x, y float64) float64 { return x * y }
	case "_div":
		return func(x, y float64) float64 { return x / y }
	}
	return nil
}
