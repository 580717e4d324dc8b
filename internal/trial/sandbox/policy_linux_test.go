package sandbox

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func TestOnlyABatchJobRunsUnderThatPolicy(t *testing.T) {
	if own, err := unix.SchedGetAttr(0, 0); err != nil || own.Policy != unix.SCHED_NORMAL && own.Policy != unix.SCHED_BATCH {
		t.Skip("the test itself runs under a third policy")
	}
	r := newRunner(t)
	for _, want := range []int{unix.SCHED_BATCH, unix.SCHED_NORMAL} {
		run(t, r, Command{Path: "/bin/cat", Args: []string{"/proc/self/stat"}, Writable: []string{os.DevNull}, CPUBound: want == unix.SCHED_BATCH}, always)
		const policyField = 41 // See proc_pid_stat(5).
		if fields := strings.Fields(r.Output()); len(fields) < policyField || fields[policyField-1] != strconv.Itoa(want) {
			t.Errorf("want the policy %d in %q", want, fields)
		}
	}
}
