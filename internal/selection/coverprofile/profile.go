// Package coverprofile tells from a "go test -coverprofile" file which mutants lie in code that never ran.
package coverprofile

import (
	"bytes"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/cover"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/sys/textfile"
)

const howToRewrite = "write it again with `go test -coverpkg=./... -coverprofile=FILE ./...`"

// A Profile holds the blocks of a cover profile. If several test binaries list a block, it counts as run if any of them ran it.
type Profile struct {
	name   string
	blocks map[string][]cover.ProfileBlock // by "import/path/file.go"
}

// Read reads the named profile, which may be several joined end to end.
func Read(name string) (*Profile, error) {
	text, err := textfile.Read(name)
	if err != nil {
		return nil, fault.Usage(result.CodeBadCoverProfile, "--coverage-from: %w", err)
	}
	files, err := cover.ParseProfilesFromReader(bytes.NewReader(asOneProfile(text)))
	if err != nil {
		return nil, fault.Usage(result.CodeBadCoverProfile, "%s is not a cover profile: %w; %s", name, err, howToRewrite)
	}
	if len(files) == 0 {
		return nil, fault.Usage(result.CodeBadCoverProfile, "the cover profile %s lists no code; %s", name, howToRewrite)
	}
	p := &Profile{name: name, blocks: map[string][]cover.ProfileBlock{}}
	for _, file := range files {
		p.blocks[file.FileName] = file.Blocks
	}
	return p, nil
}

// asOneProfile drops the blank lines and all "mode:" lines but the first. Joined profiles have these, and the parser refuses
// them.
func asOneProfile(text []byte) []byte {
	var kept []byte
	for line := range bytes.Lines(text) {
		line = bytes.TrimSpace(line)
		laterHeader := len(kept) > 0 && bytes.HasPrefix(line, []byte("mode: "))
		if len(line) > 0 && !laterHeader {
			kept = append(append(kept, line...), '\n')
		}
	}
	return kept
}

// Mark gives the status not-covered, with the reason profile, to the mutants that have no verdict yet and lie in code that never
// ran. It fails if the profile is for other modules, or if its blocks do not fit the present text of a mutant's file.
func (p *Profile) Mark(mutants []result.Mutant, roots result.Roots) error {
	if len(mutants) > 0 && !p.knowsAny(mutants, roots) {
		return fault.Usage(result.CodeBadCoverProfile, "the cover profile %s has no file of the module %s; %s", p.name, mutants[0].Module, howToRewrite)
	}
	files := map[string]*coveredFile{}
	for i := range mutants {
		m := &mutants[i]
		key := profileName(m)
		if m.Status != "" || p.blocks[key] == nil {
			continue
		}
		if files[key] == nil {
			file, err := p.locate(filepath.Join(roots[m.Module], filepath.FromSlash(m.File)), p.blocks[key])
			if err != nil {
				return err
			}
			files[key] = file
		}
		if files[key].neverRan(m.Plain.Start, m.Plain.End) {
			m.Verdict = result.Verdict{Status: result.NotCovered, Reason: result.Profile}
		}
	}
	return nil
}

func profileName(m *result.Mutant) string { return m.Package + "/" + path.Base(m.File) }

// knowsAny reports whether the profile lists any file of the run's modules.
func (p *Profile) knowsAny(mutants []result.Mutant, roots result.Roots) bool {
	for name := range p.blocks {
		for module := range roots {
			if strings.HasPrefix(name, module+"/") {
				return true
			}
		}
	}
	// The standard library's packages do not start with their module's path.
	return slices.ContainsFunc(mutants, func(m result.Mutant) bool { return p.blocks[profileName(&m)] != nil })
}

// locate turns the blocks' lines and columns into byte offsets in the source file. It fails if a block starts or ends where no
// block can, since that shows that the file has changed since the profile was written.
func (p *Profile) locate(filename string, blocks []cover.ProfileBlock) (*coveredFile, error) {
	src, err := os.ReadFile(filename)
	if err != nil {
		return nil, err
	}
	source, err := scan(filename, src)
	if err != nil {
		return nil, fault.Baseline(result.CodeBuildFails, "%w", err)
	}
	file := &coveredFile{code: source.code}
	if source.hasLineDirective {
		return file, nil // A //line directive may have moved the profile's positions, so no block is used.
	}
	for _, b := range blocks {
		start, end := source.offset(b.StartLine, b.StartCol), source.offset(b.EndLine, b.EndCol)
		if !source.blockStarts[start] || !source.blockEnds[end] {
			return nil, fault.Usage(result.CodeBadCoverProfile, "the cover profile %s is out of date: its block %d.%d,%d.%d does not fit %s; %s",
				p.name, b.StartLine, b.StartCol, b.EndLine, b.EndCol, filename, howToRewrite)
		}
		file.blocks = append(file.blocks, block{start, end, b.Count > 0})
	}
	return file, nil
}
