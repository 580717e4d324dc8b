// Package search looks for programs on which a package and its mutants visibly differ.
//
// It works in rounds. Each round runs many new programs without any mutant, and keeps those that reach or infect something new.
// Each mutant then runs, in a process of its own, the programs that have infected it. In the end the programs that showed a
// difference are shrunk, and a small set that kills those mutants becomes the cases of the tests.
//
// The package uses these words:
//
//	program      one call, whose arguments may come from further calls: Parse("1.2").Compare(nil)
//	last call    the outermost call of a program, which is the one under test: Compare above
//	slot         a place in a program that holds a value, such as an argument, a field or an element
//	observation  one fact about a finished program that a test could check; see [executor.Observation]
//	check        an observation that the test does assert (not the glossary's unmutated trial)
//	case         a program with its checks, which becomes a subtest, a row of a table, or a small test
//	subject      the function of the package that a program tests; see [SubjectOf]
//	hunt         the state of the search for one mutant
//	specimen     a generated program, with what its unmutated run showed
//	example      a number or text that the package's own tests pass for a parameter or a field
//	idiom        the order in which words, numbers and punctuation occur in the examples for one of those
//	oddness      a score for how hard a program is to read, which shrinking lowers
//	awkwardness  a score for how hard a check is to read, or how likely it is to break
//	doubt        a sign that a maintainer may not want a case; the case must kill on more lines than it has doubts
//	makeshift    a case that will do until a proper one is found; see [Case.isMakeshift]
//	refuse       of a last call: to return an error, or false as its only result
//	helper       a function of the standard library that makes arguments, such as strings.NewReader
package search

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
	"github.com/gomut/gomut/internal/tools/suggest/tables"
)

// A Runner carries out batches. It must be safe for concurrent use.
type Runner interface {
	// Run returns an outcome for each job, or for only the first jobs if the batch ends early. Mutant is the ID of the mutant to
	// activate, or empty for none.
	Run(ctx context.Context, mutant string, batch executor.Batch) (Run, error)
}

// A Run is what came of a batch.
type Run struct {
	Outcomes []executor.Outcome
	// Strays says that some job tried to write outside its temporary directory, or read what differs between machines.
	Strays bool
}

// A Target is a mutant to kill.
type Target struct {
	*result.Mutant
	Path        string               // of its file
	Declaration *catalog.Declaration // nil outside functions
	// Cell is the number by which the binary's marks refer to the mutant's site.
	Cell uint32
	// Near lists the cells of the other mutants in its function, the closest first.
	Near []uint32
	// AtStart says that initialisers infect it, so that any program may show it.
	AtStart bool
}

// changesText reports whether the mutant replaces a string literal.
func (t Target) changesText() bool {
	_, err := strconv.Unquote(t.Original)
	return err == nil && t.Original[0] != '\''
}

// Options describe one search.
type Options struct {
	Catalog *catalog.Catalog
	Runner  Runner
	Targets []Target // the most important first
	Seeds   Seeds
	Tables  []*tables.Table // those that the tests have
	Seed    uint64
	Budget  time.Duration
	Workers int
	// MayUseFiles allows temporary files as arguments.
	MayUseFiles bool
	// KeepsSlightTests also keeps the tests that say little; see merit.go.
	KeepsSlightTests bool
	// Local lists texts that are specific to this machine, such as its paths, which no test may expect.
	Local []string
	// Progress is told how many targets have a difference so far.
	Progress func(found int)
}

// An Obstacle is why a mutant has no test. A greater value tells the user more, so a hunt usually keeps the greatest that it has
// met. The reasons in docs/suggest.md are derived from these.
type Obstacle int

// The obstacles.
const (
	NotReached Obstacle = iota
	NotCallable
	SetsGlobals
	NotInfected
	NoDifference
	Waits
	Panics
	Unsteady
	Escapes
	Contrived
)

// A searcher holds the state of one search.
type searcher struct {
	Options
	*generator
	phase    phase
	hunts    []*hunt
	byCell   map[uint32]*hunt
	holders  map[mark]*specimen // for each mark, the least odd program that leaves it
	corpus   []*specimen        // the programs that were the first to leave some mark
	tried    map[uint64]bool    // the hashes of the programs that this phase has run
	routes   routeLog
	setbacks setbacks
	bugs     map[string]*Bug // by the place of the panic, or else the function's name
}

