package toolexec

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/gotool/wrapflag"
)

func TestUsage(t *testing.T) {
	b := bench{T: t, dir: t.TempDir()}
	b.expect(b.run("--help"), "0 "+usage+"|")
	for line, problem := range map[string]string{
		"":                          "no tool to run",
		"--bogus compile":           "flag provided but not defined: -bogus",
		"--operators=bogus compile": `unknown operator "bogus"; 'gomut operators' lists them`,
		"--packages=./... compile":  "--packages takes import paths such as example.com/shop/..., not ./...",
	} {
		b.expect(b.run(line), "2 |gomut-wrap: "+problem+"\n\n"+usage)
	}
}

func TestOtherToolsPassThrough(t *testing.T) {
	b := newBench(t)
	b.expect(b.run("--packages=... $D/asm -importcfg x p.go"), "0 -importcfg x p.go|")
	b.expect(b.run("$D/link -V=full"), "0 link version \n|")
	b.expect(b.run("--for-driver $D/compile -V=full"), "0 compile version \n|")
	b.expect(b.run("$D/link a.a"), "0 a.a|")
	b.expectIn(b.run("$D/missing"), "1 |gomut-wrap: ", "$D/missing")
	t.Setenv("REFUSE", "b--")
	b.expect(b.run("$D/asm p.go"), "3 |./p.go:3:1: refused\n")
}

func TestToolIDHoldsAllThatDecidesTheOutput(t *testing.T) {
	b := newBench(t)
	seen := map[string]bool{}
	isNew := func(options string) bool {
		line := b.run(options + " $D/compile -V=full")
		match := regexp.MustCompile(`^0 compile version( go\S+)? buildID=([0-9a-f]{16})\n\|$`).FindStringSubmatch(line)
		if match == nil {
			t.Fatalf("the go command cannot read %q", line)
		}
		defer func() { seen[match[2]] = true }()
		return !seen[match[2]]
	}
	if !isNew("") || isNew("--operators=default") || !isNew("--operators=all") || !isNew("--packages=a") || !isNew("--packages=b") {
		t.Error("the ID does not follow the options")
	}
	b.write("other/go.mod", "module example.com/other\n")
	t.Chdir("other")
	if isNew("") {
		t.Error("an ordinary module has an ID of its own, and so its own standard library")
	}
	b.write("go.mod", "module example.com/other\nreplace example.com/p => ../\n")
	if !isNew("") {
		t.Error("the ID does not follow the main modules")
	}
	t.Setenv("VERSION", "go1.26.99")
	if !isNew("") {
		t.Error("the ID does not follow the compiler's")
	}
	b.write("go.mod", "modul")
	b.expectIn(b.run("$D/compile -V=full"), "1 |gomut-wrap: $D/other/go.mod:1")
	b.expectIn(b.run("$D/gone/compile -V=full"), "1 |gomut-wrap: ", "gone/compile")
}

func TestLink(t *testing.T) {
	const cfg, extended = "-importcfg $D/work/b1/importcfg ", "-importcfg $D/work/b1/importcfg.gomut "
	const support = "-p gomut.invalid/live -o live.a -importcfg importcfg site.go values.go operators.go register.go report.go start.go"
	for _, test := range []struct{ options, flags, goos, extra, dir, built string }{
		{"", "", "", "", "gomut", support},
		{"", "-race -buildmode=pie ", "", "", "gomut-shared", "-l -shared " + support},
		{"", "-buildmode=c-shared ", "", "", "gomut-shared", "-shared " + support},
		{"", "-buildmode=c-archive ", "", "", "gomut-shared", "-shared " + support},
		{"", "-buildmode=shared ", "", "", "gomut-dynlink", "-dynlink " + support},
		{"", "-buildmode=plugin ", "", "", "gomut-dynlink", "-dynlink " + support},
		{"", "-linkshared ", "windows", "", "gomut-dynlink", "-dynlink " + support},
		{"--for-driver", "", "linux", "-checklinkname=0 -s -w ", "gomut", support + " driver.go driver_unix.go track.go entered.go tests.go layout.go digest.go snapshot.go"},
		{"--for-driver", "", "freebsd", "-checklinkname=0 -s -w ", "gomut", support + " driver.go driver_unix.go track.go entered.go tests.go"},
		{"--for-driver", "", "windows", "-checklinkname=0 -s -w ", "gomut", support + " driver.go driver_windows.go track.go entered.go tests.go"},
	} {
		b := newBench(t)
		t.Setenv("GOOS", test.goos)
		b.expect(b.run(test.options+" $D/link "+cfg+test.flags+"main.a"), "0 "+cfg+test.flags+extended+test.extra+"main.a|")
		dir := "work/" + test.dir
		b.expect(b.read("work/b1/importcfg.gomut"),
			"# import config\npackagefile gomut.invalid/wire=$D/"+dir+"/wire.a\npackagefile gomut.invalid/live=$D/"+dir+"/live.a\n")
		draft, built, _ := strings.Cut(b.read(dir+"/live.a"), "=>gomut ")
		b.expectIn(draft, "-pack -dwarf=false -trimpath $D/work/gomut-draft")
		b.expect(built, test.built)
		b.expectIn(b.read(dir+"/wire.a"), "-p gomut.invalid/wire -o wire.a block.go")
		b.expectIn(b.read(dir+"/site.go")+b.read(dir+"/block.go")+b.read(dir+"/importcfg"), `import "gomut.invalid/wire"`, "package wire", "packagefile gomut.invalid/wire=wire.a")
	}
}

