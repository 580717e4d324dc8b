package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/humanize"
	"github.com/gomut/gomut/schemata"
)

// An ignoreComment is a comment that tells gomut to ignore mutants, with the package that it is in.
type ignoreComment struct {
	schemata.IgnoreComment
	pkg *project.Package
}

func (c ignoreComment) String() string {
	return fmt.Sprintf("the ignore comment at %s:%d", c.pkg.Rel(c.File), c.Line)
}

// checkIgnoreComments warns of the comments that hide nothing, and of those that hide mutants which the tests kill.
// It changes no verdict of the selected mutants.
func (e *Engine) checkIgnoreComments(limit *timeLimit, selected []result.Mutant, q Query) error {
	comments := e.ignoreCommentsBeside(selected)
	killers, err := e.killersOfIgnored(limit, comments, selected, q)
	for _, c := range comments {
		hidden := slices.Concat(c.Named, c.Covered)
		for _, name := range c.Unknown {
			e.events.notify(result.Noticef(result.CodeIdleIgnore,
				"%s names %s, which is no mutant of the code that it stands by; take the ID from 'gomut list', or remove it", c, name))
		}
		if len(hidden)+len(c.Unknown) == 0 {
			e.events.notify(result.Noticef(result.CodeIdleIgnore, "%s covers no mutant; move or remove it", c))
		}
		if killed := slices.DeleteFunc(hidden, func(id string) bool { return killers[id] == "" }); len(killed) > 0 {
			e.events.notify(result.Noticef(result.CodeIgnoreHidesKills,
				"%s hides %s that the tests killed when last tried (%s, by %s); remove it, or let it name only the IDs of survivors",
				c, humanize.Count(len(killed), "mutant"), killed[0], killers[killed[0]]))
		}
	}
	return err
}

// ignoreCommentsBeside returns the ignore comments in the packages of the selected mutants. It skips a file that has mutants of
// which none is selected, since the query is not about that file.
func (e *Engine) ignoreCommentsBeside(selected []result.Mutant) (comments []ignoreComment) {
	files := map[string]map[string]bool{}
	for i := range selected {
		m := &selected[i]
		if files[m.Package] == nil {
			files[m.Package] = map[string]bool{}
		}
		files[m.Package][m.File] = true
	}
	for _, pkg := range e.code.project.Packages {
		if files[pkg.Path] == nil {
			continue
		}
		analysis := e.analyses[pkg.Path]
		for _, c := range analysis.IgnoreComments {
			file := pkg.Rel(c.File)
			if files[pkg.Path][file] || !slices.ContainsFunc(analysis.Mutants, func(m result.Mutant) bool { return m.File == file }) {
				comments = append(comments, ignoreComment{c, pkg})
			}
		}
	}
	return comments
}

// killersOfIgnored returns, by ID, the test that kills each of the selected mutants that the comments hide.
//
// A mutant that a comment names by ID is tried again: the user got the ID from a run, so it is safe to run. A comment that
// covers whole lines may be there because their mutants are dangerous or slow. Those are tried only with Query.CheckIgnored.
// Otherwise their verdicts come from the store, which may have them from before the comment was written.
func (e *Engine) killersOfIgnored(limit *timeLimit, comments []ignoreComment, selected []result.Mutant, q Query) (map[string]string, error) {
	isNamed, isCovered, isInIgnoredFile := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, c := range comments {
		for _, id := range c.Named {
			isNamed[id] = true
		}
		for _, id := range c.Covered {
			isCovered[id], isInIgnoredFile[id] = true, isInIgnoredFile[id] || c.IsWholeFile
		}
	}
	var toTry, toRecall []result.Mutant
	for i := range selected {
		switch id := selected[i].ID; {
		case isNamed[id] && !isCovered[id], isCovered[id] && q.CheckIgnored:
			toTry, q.Selection.IDs = append(toTry, selected[i]), append(slices.Clip(q.Selection.IDs), id)
		case isCovered[id] && !isInIgnoredFile[id]:
			toRecall = append(toRecall, selected[i])
		}
	}
	tried, recalled := newVerdicts(toTry), newVerdicts(toRecall)
	tried.clear()
	recalled.clear()

	// These trials must not show in the progress display or the report, which are about the mutants that are not ignored.
	defer e.events.mute()()
	killers := map[string]string{}
	if e.options.Store != nil && !q.Fresh {
		earlierVerdicts, err := e.recall(recalled, q)
		if err != nil {
			return nil, err
		}
		for id, earlier := range earlierVerdicts {
			killers[id] = earlier.Verdict.KilledBy
		}
	}
	defer e.events.subscribe(tried.listen)()
	if len(toTry) > 0 {
		// If the tests do not build or pass, that must not fail a run which had no other use for them.
		_ = e.judgeAndStore(limit, tried, q)
	}
	for _, m := range slices.Concat(tried.mutants, recalled.mutants) {
		if m.Status == result.Killed {
			killers[m.ID] = cmp.Or(m.KilledBy, "a crash")
		}
	}
	return killers, limit.ctx.Err()
}
