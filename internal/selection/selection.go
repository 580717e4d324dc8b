// Package selection decides which mutants a run judges, and joins the reports of its shards.
//
// [New] checks the flags and reads the diff and the cover profile. [Selector.WantsFile] then tells the engine which files it need
// not parse, and [Selector.Select] picks among the mutants of the others.
package selection

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/selection/coverprofile"
	"github.com/gomut/gomut/internal/selection/diff"
	"github.com/gomut/gomut/internal/sys/fspath"
)

// Options are the selection flags. The zero value selects every mutant.
// The filters all apply; the sample is drawn from what they leave, and the shard is cut from the sample.
type Options struct {
	// Patterns are the package patterns that the user gave. They filter nothing here. They show which directories the user
	// expects to be judged, so that gomut can warn of nested modules and unbuilt files in them.
	Patterns []string

	Include, Exclude []string // globs, relative to a module's root
	IDs              []string // of mutants
	// If there are any Funcs or Places, a mutant must lie in at least one of them.
	Funcs        []string
	Places       []Place
	Diff         string // a git ref
	DiffFile     string // a unified diff; "-" is stdin
	DiffTests    bool   // with a diff: also the mutants that the changed tests reach
	CoverageFrom string // the file of a cover profile
	Sample       SampleSize
	Seed         uint64 // for the sample
	Shard        Shard
}

// WholeFiles returns a function that reports whether the options select every mutant of a file, which is named relative to its
// module's root. It returns nil if the options may select only some mutants of a file, or are not valid.
func (o Options) WholeFiles() func(name string) bool {
	if o.IsNarrow() || o.Sample != (SampleSize{}) || o.Shard != (Shard{}) {
		return nil
	}
	include, includeErr := parseGlobs("--include", o.Include)
	exclude, excludeErr := parseGlobs("--exclude", o.Exclude)
	if includeErr != nil || excludeErr != nil {
		return nil
	}
	return (&Selector{include: include, exclude: exclude}).passesGlobs
}

// A Selector applies Options.
type Selector struct {
	options          Options
	dir              string
	include, exclude globs
	changes          *diff.Changes         // nil without a diff
	reached          map[string]bool       // with --diff-tests: the IDs of the mutants that changed tests reach
	coverProfile     *coverprofile.Profile // nil without --coverage-from
}

