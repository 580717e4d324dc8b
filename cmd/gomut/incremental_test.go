package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/store"
	"github.com/gomut/gomut/schemata"
)

// A checkout is a module to edit between runs, with a store of its own.
type checkout struct {
	*testing.T
	dir, store string
}

func newCheckout(t *testing.T) checkout {
	c := checkout{t, t.TempDir(), filepath.Join(t.TempDir(), "store.db")}
	c.write("go.mod", "module example.com/m\n\ngo 1.26\n")
	return c
}

func (c checkout) check(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

// write gives every file the same time, so that only contents can show an edit.
func (c checkout) write(name, text string) {
	path, long := filepath.Join(c.dir, name), time.Unix(1e9, 0)
	c.check(os.MkdirAll(filepath.Dir(path), 0o777))
	c.check(os.WriteFile(path, []byte(text), 0o666))
	c.check(os.Chtimes(path, long, long))
}

// command finds gomut where TestMain has put it.
func (c checkout) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(c.Context(), "gomut", append([]string{"run", "--store", c.store, "--report", "json"}, args...)...)
	cmd.Dir, cmd.Stderr = c.dir, c.Output()
	cmd.Env = append(cmd.Environ(), "GOFLAGS=-buildvcs=false", "GOWORK=off")
	return cmd
}

func (c checkout) run(args ...string) (rep *result.Report) {
	out, err := c.command(args...).Output()
	c.check(err)
	c.check(json.Unmarshal(out, &rep))
	return rep
}

func TestEditThatKeepsSizeAndTime(t *testing.T) {
	t.Parallel()
	c := newCheckout(t)
	c.write("m_test.go", "package m\n\nimport \"testing\"\n\nfunc TestF(t *testing.T) {\n\tif F(2) != 4 && Strict(1) {\n\t\tt.Fail()\n\t}\n}\n")
	for _, step := range []struct {
		operator string
		want     result.Status
	}{{"<", result.Killed}, {">", result.Survived}} {
		c.write("m.go", "package m\n\nfunc F(n int) int { return n + 2 }\n\nfunc Strict(n int) bool { return n "+step.operator+" 2 }\n")
		if m := c.run("--operators", "arithmetic").Mutants[0]; m.Status != step.want || m.Reused {
			t.Errorf("with %s: got %+v, want %s and not reused", step.operator, m.Verdict, step.want)
		}
	}
}

func TestStoppedRunResumes(t *testing.T) {
	t.Parallel()
	for _, signal := range []os.Signal{os.Interrupt, os.Kill} {
		t.Run(signal.String(), func(t *testing.T) {
			if runtime.GOOS == "windows" && signal == os.Interrupt {
				t.Skip("Windows cannot send it")
			}
			c, hold := newCheckout(t), filepath.Join(t.TempDir(), "hold")
			c.check(os.WriteFile(hold, nil, 0o666))
			c.write("m.go", "package m\n\nfunc Fast(n int) bool { return n == 1 }\n\nfunc Slow(n int) bool { return n == 2 }\n")
			c.write("m_test.go", fmt.Sprintf(heldTest, hold))
			db, err := store.Open(c.store)
			c.check(err)
			defer db.Close()

			flags := []string{"--operators", "negate", "--workers", "2", "--timeout", "10m"}
			var stdout bytes.Buffer
			cmd := c.command(flags...)
			cmd.Stdout, cmd.Env = &stdout, append(cmd.Env, "TMPDIR="+t.TempDir())
			c.check(cmd.Start())
			for deadline := time.Now().Add(3 * time.Minute); ; time.Sleep(50 * time.Millisecond) {
				entries, err := db.Rows(schemata.IDPrefix("example.com/m"))
				c.check(err)
				if len(entries) > 0 {
					break
				} else if time.Now().After(deadline) {
					t.Fatal("no verdict was stored while the run went on")
				}
			}
			c.check(cmd.Process.Signal(signal))
			err = cmd.Wait()
			if signal == os.Interrupt && (cmd.ProcessState.ExitCode() != 130 || !bytes.Contains(stdout.Bytes(), []byte(`"undecided":1,`))) {
				t.Errorf("got %v, want exit 130 and one undecided mutant in:\n%s", err, &stdout)
			}

			c.check(os.Remove(hold))
			if s := c.run(flags...).Summary; s.Killed != 2 || s.Reused != 1 {
				t.Errorf("the next run killed %d and reused %d, want 2 and 1", s.Killed, s.Reused)
			}
		})
	}
}

