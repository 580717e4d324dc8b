package store

import (
	"bytes"
	"cmp"
	"database/sql"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
)

var writeFixture = flag.Bool("write-fixture", false, "write testdata's store of the present format")

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, path string) *Store {
	t.Helper()
	s, err := Open(path)
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	return s
}

func tempPath(t *testing.T) string { return filepath.Join(t.TempDir(), "a b?#%", "store.db") }

func count(t *testing.T, s *Store, table string) (n int) {
	t.Helper()
	check(t, s.db.QueryRow("SELECT count(*) FROM "+table).Scan(&n))
	return n
}

const sampleEvidence = `{"reads":[{"kind":"open","module":"example.com/shop","name":"testdata/cart.json","digest":"absent"}]}`

func sampleEntry() Entry {
	return Entry{Mutant: "3fa9q7mb-k2x81c0dv4e", Basis: "basis", Evidence: "key", Verdict: result.Verdict{
		Status: result.Killed, Reason: result.TestFailed, KilledBy: "example.com/shop.TestTotal", Output: "got 1, want 2",
	}}
}

func sampleRun(dir string) Run {
	mutants := []result.Mutant{{ID: sampleEntry().Mutant, Module: "example.com/shop", File: "total.go", Verdict: sampleEntry().Verdict}}
	return Run{
		Scope:  Scope{Dir: dir, Patterns: []string{"./..."}, TestFlags: []string{"-short"}, Roots: result.Roots{"example.com/shop": dir}},
		Report: &result.Report{Schema: result.Schema, Mutants: mutants},
	}
}

func writeSample(t *testing.T, path, dir string) {
	s, err := Open(path)
	check(t, err)
	check(t, s.Save([]Entry{sampleEntry()}, map[string][]byte{"key": []byte(sampleEvidence)}))
	check(t, saveAsLast(s, Home{Dir: dir, Module: "example.com/shop"}, sampleRun(dir)))
	check(t, s.Close())
}

func TestReadsFormat1(t *testing.T) {
	if *writeFixture {
		path, err := filepath.Abs(fmt.Sprintf("testdata/format%d.db", formatVersion))
		check(t, err)
		writeSample(t, path, "/src/shop")
	}
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS("testdata")))
	s := open(t, filepath.Join(dir, "format1.db"))

	entries, err := s.Rows("")
	check(t, err)
	want := sampleEntry()
	if len(entries) != 1 || len(entries[want.Mutant]) != 1 {
		t.Fatalf("got entries %+v, want one", entries)
	}
	got, err := s.Decode(entries[want.Mutant][0])
	check(t, err)
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if body, err := s.Evidence(got.Evidence); err != nil || string(body) != sampleEvidence {
		t.Errorf("got evidence %s, %v", body, err)
	}
	if filepath.Separator != '/' {
		dir = "/src/shop" // the run's paths are those of another system, so they do not move
	}
	run, err := s.LastRun(Home{Dir: dir, Module: "example.com/shop"})
	check(t, err)
	if run == nil || !reflect.DeepEqual(run.Report, sampleRun(dir).Report) ||
		filepath.ToSlash(run.Scope.Dir) != dir || filepath.Separator == '/' && !reflect.DeepEqual(run.Scope, sampleRun(dir).Scope) {
		t.Errorf("got run %+v, want %+v", run, sampleRun(dir))
	}
}

func TestUnusableFileIsLeftAlone(t *testing.T) {
	execute := func(statement string) func(*testing.T, string) {
		return func(t *testing.T, path string) {
			db, err := sql.Open("sqlite", path)
			check(t, err)
			_, err = db.Exec(statement)
			check(t, err)
			check(t, db.Close())
		}
	}
	truncate := func(size int64) func(*testing.T, string) {
		return func(t *testing.T, path string) { check(t, os.Truncate(path, size)) }
	}
	for name, test := range map[string]struct {
		spoil func(*testing.T, string)
		want  string
	}{
		"newer":     {execute("PRAGMA user_version = 2"), "from a newer gomut"},
		"foreign":   {execute("PRAGMA journal_mode = delete; PRAGMA application_id = 0"), "not a result store"},
		"cut short": {truncate(5000), "is damaged"},
		"no header": {truncate(20), "is damaged"},
		"one byte":  {truncate(1), "is damaged"},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "store.db")
			writeSample(t, path, "/src/shop")
			test.spoil(t, path)
			before, err := os.ReadFile(path)
			check(t, err)
			_, err = Open(path)
			for _, err := range []error{err, Clean(path)} {
				if fault.ExitCode(err) != 2 || !strings.Contains(err.Error(), test.want) {
					t.Errorf("got %v, want a usage error with %q", err, test.want)
				}
			}
			if after, err := os.ReadFile(path); err != nil || !bytes.Equal(before, after) {
				t.Errorf("the file has changed (%v)", err)
			}
		})
	}
}

