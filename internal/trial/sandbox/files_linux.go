//go:build amd64 || arm64

package sandbox

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/gomut/gomut/internal/sys/fspath"
)

// This file turns the system calls that change files into events. The monitor never learns the result of a call,
// so it leaves out those that are bound to fail whatever the sandbox allows, such as the removal of a missing file.

// A file is a path as a process gave it to the kernel.
type file struct {
	base string // the link in /proc to the directory that a relative name starts from
	name string
}

// file returns the path that an argument points to.
func (c *call) file(arg int) file { return file{c.proc("cwd"), c.text(arg)} }

// fileAt returns the path that one argument points to, from the directory whose descriptor is in another.
func (c *call) fileAt(dirArg, arg int) file { return file{c.descriptor(dirArg), c.text(arg)} }

// descriptor returns the link in /proc for the descriptor in an argument. AT_FDCWD stands for the working directory.
func (c *call) descriptor(arg int) string {
	if fd := int32(c.args[arg]); fd != unix.AT_FDCWD {
		return c.proc("fd/" + strconv.Itoa(int(fd)))
	}
	return c.proc("cwd")
}

// named makes the path absolute, and follows no link in its name.
func (c *call) named(f file) string {
	if filepath.IsAbs(f.name) {
		return filepath.Clean(f.name)
	}
	dir, err := os.Readlink(f.base)
	c.succeeded(err)
	return filepath.Join(dir, f.name)
}

// A place is a file after resolution. Its path and named are as in [Event].
type place struct {
	path, named string
	exists      bool
}

// locate has the kernel resolve a path as it will for the process. If the last name is a link, followLast says whether to
// follow it. It reports false if there is nothing to report: the place is in the runner's own directories, or not even its
// directory exists.
func (c *call) locate(f file, followLast bool) (place, bool) {
	p := place{named: c.named(f)}
	// Most writes go to the temporary directory. That starts empty, so until the process makes a symbolic link, no path in it
	// can lead outside, and none needs resolving.
	if !c.madeLinks && strings.HasPrefix(p.named, c.temp+"/") {
		return p, false
	}
	// These names mean something else in each process, and lead to what it has open already.
	if fspath.Within(p.named, "/proc", "/dev/fd", "/dev/stdout", "/dev/stderr", "/dev/tty") {
		return p, false
	}
	if c.seesAttempts && !fspath.Within(p.named, c.own...) && !fspath.Within(p.named, c.granted...) {
		c.observe(Event{Kind: DeniedWrite, Path: p.named, Named: p.named})
	}
	route := f.name
	if !filepath.IsAbs(route) {
		route = f.base + "/" + route
	}
	route = strings.TrimRight(route, "/")
	flags := unix.O_NOFOLLOW
	if followLast {
		flags = 0
	}
	p.path, p.exists = resolve(route, flags)
	if !p.exists {
		dir, name := filepath.Split(route)
		parent, ok := resolve(dir, unix.O_DIRECTORY)
		if !ok {
			return p, false
		}
		p.path = filepath.Join(parent, name)
	}
	return p, filepath.IsAbs(p.path) && !fspath.Within(p.path, c.own...)
}

func resolve(route string, flags int) (string, bool) {
	fd, err := unix.Open(route, unix.O_PATH|unix.O_CLOEXEC|flags, 0)
	if err != nil {
		return "", false
	}
	defer unix.Close(fd)
	path, err := os.Readlink("/proc/self/fd/" + strconv.Itoa(fd))
	return path, err == nil
}

// write reports a change to a place, unless the file permissions forbid it anyway. The path guarded is the one whose
// permissions govern the change: the file itself for a write, and its directory for a creation or removal.
func (c *call) write(p place, guarded string) {
	switch {
	case unix.Access(guarded, unix.W_OK) != nil:
	case !c.confined || c.isGranted(guarded):
		c.observe(Event{Kind: Write, Path: p.path, Named: p.named})
	default:
		c.observe(Event{Kind: DeniedWrite, Path: p.path, Named: p.named})
	}
}

func (c *call) isGranted(path string) bool {
	if fspath.Within(path, c.granted...) {
		return true
	}
	for _, granted := range c.granted {
		if fspath.Within(path, fspath.Real(granted)) {
			return true
		}
	}
	return false
}

func (c *call) open(f file, flags uint64) {
	if flags&(unix.O_WRONLY|unix.O_RDWR|unix.O_CREAT|unix.O_TRUNC) == 0 {
		return
	}
	switch p, ok := c.locate(f, flags&(unix.O_NOFOLLOW|unix.O_EXCL) == 0); {
	case !ok:
	case !p.exists && flags&unix.O_CREAT != 0:
		c.write(p, filepath.Dir(p.path))
	case p.exists && flags&unix.O_EXCL != 0:
		c.findTaken(p)
	case p.exists && flags&(unix.O_WRONLY|unix.O_RDWR|unix.O_TRUNC) != 0:
		c.write(p, p.path)
	}
}

func (c *call) create(f file) {
	switch p, ok := c.locate(f, false); {
	case !ok:
	case p.exists:
		c.findTaken(p)
	default:
		c.write(p, filepath.Dir(p.path))
	}
}

// findTaken reports an attempt to create what exists. It changes nothing, but where writing is granted it may be
// an attempt to take a lock that another worker holds.
func (c *call) findTaken(p place) {
	if c.isGranted(filepath.Dir(p.path)) {
		c.observe(Event{Kind: Write, Path: p.path, Named: p.named})
	}
}

func (c *call) remove(f file) {
	if p, ok := c.locate(f, false); ok && p.exists {
		c.write(p, filepath.Dir(p.path))
	}
}

func (c *call) rename(from, to file) {
	c.remove(from)
	if p, ok := c.locate(to, false); ok {
		c.write(p, filepath.Dir(p.path))
	}
}

// link also counts as a write to the old name's directory: Landlock refuses a link from a place that is not writable.
func (c *call) link(from, to file) {
	c.observe(Event{Kind: Link, Named: c.named(from)})
	if p, ok := c.locate(from, false); ok && p.exists && c.confined {
		c.write(p, filepath.Dir(p.path))
	}
	c.create(to)
}

func (c *call) symlink(target string, f file) {
	c.madeLinks = true
	c.observe(Event{Kind: Link, Named: fspath.From(filepath.Dir(c.named(f)), target)})
	c.create(f)
}

func (c *call) chmod(f file) {
	if p, ok := c.locate(f, true); ok && p.exists {
		kind := ModeChange
		if c.isGranted(p.path) {
			kind = Write
		}
		c.observe(Event{Kind: kind, Path: p.path, Named: p.named})
	}
}
