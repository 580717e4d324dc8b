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

// aimAt returns a program that may bring a hunt further. It is nil if the one that was made is not worth running.
func (s *searcher) aimAt(h *hunt) *specimen {
	const oddest = 260
	program, ok := s.programFor(h)
	// In the first phase, half of the calls that can refuse their input are assumed to, which lets malformed texts through.
	if !ok || !s.setbacks.afford(s.generator, program) || !s.unexported && !IsExported(s.Options.Catalog, program) ||
		s.phase == ordinaryInput && s.doubtsOfInput(program, s.mayRefuse(program) && s.oneIn(2)) > 0 {
		return nil
	}
	// A program that is not sensible cannot become a test. A few are run all the same, since varying them may lead to a sensible
	// one, and they may reveal a panic.
	made := &specimen{program: program, isSensible: s.isSensible(program)}
	if !made.isSensible && (!s.oneIn(6) || !s.hasValidRequests(program)) {
		return nil
	}
	if made.oddness = s.oddness(program); made.oddness > oddest {
		return nil
	}
	return made
}

// programFor makes a program for a hunt. It starts from those that have come closest to the mutant.
func (s *searcher) programFor(h *hunt) (program value, ok bool) {
	s.near, s.unexported = h.constants, s.phase == unexportedCalls && !h.AtStart && !s.isReachedFromOutside(h)
	if h.Declaration == nil || s.oneIn(3) {
		s.near = h.beside
	}
	// The parent is the program to vary. A case that does not apply passes its share of the ten chances on to the next.
	var parent *specimen
	switch n := s.IntN(10); {
	case n < 4 && len(h.infecting) == 0 && h.closest != nil:
		parent = h.closest
	case n < 6 && len(h.infecting) > 0:
		parent = pick(s.generator, h.infecting)
	case n < 7 && len(h.reaching) > 0:
		parent = pick(s.generator, h.reaching)
	case n < 7 && !h.AtStart:
		parent = s.nearest(h)
	case n < 8 && (!h.AtStart || s.oneIn(4)) || len(h.entries) == 0:
		parent, _ = pickWhere(s.generator, s.corpus, func(*specimen) bool { return true })
	}
	switch {
	case parent == nil || !s.unexported && !IsExported(s.Options.Catalog, parent.program):
		return s.fresh(h)
	case parent == h.closest && len(h.infecting) == 0:
		program = s.steer(parent.program, h.closestAt)
	case len(parent.comparisons) > 0 && s.oneIn(4):
		c, _ := pickWhere(s.generator, parent.comparisons, func(c executor.Comparison) bool { return c.Cell == h.Cell })
		program = s.steer(parent.program, c)
	case s.phase == ordinaryInput && s.oneIn(2):
		program = s.nudge(parent.program)
	default:
		program = s.vary(parent.program)
	}
	return program, true
}

// isReachedFromOutside reports whether a program that uses only the exported API has reached a mutant. If such programs show no
// difference, a direct call of an unexported function would show one only for arguments that no real caller passes.
func (s *searcher) isReachedFromOutside(h *hunt) bool {
	return slices.ContainsFunc(slices.Concat(h.infecting, h.reaching), func(found *specimen) bool { return IsExported(s.Options.Catalog, found.program) })
}

// nearest returns a program that reaches another site in the mutant's function, preferably a close one, or nil.
func (s *searcher) nearest(h *hunt) *specimen {
	for _, cell := range h.Near {
		if holder := s.holders[cell<<2|uint32(pick(s.generator, []wire.Marks{wire.Reached, wire.Reached | wire.Infected}))]; holder != nil && s.oneIn(3) {
			return holder
		}
	}
	return nil
}

// fresh returns a new call of a function that leads to the hunt's mutant, preferably a near one. If there is no such function, it
// calls any of the package's.
func (s *searcher) fresh(h *hunt) (value, bool) {
	entries := slices.DeleteFunc(slices.Clone(h.entries), func(f *catalog.Func) bool { return !s.mayCall(f) })
	f, ok := pickWhere(s.generator, s.Funcs, func(f *catalog.Func) bool { return f.Declaration != nil && s.mayCall(f) })
	if len(entries) > 0 {
		f, ok = entries[s.IntN(s.IntN(len(entries))+1)], true
	}
	if !ok {
		return value{}, false
	}
	program := s.call(f, 0, 0)
	if s.oneIn(2) {
		program = s.use(program)
	}
	if s.oneIn(3) || h.AtStart && s.oneIn(2) {
		program = pick(s.generator, []func(value) value{s.vary, s.nudge})(program)
	}
	return program, true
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