// Search runs until its budget is spent, or until further rounds find nothing new.
func Search(ctx context.Context, o Options) (*Result, error) {
	s := &searcher{
		Options: o, generator: newGenerator(o.Catalog, o.Seeds, o.Seed, o.MayUseFiles),
		byCell: map[uint32]*hunt{}, holders: map[mark]*specimen{}, setbacks: setbacks{map[int]int{}, map[int]int{}}, bugs: map[string]*Bug{},
		routes: newRouteLog(o.Targets),
	}
	for _, target := range o.Targets {
		s.addHunt(target)
	}
	// The end of the budget is kept for shrinking.
	forShrinking := min(o.Budget/4, 12*time.Second)
	began := time.Now()
	if err := s.explore(ctx, began, o.Budget-forShrinking); err != nil {
		return nil, err
	}
	return s.conclude(ctx, began.Add(o.Budget))
}

// addHunt starts the hunt for a target, with the obstacle that is known before any program has run.
func (s *searcher) addHunt(target Target) {
	h := &hunt{Target: target, entries: s.Entries(target.Path, target.Start), fronts: s.Fronts(target.Path, target.Start), beside: dictionaryOf(s.ConstantsBeside(target.Path, target.Start))}
	if target.Declaration != nil {
		h.constants = dictionaryOf(target.Declaration.Constants)
	}
	switch {
	case target.AtStart:
		h.obstacle = NoDifference
	case len(h.entries) > 0 || target.Declaration == nil:
	case target.Declaration.ReadsMachine:
		h.obstacle = Escapes
	case target.Declaration.IsSetter:
		h.obstacle = SetsGlobals
	default:
		h.obstacle = NotCallable
	}
	s.hunts, s.byCell[target.Cell] = append(s.hunts, h), h
}

// A phase says which programs the search may try. Those that make the best tests come first, since a hunt ends with its first case
// that raises no doubts.
type phase int

const (
	ordinaryInput   phase = iota // only those that raise no doubts
	anyInput                     // any that go through the exported API
	unexportedCalls              // also others, for the mutants which the exported API has never reached
)

// explore goes through the phases. Each ends at its share of the budget, or once it finds nothing new.
func (s *searcher) explore(ctx context.Context, began time.Time, budget time.Duration) error {
	for phase, end := range [...]time.Duration{ordinaryInput: budget / 4, anyInput: budget * 7 / 8, unexportedCalls: budget} {
		s.enter(phase)
		if err := s.runPhase(ctx, began.Add(end)); err != nil {
			return err
		}
	}
	return nil
}

// enter begins a phase. A program that was of no use in the last may be in this one, and no mutant has long to wait for its turn.
func (s *searcher) enter(index int) {
	s.phase, s.tried = phase(index), map[uint64]bool{}
	for _, h := range s.hunts {
		h.misses, h.nextRound = min(h.misses, 3), 0
	}
}

// runPhase runs rounds until the deadline, or until they bring no news.
func (s *searcher) runPhase(ctx context.Context, deadline time.Time) error {
	// Patience is the number of rounds without news after which a phase ends. It grows with the number of mutants, since they
	// share each round, and the loop adds as many rounds as news has kept coming.
	patience := min(10+len(s.hunts)/8, 20)
	for round, lastNews := 0, 0; ; round++ {
		open := slices.DeleteFunc(slices.Clone(s.hunts), (*hunt).isOver)
		isLate := !time.Now().Before(deadline)
		isLast := isLate || round-lastNews >= patience+lastNews
		if len(open) == 0 {
			return nil
		}
		news, err := s.round(ctx, round, isLast, open, deadline)
		if err != nil || isLate || isLast && !news {
			return err
		}
		if news {
			lastNews = round
		}
	}
}

// unlessOverdue drops the error of work that has only run out of time.
func unlessOverdue(ctx context.Context, err error) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return nil
	}
	return err
}
