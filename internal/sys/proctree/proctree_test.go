//go:build unix

package proctree

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gomut/gomut/internal/sys/proctable"
)

const (
	roleVariable = "PROCTREE_TEST_ROLE"
	hogSize      = 256 << 20
)

// TestMain lets the test binary play the commands under test.
func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "":
		m.Run()
	case "exit":
		os.Exit(7)
	case "sleep":
		time.Sleep(time.Minute)
	case "hog":
		memory := make([]byte, hogSize)
		for i := 0; i < len(memory); i += 4096 {
			memory[i] = 1
		}
		time.Sleep(time.Minute)
		runtime.KeepAlive(memory)
	case "run-hog":
		fmt.Println(child("hog").Run())
	case "abandon":
		sleeper := child("sleep")
		sleeper.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		if sleeper.Start() == nil {
			fmt.Println(sleeper.Process.Pid)
		}
	}
}

func child(role string) *exec.Cmd {
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), roleVariable+"="+role)
	return cmd
}

func play(ctx context.Context, t *testing.T, role string, c Command) (Usage, string) {
	t.Helper()
	output, err := os.Create(filepath.Join(t.TempDir(), "output"))
	if err != nil {
		t.Fatal(err)
	}
	defer output.Close()
	c.Args, c.Env, c.Output = os.Args[:1], child(role).Env, output
	usage, err := Run(ctx, c)
	if err != nil {
		t.Fatal(err)
	}
	printed, err := os.ReadFile(output.Name())
	if err != nil {
		t.Fatal(err)
	}
	return usage, strings.TrimSpace(string(printed))
}

func alive(t *testing.T, pid int) bool {
	t.Helper()
	table, err := proctable.All()
	if err != nil {
		t.Fatal(err)
	}
	return slices.ContainsFunc(table, func(p proctable.Process) bool { return p.PID == pid })
}

func TestExitIsMeasured(t *testing.T) {
	usage, _ := play(t.Context(), t, "exit", Command{})
	if usage.Ending != Exited || usage.ExitCode != 7 || usage.Stragglers != 0 || usage.Wall <= 0 || usage.PeakMemory == 0 {
		t.Errorf("got %+v", usage)
	}
}

func TestTimeLimit(t *testing.T) {
	if usage, _ := play(t.Context(), t, "sleep", Command{Timeout: time.Millisecond}); usage.Ending != TimeLimit {
		t.Errorf("got %+v", usage)
	}
}

func TestInterruption(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if usage, _ := play(ctx, t, "sleep", Command{}); usage.Ending != Interrupted {
		t.Errorf("got %+v", usage)
	}
}

func TestMemoryLimitEndsTheCommandItself(t *testing.T) {
	usage, _ := play(t.Context(), t, "hog", Command{Memory: hogSize / 2})
	if usage.Ending != MemoryLimit || usage.PeakMemory < hogSize/2 {
		t.Errorf("got %+v", usage)
	}
}

func TestMemoryLimitEndsOnlyTheLargestProcess(t *testing.T) {
	usage, printed := play(t.Context(), t, "run-hog", Command{Memory: hogSize / 2})
	if usage.Ending != Exited || usage.ExitCode != 0 || usage.MemoryKills != 1 || printed != "signal: killed" {
		t.Errorf("got %+v and %q", usage, printed)
	}
}

func TestStragglersAreEndedAndBystandersAreNot(t *testing.T) {
	bystander := child("sleep")
	if err := bystander.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = bystander.Process.Kill()
		_ = bystander.Wait()
	})
	usage, printed := play(t.Context(), t, "abandon", Command{})
	leftover, err := strconv.Atoi(printed)
	if err != nil {
		t.Fatal(err)
	}
	if usage.Stragglers != 1 || alive(t, leftover) {
		t.Errorf("process %d was not ended: %+v", leftover, usage)
	}
	if !alive(t, bystander.Process.Pid) {
		t.Error("an unrelated process was ended")
	}
}