// New checks the options and reads the diff and the cover profile. Dir is the absolute working directory.
func New(ctx context.Context, options Options, dir string, stdin io.Reader) (*Selector, error) {
	s := &Selector{options: options, dir: dir}
	var err error
	if s.include, err = parseGlobs("--include", options.Include); err != nil {
		return nil, err
	}
	if s.exclude, err = parseGlobs("--exclude", options.Exclude); err != nil {
		return nil, err
	}
	if s.changes, err = readChanges(ctx, options, dir, stdin); err != nil {
		return nil, err
	}
	if options.CoverageFrom != "" {
		if s.coverProfile, err = coverprofile.Read(fspath.From(dir, options.CoverageFrom)); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func readChanges(ctx context.Context, options Options, dir string, stdin io.Reader) (*diff.Changes, error) {
	switch {
	case options.Diff != "" && options.DiffFile != "":
		return nil, fault.Usage(result.CodeBadFlag, "--diff and --diff-file both name the changed lines; keep one")
	case options.DiffTests && options.Diff == "" && options.DiffFile == "":
		return nil, fault.Usage(result.CodeBadFlag, "--diff-tests needs --diff or --diff-file, to know which tests have changed")
	case options.Diff != "":
		return diff.Since(ctx, dir, options.Diff)
	case options.DiffFile == "-":
		// If the command that feeds the pipe fails, gomut sees only empty input. Taken as an empty diff, that would pass every
		// gate.
		input := bufio.NewReader(stdin)
		if _, err := input.Peek(1); errors.Is(err, io.EOF) {
			return nil, fault.Usage(result.CodeBadDiff, "--diff-file -: standard input is empty, so the command before gomut may have failed; "+
				"if the diff can really be empty, write it to a file and name that")
		}
		return diff.Read(input, "stdin", dir)
	case options.DiffFile != "":
		f, err := os.Open(fspath.From(dir, options.DiffFile))
		if err != nil {
			return nil, fault.Usage(result.CodeBadDiff, "--diff-file: %w", err)
		}
		defer f.Close()
		return diff.Read(f, options.DiffFile, dir)
	}
	return nil, nil
}

// WantsFile reports whether a file can hold a selected mutant, without reading it.
// Name is relative to moduleDir, with forward slashes.
func (s *Selector) WantsFile(moduleDir, name string) bool {
	path, o := fspath.From(moduleDir, name), s.options
	mayBeNamed := len(o.Funcs) > 0 || len(o.Places) == 0 || slices.ContainsFunc(o.Places, func(place Place) bool { return place.isIn(path, s.dir) })
	return s.passesGlobs(name) && mayBeNamed && (s.changes == nil || len(s.changes.In(path)) > 0)
}

// FilesBefore returns what the changed Go files held before the change, from which the engine learns what the old tests reached.
// It returns nil unless the user has asked for --diff-tests and a test file has changed.
func (s *Selector) FilesBefore() (diff.Texts, error) {
	if !s.options.DiffTests {
		return nil, nil
	}
	return s.changes.Before()
}

// AddReached takes the IDs of the mutants that changed tests reach. They are then selected as if their own lines had changed.
func (s *Selector) AddReached(ids map[string]bool) { s.reached = ids }

func (s *Selector) passesGlobs(name string) bool {
	return (len(s.include) == 0 || s.include.match(name)) && !s.exclude.match(name)
}

// A Selection is the mutants for this process to report on.
type Selection struct {
	// Mutants are sorted copies. Those that already have a Status need no judging: they are ignored, or the cover profile shows
	// that they are not covered.
	Mutants []result.Mutant
	Shard   *result.Shard   // nil without --shard
	Notices []result.Notice // for the report

	sample *result.Sample // nil without --sample; only Seed and Generated are set
}

// Select picks from mutants, which must hold the mutants of every file that [Selector.WantsFile] accepts, with no verdict but
// "ignored". Fingerprint stands for the sources and settings that all shards of a run must share.
func (s *Selector) Select(mutants []result.Mutant, roots result.Roots, fingerprint string) (*Selection, error) {
	used := map[string]bool{}
	picked := s.filter(mutants, roots, used)
	if err := cmp.Or(checkFound(s.options.IDs, picked), s.checkNamedCode(used)); err != nil {
		return nil, err
	}
	slices.SortFunc(picked, result.Compare)
	nested, err := s.checkNestedModules(roots)
	if err != nil {
		return nil, err
	}
	selection := &Selection{Notices: slices.Concat(s.include.unmatchedNotices(roots), nested, s.binaryNotices(picked, roots))}
	if s.options.Sample != (SampleSize{}) {
		picked, selection.sample = draw(picked, s.options.Sample, s.options.Seed)
	}
	if shard := s.options.Shard; shard != (Shard{}) {
		selection.Shard = &result.Shard{Index: shard.Index, Count: shard.Count, Run: runID(picked, selection.sample, fingerprint)}
		picked = shard.cut(picked)
	}
	// The cover profile comes last, because each shard may have written its own, and all must still agree on the split.
	if s.coverProfile != nil {
		if err := s.coverProfile.Mark(picked, roots); err != nil {
			return nil, err
		}
	}
	selection.Mutants = picked
	return selection, nil
}

// Summarize is [result.Summarize] of the judged mutants, with the figures of a sample.
func (s *Selection) Summarize(judged []result.Mutant) result.Summary {
	return summarize(judged, s.sample)
}

// filter returns copies of the mutants that pass all filters, in no particular order. It adds to used each function name and
// place that matched a mutant.
func (s *Selector) filter(mutants []result.Mutant, roots result.Roots, used map[string]bool) []result.Mutant {
	type file struct{ module, name string }
	byFile := map[file][]*result.Mutant{}
	for i := range mutants {
		if m := &mutants[i]; len(s.options.IDs) == 0 || slices.Contains(s.options.IDs, m.ID) {
			key := file{m.Module, m.File}
			byFile[key] = append(byFile[key], m)
		}
	}
	kept := []result.Mutant{}
	for f, inFile := range byFile {
		if !s.passesGlobs(f.name) {
			continue
		}
		var changed diff.Lines
		if s.changes != nil {
			changed = s.changes.In(fspath.From(roots[f.module], f.name))
		}
		for _, m := range s.inNamedCode(fspath.From(roots[f.module], f.name), inFile, used) {
			// The lines of m.Plain count and not those of the patch, since the patch may span lines that the mutant leaves as
			// they are.
			if s.changes == nil || changed.Touch(m.Plain.Line, m.Plain.EndLine) {
				kept = append(kept, *m)
			} else if s.reached[m.ID] {
				kept = append(kept, *m)
				kept[len(kept)-1].ByChangedTest = true
			}
		}
	}
	return kept
}

// binaryNotices names the files whose mutants were all picked because the diff does not show their lines.
func (s *Selector) binaryNotices(picked []result.Mutant, roots result.Roots) []result.Notice {
	if s.changes == nil {
		return nil
	}
	var notices []result.Notice
	for i := range picked {
		m := &picked[i]
		startsFile := i == 0 || m.File != picked[i-1].File || m.Module != picked[i-1].Module
		if startsFile && s.changes.IsBinary(roots.Abs(m)) {
			notices = append(notices, result.Noticef(result.CodeBinaryDiff,
				"the diff calls %s binary, so all its lines count as changed; 'git diff --text' shows them", m.File))
		}
	}
	return notices
}

// checkFound returns an error if an ID that the user named is not among the mutants.
func checkFound(ids []string, mutants []result.Mutant) error {
	var missing []string
	for _, id := range ids {
		if !slices.ContainsFunc(mutants, func(m result.Mutant) bool { return m.ID == id }) {
			missing = append(missing, id)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	return fault.Usage(result.CodeUnknownMutant, "there is no mutant %s in the selected packages, files, lines and operators; its code may have changed, and `gomut list` prints the present IDs",
		strings.Join(missing, ", "))
}

// IsNarrow reports whether the options select by mutant, function, line or diff, and so probably select few mutants.
func (o Options) IsNarrow() bool {
	return len(o.IDs) > 0 || o.NamesCode() || o.Diff != "" || o.DiffFile != ""
}

// NamesCode reports whether the options name functions or places.
func (o Options) NamesCode() bool { return len(o.Funcs)+len(o.Places) > 0 }
