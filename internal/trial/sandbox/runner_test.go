//go:build unix

package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/gomut/gomut/internal/sys/proctable"
)

const roleVariable = "SANDBOX_TEST_ROLE"

// TestMain lets the test binary play the processes under test.
func TestMain(m *testing.M) {
	const chunk, chunks, generations = 1 << 20, 400, 12
	switch role, arg, _ := strings.Cut(os.Getenv(roleVariable), " "); role {
	case "":
		m.Run()
	case "exit":
		os.Exit(7)
	case "sleep":
		time.Sleep(time.Minute)
	case "setsid":
		_, err := syscall.Setsid()
		fmt.Print(err)
	case "grow":
		var kept [][]byte
		for range chunks {
			kept = append(kept, slices.Repeat([]byte{1}, chunk))
		}
		runtime.KeepAlive(kept)
	case "multiply":
		if len(arg) < generations {
			_ = child("multiply x" + arg).Run()
		}
	case "abandon":
		sleeper := child("sleep")
		sleeper.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		if sleeper.Start() == nil {
			fmt.Print(sleeper.Process.Pid)
		}
	}
}

func child(role string) *exec.Cmd {
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), roleVariable+"="+role)
	return cmd
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newRunner(t *testing.T) *Runner {
	box, err := Open("true") // no janitor is needed
	check(t, err)
	r, err := box.NewRunner(0)
	check(t, err)
	t.Cleanup(func() {
		check(t, errors.Join(r.Close(), box.Close()))
		for _, dir := range []string{r.Dir, r.Temp} {
			if _, err := os.Lstat(dir); err == nil {
				t.Errorf("%s is left", dir)
			}
		}
	})
	return r
}

func playing(role string) Command {
	return Command{Path: os.Args[0], Env: child(role).Env, Writable: []string{os.DevNull}}
}

func always(Status) bool { return true }

func run(t *testing.T, r *Runner, c Command, mayGoOn func(Status) bool) Exit {
	t.Helper()
	exit, err := r.Run(t.Context(), c, mayGoOn)
	check(t, err)
	return exit
}

func needMonitor(t *testing.T) {
	if !CanMonitor() {
		t.Skip("this system has no monitor")
	}
}

func TestAnExitIsMeasured(t *testing.T) {
	exit := run(t, newRunner(t), playing("exit"), always)
	if exit.Code != 7 || exit.Wall <= 0 || exit.Processes != 1 || exit.Monitored != CanMonitor() {
		t.Errorf("got %+v", exit)
	}
}