func TestTheDriversSupportIsKeptInTheBuildCache(t *testing.T) {
	b := newBench(t)
	t.Setenv("GOCACHE", t.TempDir())
	link := func(work, flags string) string {
		b.write(work+"/b1/importcfg", "")
		return b.run("--for-driver $D/link -importcfg $D/" + work + "/b1/importcfg " + flags + "main.a")
	}
	b.expectIn(link("first", ""), "0 ")
	t.Setenv("REFUSE", "package wire")
	b.expectIn(link("second", ""), "0 ")
	b.expect(b.read("second/gomut/live.a"), b.read("first/gomut/live.a"))

	const notKept = "building gomut's run-time support"
	b.expectIn(link("race", "-race "), notKept)
	t.Setenv("GOARCH", "riscv64")
	b.expectIn(link("other", ""), notKept)
}

func TestTheSupportIsBuiltOnce(t *testing.T) {
	b := newBench(t)
	const link = "$D/link -importcfg $D/work/b1/importcfg main.a"
	b.expectIn(b.run(link), "0 ")
	t.Setenv("REFUSE", "package wire")
	b.expectIn(b.run(link), "0 ")
	b.expectIn(b.read("work/b1/importcfg.gomut"), "live.a")
	b.expectIn(b.run("$D/link -importcfg $D/work/b1/missing main.a"), "1 |gomut-wrap: open $D/work/b1/missing")
	b.check(os.RemoveAll("work/gomut"))
	b.expectIn(b.run(link), "1 |gomut-wrap: building gomut's run-time support: ", "refused")
	b.write("_testmain.go", "testdeps.TestDeps{}")
	for _, file := range []string{"p.go", "_testmain.go"} {
		b.expectIn(b.run(compile+file), "1 |gomut-wrap: building gomut's run-time support: ")
	}
}

func TestResponseFiles(t *testing.T) {
	b := newBench(t)
	long := strings.Repeat("x", 30<<10)
	for goVersion, want := range map[string]string{
		"go1.26.8": "-goversion\ngo1.26.8\na\\\\\"b\n" + long + "\n",
		"go1.27.0": "\"-goversion\"\n\"go1.27.0\"\n\"a\\\\\\\"b\"\n\"" + long + "\"\n",
	} {
		b.expect(b.run("$D/compile -goversion "+goVersion+` a\"b `+long), "0 @gomut.args|")
		b.expect(b.read("gomut.args"), want)
	}
	b.expect(b.run("$D/compile "+long), "0 "+long+"|")
}

func TestTheLinkerIsLeftAloneWhereThereAreNoSchemata(t *testing.T) {
	b := newBench(t)
	patch := wrapflag.Instruction{PatchFrom: "p.go", PatchTo: "q.go"}.Flag()
	const args = "-importcfg $D/work/b1/importcfg main.a"
	b.expect(b.run(patch+" $D/link "+args), "0 "+args+"|")
}

func TestTheSupportIsNotKeptInARelativeBuildCache(t *testing.T) {
	b := newBench(t)
	b.check(os.Mkdir("off", 0o777))
	t.Setenv("GOCACHE", "off")
	b.expectIn(b.run("--for-driver $D/link -importcfg $D/work/b1/importcfg main.a"), "0 ")
	if entries, err := os.ReadDir("off"); err != nil || len(entries) > 0 {
		t.Errorf("the folder holds %d entries; %v", len(entries), err)
	}
}
