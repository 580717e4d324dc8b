package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/gomut/gomut/internal/tools/session"

	"github.com/gomut/gomut/internal/report"
	"github.com/gomut/gomut/internal/report/gate"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/store"
	"github.com/gomut/gomut/internal/sys/humanize"
	"github.com/gomut/gomut/internal/sys/textfile"
)

type baselineCmd struct {
	File  string    `arg:"" help:"The baseline to write or to update, such as gomut.baseline."`
	Prune bool      `config:"-" help:"Add nothing; only remove the mutants that are now detected or gone."`
	Store storeFlag `embed:""`
}

func (*baselineCmd) Help() string {
	return `Commit the file, and 'gomut run --baseline FILE' fails only on new gaps. Entries that the last run did not judge stay as they are.

Examples:

  gomut run && gomut baseline gomut.baseline
  gomut baseline --prune gomut.baseline`
}

func (c *baselineCmd) Run(env *environment) error {
	file, err := c.open()
	if err != nil {
		return fault.Usage(result.CodeBadReportFile, "%w", err)
	}
	var last *store.Run
	err = c.Store.withStore(func(db *store.Store, _ []string) (err error) {
		last, err = session.LastRun(db, env.dir)
		return err
	})
	if err != nil {
		return err
	}

	update := file.Update
	if c.Prune {
		update = file.Prune
	}
	changes := update(gate.Run{
		Mutants:   last.Report.Mutants,
		WouldHold: func(e gate.Entry) bool { return last.Scope.WouldHold(e.ID, e.File, e.Operator) },
	})
	if !c.Prune || changes.Detected+changes.Gone > 0 {
		if err := textfile.Replace(c.File, file.String()); err != nil {
			return fault.Usage(result.CodeBadOutput, "writing the baseline %s: %w", c.File, err)
		}
	}
	fmt.Fprintf(env.stderr, "gomut: %s accepts %s%s\n", c.File, humanize.Count(file.Len(), "mutant"), describeChanges(changes))
	if !c.Prune && last.IsPartial() {
		fmt.Fprintln(env.stderr, "gomut: the last run judged only some of the mutants, so the baseline may lack the gaps among the others")
	}
	return nil
}

// open returns the baseline that is to be updated, which is empty if the file is new. It refuses a file that is not a baseline,
// because the update would destroy it.
func (c *baselineCmd) open() (*gate.BaselineFile, error) {
	info, err := os.Stat(c.File)
	switch {
	case c.File == "-", err == nil && !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file; name the baseline, such as gomut.baseline", c.File)
	case errors.Is(err, fs.ErrNotExist) && c.Prune:
		return nil, fmt.Errorf("there is no %s to prune; write it without --prune", c.File)
	case errors.Is(err, fs.ErrNotExist), err == nil && info.Size() == 0 && !c.Prune:
		return &gate.BaselineFile{}, nil
	}
	text, err := textfile.Read(c.File)
	if err != nil {
		return nil, err
	}
	file, err := gate.ParseBaselineFile(string(text))
	switch {
	case err != nil && isJSON(text):
		return nil, fmt.Errorf("%s is JSON, which gomut baseline does not overwrite; name a new file, such as gomut.baseline, and give that to --baseline", c.File)
	case errors.Is(err, gate.ErrNotBaseline):
		return nil, fmt.Errorf("%s %w, so it was left as it is; name another file", c.File, err)
	case err != nil:
		return nil, fmt.Errorf("%s %w", c.File, err)
	}
	return file, nil
}

func describeChanges(c gate.Changes) string {
	var counts humanize.Counts
	counts.Add(c.Added, "added")
	counts.Add(c.Detected, "removed as detected")
	counts.Add(c.Exempt, "removed as no longer scored")
	counts.Add(c.Gone, "removed as gone")
	counts.Add(c.Unjudged, "kept that the last run did not judge")
	if counts.String() == "" {
		return ""
	}
	return " (" + counts.String() + ")"
}

// readBaseline reads the file of --baseline, which is either a baseline file or the JSON report of an earlier run.
func readBaseline(path string) (*gate.Baseline, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	if isJSON(text) {
		earlier, err := report.Parse(text)
		if err != nil {
			return nil, fmt.Errorf("%s %w", path, err)
		}
		return gate.BaselineOf(earlier), nil
	}
	file, err := gate.ParseBaselineFile(string(text))
	switch {
	case errors.Is(err, gate.ErrNotBaseline):
		return nil, fmt.Errorf("%s %w; write one with 'gomut baseline FILE' after a run, and keep it in UTF-8", path, err)
	case err != nil:
		return nil, fmt.Errorf("%s %w", path, err)
	}
	return file.Baseline(), nil
}

func isJSON(text []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) }