func TestAProcessIsStoppedWhenItMayNotGoOn(t *testing.T) {
	r := newRunner(t)
	if exit := run(t, r, playing("sleep"), func(s Status) bool { return !s.Idle }); exit.Code != -1 || exit.Memory == 0 {
		t.Errorf("got %+v", exit)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := r.Run(ctx, playing("sleep"), func(Status) bool { cancel(); return true }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAProcessMayCallSetsid(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("here a process leads its own group")
	}
	r := newRunner(t)
	for range 2 {
		run(t, r, playing("setsid"), always)
		if got := r.Output(); !strings.HasPrefix(got, "<nil>") {
			t.Errorf("got %q", got)
		}
	}
}

func TestADescendantInAnotherSessionIsEnded(t *testing.T) {
	r := newRunner(t)
	run(t, r, playing("abandon"), always)
	pid, err := strconv.Atoi(r.Output())
	check(t, err)
	for began := time.Now(); time.Since(began) < 10*time.Second; time.Sleep(10 * time.Millisecond) {
		table, err := proctable.All()
		check(t, err)
		if !slices.ContainsFunc(table, func(p proctable.Process) bool { return p.PID == pid }) {
			return
		}
	}
	t.Errorf("process %d lives on", pid)
}

// The slow answers stand for a gomut that gets no processor. The process must wait for them.
func TestAHeapCannotOutrunTheSamples(t *testing.T) {
	needMonitor(t)
	const limit, slack = 32 << 20, 96 << 20
	r := newRunner(t)
	// One process in some hundreds puts its heap so near to this one's that it is not held.
	var exit Exit
	for range 3 {
		exit = run(t, r, playing("grow"), func(s Status) bool {
			goesOn := s.Memory <= limit
			time.Sleep(300 * time.Millisecond)
			return goesOn
		})
		if exit.Code == -1 && exit.Memory <= limit+slack {
			return
		}
	}
	if !sharesHeapAddress() {
		t.Errorf("got %+v", exit)
	}
}

// sharesHeapAddress reports whether every process of this binary has its heap at one address, as under the race detector.
func sharesHeapAddress() bool {
	return strings.HasPrefix(fmt.Sprintf("%p", new([1 << 17]byte)), "0xc00")
}

func TestProcessesCannotOutrunTheSamples(t *testing.T) {
	needMonitor(t)
	const limit = 3
	exit := run(t, newRunner(t), playing("multiply"), func(s Status) bool {
		time.Sleep(50 * time.Millisecond)
		return s.Processes <= limit
	})
	if exit.Code != -1 || exit.Processes != limit+1 {
		t.Errorf("got %+v", exit)
	}
}

func TestEventsNameTheRealFile(t *testing.T) {
	needMonitor(t)
	if !CanConfine() {
		t.Skip("without Landlock nothing is denied")
	}
	r := newRunner(t)
	outside, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	granted := filepath.Join(outside, "granted")
	check(t, errors.Join(os.Mkdir(granted, 0o777), os.Symlink(outside, filepath.Join(r.Dir, "link"))))
	var got []Event
	run(t, r, Command{
		Path: "/bin/sh", Args: []string{"-c", "echo >own; echo >link/denied; echo >link/granted/x"}, Dir: r.Dir, Writable: []string{granted},
		Observe: func(e Event) bool { got = append(got, e); return true },
	}, always)
	want := []Event{
		{Kind: DeniedWrite, Path: outside + "/denied", Named: r.Dir + "/link/denied"},
		{Kind: Write, Path: granted + "/x", Named: r.Dir + "/link/granted/x"},
	}
	if _, err := os.Stat(want[0].Path); err == nil || !slices.Equal(got, want) {
		t.Errorf("got %+v, and %v", got, err)
	}
}

// The monitor must never wait for the thread that waits for it, whatever the collector does meanwhile.
func TestStartsAndCollectionsDoNotDeadlock(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var group sync.WaitGroup
	for range 3 {
		r := newRunner(t)
		group.Go(func() {
			for range 10 {
				if exit, err := r.Run(t.Context(), playing("exit"), always); err != nil || exit.Code != 7 {
					t.Errorf("got %+v, %v", exit, err)
				}
				runtime.GC()
			}
		})
	}
	group.Wait()
}

func TestTheTemporaryDirectoryIsShortAndStartsEmpty(t *testing.T) {
	r := newRunner(t)
	if len(filepath.Base(r.Temp)) > 4 || filepath.Dir(r.Temp) != filepath.Dir(r.sandbox.Dir) {
		t.Errorf("it is %s", r.Temp)
	}
	list := Command{Path: "/bin/sh", Args: []string{"-c", "ls; mkdir -p a/b && chmod 0 a . && echo made"}, Dir: r.Temp, Env: os.Environ()}
	for i := range 3 {
		run(t, r, list, always)
		if got := r.Output(); got != "made\n" {
			t.Errorf("run %d: got %q", i, got)
		}
		if i == 1 { // as a mutant can where the system's temporary directory is writable
			check(t, errors.Join(os.Chmod(r.Temp, 0o700), os.Rename(r.Temp, filepath.Join(r.Dir, "moved"))))
		}
	}
}

func TestTheJanitorRemovesOnlyASandbox(t *testing.T) {
	parent := t.TempDir()
	dir := filepath.Join(parent, "gomut-1")
	check(t, errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, "1"+tempSuffix), []byte(".."), 0o600)))
	_, err := makeTemp(dir, "0")
	check(t, err)
	if Janitor(strings.NewReader(""), parent) == nil {
		t.Error("any directory passes for a sandbox")
	}
	check(t, Janitor(strings.NewReader(""), dir))
	if left, err := os.ReadDir(parent); len(left) > 0 || err != nil {
		t.Errorf("left %v, %v", left, err)
	}
}
