package toolexec

import (
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/gotool/wrapflag"
	"github.com/gomut/gomut/schemata"
)

const (
	compile       = " $D/compile -importcfg $D/work/b1/importcfg "
	untouched     = "0 -importcfg $D/work/b1/importcfg "
	withSupport   = "0 -importcfg $D/work/b1/importcfg.gomut "
	registry      = "work/b1/gomut_registry.go"
	schemataFiles = "-e $D/" + registry + " $D/work/b1/gomut_0.go"
)

func TestCompile(t *testing.T) {
	b := newBench(t)
	b.write("p_test.go", "package p")
	b.expect(b.run("--operators=incdec"+compile+"-lang=go1.21 ./p.go ./p_test.go"), withSupport+"-lang=go1.21 "+schemataFiles+" ./p_test.go|")
	b.expectIn(b.read(registry), "[3]_gomut_live.Site", strings.TrimSuffix(schemata.IDPrefix("example.com/p"), "-"))
	b.expectIn(b.read("work/b1/gomut_0.go"), "//line $D/p.go:1:1\npackage ", `"gomut.invalid/live"`)
	b.expect(b.run(compile+"-lang=go1.20 ./p.go"), withSupport+"-lang=go1.20 -lang=go1.21 "+schemataFiles+"|")
}

func TestTheSupportIsNotInlinedUnderASanitiser(t *testing.T) {
	for _, flag := range []string{"-race", "-msan", "-asan"} {
		b := newBench(t)
		b.run(compile + flag + " ./p.go")
		b.expectIn(b.read("work/gomut/live.a"), "=>gomut -l ")
	}
}

func TestGeneratedFilesDoNotDecideTheScope(t *testing.T) {
	b := newBench(t)
	b.write("work/b1/_cgo_gotypes.go", "package p")
	b.write("dep@v1.0.0/p.go", "package p\nvar n = 1")
	b.expectIn(b.run(compile+"$D/work/b1/_cgo_gotypes.go $D/dep@v1.0.0/p.go"), untouched)
	b.expectIn(b.run("--packages=example.com/q,example.com/p"+compile+"$D/dep@v1.0.0/p.go"), withSupport)
}

func TestWhatIsCompiledUnchanged(t *testing.T) {
	b := newBench(t)
	b.write("x_test.go", "package p_test\nimport _ `missing`")
	b.expect(b.run(compile+"./x_test.go"), untouched+"./x_test.go|")
	b.expect(b.run(compile+"-std ./p.go"), untouched+"-std ./p.go|")
	b.expect(b.run(compile+"-D=p.go"), untouched+"-D=p.go|")
	b.expect(b.run("$D/compile p.go"), "0 p.go|")
	b.expect(b.run("--packages=example.com/q"+compile+"./p.go"), untouched+"./p.go|")
	b.expect(b.run("--for-driver"+compile+"./p.go"), untouched+"./p.go|")
}

func TestInstructions(t *testing.T) {
	b := newBench(t)
	instructed := func(m wrapflag.Instruction) string {
		return b.run("--for-driver" + compile + m.Flag() + " ./p.go ./q.go")
	}
	b.write("q.go", "package p")
	b.expect(instructed(wrapflag.Instruction{}), untouched+"-dwarf=false ./p.go ./q.go|")
	b.expect(instructed(wrapflag.Instruction{PatchFrom: b.dir + "/p.go", PatchTo: "patched.go"}), untouched+"-dwarf=false patched.go ./q.go|")
	b.expect(instructed(wrapflag.Instruction{PatchFrom: b.dir + "/other.go", PatchTo: "patched.go"}), untouched+"-dwarf=false ./p.go ./q.go|")
	b.expect(instructed(wrapflag.Instruction{Operators: "body"}), withSupport+"-dwarf=false "+schemataFiles+" $D/work/b1/gomut_1.go|")
	b.expectIn(b.read(registry), "[1]_gomut_live.Site")
	instructed(wrapflag.Instruction{Operators: "incdec"})
	first := regexp.MustCompile(`Register\("\w+", "(\w{11})`).FindStringSubmatch(b.read(registry))[1]
	instructed(wrapflag.Instruction{Operators: "incdec", Only: "-" + first})
	b.expectIn(b.read(registry), "[1]_gomut_live.Site", `"`+first+`"`)
	b.expectIn(b.read("work/gomut/live.a"), "driver.go")
	b.expectIn(instructed(wrapflag.Instruction{Operators: "bogus"}), `1 |gomut-wrap: unknown operator "bogus"`)
}

func TestTrackingIsGivenUpIfTheCompilerRefusesIt(t *testing.T) {
	b := newBench(t)
	const tracking = " $D/work/b1/gomut_tracking.go|"
	tested := "--for-driver" + compile + wrapflag.Instruction{Track: true}.Flag() + " ./p.go"
	mutated := "--for-driver" + compile + wrapflag.Instruction{Track: true, Operators: "incdec"}.Flag() + " ./p.go"
	b.expectIn(b.run(tested), "0 ", "gomut_0.go"+tracking)
	b.expectIn(b.run(mutated), "0 ", schemataFiles+tracking)
	all, _, hasFlags := strings.Cut(b.read(registry), "var _gomut_entered")
	if !hasFlags {
		t.Error("the functions have no flags")
	}

	t.Setenv("REFUSE", "_gomut_live.Track")
	b.expect(b.run(tested), untouched+"-dwarf=false ./p.go|")
	b.expectIn(b.run(mutated), "0 ", schemataFiles+"|")
	b.expect(b.read(registry), all+"\n")
}

