package sandbox

import "golang.org/x/sys/unix"

const architecture = unix.AUDIT_ARCH_AARCH64

// olderFileRules is empty, since this architecture never had the calls that take no directory's descriptor.
func olderFileRules() []rule { return nil }

func olderSealedCalls() []uint32 { return nil }
