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
//	case         a program with its checks, which becomes one subtest
//	hunt         the state of the search for one mutant
//	specimen     a generated program, with what its unmutated run showed
//	example      a number or text that the package's own tests pass for a parameter
//	idiom        the order in which words, numbers and punctuation occur in a parameter's examples
//	oddness      a score for how hard a program is to read, which shrinking lowers
//	awkwardness  a score for how hard a check is to read, or how likely it is to break
//	doubt        a sign that a maintainer may not want a case; the case must kill more mutants than it has doubts
//	refuse       of a last call: to return an error, or false as its only result
//	helper       a function of the standard library that makes arguments, such as strings.NewReader
package search

import (
	"context"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
	"github.com/gomut/gomut/internal/wire"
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
	// Cell is the number by which the binary's marks refer to the mutant's site. A mark is cell<<2 | wire.Marks.
	Cell uint32
	// Near lists the cells of the other mutants in its function, the closest first.
	Near []uint32
	// AtStart says that initialisers infect it, so that any program may show it.
	AtStart bool
}

// Options describe one search.
type Options struct {
	Catalog *catalog.Catalog
	Runner  Runner
	Targets []Target // the most important first
	Seeds   Seeds
	Seed    uint64
	Budget  time.Duration
	Workers int
	// MayUseFiles allows temporary files as arguments.
	MayUseFiles bool
	// Local lists texts that are specific to this machine, such as its paths, which no test may expect.
	Local []string
	// Progress is told how many targets have a difference so far.
	Progress func(found int)
}

