package proof

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
)

// A state is what is known at one point of a function.
type state struct {
	// values holds the values of the private variables (see variables.go). For an owner, it holds the struct that the owner
	// points to. States share the map, so it is never changed in place.
	values map[*types.Var]*term // of private variables, or for an owner of what it points to; never changed in place
	known  *facts
	// epoch identifies a stretch of code in which nothing is called, awaited or stored outside private variables, by the index of
	// the step that began it. Within an epoch, a program without data races reads the same value from the same place.
	epoch int
}

// A version identifies the unknown value that a variable has at a step, such as the head of a loop that assigns it. A nil step
// stands for the start of the function.
type version struct {
	variable *types.Var
	step     *step
}

func (f *function) valueOf(s *state, v *types.Var) *term {
	if value := s.values[v]; value != nil {
		return value
	}
	return f.unknownValue(v, nil)
}

func (f *function) unknownValue(v *types.Var, at *step) *term {
	if f.owners[v] {
		return f.unknown(version{v, at}, 0, nil)
	}
	return f.unknown(version{v, at}, 0, v.Type())
}

// learn finds the state before each step. One pass is enough, because the head of a loop forgets all that the loop may change.
func (f *function) learn() {
	start := state{values: map[*types.Var]*term{}}
	for result := range f.signature.Results().Variables() {
		if f.private[result] {
			start.values[result] = f.zero(result.Type())
		}
	}
	arriving := make([][]state, len(f.steps))
	arriving[0] = []state{start}
	for _, s := range f.steps {
		if len(arriving[s.index]) == 0 {
			continue
		}
		s.before = f.join(s, arriving[s.index])
		e := f.newEvaluation(s, *s.before, nil)
		condition := e.run()
		for i, next := range s.next {
			after := e.state
			if condition != nil {
				// The first branch is that for true. A branch is never taken if the condition is known to have the other value.
				if after.known.imply(f.is(condition, i != 0)) {
					continue
				}
				after.known = after.known.with(f.is(condition, i == 0))
			}
			if index := f.rangeIndex(s); index != nil && i == 0 {
				after.known = after.known.with(f.atMost(f.number(0), f.valueOf(&after, index), 0))
			}
			arriving[next.index] = append(arriving[next.index], after)
		}
	}
}

// rangeIndex returns the variable that a step sets to an index of a slice or a string, if there is one.
func (f *function) rangeIndex(s *step) *types.Var {
	loop, ok := s.node.(*ast.RangeStmt)
	if !ok || loop.Tok != token.DEFINE {
		return nil
	}
	if class := classOf(f.info.TypeOf(loop.X)); class != slice && class != text {
		return nil
	}
	return f.privateRoot(loop.Key)
}

// join returns what holds at a step whichever way it is reached. Ways has the state on each way that leads there. At the head of
// a loop, the variables that the loop assigns become unknown.
func (f *function) join(at *step, ways []state) *state {
	joined := ways[0]
	if len(ways) == 1 && at.loop == nil {
		return &joined
	}
	joined.values = map[*types.Var]*term{}
	for _, way := range ways {
		joined.known = joined.known.sharedWith(way.known)
		if way.epoch != joined.epoch || at.loop != nil {
			joined.epoch = at.index
		}
		maps.Copy(joined.values, way.values)
	}
	for v := range joined.values {
		joined.values[v] = f.joinValues(v, at, ways)
	}
	if at.loop != nil {
		for n := range ast.Preorder(at.loop) {
			for _, target := range targets(n) {
				if v := f.privateRoot(target); v != nil {
					joined.values[v] = f.unknownValue(v, at)
				}
			}
		}
	}
	return &joined
}

// joinValues returns the value of a variable at a step where several ways meet.
func (f *function) joinValues(v *types.Var, at *step, ways []state) *term {
	joined := f.valueOf(&ways[0], v)
	for _, way := range ways[1:] {
		if value := f.valueOf(&way, v); value != joined {
			joined = f.joinFields(joined, value, version{v, at})
		}
		if joined == nil {
			break
		}
	}
	if joined != nil {
		return joined
	}
	// The values differ, but the variable is still nil if it is known to be nil on every way. That is common for an error, which
	// each branch assigns and checks by itself.
	for _, way := range ways {
		if f.owners[v] || classOf(v.Type()) != nilable || !way.known.imply(f.equal(f.valueOf(&way, v), f.number(0))) {
			return f.unknownValue(v, at)
		}
	}
	return f.number(0)
}

// joinFields returns a struct that keeps the fields on which x and y agree, or nil if they did not start as one struct.
func (f *function) joinFields(x, y *term, name version) *term {
	if beforeUpdates(x) != beforeUpdates(y) {
		return nil
	}
	joined, isDone := beforeUpdates(x), map[int]bool{}
	for _, assigned := range []*term{x, y} {
		for ; assigned.kind == updated; assigned = assigned.x {
			index, t := int(assigned.n), assigned.id.(types.Type)
			if isDone[index] {
				continue
			}
			value := f.field(x, index, t)
			if value != f.field(y, index, t) {
				value = f.unknown(name, 1+index, t)
			}
			joined, isDone[index] = f.update(joined, index, t, value), true
		}
	}
	return joined
}