// heldTest keeps the mutant of Slow waiting while a file exists.
const heldTest = `package m

import (
	"os"
	"testing"
	"time"
)

func TestBoth(t *testing.T) {
	for !Slow(2) {
		if _, err := os.Stat(%q); err != nil {
			t.FailNow()
		}
		time.Sleep(20 * time.Millisecond)
	}
	if !Fast(1) {
		t.Fail()
	}
}
`

// A model is a package whose tests pass whatever its fields are. Package high imports low.
type model struct {
	name         string
	limit, input int  // in the source, and in testdata
	asserts      bool // in the test
}

func (m model) write(c checkout) {
	imports, below, truth := "", "", fmt.Sprintf("n < %d", m.limit)
	if m.name == "high" {
		imports, below, truth = "import \"example.com/m/low\"\n\n", " && low.Small(n-1)", truth+" && n-1 < low.Limit"
	}
	c.write(m.name+"/small.go", fmt.Sprintf("package %s\n\n%sconst Limit = %d\n\nfunc Small(n int) bool { return n < Limit%s }\n", m.name, imports, m.limit, below))
	c.write(m.name+"/testdata/input", fmt.Sprint(m.input))
	c.write(m.name+"/small_test.go", fmt.Sprintf(modelTest, m.name, imports, truth, m.asserts))
}

const modelTest = `package %s

import (
	"os"
	"testing"
)

%sfunc TestSmall(t *testing.T) {
	text, _ := os.ReadFile("testdata/input")
	if n := int(text[0] - '0'); Small(n) != (%s) && %t {
		t.Fail()
	}
}
`

func TestIncrementalEqualsFresh(t *testing.T) {
	t.Parallel()
	const seed, rounds = 1, 8
	random, c := rand.New(rand.NewPCG(seed, 0)), newCheckout(t)
	fresh := c
	fresh.store += ".fresh" // or its verdicts would hide the stale ones
	models := []model{{"low", 1, 1, true}, {"high", 2, 2, true}}
	reused, flips, last := 0, 0, map[string]bool{}
	for round := range rounds {
		for _, m := range models {
			m.write(c)
		}
		got := c.run("--operators", "boundary,negate,logical")
		want := got
		if round > 0 {
			want = fresh.run("--operators", "boundary,negate,logical", "--fresh")
		}
		if len(got.Mutants) != len(want.Mutants) || want.Summary.Reused != 0 || want.Summary.Undecided != 0 {
			t.Fatalf("round %d: incremental %+v, fresh %+v", round, got.Summary, want.Summary)
		}
		for i, w := range want.Mutants {
			detected := w.Status.Detected()
			if g := got.Mutants[i]; g.ID != w.ID || g.Status.Detected() != detected || !detected && g.Label() != w.Label() {
				t.Errorf("round %d, %+v: %s in %s is %s, but %s when fresh", round, models, w.Description, w.File, g.Label(), w.Label())
			}
			if before, known := last[w.ID]; known && before != detected {
				flips++
			}
			last[w.ID] = detected
		}
		reused += got.Summary.Reused
		m := &models[random.IntN(len(models))]
		switch round % 3 {
		case 0:
			m.input = (m.input + 1 + random.IntN(2)) % 3
		case 1:
			m.limit = (m.limit + 1 + random.IntN(2)) % 3
		default:
			m.asserts = !m.asserts
		}
	}
	if reused == 0 || flips == 0 {
		t.Errorf("%d verdicts were reused and %d changed, so this seed shows nothing", reused, flips)
	}
}
