package winjob

import (
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A Job is a job object.
type Job struct{ handle windows.Handle }

// Usage is what a job's processes have taken.
type Usage struct {
	CPU        time.Duration
	PeakMemory uint64
	Running    int
}

// accounting is JOBOBJECT_BASIC_ACCOUNTING_INFORMATION. Times are in units of 100 ns.
type accounting struct {
	userTime, kernelTime, periodUserTime, periodKernelTime      int64
	pageFaults, processes, activeProcesses, terminatedProcesses uint32
}

// Start calls start with the attributes that the process needs, and puts the process in a new job.
// Memory limits the whole job, unless it is zero.
func Start(memory uint64, start func(*syscall.SysProcAttr) (*os.Process, error)) (Job, *os.Process, error) {
	handle, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return Job{}, nil, fmt.Errorf("cannot create a job object: %w", err)
	}
	j := Job{handle}
	if err := j.limit(memory); err != nil {
		return Job{}, nil, errors.Join(fmt.Errorf("cannot limit the job object: %w", err), j.Close())
	}
	// It starts suspended, or it could start a child before it has joined the job.
	process, err := start(&syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_SUSPENDED})
	if err != nil {
		return Job{}, nil, errors.Join(err, j.Close())
	}
	if err := j.adopt(process.Pid); err != nil {
		return Job{}, nil, errors.Join(fmt.Errorf("cannot put the process in a job object: %w", err), process.Kill(), process.Release(), j.Close())
	}
	return j, process, nil
}

func (j Job) limit(memory uint64) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if memory > 0 {
		limits.BasicLimitInformation.LimitFlags |= windows.JOB_OBJECT_LIMIT_JOB_MEMORY
		limits.JobMemoryLimit = uintptr(min(memory, uint64(^uintptr(0))))
	}
	_, err := windows.SetInformationJobObject(j.handle, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	return err
}

// adopt puts a suspended process in the job and lets it run.
func (j Job) adopt(pid int) error {
	const access = windows.PROCESS_SET_QUOTA | windows.PROCESS_TERMINATE | windows.PROCESS_SUSPEND_RESUME
	handle, err := windows.OpenProcess(access, false, uint32(pid))
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	if err := windows.AssignProcessToJobObject(j.handle, handle); err != nil {
		return err
	}
	// Package os closes the thread handle that ResumeThread would need.
	if status, _, _ := windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess").Call(uintptr(handle)); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

// Usage returns what the job has taken so far.
func (j Job) Usage() (Usage, error) {
	var spent accounting
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	err := errors.Join(
		windows.QueryInformationJobObject(j.handle, windows.JobObjectBasicAccountingInformation,
			uintptr(unsafe.Pointer(&spent)), uint32(unsafe.Sizeof(spent)), nil),
		windows.QueryInformationJobObject(j.handle, windows.JobObjectExtendedLimitInformation,
			uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)), nil),
	)
	cpu := time.Duration(spent.userTime+spent.kernelTime) * 100 * time.Nanosecond
	return Usage{cpu, uint64(limits.PeakJobMemoryUsed), int(spent.activeProcesses)}, err
}

// Kill ends the job's processes.
func (j Job) Kill() error { return windows.TerminateJobObject(j.handle, 1) }

// Close ends the job's processes, and releases the job.
func (j Job) Close() error { return errors.Join(j.Kill(), windows.CloseHandle(j.handle)) }
