package equivalence

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/gotool/toolargs"
	"github.com/gomut/gomut/internal/sys/fspath"
)

// A command is one run of the compiler.
type command struct {
	dir   string
	env   []string
	words []string // the compiler and its flags
	files []string
	// overlay maps each of the user's files to the copy that the compiler reads in its place.
	overlay gocmd.Overlay
}

// A patch is the text that is compiled in place of a file.
type patch struct {
	file string
	text []byte
}

// A digest stands for a compiled package, apart from its source positions. Equal digests mean the same code and data.
type digest struct {
	object [sha256.Size]byte // see hashObject
	advice string            // see adviceToCallers
}

// newCommand returns the command for the words of a compiler's command line, as the go command ran it.
func newCommand(g *gocmd.Go, overlay gocmd.Overlay, words []string) command {
	flags, files := toolargs.Args(words[1:]).SplitFiles()
	c := command{dir: g.Dir, env: gocmd.Environ(), words: append(words[:1:1], flags...), overlay: overlay}
	for _, file := range files {
		c.files = append(c.files, fspath.From(g.Dir, file))
	}
	// The compiler does not read what 'go env -w' has set.
	for name, value := range g.Env {
		if value != "" {
			c.env = append(c.env, name+"="+value)
		}
	}
	return c
}

// compile runs the command, with a patch unless that is nil, and leaves nothing in tempDir.
func (c command) compile(ctx context.Context, tempDir string, p *patch) (digest, error) {
	dir, err := os.MkdirTemp(tempDir, "compile")
	if err != nil {
		return digest{}, err
	}
	defer os.RemoveAll(dir)
	files, rename := slices.Clone(c.files), ""
	if p != nil {
		replacement := filepath.Join(dir, filepath.Base(p.file))
		if err := os.WriteFile(replacement, p.text, 0o666); err != nil {
			return digest{}, err
		}
		files[slices.Index(files, p.file)], rename = replacement, replacement+"=>"+p.file
	}
	object := filepath.Join(dir, "object")
	// These flags override the recorded ones, since of a flag that is given twice, the last counts. -linkobj writes the linker's
	// object apart from the export data. -trimpath gives the patched file the name of the file that it replaces. -m and -d make
	// the compiler print what adviceToCallers reads.
	cmd := exec.CommandContext(ctx, c.words[0], slices.Concat(c.words[1:], []string{
		"-o=" + filepath.Join(dir, "export"), "-linkobj=" + object, "-asmhdr=", "-trimpath=" + rename,
		"-dwarf=false", "-c=1", "-m=1", "-d=escapemutationscalls=1",
	}, files)...)
	cmd.Dir, cmd.Env = c.dir, c.env
	printed, err := cmd.CombinedOutput()
	if ctx.Err() != nil {
		return digest{}, ctx.Err()
	} else if err != nil {
		return digest{}, fmt.Errorf("running the compiler: %w\n%s", err, printed[max(0, len(printed)-500):])
	}
	archive, err := os.ReadFile(object)
	if err != nil {
		return digest{}, err
	}
	sum, err := hashObject(archive)
	return digest{sum, adviceToCallers(printed)}, err
}

var adviceLine = regexp.MustCompile(`(?m): ((?:can inline|leaking param|mutates param|calls param).*)$`)

// adviceToCallers picks out the lines of the compiler's -m output that say which functions can be inlined, and whether their
// parameters escape. The object file does not show that, but it decides whether callers in other packages allocate, and a test
// can count allocations.
func adviceToCallers(printed []byte) string {
	var advice strings.Builder
	for _, match := range adviceLine.FindAllSubmatch(printed, -1) {
		advice.Write(match[1])
		advice.WriteByte('\n')
	}
	return advice.String()
}
