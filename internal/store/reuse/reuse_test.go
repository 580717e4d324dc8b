package reuse

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/store"
	"github.com/gomut/gomut/internal/trial"
	"github.com/gomut/gomut/schemata"
)

// A world is a package with one mutant and two suites, its own and another, of which nothing is ever run.
type world struct {
	*testing.T
	dir     string
	db      *store.Store
	pkg     *project.Package
	suites  []*project.Suite
	options Options
}

func newWorld(t *testing.T) *world {
	w := &world{T: t, dir: filepath.Join(t.TempDir(), "m")}
	var err error
	w.db, err = store.Open(filepath.Join(t.TempDir(), "store.db"))
	w.check(err)
	t.Cleanup(func() { w.check(w.db.Close()) })
	for _, name := range []string{"lib.go", "own.go", "other.go", "data/input"} {
		w.write(name, "1")
	}
	w.describe()
	return w
}

// describe sets the packages, as the go command would list them.
func (w *world) describe() {
	newPackage := func(name string) *project.Package {
		return &project.Package{Path: name, Dir: w.dir, Module: project.Module{Path: "m", Dir: w.dir}, GoFiles: []string{w.path(name + ".go")}}
	}
	w.pkg, w.suites = newPackage("lib"), nil
	for _, name := range []string{"own", "other"} {
		tests := newPackage(name)
		w.suites = append(w.suites, &project.Suite{Package: tests, Links: map[string]*project.Package{"lib": w.pkg, name: tests}})
	}
}

func mutantID() string { return schemata.IDPrefix("lib") + "x" }

func (w *world) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) path(name string) string { return filepath.Join(w.dir, name) }

func (w *world) write(name, text string) {
	w.check(os.MkdirAll(filepath.Dir(w.path(name)), 0o777))
	w.check(os.WriteFile(w.path(name), []byte(text), 0o666))
}

// begin starts a run well after every file's time, and well before that of any later edit.
func (w *world) begin() *Cache {
	w.options.Began = time.Now().Add(-time.Hour)
	w.check(filepath.WalkDir(filepath.Dir(w.dir), func(path string, entry fs.DirEntry, _ error) error {
		if entry.Type() == fs.ModeSymlink {
			return nil
		}
		return os.Chtimes(path, time.Time{}, w.options.Began.Add(-time.Hour))
	}))
	g := &gocmd.Go{Env: map[string]string{"GOMOD": w.path("go.mod"), "GOWORK": w.path("go.work"), "GOCACHE": w.path("../cache")}}
	return New(&project.Project{Go: g, Packages: []*project.Package{w.pkg}, Suites: w.suites, Roots: result.Roots{"m": w.dir}}, w.options)
}

// record stores a verdict whose run has read one input. The caller must close the recorder.
func (w *world) record(c *Cache, status result.Status, kind trial.InputKind, name string) *Recorder {
	entry := Entry{
		Mutant: mutantID(), Package: w.pkg, Verdict: result.Verdict{Status: status}, Inputs: trial.Inputs{},
		Witnesses: []Witness{{Suite: w.suites[0]}, {Suite: w.suites[1]}},
	}
	entry.Inputs.Add(kind, name)
	if status.Detected() {
		entry.Witnesses, entry.Verdict.KilledBy = entry.Witnesses[:1], "own.TestOwn"
	}
	r := c.NewRecorder(w.db)
	r.Record(entry)
	return r
}

func (w *world) isReused() bool {
	recalled, err := w.begin().Recall(w.db, w.pkg, w.suites)
	w.check(err)
	return len(recalled.Verdicts) == 1
}

