//go:build !linux

package executor

import "errors"

func seal(uintptr, []uint64) error { return errors.ErrUnsupported }
