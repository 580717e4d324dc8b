package tables

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// A fact is something about the outcome of a program that a column may stand for. Subject, path and aspect are as in
// [executor.Observation].
type fact struct {
	subject int
	path    string
	aspect  executor.Aspect
	// part selects a constant inside the observed value, as in ".Name" or "[0]".
	part string
	// isNegated makes a column such as wantErr of the fact that the error is nil.
	isNegated bool
}

func (f fact) isAbout(o executor.Observation) bool {
	// A row that expects the whole of a message expects each of its phrases.
	isImplied := f.aspect == executor.Message && o.Aspect == executor.Phrase
	return f.subject == o.Subject && f.path == o.Path && (f.aspect == o.Aspect || isImplied)
}

// errorFacts returns the facts about an error that rows without one do not tell.
func errorFacts(subject int) []fact {
	return []fact{{subject: subject, aspect: executor.Sentinel}, {subject: subject, aspect: executor.Message}}
}

// A telling is the value of a fact in one outcome.
type telling struct {
	fact
	value executor.Value
	cell  cell
}

// A result is an outcome, as cells.
type result struct {
	told         []telling
	fails        bool
	errorSubject int
}

// resultOf returns what some observations tell, in their order.
func (c Candidate) resultOf(observations []executor.Observation) result {
	r := result{errorSubject: c.ErrorSubject}
	var add func(f fact, v executor.Value)
	add = func(f fact, v executor.Value) {
		if cell, ok := asCell(c.Catalog, v); ok {
			r.told = append(r.told, telling{f, v, cell})
		}
		for i, item := range v.Items {
			inner := f
			if inner.part += "[" + strconv.Itoa(i) + "]"; v.Kind == executor.Struct {
				inner.part = f.part + "." + v.Fields[i]
			}
			add(inner, item)
		}
	}
	for _, o := range observations {
		f := fact{subject: o.Subject, path: o.Path, aspect: o.Aspect}
		add(f, o.Value)
		switch {
		case o.Aspect == executor.IsNil && o.Subject == c.ErrorSubject:
			r.fails, f.isNegated = o.Value.Text == "false", true
			o.Value.Text = strconv.FormatBool(r.fails)
			add(f, o.Value)
		case o.Aspect == executor.Message: // A message is a phrase of itself.
			f.aspect = executor.Phrase
			add(f, o.Value)
		}
	}
	return r
}

// tells reports whether a cell holds the value that a fact has in the result.
func (r result) tells(f fact, c cell) bool {
	return slices.ContainsFunc(r.told, func(t telling) bool {
		isPhrase := f.aspect == executor.Phrase && c.kind == text && c.text != "" && strings.Contains(t.cell.text, c.text)
		return t.fact == f && (t.cell == c || isPhrase)
	})
}

// allows reports whether a row with this result may have a cell in the column of a fact. The cell may also be zero where the fact
// does not apply, as a message does not without an error, and a value does not beside one.
func (r result) allows(f fact, c cell) bool {
	applies := slices.ContainsFunc(r.told, func(t telling) bool { return t.fact == f }) && (!r.fails || f.subject == r.errorSubject)
	return r.tells(f, c) || !applies && c == c.kind.zero()
}
