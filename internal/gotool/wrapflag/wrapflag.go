// Package wrapflag defines the made-up compiler flag by which the driver, the gomut process that runs the go command, tells the
// wrapper what to do with a package:
//
//	go test -toolexec='gomut --for-driver' -gcflags=example.com/p=-gomut=INSTRUCTION
//
// The go command's cache keys ignore -toolexec but hold -gcflags. So the flag keeps schemata and plain builds apart in the
// cache, while packages without it, such as the standard library, are not built again. The wrapper strips the flag. If the
// wrapper is missing, the compiler rejects the flag, so a plain build can never be cached under the key of a build with
// schemata.
package wrapflag

import (
	"encoding/base64"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Option tells the wrapper that the driver has started it. It then touches only packages that have an [Instruction].
const Option = "--for-driver"

// Name is the name of the flag. For a patch, the flag is also given to the wrapper as an option of its own, because the wrapper
// must swap the file for the cover tool too, and the cover tool gets no -gcflags.
const Name = "gomut"

const prefix = "-" + Name + "="

// An Instruction says what the wrapper is to do with one package. The go command passes it on to the package's
// tests and test main as well.
type Instruction struct {
	// Build is a hash of gomut's executable, or of the patch. It serves to change the cache key when either changes.
	Build string
	// Operators lists the operators whose mutants are compiled in. It is empty for a package that is not mutated.
	Operators string
	// Only, if set, limits the mutants to those that it lists. It joins the part of each ID from the hyphen on, as in
	// "-abc-def".
	Only string
	// Track makes the package register its package-level variables, so that the binary can report what tests leave behind.
	Track bool
	// PatchFrom and PatchTo, if set, make the wrapper compile the file PatchTo in place of PatchFrom, and add no schemata.
	PatchFrom, PatchTo string
}

// Flag returns the instruction as a compiler flag that needs no quoting.
func (in Instruction) Flag() string {
	fields := []string{in.Build, in.Operators, in.Only, in.PatchFrom, in.PatchTo, strconv.FormatBool(in.Track)}
	return prefix + base64.RawURLEncoding.EncodeToString([]byte(strings.Join(fields, "\x00")))
}

// Parse reads a flag that Flag wrote.
func Parse(flag string) (Instruction, bool) {
	encoded, ok := strings.CutPrefix(flag, prefix)
	if !ok {
		return Instruction{}, false
	}
	text, err := base64.RawURLEncoding.DecodeString(encoded)
	fields := strings.Split(string(text), "\x00")
	if err != nil || len(fields) != 6 {
		return Instruction{}, false
	}
	return Instruction{Build: fields[0], Operators: fields[1], Only: fields[2], PatchFrom: fields[3], PatchTo: fields[4], Track: fields[5] == "true"}, true
}

// ThisBuild returns a hash of the running executable.
func ThisBuild() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("finding gomut's own executable: %w", err)
	}
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	hash := xxhash.New()
	_, err = io.Copy(hash, f)
	return strconv.FormatUint(hash.Sum64(), 36), err
}
