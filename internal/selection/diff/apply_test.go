package diff

import (
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
)

func TestAPatchAppliesOnlyToTheTextThatItWasMadeFrom(t *testing.T) {
	r := newTree(t, "a.go")
	r.edit("a.go", 3)
	patch := r.git("diff")
	if _, err := Apply(strings.NewReader(patch), "a.patch", r.dir); fault.Code(err) != result.CodeBadDiff || !strings.Contains(err.Error(), "does not apply") {
		t.Errorf("applied a second time: %v", err)
	}
	r.edit("a.go")
	texts, err := Apply(strings.NewReader(patch), "a.patch", r.dir)
	r.must(err)
	if got := string(texts[r.path("a.go")]); len(texts) != 1 || got != numbered("a.go", 3) {
		t.Errorf("got %q", texts)
	}
}

func TestAFileThatIsOnlyRenamedHasNoChangedLines(t *testing.T) {
	r := newTree(t, "a.go", "b.go")
	r.git("mv", "a.go", "c.go")
	r.edit("b.go", 3)
	changes, err := Read(strings.NewReader(r.git("diff", "main")), "pr.diff", r.dir)
	r.must(err)
	if files := changes.Files(); len(files) != 1 || !strings.HasSuffix(files[0], "b.go") {
		t.Errorf("got %q", files)
	}
}