func TestTestMain(t *testing.T) {
	b := newBench(t)
	const hooks = "-lang=go1.26 $D/work/b1/gomut_0.go $D/work/b1/gomut_testmain.go"
	for _, name := range []string{"_testmain.go", "_testmain.cover.go"} {
		b.write(name, "testing.MainStart(testdeps.TestDeps{}, tests)")
		b.expect(b.run(compile+name), withSupport+hooks+"|")
		b.expect(b.read("work/b1/gomut_0.go"), "//line $D/"+name+":1:1\ntesting.MainStart(gomutDeps{}, tests)")
	}
	b.expectIn(b.read("work/b1/gomut_testmain.go"), "\npackage main\n", `"gomut.invalid/live"`)
	b.expect(b.run("--for-driver"+compile+wrapflag.Instruction{}.Flag()+" _testmain.go"),
		withSupport+"-dwarf=false "+hooks+" $D/work/b1/gomut_testmain_driver.go $D/work/b1/gomut_harness.go|")

	b.write("_testmain.go", "testing.MainStart(tests)")
	b.expectIn(b.run(compile+"_testmain.go"), "1 |gomut-wrap: this Go version's test main is not one that gomut knows")
}

func TestAnOverlaysFileHasTheNameThatItReplaces(t *testing.T) {
	b := newBench(t)
	b.write("cache/m@v1.0.0/edited.go", "package p\nvar n = 1")
	const file = " $D/cache/m@v1.0.0/edited.go"
	b.expectIn(b.run(compile+file), untouched)
	b.expectIn(b.run(compile+"-trimpath $D/x.go=>$D/x_test.go;$D/cache/m@v1.0.0/edited.go=>$D/p.go -complete"+file), schemataFiles)
}

func TestAnOverlaysFileNeedNotEndInGo(t *testing.T) {
	b := newBench(t)
	b.write("edited", "package p\nvar n = 1")
	for _, flags := range []string{"-pack ", "-pack -asmhdr go_asm.h "} {
		b.expect(b.run(compile+flags+"$D/edited"), withSupport+flags+schemataFiles+"|")
	}
}

func TestImports(t *testing.T) {
	export, err := exec.Command("go", "list", "-export", "-f={{.Export}}", "unicode/utf16").Output()
	b := newBench(t)
	b.check(err)
	b.write("p.go", "package p\nimport `short`\nvar ok = !utf16.IsSurrogate(0)")
	b.expectIn(b.run(compile+"p.go"), "1 ", "cannot type-check example.com/p", "short has not been compiled")
	b.write("work/b1/importcfg", "importmap short=unicode/utf16\npackagefile unicode/utf16="+string(export))
	b.expectIn(b.run(compile+"p.go"), schemataFiles)
}

func TestCompileErrors(t *testing.T) {
	b := newBench(t)
	b.expectIn(b.run(compile+"-goversion go1.25.0 p.go"), "1 |gomut-wrap: gomut needs go1.26 or later")
	b.expectIn(b.run(compile+"missing.go"), "1 |gomut-wrap: open missing.go")

	// The compiler has the last word on the user's code, whether or not that type-checks.
	t.Setenv("REFUSE", "b--")
	b.expect(b.run(compile+"p.go"), "3 |./p.go:3:1: refused\n")
	b.write("p.go", "package p\nb--")
	b.expect(b.run(compile+"p.go"), "3 |./p.go:1:1: refused\n")

	b.write("go.mod", "modul")
	b.expectIn(b.run(compile+"p.go"), "1 |gomut-wrap: $D/go.mod:1")
}

func TestRefusedSchemataAreLeftOut(t *testing.T) {
	b := newBench(t)
	b.write("p.go", "package p\nfunc F(a int, b uint) {\na++\nb--\n_ = func() {}\n}\n")
	t.Setenv("REFUSE", "Neg[uint]")
	b.expectIn(b.run("--operators=incdec"+compile+"p.go"), "0 ", schemataFiles+"|")
	b.expectIn(b.read(registry), "[1]_gomut_live.Site")

	t.Setenv("GOMUT_DEBUG", "1")
	b.expectIn(b.run(compile+"p.go"), "|gomut: leaving out schemata of example.com/p:\n./p.go:4:1: refused")

	t.Setenv("REFUSE", "_gomut_live.Register")
	b.expectIn(b.run(compile+"p.go"), "1 -importcfg", "the compiler refuses gomut's version of example.com/p; please report this:\n./p.go:")
}

func TestSuspects(t *testing.T) {
	sites := []schemata.Site{
		{ID: "a", Function: "F", File: "/src/p.go", Line: 3, EndLine: 4},
		{ID: "b", Function: "F", File: "/src/p.go", Line: 5, EndLine: 5},
		{ID: "c", Function: "G", File: "/src/p.go", Line: 9, EndLine: 9},
		{ID: "d", Function: "H", File: "/src/q.go", Line: 3, EndLine: 3},
	}
	for _, test := range []struct {
		output  string
		attempt int
		want    string
	}{
		{"./p.go:3:1: x", 1, "[a]"},
		{"/src/p.go:4: x\nC:\\src\\q.go:3[/tmp/gomut_1.go:4:2]: x", 2, "[a d]"},
		{"./p.go:6:1: x", 1, "[a b]"},
		{"./p.go:3:1: x", 3, "[a b]"},
		{"./p.go:3:1: x", 4, "[a b c d]"},
		{"out of memory", 1, "[a b c d]"},
	} {
		if got := fmt.Sprint(suspects(sites, test.output, test.attempt)); got != "map"+strings.NewReplacer(" ", ":true ", "]", ":true]").Replace(test.want) {
			t.Errorf("%q at attempt %d: got %s, want %s", test.output, test.attempt, got, test.want)
		}
	}
}
