package sandbox

import "golang.org/x/sys/unix"

const architecture = unix.AUDIT_ARCH_X86_64

// olderFileRules covers the calls that take no directory's descriptor, which programs written in C still make.
func olderFileRules() []rule {
	return []rule{
		{unix.SYS_OPEN, writing(1), func(c *call) { c.open(c.file(0), c.args[1]) }},
		{unix.SYS_CREAT, nil, func(c *call) { c.open(c.file(0), unix.O_WRONLY|unix.O_CREAT) }},
		{unix.SYS_MKDIR, nil, func(c *call) { c.create(c.file(0)) }},
		{unix.SYS_MKNOD, nil, func(c *call) { c.create(c.file(0)) }},
		{unix.SYS_UNLINK, nil, func(c *call) { c.remove(c.file(0)) }},
		{unix.SYS_RMDIR, nil, func(c *call) { c.remove(c.file(0)) }},
		{unix.SYS_RENAME, nil, func(c *call) { c.rename(c.file(0), c.file(1)) }},
		{unix.SYS_LINK, nil, func(c *call) { c.link(c.file(0), c.file(1)) }},
		{unix.SYS_SYMLINK, nil, func(c *call) { c.symlink(c.text(0), c.file(1)) }},
		{unix.SYS_CHMOD, nil, func(c *call) { c.chmod(c.file(0)) }},
	}
}

// olderSealedCalls lists the calls that [Seal] forbids and that newer architectures, such as arm64, do not have.
func olderSealedCalls() []uint32 {
	return []uint32{unix.SYS_FORK, unix.SYS_VFORK, unix.SYS_CHMOD, unix.SYS_CHOWN, unix.SYS_LCHOWN, unix.SYS_UTIME, unix.SYS_UTIMES, unix.SYS_FUTIMESAT}
}
