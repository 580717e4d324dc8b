package schemata

import (
	"fmt"
	"slices"
	"strings"
)

// An Operator names a kind of mutant.
type Operator string

// An OperatorInfo describes an Operator.
type OperatorInfo struct {
	Name    Operator
	Summary string
	// Before and After are an example of the change.
	Before, After string
	// Optional operators are off by default.
	Optional bool
}

// An operator is the implementation of an Operator. Its visit function is called at each node of a file, and adds the
// changes that it can make there.
type operator struct {
	OperatorInfo
	visit func(node)
}

// operators lists every operator. Nothing removes duplicate mutants afterwards, except among changes to a constant
// expression. So where two operators could make the same change, the later one in this list must be written to leave it out.
func operators() []operator {
	return []operator{
		arithmeticOperator(), assignOperator(), incdecOperator(), bitwiseOperator(), boundaryOperator(),
		negateOperator(), logicalOperator(), operandOperator(), conditionOperator(), unaryOperator(),
		literalOperator(), returnOperator(), errorOperator(), bodyOperator(), statementOperator(),
		branchOperator(), loopOperator(), deferOperator(), fieldOperator(),
		variableOperator(), argumentOperator(), concurrencyOperator(), constantOperator(),
	}
}

// Operators describes every operator.
func Operators() []OperatorInfo {
	var infos []OperatorInfo
	for _, op := range operators() {
		infos = append(infos, op.OperatorInfo)
	}
	return infos
}

// ParseOperators reads a comma-separated list of names, "default" and "all". A name with "-" before
// it is taken out; a list that starts with one, or is empty, starts from the default operators.
func ParseOperators(list string) ([]Operator, error) {
	items := strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' })
	if len(items) == 0 || strings.HasPrefix(items[0], "-") {
		items = slices.Insert(items, 0, "default")
	}
	all := Operators()
	chosen := map[Operator]bool{}
	for _, item := range items {
		name, remove := strings.CutPrefix(item, "-")
		known := false
		for _, op := range all {
			if name == string(op.Name) || name == "all" || name == "default" && !op.Optional {
				chosen[op.Name], known = !remove, true
			}
		}
		if !known {
			return nil, fmt.Errorf("unknown operator %q; 'gomut operators' lists them", name)
		}
	}
	var names []Operator
	for _, op := range all {
		if chosen[op.Name] {
			names = append(names, op.Name)
		}
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("%q leaves no operator; 'gomut operators' lists them", list)
	}
	return names, nil
}
