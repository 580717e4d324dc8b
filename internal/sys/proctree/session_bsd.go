//go:build unix && !linux

package proctree

import "syscall"

const maxrssUnit = 1 // bytes on macOS; where it is KiB, the samples decide the peak

func ownSession() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
