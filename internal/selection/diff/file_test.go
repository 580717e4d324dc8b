package diff

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"pgregory.net/rapid"
)

func TestReadFindsTheFiles(t *testing.T) {
	r := newTree(t, "svc/größe.go", "svc/svc/größe.go", "svc/old.go", "svc/gone.go")
	r.edit("svc/größe.go", 5, 8)
	r.git("mv", "svc/old.go", "svc/new name.go")
	r.write("svc/new name.go", numbered("svc/old.go", 20))
	r.git("rm", "svc/gone.go")
	r.commit()
	plain := r.git("diff", "main")
	for name, text := range map[string]string{
		"plain":      plain,
		"crlf":       strings.ReplaceAll(plain, "\n", "\r\n"),
		"bare cr":    strings.ReplaceAll(plain, "\n", "\r"),
		"bom":        "\ufeff" + plain,
		"no context": r.git("diff", "-U0", "main"),
		"no prefix":  r.git("diff", "--no-prefix", "main"),
		"mnemonic":   r.git("-c", "diff.mnemonicPrefix=true", "diff", "main"),
		"relative":   r.git("diff", "--relative=svc", "main"),
		"mailed":     r.git("format-patch", "--stdout", "main"),
	} {
		t.Run(name, func(t *testing.T) {
			r := tree{t, r.dir}
			changes, err := Read(strings.NewReader(text), "pr.diff", r.path("svc"))
			r.must(err)
			r.expect(changes, map[string]Lines{"svc/größe.go": {5, 8}, "svc/new name.go": {20}})
		})
	}
}

func TestReadRecursiveDiff(t *testing.T) {
	r := tree{t, t.TempDir()}
	r.write("a.go", "one\n\nthree\n")
	const text = "diff -ru old/a.go new/a.go\n" +
		"--- old/a.go\t2026-01-02 10:00:00.000000000 +0100\n" +
		"+++ new/a.go\t2026-01-02 11:00:00.000000000 +0100\n" +
		"@@ -1,3 +1,3 @@\n one\n\n-two\n+three\nOnly in new: notes.txt\n"
	changes, err := Read(strings.NewReader(text), "pr.diff", r.dir)
	r.must(err)
	r.expect(changes, map[string]Lines{"a.go": {3}})
}

func TestLinesThatLookLikeHeaders(t *testing.T) {
	r := newTree(t, "a.go", "b.go")
	r.write("a.go", "const query = `\n-- old comment\n`\n")
	r.commit()
	r.git("branch", "--force", "main")
	r.write("a.go", "const query = `\n++ new comment\n`\n")
	r.edit("b.go", 3)
	want := map[string]Lines{"a.go": {2}, "b.go": {3}}
	r.expectSinceMain(".", want)
	changes, err := Read(strings.NewReader(r.git("diff")), "pr.diff", r.dir)
	r.must(err)
	r.expect(changes, want)
}

func TestFileShownAsBinaryHasChangedThroughout(t *testing.T) {
	r := newTree(t, "this and that.go", "größe.go", "gone.go", "logo.png")
	r.write(".gitattributes", "* -diff\n")
	r.write("this and that.go", "one\ntwo")
	r.write("größe.go", "one")
	r.write("logo.png", "one")
	r.git("rm", "gone.go")
	for _, text := range []string{r.git("diff", "main"), r.git("diff", "--binary", "main")} {
		changes, err := Read(strings.NewReader(text), "pr.diff", r.dir)
		r.must(err)
		r.expect(changes, map[string]Lines{"this and that.go": {1, 2}, "größe.go": {1}})
		if !changes.IsBinary(r.path("größe.go")) {
			t.Error("the file is not known as binary")
		}
	}
}

func TestReadDiffWithoutGoLines(t *testing.T) {
	r := tree{t, t.TempDir()}
	for _, text := range []string{"", "\n", "--- a/README\n+++ b/README\n@@ -1 +1 @@\n-a\n+b\n"} {
		changes, err := Read(strings.NewReader(text), "stdin", r.dir)
		r.must(err)
		r.expect(changes, nil)
	}
}

func TestReadRefusesWhatWouldSelectWrongly(t *testing.T) {
	r := newTree(t, "a.go")
	r.edit("a.go", 5)
	plain := r.git("diff")
	for name, tt := range map[string]struct{ text, want string }{
		"reversed":    {r.git("diff", "-R"), "line 5 differs"},
		"coloured":    {r.git("diff", "--color"), "--no-color"},
		"stat":        {r.git("diff", "--stat"), "not a plain unified diff"},
		"by word":     {r.git("diff", "--word-diff"), "shorter than its header"},
		"cut short":   {plain[:strings.Index(plain, "+edited")], "shorter than its header"},
		"no hunk":     {plain[:strings.Index(plain, "@@")], "no hunk follows"},
		"too long":    {plain + "+more\n", "longer than its header"},
		"lost header": {plain + "\n@@ -19 +19 @@\n-a\n+b\n", "follows neither"},
		"not unified": {"Only in new: notes.txt\ndiff -r old/a.go new/a.go\n5c5\n< a\n---\n> b\n", "not a plain unified diff"},
		"other tree":  {strings.ReplaceAll(plain, "/a.go", "/z.go"), "b/z.go"},
		"without -N":  {"Only in new: b.go\n", "without -N"},
		"combined":    {"diff --cc a.go\n--- a/a.go\n+++ b/a.go\n@@@ -1,1 -1,1 +1,1 @@@\n++x\n", "combined diff"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Read(strings.NewReader(tt.text), "pr.diff", r.dir)
			expectUsage(t, err, "pr.diff", tt.want)
		})
	}
}

func TestParseFindsExactlyTheAddedLines(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var before, after []string
		var want []addedLine
		for i, step := range rapid.SliceOfN(rapid.SampledFrom([]rune("+-   ")), 1, 30).Draw(t, "steps") {
			line := rapid.SampledFrom([]string{"line ", "-- ", "++ ", "@@ -1 +1 @@ ", "\\ ", "\r"}).Draw(t, "start") + fmt.Sprintln(i)
			if step != '+' {
				before = append(before, line)
			}
			if step != '-' {
				after = append(after, line)
			}
			if step == '+' {
				want = append(want, addedLine{len(after), line})
			}
		}
		old, edited := strings.Join(before, ""), strings.Join(after, "")
		p, err := parse([]byte(udiff.Unified("a.go", "a.go", old, edited)))
		if err != nil {
			t.Fatal(err)
		}
		for _, patch := range p.patches {
			texts := Texts{"a.go": []byte(old)}
			if err := patch.applyTo("a.go", texts); err != nil || string(texts["a.go"]) != edited {
				t.Fatalf("applied, it gives %q, %v; want %q", texts["a.go"], err, edited)
			}
			if err := patch.reversed().applyTo("a.go", texts); err != nil || string(texts["a.go"]) != old {
				t.Fatalf("undone, it gives %q, %v; want %q", texts["a.go"], err, old)
			}
		}
		var got []addedLine
		for _, file := range p.files {
			got = append(got, file.added...)
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestTouch(t *testing.T) {
	for span, want := range map[[2]int]bool{{1, 4}: false, {1, 5}: true, {5, 5}: true, {6, 7}: false, {6, 9}: true, {9, 9}: false} {
		if got := (Lines{5, 8}).Touch(span[0], span[1]); got != want {
			t.Errorf("Touch(%v) = %v", span, got)
		}
	}
}
