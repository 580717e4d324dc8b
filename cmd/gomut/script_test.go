package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/build"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/report"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial/sandbox"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"gomut": main}) }

// TestScripts runs testdata/script. Beside testscript's own commands, a script has:
//
//	exits CODE PROGRAM ARGS...   run a program, which must exit with that code
//	wants REPORT                 every "// want OPERATOR=VERDICT" below the current directory holds in a JSON report
//	mutant VAR REPORT FILE:LINE OPERATOR   set VAR to the ID of the first such mutant
//	killers REPORT FILE:LINE OPERATOR TESTS...   exactly those tests kill the first such mutant
//	reused REPORT FUNCTION=all|some|none ...     so many of each function's verdicts were reused
//	replace FILE OLD NEW         replace a text once; \n in NEW is a line break
//	expand FILE                  replace the variables in a file by their values
//	untime FILES...              remove the times that package testing prints after a test's name
//	crlf FILE                    give the file Windows line ends
//	copytree FROM TO             copy a directory; $REPO is this repository
//	await [-none] GLOB           wait until a file matches, or none does
//	awaitline FILE COUNT REGEXP  wait until a file has that many matches
//	mcp TOOL JSON                call a tool of one 'gomut mcp' through the official client; the answer is stdout
//	gone DIR                     wait until the processes that DIR's files are named after have ended
//	freeport VAR                 set VAR to an unused TCP port
//	libraries DIR                copy testdata/libraries to DIR, with its dependencies downloaded
//	postgres VAR                 start a Postgres server, and set VAR to its URL
//
// and the conditions [landlock], [monitor], [cgo] and [postgres].
func TestScripts(t *testing.T) {
	goEnv := goEnv(t)
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(append(env.Vars, goEnv...), "REPO="+repo(t), "GOFLAGS=-buildvcs=false", "GOPROXY=off",
				"HOME="+filepath.Join(env.WorkDir, ".home"), "XDG_CACHE_HOME="+filepath.Join(env.WorkDir, ".cache"))
			env.Values[agentKey{}] = &agent{env: env.Vars}
			return os.Mkdir(env.Getenv("HOME"), 0o777)
		},
		Condition: func(name string) (bool, error) {
			holds, known := map[string]bool{"landlock": sandbox.CanConfine(), "monitor": sandbox.CanMonitor(), "cgo": build.Default.CgoEnabled, "postgres": postgresDir() != ""}[name]
			if !known {
				return false, fmt.Errorf("unknown condition %s", name)
			}
			return holds, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"replace": replaceText, "reused": checkReused, "killers": checkKillers, "exits": exits, "wants": wants, "mutant": findMutant,
			"await": awaitFiles, "gone": processesGone, "freeport": freePort,
			"awaitline": awaitLine, "mcp": callTool, "libraries": copyLibraries, "postgres": startPostgres,
			"expand": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(os.Expand(ts.ReadFile(args[0]), ts.Getenv)), 0o666))
			},
			"untime": func(ts *testscript.TestScript, _ bool, args []string) {
				seconds := regexp.MustCompile(` \(\d+\.\d\ds\)`)
				for _, name := range args {
					ts.Check(os.WriteFile(ts.MkAbs(name), []byte(seconds.ReplaceAllString(ts.ReadFile(name), "")), 0o666))
				}
			},
			"crlf": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(ts.ReadFile(args[0]), "\n", "\r\n")), 0o666))
			},
			"copytree": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(ts.MkAbs(args[0]))))
			},
		},
	})
}

func repo(t testing.TB) string {
	dir, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// goEnv lets a script with a home of its own share the go command's caches.
func goEnv(t testing.TB) (vars []string) {
	out, err := (&gocmd.Go{Dir: repo(t)}).Run(t.Context(), nil, "env", "-json", "GOCACHE", "GOMODCACHE", "GOROOT")
	var env map[string]string
	if err = errors.Join(err, json.Unmarshal(out, &env)); err != nil {
		t.Fatal(err)
	}
	for name, value := range env {
		vars = append(vars, name+"="+value)
	}
	return append(vars, "GOTOOLCHAIN=local")
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		code = exit.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func readReport(ts *testscript.TestScript, name string) *result.Report {
	var rep *result.Report
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(name)), &rep))
	return rep
}

func findMutant(ts *testscript.TestScript, _ bool, args []string) {
	for _, m := range readReport(ts, args[1]).Mutants {
		if fmt.Sprintf("%s:%d", m.File, m.Plain.Line) == args[2] && m.Operator == args[3] {
			ts.Setenv(args[0], m.ID)
			return
		}
	}
	ts.Fatalf("no %s mutant at %s", args[3], args[2])
}

var wantComment = regexp.MustCompile(`// want (.*)`)

func wants(ts *testscript.TestScript, _ bool, args []string) {
	rep, err := report.ReadFile(ts.MkAbs(args[0]))
	ts.Check(err)
	root := ts.MkAbs(".")
	var problems []string
	checked := 0
	ts.Check(filepath.WalkDir(root, func(path string, _ os.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		for i, line := range strings.Split(ts.ReadFile(path), "\n") {
			if match := wantComment.FindStringSubmatch(line); match != nil {
				for want := range strings.FieldsSeq(match[1]) {
					checked++
					problems = append(problems, checkWant(rep, filepath.ToSlash(path), i+1, want)...)
				}
			}
		}
		return nil
	}))
	if checked == 0 || len(problems) > 0 {
		ts.Fatalf("of %d wants, these do not hold:\n%s", checked, strings.Join(problems, "\n"))
	}
}

func checkWant(rep *result.Report, path string, line int, want string) (problems []string) {
	operator, verdict, _ := strings.Cut(want, "=")
	found := false
	for _, m := range rep.Mutants {
		if !strings.HasSuffix(path, "/"+m.File) || m.Plain.Line != line || m.Operator != operator {
			continue
		}
		found = true
		if verdict != string(m.Status) && verdict != m.Label() && (verdict != "detected" || !m.Status.Detected()) {
			problems = append(problems, fmt.Sprintf("%s:%d: %s: got %s %s %s %s", path, line, want, m.Label(), m.KilledBy, m.Note, m.Output))
		}
	}
	if !found {
		problems = append(problems, fmt.Sprintf("%s:%d: no %s mutant", path, line, operator))
	}
	return problems
}
