package equivalence

import (
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/gotool/gocmd"
)

func TestDigests(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "p.go")
	cmd := newCommand(&gocmd.Go{Dir: dir}, nil, []string{"go", "tool", "compile", "-p=p", "p.go"})
	compile := func(t *testing.T, source string) digest {
		d, err := cmd.compile(t.Context(), dir, &patch{file, []byte("package p\n" + source)})
		if err != nil {
			t.Fatal(err)
		}
		return d
	}
	for _, c := range []struct {
		name, source, from, to string
		same                   bool
	}{
		{"lines", "\ntype T []int\nfunc (t T) at(i int) int { return t[i] }\nfunc F(t T) any { return func() T { return t[t.at(1):] } }", "\n", "\n\n\n", true},
		{"dead code", "func F(u uint) int { if u < 0 { return 1 }; return 2 }", "u < 0", "false", true},
		{"instruction", "func F(a, b int) bool { return a < b }", "<", "<=", false},
		{"callee", "func A()\nfunc B()\nfunc F() { A() }", "{ A", "{ B", false},
		{"panic message", `func F() { panic("ab") }`, "ab", "ac", false},
		{"long string", `func F() string { return "a string of over eight bytes" }`, "bytes", "bites", false},
		{"float", "func F(x float64) float64 { return x * 1.5 }", "1.5", "2.5", false},
		{"data", "var V = &[]struct{ a, b int }{{1, 2}}", "2}", "3}", false},
		{"type of data", "var V = 1", "1", "uint(1)", false},
		{"bounds message", "func F() int { var s []int; return s[3] }", "3", "4", false},
		{"inlined name", "func a(p *int) { *p = 1 }\nfunc b(p *int) { *p = 1 }\nfunc F(p *int) { a(p) }", "{ a(", "{ b(", false},
		{"size of a variable", "var V [1]int", "1", "2", false},
		{"second inlined name", "func a(p *int) { *p = 1 }\nfunc b(p *int) { *p = 1 }\nfunc F(p, q *int) { b(q); a(p) }", "; a(", "; b(", false},
		{"order of declarations", "var A = 1\nvar B = 2", "var A = 1\nvar B = 2", "var B = 2\nvar A = 1", true},
		{"field of a variable", "var V struct{ a, b int }\nfunc F() *int { return &V.a }", "V.a", "V.b", false},
		{"variable", "var A, B int\nfunc F() *int { return &A }", "&A", "&B", false},
		{"helper in the runtime", "func F(n int) { print(n) }", "print(n)", "print(uint(n))", false},
		{"run-time call", "func F(c chan int) { close(c) }", "close(c)", "<-c", false},
		{"which parameter escapes", "var g *int\nfunc F(p, q *int, u uint) { if u < 0 { g = p } }", "= p", "= q", false},
		{"escape", "var g *int\nfunc F(p *int, u uint) { if u < 0 { g = p } }", "u < 0", "false", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			if same := compile(t, c.source) == compile(t, strings.Replace(c.source, c.from, c.to, 1)); same != c.same {
				t.Errorf("equal digests: %t, want %t", same, c.same)
			}
		})
	}
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v, %v", left, err)
	}
}

func TestTheCompilerGetsTheGoCommandsSettings(t *testing.T) {
	dir := t.TempDir()
	for arch, want := range map[string]bool{"386": true, "amd64": false} {
		cmd := newCommand(&gocmd.Go{Dir: dir, Env: map[string]string{"GOOS": "linux", "GOARCH": arch}}, nil, []string{"go", "tool", "compile", "-p=p", "p.go"})
		word, err1 := cmd.compile(t.Context(), dir, &patch{cmd.files[0], []byte("package p\nvar Bits = 32 << (^uint(0) >> 63)")})
		fixed, err2 := cmd.compile(t.Context(), dir, &patch{cmd.files[0], []byte("package p\nvar Bits = 32")})
		if err := errors.Join(err1, err2); err != nil || (word == fixed) != want {
			t.Errorf("%s: equal digests: %t, want %t; %v", arch, word == fixed, want, err)
		}
	}
}

// emptyObject returns an object without symbols, and with extra bytes in one block.
func emptyObject(padded, extra int) []byte {
	const blocks = blockData + 2
	archive := append([]byte("\n!\n"+objectMagic), make([]byte, offsetsAt-len(objectMagic))...)
	sizes := [blocks]int{blockRelocIndex: 4, blockAuxIndex: 4, blockDataIndex: 4}
	sizes[padded] += extra
	offset := offsetsAt + 4*blocks
	for _, size := range sizes {
		archive, offset = binary.LittleEndian.AppendUint32(archive, uint32(offset)), offset+size
	}
	return append(archive, make([]byte, 12+extra)...)
}

func TestObjectsWhoseSizesDoNotAddUp(t *testing.T) {
	for block := blockRelocIndex; block <= blockData; block++ {
		if _, err := hashObject(emptyObject(block, 0)); err != nil {
			t.Fatal(err)
		}
		if _, err := hashObject(emptyObject(block, 4)); !errors.Is(err, errFormat) {
			t.Errorf("block %d is too long: got %v, want errFormat", block, err)
		}
	}
}

func TestUnreadableObjects(t *testing.T) {
	header := "\n!\n" + objectMagic
	for _, archive := range []string{"", "\n!\n\x00go999ld", header, header + strings.Repeat("\x00", 200), header + strings.Repeat("\xff", 200)} {
		if _, err := hashObject([]byte(archive)); !errors.Is(err, errFormat) {
			t.Errorf("hashObject(%.20q) = %v, want errFormat", archive, err)
		}
	}
}

func TestShowsInObject(t *testing.T) {
	for source, want := range map[string]bool{
		"func F() int { return 7 }":                        true,
		"func (*T) M() int { const c = 7; return c }":      true,
		"var V = func() int { return 7 }":                  true,
		"func F[T any]() int { return 7 }":                 false,
		"func (t *(T[K, V])) M() { go func() { g(7) }() }": false,
		"func F(a [7]int) {}":                              false,
		"var V int\nconst c = 7":                           false,
		"func F() {}\nfunc G()\nconst c = 7":               false,
		"var V = 7":                                        true,
		"func F() { 7":                                     false,
		"const c = 7":                                      false,
		"type T [7]int":                                    false,
	} {
		text := "package p\n" + source
		if at := strings.Index(text, "7"); showsInObject([]byte(text), at, at+1) != want {
			t.Errorf("%s: want %t", source, want)
		}
	}
}

func TestSplitCommand(t *testing.T) {
	got := splitCommand(`"C:\\Program Files\\compile" -trimpath "a b=>" -D "" 'x' "say \"so\".go"`)
	if want := []string{`C:\Program Files\compile`, "-trimpath", "a b=>", "-D", "", "'x'", `say "so".go`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
