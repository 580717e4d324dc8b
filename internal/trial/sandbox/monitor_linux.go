//go:build amd64 || arm64

package sandbox

import (
	"errors"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The monitor follows seccomp_unotify(2). The kernel stops a thread at each system call that the filter picks, and
// the monitor reads the call's arguments, reports an event, and lets the call go on unchanged, or fail.
// A hostile process could deceive the monitor, so the user's files are protected by Landlock and not by it.

// notification is struct seccomp_notif.
type notification struct {
	id            uint64
	thread, flags uint32
	number        uint32
	architecture  uint32
	address       uint64
	args          [6]uint64
}

// response is struct seccomp_notif_resp.
type response struct {
	id    uint64
	value int64
	errno int32
	flags uint32
}

// monitorThread puts the calling thread, and all that it starts, under a new monitor. It returns nil before Linux 5.19,
// and where another program monitors this one already, as when gomut runs under gomut.
func monitorThread() *monitor {
	rules := rules()
	filter := compile(architecture, rules, unix.SECCOMP_RET_USER_NOTIF)
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	// The second flag keeps a signal from interrupting a call that the monitor has received.
	// The third keeps some kernels from slowing the processes down with defences against speculation.
	const flags = unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV | unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW
	if unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != nil {
		return nil
	}
	listener, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return nil
	}
	// Since Linux 6.6, a stopped thread can hand its processor straight to the monitor and back.
	_ = unix.IoctlSetInt(int(listener), unix.SECCOMP_IOCTL_NOTIF_SET_FLAGS, unix.SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP)
	m := new(monitor)
	go m.serve(int(listener), rules)
	return m
}

// serve answers calls until the starter's thread and all its processes are gone.
func (m *monitor) serve(listener int, rules []rule) {
	defer unix.Close(listener)
	looks := map[uint32]func(*call){}
	for _, r := range rules {
		looks[r.number] = r.look
	}
	confined := CanConfine()
	ready := []unix.PollFd{{Fd: int32(listener), Events: unix.POLLIN}}
	for {
		if _, err := unix.Poll(ready, -1); err != nil || ready[0].Revents&unix.POLLERR != 0 {
			continue // a signal has interrupted the wait
		}
		if ready[0].Revents&unix.POLLIN == 0 {
			return
		}
		var n notification
		if ioctl(listener, unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&n)) != nil {
			continue // the thread has been interrupted or killed meanwhile
		}
		m.mu.Lock()
		c := &call{watch: m.current, thread: int(n.thread), args: n.args, confined: confined}
		if c.watch != nil {
			c.asked.Store(true)
			looks[n.number](c)
		}
		m.mu.Unlock()
		answer := response{id: n.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
		if c.isRefused {
			answer = response{id: n.id, errno: -int32(unix.EPERM)}
		}
		for errors.Is(ioctl(listener, unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&answer)), unix.EINTR) {
			// Any other error means that the thread has been killed.
		}
	}
}

func ioctl(fd int, request uintptr, argument unsafe.Pointer) error {
	if _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(fd), request, uintptr(argument)); errno != 0 {
		return errno
	}
	return nil
}