func TestWhatVerdictDependsOn(t *testing.T) {
	for name, test := range map[string]struct {
		status result.Status
		kind   trial.InputKind
		change func(*world)
		reused bool
	}{
		"source":                 {result.Killed, trial.Open, edit("lib.go"), false},
		"killer":                 {result.Killed, trial.Open, edit("own.go"), false},
		"other suite of a kill":  {result.Killed, trial.Open, edit("other.go"), true},
		"other suite of a gap":   {result.Survived, trial.Open, edit("other.go"), false},
		"killer no longer named": {result.Killed, trial.Open, func(w *world) { w.suites = w.suites[1:] }, false},
		"read file":              {result.Killed, trial.Open, edit("data/input"), false},
		"unread file":            {result.Killed, trial.Open, edit("data/more"), true},
		"any file of a child":    {result.Killed, trial.Unseen, edit("data/more"), false},
		"git's files":            {result.Killed, trial.Unseen, edit(".git/index"), true},
		"profile":                {result.Killed, trial.Open, edit("default.pgo"), false},
		"settings":               {result.Killed, trial.Open, func(w *world) { w.options.Settings = []string{"new"} }, false},
		"GODEBUG":                {result.Killed, trial.Open, func(w *world) { w.Setenv("GODEBUG", "panicnil=1") }, false},
		"quick, of a kill":       {result.Killed, trial.Open, func(w *world) { w.options.Confirmation = "quick" }, true},
		"quick, of a gap":        {result.Survived, trial.Open, func(w *world) { w.options.Confirmation = "quick" }, false},
		"variable of a child":    {result.Killed, trial.Unseen, func(w *world) { w.Setenv("SHOP_MODE", "new") }, false},
		"number of a CI job":     {result.Killed, trial.Unseen, func(w *world) { w.Setenv("CI_JOB_ID", "new") }, true},
		"report in a new folder": {result.Killed, trial.Unseen, func(w *world) {
			w.write("shards/1.json", "{}")
			w.options.Outputs = []string{w.path("shards/1.json")}
		}, true},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.check(w.record(w.begin(), test.status, test.kind, w.path("data/input")).Close())
			if !w.isReused() {
				t.Fatal("not reused before the change")
			}
			test.change(w)
			if w.isReused() != test.reused {
				t.Errorf("reused is %t after the change", !test.reused)
			}
		})
	}
}

func TestUndecidedIsNotStored(t *testing.T) {
	w := newWorld(t)
	w.check(w.record(w.begin(), result.Undecided, trial.Open, w.path("data/input")).Close())
	if w.isReused() {
		t.Error("it was reused")
	}
}

func TestEditDuringRun(t *testing.T) {
	for name, edit := range map[string]func(*world){
		"source saved":  func(w *world) { w.write("lib.go", "2") },
		"input saved":   func(w *world) { w.write("data/input", "2") },
		"input deleted": func(w *world) { w.check(os.Remove(w.path("data/input"))) },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			c := w.begin()
			if c.SourcesChanged(w.suites) {
				t.Fatal("SourcesChanged before the edit")
			}
			edit(w)
			w.check(w.record(c, result.Killed, trial.Open, w.path("data/input")).Close())
			if w.isReused() {
				t.Error("the verdict on the old files holds for the new")
			}
		})
	}
	t.Run("input saved and put back", func(t *testing.T) {
		w := newWorld(t)
		r := w.record(w.begin(), result.Killed, trial.Open, w.path("data/input"))
		w.write("data/input", "1")
		w.check(r.Close())
		if w.isReused() {
			t.Error("the verdict holds, though tests may have read another text")
		}
	})
}

func TestChildThatLeavesNoRecord(t *testing.T) {
	w := newWorld(t)
	w.suites[0].Imports = map[string]*project.Package{"os/exec": {Standard: true}}
	w.check(w.record(w.begin(), result.Killed, trial.Open, w.path("data/input")).Close())
	before := w.isReused()
	w.write("data/more", "2")
	if !before || w.isReused() {
		t.Errorf("reused is %t, and %t with a new file", before, w.isReused())
	}
}

func TestWhatTheProbeHasRead(t *testing.T) {
	w := newWorld(t)
	c := w.begin()
	r := c.NewRecorder(w.db)
	e := evidence{Notices: []result.Notice{{Code: result.CodeFlakyTest, Text: "flaky"}}}
	for _, name := range []string{"data/input", "data", "data/input"} {
		e.Reads = append(e.Reads, read{Kind: trial.Open, Module: "m", Name: name})
	}
	key, body := r.encodeAndTrack(e)
	w.check(errors.Join(r.Close(), w.db.Save([]store.Entry{{Mutant: mutantID(), Basis: c.detectedBasis(w.pkg, w.suites[1]), Evidence: key}}, map[string][]byte{key: body})))
	recalled, err := w.begin().Recall(w.db, w.pkg, w.suites)
	if err != nil || len(recalled.Verdicts) != 1 || !slices.Equal(recalled.Notices, e.Notices) || bytes.Count(body, []byte("data/input")) != 1 {
		t.Errorf("got %+v and %v from %s", recalled, err, body)
	}
	w.write("data/input", "2")
	if recalled, err = w.begin().Recall(w.db, w.pkg, w.suites); err != nil || len(recalled.Verdicts)+len(recalled.Notices) > 0 {
		t.Errorf("after an edit, got %+v and %v", recalled, err)
	}
}
