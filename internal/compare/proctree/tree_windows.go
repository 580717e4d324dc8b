package proctree

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A tree is a job object, which every descendant joins and whose memory Windows limits itself.
type tree struct{ job windows.Handle }

// accounting is JOBOBJECT_BASIC_ACCOUNTING_INFORMATION. Times are in units of 100 ns.
type accounting struct {
	userTime, kernelTime, periodUserTime, periodKernelTime      int64
	pageFaults, processes, activeProcesses, terminatedProcesses uint32
}

func start(cmd *exec.Cmd, memory uint64) (*tree, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, fmt.Errorf("cannot create a job object: %w", err)
	}
	t := &tree{job}
	if err := t.launch(cmd, memory); err != nil {
		return nil, errors.Join(err, windows.CloseHandle(job))
	}
	return t, nil
}

func (t *tree) launch(cmd *exec.Cmd, memory uint64) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if memory > 0 {
		limits.BasicLimitInformation.LimitFlags |= windows.JOB_OBJECT_LIMIT_JOB_MEMORY
		limits.JobMemoryLimit = uintptr(min(memory, uint64(^uintptr(0))))
	}
	if _, err := windows.SetInformationJobObject(t.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return fmt.Errorf("cannot limit the job object: %w", err)
	}
	// It starts suspended, or it could start a child before it has joined the job.
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_SUSPENDED}
	if err := cmd.Start(); err != nil {
		return err
	}
	if err := t.adopt(cmd.Process.Pid); err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		return fmt.Errorf("cannot put the process in a job object: %w", err)
	}
	return nil
}

// adopt puts a suspended process in the job and lets it run.
func (t *tree) adopt(pid int) error {
	const access = windows.PROCESS_SET_QUOTA | windows.PROCESS_TERMINATE | windows.PROCESS_SUSPEND_RESUME
	handle, err := windows.OpenProcess(access, false, uint32(pid))
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	if err := windows.AssignProcessToJobObject(t.job, handle); err != nil {
		return err
	}
	// os/exec closes the thread handle that ResumeThread would need.
	if status, _, _ := windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess").Call(uintptr(handle)); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

func (*tree) sample(*Usage) error { return nil }

func (t *tree) finish(_ *os.ProcessState, usage *Usage) error {
	var spent accounting
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	err := errors.Join(
		windows.QueryInformationJobObject(t.job, windows.JobObjectBasicAccountingInformation,
			uintptr(unsafe.Pointer(&spent)), uint32(unsafe.Sizeof(spent)), nil),
		windows.QueryInformationJobObject(t.job, windows.JobObjectExtendedLimitInformation,
			uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)), nil),
		windows.TerminateJobObject(t.job, 1),
		windows.CloseHandle(t.job),
	)
	usage.CPU = time.Duration(spent.userTime+spent.kernelTime) * 100 * time.Nanosecond
	usage.PeakMemory = uint64(limits.PeakJobMemoryUsed)
	usage.Leftovers = int(spent.activeProcesses)
	return err
}
