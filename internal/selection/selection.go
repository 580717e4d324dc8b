// Package selection decides which mutants a run judges, and joins the reports of its shards.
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
	// Patterns are the packages that the user named. They select nothing here, but tell which nested modules the user expects to be judged.
	Patterns []string

	Include, Exclude []string // globs, relative to a module's root
	IDs              []string
	// A mutant must lie in one of Funcs or Places, if there are any.
	Funcs        []string
	Places       []Place
	Diff         string // a git ref
	DiffFile     string // "-" is stdin
	DiffTests    bool   // with a diff: also the mutants that the changed tests reach
	CoverageFrom string
	Sample       SampleSize
	Seed         uint64
	Shard        Shard
}

// WholeFiles returns a test for the files of which the options select every mutant, by their names relative to their module's root.
// It returns nil if the options pick among the mutants of a file, or are not valid.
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
	reached          map[string]bool       // the IDs of the mutants that count as changed, wherever they lie
	profile          *coverprofile.Profile // nil without a profile
}

// New checks the options and reads the diff and the profile. Dir is the absolute working directory.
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
		if s.profile, err = coverprofile.Read(fspath.From(dir, options.CoverageFrom)); err != nil {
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
		// A pipe hides the failure of the command that feeds it, which leaves nothing but empty input.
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

// FilesBefore returns what the changed Go files held before the change, if the user has asked for --diff-tests and a test file is among them.
func (s *Selector) FilesBefore() (diff.Texts, error) {
	if !s.options.DiffTests {
		return nil, nil
	}
	return s.changes.Before()
}

// AddReached makes some mutants count as if their lines had changed.
func (s *Selector) AddReached(ids map[string]bool) { s.reached = ids }

func (s *Selector) passesGlobs(name string) bool {
	return (len(s.include) == 0 || s.include.match(name)) && !s.exclude.match(name)
}

// A Selection is the mutants for this process to report on.
type Selection struct {
	// Mutants are sorted copies. Those that have a Status, ignored or not covered by the profile, need no judging.
	Mutants []result.Mutant
	Shard   *result.Shard   // nil without --shard
	Notices []result.Notice // for the report

	sample *result.Sample // nil without --sample; only the seed and the population are set
}

// Select picks from mutants, which must hold those of every wanted file and have no verdict but "ignored".
// Fingerprint stands for the sources and settings that all shards of a run must share.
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
	selection := &Selection{Notices: slices.Concat(s.include.idleNotices(roots), nested, s.binaryNotices(picked, roots))}
	if s.options.Sample != (SampleSize{}) {
		picked, selection.sample = draw(picked, s.options.Sample, s.options.Seed)
	}
	if shard := s.options.Shard; shard != (Shard{}) {
		selection.Shard = &result.Shard{Index: shard.Index, Count: shard.Count, Run: runID(picked, selection.sample, fingerprint)}
		picked = shard.cut(picked)
	}
	// The profile comes last: shards that each wrote their own must still agree on the split.
	if s.profile != nil {
		if err := s.profile.Mark(picked, roots); err != nil {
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
			// The plain edit counts, since the patch may reach over lines that it leaves as they are.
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

// IsNarrow reports whether the options name mutants, functions or lines, as a user does who asks many small questions.
func (o Options) IsNarrow() bool {
	return len(o.IDs) > 0 || o.NamesCode() || o.Diff != "" || o.DiffFile != ""
}

// NamesCode reports whether the options name functions or places.
func (o Options) NamesCode() bool { return len(o.Funcs)+len(o.Places) > 0 }