func TestWritersAtOnce(t *testing.T) {
	const writers = 8
	path := tempPath(t)
	var group sync.WaitGroup
	for i := range writers {
		group.Go(func() {
			s, err := Open(path)
			if err != nil {
				t.Error(err)
				return
			}
			entry := Entry{Mutant: fmt.Sprint("id", i), Evidence: fmt.Sprint("key", i)}
			for _, err := range []error{s.Save([]Entry{entry}, map[string][]byte{entry.Evidence: {1}}), s.Prune(), s.Close()} {
				if err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	if s := open(t, path); count(t, s, "verdicts") != writers || count(t, s, "evidence") != writers {
		t.Error("a writer's verdict or evidence is lost")
	}
}

func TestKeepsNewestVerdictsOfMutant(t *testing.T) {
	s := open(t, tempPath(t))
	for _, basis := range "abcdefee" {
		check(t, s.Save([]Entry{{Mutant: "id", Basis: string(basis)}}, nil))
		_, err := s.db.Exec("UPDATE verdicts SET used = used - 60000")
		check(t, err)
	}
	entries, err := s.Rows("")
	check(t, err)
	var got []byte
	for _, e := range entries["id"] {
		got = append(got, e.Basis...)
	}
	if string(got) != "efdc" {
		t.Errorf("kept %s, want efdc", got)
	}
}

func TestPruneAndClean(t *testing.T) {
	path := tempPath(t)
	writeSample(t, path, "/src/shop")
	s := open(t, path)
	_, err := s.db.Exec("UPDATE verdicts SET used = ?", time.Now().Add(-keptFor-time.Hour).UnixMilli())
	check(t, err)
	check(t, s.Save([]Entry{{Mutant: "new", Extra: "extra"}}, map[string][]byte{"extra": {1}}))
	for i := range keptRuns {
		check(t, saveAsLast(s, Home{Dir: fmt.Sprint(i)}, sampleRun("")))
	}
	sizes := func() [3]int { return [3]int{count(t, s, "verdicts"), count(t, s, "evidence"), count(t, s, "runs")} }
	check(t, s.Prune())
	if sizes() != [3]int{1, 1, keptRuns} {
		t.Errorf("Prune left %v rows", sizes())
	}
	check(t, Clean(path))
	if sizes() != [3]int{} {
		t.Errorf("Clean left %v rows", sizes())
	}
}

func TestPruneRestsForAnHour(t *testing.T) {
	for since, want := range map[time.Duration]int{time.Minute: 1, 2 * time.Hour: 0, -time.Hour: 0} {
		s := open(t, tempPath(t))
		check(t, s.Prune())
		_, err := s.db.Exec("UPDATE pruned SET at = ?", time.Now().Add(-since).UnixMilli())
		check(t, err)
		check(t, s.Save(nil, map[string][]byte{"unused": {1}}))
		check(t, s.Prune())
		if got := count(t, s, "evidence"); got != want {
			t.Errorf("%s after the last time, Prune left %d rows, want %d", since, got, want)
		}
	}
}

func saveAsLast(s *Store, home Home, run Run) error {
	return s.ChangeRun(home, func(*Run) *Run { return &run })
}

func TestNoChangeToTheLastRunIsLost(t *testing.T) {
	const writers = 8
	path, home := filepath.Join(t.TempDir(), "store.db"), Home{Dir: "/m"}
	var group sync.WaitGroup
	for range writers {
		s, err := Open(path) // as another process would
		check(t, err)
		group.Go(func() {
			err := s.ChangeRun(home, func(last *Run) *Run {
				last = cmp.Or(last, &Run{Report: &result.Report{}})
				last.Report.GeneratedFiles++
				return last
			})
			if err = cmp.Or(err, s.Close()); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	s, err := Open(path)
	check(t, err)
	defer s.Close()
	if last, err := s.LastRun(home); err != nil || last.Report.GeneratedFiles != writers {
		t.Errorf("got %+v, %v", last, err)
	}
}

func TestPruneKeepsTheVersionsThatEvidenceNames(t *testing.T) {
	s, err := Open(filepath.Join(t.TempDir(), "store.db"))
	check(t, err)
	defer s.Close()
	check(t, s.Save([]Entry{{Mutant: "m", Evidence: "e"}}, map[string][]byte{"e": []byte(`{"versions":{"p":"v1"}}`), "v1": []byte("{}"), "v2": []byte("{}")}))
	check(t, s.Prune())
	kept, _ := s.Evidence("v1")
	if dropped, _ := s.Evidence("v2"); kept == nil || dropped != nil {
		t.Errorf("v1 is %q, and v2 %q", kept, dropped)
	}
}

func TestHasAnyLooksAtBothMutantAndBasis(t *testing.T) {
	s := open(t, tempPath(t))
	check(t, s.Save([]Entry{sampleEntry()}, map[string][]byte{"key": []byte(sampleEvidence)}))
	for _, c := range []struct {
		prefix, basis string
		want          bool
	}{{"3fa9q7mb-", "basis", true}, {"3fa9q7mb-", "other", false}, {"3fa9q7ma-", "basis", false}, {"3fa9q7mc-", "basis", false}} {
		if got, err := s.HasAny(c.prefix, []string{"first", c.basis}); got != c.want || err != nil {
			t.Errorf("%+v: got %t, %v", c, got, err)
		}
	}
}

func TestANewRunInheritsTheSuggestionsThatStillHold(t *testing.T) {
	s, dir := open(t, tempPath(t)), t.TempDir()
	replace := func(code string, suggestions ...result.Suggestion) int {
		run := sampleRun(dir)
		run.Scope.Code, run.Report.Suggestions = map[string]string{"example.com/shop": code}, suggestions
		run.Report.Mutants[0].Verdict = result.Verdict{Status: result.NotCovered}
		check(t, s.ReplaceRun(Home{Dir: dir, Module: "example.com/shop"}, &run))
		return len(run.Report.Suggestions)
	}
	replace("old", result.Suggestion{Test: "TestTotal", Package: "example.com/shop", Mutants: []string{sampleEntry().Mutant}})
	if same, changed := replace("old"), replace("new"); same != 1 || changed != 0 {
		t.Errorf("%d are kept with the same code, and %d with other code; want 1 and 0", same, changed)
	}
}

func TestOnlyTheDistrustedVerdictsAreForgotten(t *testing.T) {
	entries := []Entry{
		{Mutant: "p-a", Verdict: result.Verdict{Status: result.Killed, KilledBy: "p.TestA"}},
		{Mutant: "p-b", Verdict: result.Verdict{Status: result.Killed, KilledBy: "p.TestB"}},
		{Mutant: "p-c", Verdict: result.Verdict{Status: result.Survived}},
		{Mutant: "p-d", Verdict: result.Verdict{Status: result.NotCovered}},
		{Mutant: "pp-e", Verdict: result.Verdict{Status: result.Survived}},
	}
	for forgotten, d := range map[string]Distrust{
		"":        {},
		"p-a":     {KillsBy: []string{"p.TestA"}},
		"p-c":     {SurvivorsOf: []string{"p-"}},
		"p-b p-c": {KillsBy: []string{"p.TestB"}, SurvivorsOf: []string{"p-", "q-"}},
	} {
		s := open(t, tempPath(t))
		check(t, s.Save(entries, nil))
		check(t, s.ForgetDistrusted(d))
		left, err := s.Rows("p")
		check(t, err)
		for _, e := range entries {
			want, isGone := strings.Contains(forgotten, e.Mutant), left[e.Mutant] == nil
			if covers := d.Covers(e.Mutant, e.Verdict); covers != want || isGone != want {
				t.Errorf("%+v: %s is covered: %t, and gone: %t; want %t", d, e.Mutant, covers, isGone, want)
			}
		}
	}
}
