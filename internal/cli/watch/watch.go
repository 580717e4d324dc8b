// Package watch judges the mutants again after each save, and says what has changed.
package watch

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/gomut/gomut/internal/engine"
	"github.com/gomut/gomut/internal/report"
	"github.com/gomut/gomut/internal/report/finding"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/store"
	"github.com/gomut/gomut/internal/tools/session"
)

// A Watch says which mutants to judge after each save, and where to print the results.
type Watch struct {
	Session *session.Session
	Query   engine.Query
	Ignored []string // gomut's own files, whose changes must not start a new round
	Stdout  io.Writer
	// EndProgress removes the progress display. It is called before each round's results are printed.
	EndProgress func()
}

// Run goes on until ctx ends, or the files can no longer be watched.
func (w Watch) Run(ctx context.Context) error {
	saves, err := watchSaves(w.Ignored)
	if err != nil {
		return err
	}
	defer saves.close()
	for hasReported := false; ; {
		if err := saves.add(w.Session.Dirs()); err != nil {
			return err
		}
		// A round is one judging of the query. A save cancels it, which loses little: the verdicts so far are in the store.
		round, endRound := context.WithCancel(ctx)
		saved := make(chan error, 1)
		go func() {
			saved <- saves.next(round)
			endRound()
		}()
		run, err := w.Session.Update(round, w.Query)
		w.EndProgress()
		if round.Err() == nil {
			if err := w.show(run, err, hasReported); err != nil {
				endRound()
				return err
			}
			hasReported = hasReported || err == nil
			// The round may have found more modules.
			if err := saves.add(w.Session.Dirs()); err != nil {
				endRound()
				return err
			}
			fmt.Fprintln(w.Stdout, "Watching for changes; Ctrl-C ends it.")
		}
		if err := <-saved; err != nil {
			return err
		}
		fmt.Fprintf(w.Stdout, "\n%s\n", time.Now().Format(time.TimeOnly))
	}
}

// show writes the whole report the first time, and later only what is new.
func (w Watch) show(run *store.Run, failure error, hasReported bool) error {
	if failure != nil {
		_, err := fmt.Fprintln(w.Stdout, "gomut:", fault.Message(failure))
		return err
	}
	writer, changes := w.Session.Writer(run, w.Stdout), run.Report.Changes
	if !hasReported || changes == nil {
		return writer.Write(run.Report, []report.Target{{Format: report.Text}})
	}
	news := new(*run.Report)
	for _, f := range writer.Findings(run.Report) {
		if slices.ContainsFunc(f.Mutants, func(id string) bool { return slices.Contains(changes.NewlyUndetected, id) }) {
			news.Findings = append(news.Findings, f)
		}
	}
	if err := writer.ListFindings(news); err != nil {
		return err
	}
	_, err := fmt.Fprintf(w.Stdout, "%s\n%s\n", finding.Score(run.Report.Summary), changes)
	return err
}