// A Result is what a search has found.
type Result struct {
	Cases []*Case
	Bugs  []Bug
	// Left says, for the ID of each target that no case kills, how far the search came.
	Left map[string]Obstacle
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

// A specimen is a program with what is known of it. The digest and the comparisons are those of its run without any mutant.
type specimen struct {
	program     value
	oddness     int
	isSensible  bool
	digest      uint64
	comparisons []executor.Comparison
}

// A hunt is the search for one target.
type hunt struct {
	Target
	entries []*catalog.Func // the functions that lead to the mutant, the nearest first
	// These are the constants of its function, and those of its line.
	constants, beside dictionary
	obstacle          Obstacle

	// These are samples of the programs that only reach the site, and of those that infect it.
	reaching, infecting reservoir
	pending             reservoir // the infecting programs that have not yet run with the mutant
	misses, nextRound   int       // how often the mutant has been tried, and the first round in which it may be again
	// closest is the program whose operands lie closest together at the site, if that is a comparison.
	closest   *specimen
	closestAt executor.Comparison
	found     *Case // the first case that kills the mutant, before shrinking; it ends the hunt
}

const (
	keptSpecimens     = 12 // the size of a hunt's reaching and infecting samples
	firstPendingLimit = 80 // how many programs a mutant runs when it is first tried
)

// pendingLimit returns how many programs a hunt's mutant may run when it is next tried. Starting its process costs as much as a
// hundred programs, so a mutant that keeps surviving is tried less often, with more programs each time.
func (h *hunt) pendingLimit() int { return firstPendingLimit * min(1+h.misses, 8) }

// A reservoir keeps a bounded sample of the specimens that it is offered, with a lean towards the recent ones.
type reservoir []*specimen

// offer adds a specimen. If the reservoir is full, the specimen replaces a random one: always if it is no odder, and otherwise
// one time in four.
func (r *reservoir) offer(g *generator, s *specimen, size int) {
	if len(*r) < size {
		*r = append(*r, s)
	} else if i := g.IntN(size); s.oddness <= (*r)[i].oddness || g.oneIn(4) {
		(*r)[i] = s
	}
}

// A searcher holds the state of one search.
type searcher struct {
	Options
	*generator
	phase    phase
	hunts    []*hunt
	byCell   map[uint32]*hunt
	holders  map[uint32]*specimen // for each mark, the least odd program that leaves it
	corpus   []*specimen          // the programs that were the first to leave some mark
	setbacks setbacks
	phrases  []string        // of the package's messages
	bugs     map[string]*Bug // by the place of the panic, or else the function's name
}

// Search runs until its budget is spent, or until further rounds find nothing new.
func Search(ctx context.Context, o Options) (*Result, error) {
	s := &searcher{
		Options: o, generator: newGenerator(o.Catalog, o.Seeds, o.Seed, o.MayUseFiles),
		byCell: map[uint32]*hunt{}, holders: map[uint32]*specimen{}, setbacks: setbacks{map[int]int{}, map[int]bool{}}, bugs: map[string]*Bug{},
		phrases: phrasesOf(o.Catalog.Constants()),
	}
	for _, target := range o.Targets {
		s.addHunt(target)
	}
	// Exploring gets three quarters of the budget, and shrinking the rest.
	began := time.Now()
	if err := s.findUnsteadyMakers(ctx); err != nil {
		return nil, err
	}
	if err := s.explore(ctx, began, o.Budget*3/4); err != nil {
		return nil, err
	}
	return s.conclude(ctx, began.Add(o.Budget))
}

// findUnsteadyMakers calls each function that takes no argument twice, to learn which return something else each time,
// such as a new random ID. A test that passed such a result on would hide what its input is.
func (s *searcher) findUnsteadyMakers(ctx context.Context) error {
	var batch executor.Batch
	for _, f := range s.Funcs {
		if f.Declaration != nil && len(f.Params) == 0 && len(f.Results) > 0 && f.Exported {
			program := value{Kind: executor.Call, Func: f.Index, Type: f.Results[0]}
			batch.Jobs = append(batch.Jobs, executor.Job{Program: program}, executor.Job{Program: program, Elsewhere: true})
		}
	}
	run, err := s.Runner.Run(ctx, "", batch)
	for i := 1; i < len(run.Outcomes); i += 2 {
		s.isUnsteady[batch.Jobs[i].Program.Func] = run.Outcomes[i].Digest != run.Outcomes[i-1].Digest
	}
	return err
}

// addHunt starts the hunt for a target, with the obstacle that is known before any program has run.
func (s *searcher) addHunt(target Target) {
	h := &hunt{Target: target, entries: s.Entries(target.Path, target.Start), beside: dictionaryOf(s.ConstantsBeside(target.Path, target.Start))}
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

// A phase says which programs the search may try. A mutant keeps the first case that is found for it, so the programs that
// make the best tests come first.
type phase int

const (
	ordinaryInput   phase = iota // only those that raise no doubts
	anyInput                     // any that go through the exported API
	unexportedCalls              // also others, for the mutants which the exported API has never reached
)

// bounds returns how poor a case may be in the phase. The first phase admits no doubts, and no case that checks nothing.
func (p phase) bounds() bounds {
	if p == ordinaryInput {
		return bounds{awkwardness: math.MaxInt}
	}
	return bounds{math.MaxInt, math.MaxInt, true}
}

// explore goes through the phases. Each ends at its share of the budget, or once it finds nothing new.
func (s *searcher) explore(ctx context.Context, began time.Time, budget time.Duration) error {
	round := 0
	for phase, end := range [...]time.Duration{ordinaryInput: budget * 11 / 20, anyInput: budget * 17 / 20, unexportedCalls: budget} {
		deadline := began.Add(end)
		s.enter(phase, round)
		// Patience is the number of rounds without news after which a phase ends. It grows with the number of mutants, since they
		// share each round, and the loop adds as many rounds as news has kept coming.
		patience := min(10+len(s.hunts)/8, 20)
		for first, lastNews := round, round; round-lastNews < patience+(lastNews-first) && time.Now().Before(deadline); round++ {
			open := slices.DeleteFunc(slices.Clone(s.hunts), func(h *hunt) bool { return h.found != nil })
			if len(open) == 0 {
				return nil
			}
			news, err := s.round(ctx, round, open, deadline)
			if err != nil {
				return err
			}
			if news {
				lastNews = round
			}
		}
	}
	return nil
}

// enter begins a phase. Its programs are of a new kind, so each mutant may be tried at once, however often it has survived.
func (s *searcher) enter(index, round int) {
	s.phase = phase(index)
	for _, h := range s.hunts {
		h.misses, h.nextRound = min(h.misses, 3), round
	}
}

// round makes programs for the open hunts, runs them unmutated, and then tries the mutants on those that infect them. It reports
// whether it has found a new mark or a new case.
func (s *searcher) round(ctx context.Context, round int, open []*hunt, deadline time.Time) (news bool, err error) {
	const batches, batchSize = 4, 400
	specimens, aims, runs := make([][]*specimen, batches), make([][]*hunt, batches), make([]Run, batches)
	group, groupCtx := errgroup.WithContext(ctx)
	for i := range specimens {
		for range batchSize {
			// The hunts are sorted by importance, so the lesser of two random indexes favours the important ones.
			h := open[min(s.IntN(len(open)), s.IntN(len(open)+len(open)/2))]
			if made := s.aimAt(h); made != nil {
				specimens[i], aims[i] = append(specimens[i], made), append(aims[i], h)
			}
		}
		group.Go(func() (err error) {
			runs[i], err = s.Runner.Run(groupCtx, "", executor.Batch{Jobs: jobsFor(specimens[i]), Marks: true, Limit: time.Until(deadline)/8 + time.Millisecond})
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return false, err
	}
	marksBefore := len(s.holders)
	for i, run := range runs {
		for j, outcome := range run.Outcomes {
			s.absorb(specimens[i][j], outcome, aims[i][j], open)
		}
	}
	ctx, cancel := context.WithDeadline(ctx, deadline.Add(s.Budget/8))
	defer cancel()
	found, err := s.confront(ctx, round, open)
	s.Progress(len(s.hunts) - len(open) + found)
	return found > 0 || len(s.holders) > marksBefore, unlessOverdue(ctx, err)
}

// unlessOverdue drops the error of work that has only run out of time.
func unlessOverdue(ctx context.Context, err error) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return nil
	}
	return err
}

// absorb takes in what a program did without any mutant. Aim is the hunt that the program was made for, but every hunt whose site
// it reaches profits from it.
func (s *searcher) absorb(found *specimen, outcome executor.Outcome, aim *hunt, open []*hunt) {
	program := found.program
	s.noteBug(program, outcome)
	blamed := s.setbacks.note(program, outcome.Status)
	// An escape ends the process before it reports any mark. So the hunt is blamed only if the last call alone is the suspect,
	// has never returned, and leads to the mutant.
	if outcome.Status == executor.Escapes && slices.Equal(blamed, []int{program.Func}) && !s.setbacks.hasReturned[program.Func] && slices.Contains(aim.entries, s.Funcs[program.Func]) {
		aim.obstacle = Escapes
	}
	found.digest, found.comparisons = outcome.Digest, outcome.Comparisons
	isNew := false
	for marks := range slices.Chunk(outcome.Marks, 4) {
		mark := binary.LittleEndian.Uint32(marks)
		h, infects := s.byCell[mark>>2], wire.Marks(mark)&wire.Infected != 0
		if h != nil {
			h.obstacle = max(h.obstacle, obstacleOf(outcome.Status, infects))
		}
		if outcome.Status != executor.Returned {
			continue
		}
		if holder := s.holders[mark]; holder == nil || found.oddness < holder.oddness {
			s.holders[mark], isNew = found, isNew || holder == nil
		}
		switch {
		case h == nil || h.found != nil:
		case infects:
			h.infecting.offer(s.generator, found, keptSpecimens)
			if found.isSensible {
				h.pending.offer(s.generator, found, h.pendingLimit())
			}
		default:
			h.reaching.offer(s.generator, found, keptSpecimens)
		}
	}
	for _, c := range outcome.Comparisons {
		if h := s.byCell[c.Cell]; h != nil && outcome.Status == executor.Returned && (h.closest == nil || distanceOf(c) < distanceOf(h.closestAt)) {
			h.closest, h.closestAt = found, c
		}
	}
	if isNew {
		s.corpus = append(s.corpus, found)
	}
	// A mutant that infects an initialiser leaves no mark when a program reads the result. So it is tried on the programs that
	// were made for it or its function, and on any that leave a new mark.
	for _, h := range open {
		if h.AtStart && found.isSensible && outcome.Status == executor.Returned && (isNew || h == aim || aim.AtStart && aim.Function == h.Function) {
			h.pending.offer(s.generator, found, max(h.pendingLimit(), 4*firstPendingLimit))
		}
	}
}

// infects reports whether a program has infected the site with the given cell.
func infects(outcome executor.Outcome, cell uint32) bool {
	for marks := range slices.Chunk(outcome.Marks, 4) {
		if mark := binary.LittleEndian.Uint32(marks); mark>>2 == cell && wire.Marks(mark)&wire.Infected != 0 {
			return true
		}
	}
	return false
}

// distanceOf returns how far apart the operands of a comparison are.
func distanceOf(c executor.Comparison) float64 { return math.Abs(c.Left - c.Right) }

// obstacleOf returns what keeps a program that reached a site from being a test, given how it ended.
func obstacleOf(status executor.Status, infects bool) Obstacle {
	switch {
	case !infects:
		return NotInfected
	case status == executor.Panicked:
		return Panics
	case status == executor.Waits:
		return Waits
	}
	return NoDifference
}
