//go:build amd64 || arm64

package sandbox

import (
	"math"

	"golang.org/x/sys/unix"
)

// This file builds the seccomp filter, a classic BPF program that the kernel runs on each system call. See seccomp(2).

// A rule picks the system calls of one number that the monitor looks at.
type rule struct {
	number uint32
	only   []condition // all must hold
	look   func(*call) // what the monitor does with such a call
}

// A condition compares 32 bits of an argument, x, with a value: (x - subtract) & mask is equal to it, or greater. Classic BPF
// has only 32-bit words, so each half of an argument is tested on its own.
type condition struct {
	offset         uint32 // in struct seccomp_data
	subtract, mask uint32
	comparison     uint16 // BPF_JEQ or BPF_JGT
	value          uint32
	negated        bool
}

// The offsets in struct seccomp_data, on a little-endian machine.
const numberOffset, architectureOffset = 0, 4

// low and high return the offsets of the two halves of a system call's argument.
func low(arg uint32) uint32  { return 16 + 8*arg }
func high(arg uint32) uint32 { return low(arg) + 4 }

func masked(offset, mask, value uint32) condition {
	return condition{offset: offset, mask: mask, comparison: unix.BPF_JEQ, value: value}
}

func equals(offset, value uint32) condition { return masked(offset, math.MaxUint32, value) }

func not(c condition) condition {
	c.negated = !c.negated
	return c
}

// outside holds for all values but those from first to last. A value below first wraps around in the unsigned subtraction, so
// one comparison tests both ends.
func outside(offset, first, last uint32) condition {
	return condition{offset: offset, subtract: first, mask: math.MaxUint32, comparison: unix.BPF_JGT, value: last - first}
}

// compile returns a filter that takes an action on the calls which the rules pick, and allows all others.
// The kernel works out once which numbers are always allowed, so those do not pay for the filter's length.
func compile(architecture uint32, rules []rule, action uint32) []unix.SockFilter {
	const load, verdict = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, unix.BPF_RET | unix.BPF_K
	const conditionLen = 4 // instructions for each condition
	program := []unix.SockFilter{
		{Code: load, K: architectureOffset},
		{Code: unix.BPF_JMP | unix.BPF_JEQ, K: architecture, Jt: 1},
		{Code: verdict, K: unix.SECCOMP_RET_ALLOW},
	}
	for _, r := range rules {
		toNextRule := uint8(len(r.only)*conditionLen + 1)
		program = append(program,
			unix.SockFilter{Code: load, K: numberOffset},
			unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ, K: r.number, Jf: toNextRule})
		for _, c := range r.only {
			toNextRule -= conditionLen
			jump := unix.SockFilter{Code: unix.BPF_JMP | c.comparison, K: c.value, Jf: toNextRule}
			if c.negated {
				jump.Jt, jump.Jf = jump.Jf, jump.Jt
			}
			program = append(program,
				unix.SockFilter{Code: load, K: c.offset},
				unix.SockFilter{Code: unix.BPF_ALU | unix.BPF_SUB, K: c.subtract},
				unix.SockFilter{Code: unix.BPF_ALU | unix.BPF_AND, K: c.mask},
				jump)
		}
		program = append(program, unix.SockFilter{Code: verdict, K: action})
	}
	return append(program, unix.SockFilter{Code: verdict, K: unix.SECCOMP_RET_ALLOW})
}
