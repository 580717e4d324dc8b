package reuse

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial"
)

type change func(*world)

func edit(name string) change       { return func(w *world) { w.write(name, "2") } }
func remove(name string) change     { return func(w *world) { w.check(os.RemoveAll(w.path(name))) } }
func set(variable string) change    { return func(w *world) { w.Setenv(variable, "new") } }
func fill(name, text string) change { return func(w *world) { w.write(name, text) } }

func link(name, target string) change {
	return func(w *world) { remove(name)(w); w.check(os.Symlink(target, w.path(name))) }
}

// depend links a package with the given source, in a module beside the world's, into the first suite.
func depend(pkg project.Package, source string) change {
	return func(w *world) {
		w.write("../dep/dep.go", "package dep\n"+source)
		pkg.Module.Path, pkg.Module.Dir, pkg.Dir = "dep", w.path("../dep"), w.path("../dep")
		pkg.GoFiles, pkg.OtherFiles = []string{w.path("../dep/dep.go")}, []string{w.path("../dep/dep.s")}
		w.suites[0].Links[pkg.Path] = &pkg
	}
}

// A scenario is a kill whose run has read one input, and then a change.
type scenario struct {
	before change
	kind   trial.InputKind
	name   string
	change change
	reused bool
}

func play(t *testing.T, scenarios map[string]scenario) {
	for name, s := range scenarios {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			if s.before != nil {
				s.before(w)
			}
			if s.kind == "" {
				s.kind, s.name = trial.Open, "data/input"
			}
			if s.kind != trial.Variable && !filepath.IsAbs(s.name) {
				s.name = w.path(s.name)
			}
			w.check(w.record(w.begin(), result.Killed, s.kind, s.name).Close())
			if !w.isReused() {
				t.Fatal("not reused before the change")
			}
			s.change(w)
			if w.isReused() != s.reused {
				t.Errorf("reused is %t after the change", !s.reused)
			}
		})
	}
}

func TestFilesAndVariablesThatWereRead(t *testing.T) {
	chmod := func(w *world) { w.check(os.Chmod(w.path("data/input"), 0o700)) }
	moveCheckout := func(w *world) {
		w.check(os.Rename(w.dir, w.dir+"2"))
		w.dir += "2"
		w.describe()
	}
	play(t, map[string]scenario{
		"a variable":              {kind: trial.Variable, name: "SHOP_MODE", change: set("SHOP_MODE")},
		"set, though empty":       {kind: trial.Variable, name: "SHOP_MODE", change: func(w *world) { w.Setenv("SHOP_MODE", "") }},
		"another variable":        {kind: trial.Variable, name: "SHOP_MODE", change: set("SHOP_NAME"), reused: true},
		"one that gomut sets":     {kind: trial.Variable, name: "GOMUT_WORKER", change: set("GOMUT_WORKER"), reused: true},
		"that, for a child":       {kind: trial.Unseen, change: set("GOMUT_WORKER"), reused: true},
		"a missing file is made":  {kind: trial.Stat, name: "data/more", change: edit("data/more")},
		"its neighbour is made":   {kind: trial.Stat, name: "none/more", change: edit("none/other"), reused: true},
		"a file goes":             {change: remove("data/input")},
		"it becomes executable":   {change: chmod},
		"a link is redirected":    {link("data/link", "a"), trial.Stat, "data/link", link("data/link", "b"), false},
		"a listed folder grows":   {kind: trial.Open, name: "data", change: edit("data/more")},
		"a listed file is edited": {kind: trial.Open, name: "data", change: edit("data/input"), reused: true},
		"an unlisted one grows":   {kind: trial.Stat, name: "data", change: edit("data/more"), reused: true},
		"it becomes a file":       {kind: trial.Stat, name: "data", change: func(w *world) { remove("data")(w); edit("data")(w) }},
		"an executable was read":  {chmod, trial.Open, "data/input", edit("unread"), true},
		"it was only looked at":   {chmod, trial.Stat, "data/input", edit("unread"), true},
		"a tree with a loop":      {link("data/up", ".."), trial.Unseen, "", edit("data/input"), false},
		"a tree through a link":   {func(w *world) { w.write("../far/x", "1"); link("data/far", "../../far")(w) }, trial.Unseen, "", edit("../far/x"), false},
		"a file above the module": {kind: trial.Open, name: "../above", change: edit("../above")},
		"the build cache":         {kind: trial.Open, name: "../cache/x", change: edit("../cache/x"), reused: true},
		"the kernel's files":      {kind: trial.Open, name: "/proc/uptime", change: func(*world) { time.Sleep(20 * time.Millisecond) }, reused: true},
		"the checkout moves":      {change: moveCheckout, reused: true},
	})
}

func TestCodeThatIsLinked(t *testing.T) {
	local, downloaded := project.Package{Path: "dep"}, project.Package{Path: "dep", Module: project.Module{Version: "dep@v1"}}
	standard, named := project.Package{Path: "dep", Standard: true}, project.Package{Path: "dep", Standard: true, Named: true}
	const goMod = "module m\ngo 1.26\nrequire a v1\ngodebug (\n\tpanicnil=0\n)\n"
	editMod := func(name, from, to string) scenario {
		return scenario{before: fill(name, goMod), change: fill(name, strings.Replace(goMod, from, to, 1)), reused: from == "a v1"}
	}
	scenarios := map[string]scenario{
		"a local module":           {before: depend(local, ""), change: edit("../dep/dep.go")},
		"its assembly":             {before: depend(local, ""), change: edit("../dep/dep.s")},
		"a downloaded one":         {before: depend(downloaded, ""), change: edit("../dep/dep.go"), reused: true},
		"its version":              {before: depend(downloaded, ""), change: func(w *world) { w.suites[0].Links["dep"].Module.Version = "dep@v2" }},
		"a standard package":       {before: depend(standard, ""), change: edit("../dep/dep.go"), reused: true},
		"one that is mutated":      {before: depend(named, ""), change: edit("../dep/dep.go")},
		"the language version":     editMod("go.mod", "1.26", "1.27"),
		"a godebug line":           editMod("go.work", "nil=0", "nil=1"),
		"a requirement":            editMod("go.mod", "a v1", "a v2"),
		"a child, local module":    {depend(local, ""), trial.Unseen, "", edit("../dep/data"), false},
		"a child, downloaded one":  {depend(downloaded, ""), trial.Unseen, "", edit("../dep/data"), true},
		"a child, standard":        {depend(standard, ""), trial.Unseen, "", edit("../dep/data"), true},
		"a child, mutated":         {depend(named, ""), trial.Unseen, "", edit("../dep/data"), false},
		"C code":                   {before: depend(local, `import "C"`), change: edit("unread")},
		"a symbolic link is made":  {before: depend(local, `import "os"; var _ = os.Symlink(a, b)`), change: edit("unread")},
		"a hard one":               {before: depend(local, `import "os"; var _ = os.Link(a, b)`), change: edit("unread")},
		"a library could make one": {before: depend(downloaded, `import "os"; var _ = os.Link(a, b)`), change: edit("unread"), reused: true},
		"standard C code":          {before: depend(standard, `import "C"`), change: edit("unread"), reused: true},
		"x/sys lists no variables": {before: depend(project.Package{Path: "golang.org/x/sys/unix"}, `import "os"; var _ = os.Environ`), change: set("SHOP_MODE"), reused: true},
		"nor does package os":      {before: depend(standard, `import "syscall"; var _ = syscall.Environ`), change: set("SHOP_MODE"), reused: true},
		"external tests use exec":  {before: depend(project.Package{Path: "own_test", Imports: map[string]*project.Package{"os/exec": {}}}, ""), change: edit("unread")},
	}
	for _, call := range []string{"os.Environ", "syscall.Environ", "syscall.Getenv", "unix.Environ", "unix.Getenv", "renamed.Environ", "Environ"} {
		const imports = `import ("os"; renamed "os"; . "os"; "syscall"; "golang.org/x/sys/unix"); `
		scenarios[call] = scenario{before: depend(downloaded, imports+"var _ = "+call), change: set("SHOP_MODE")}
	}
	scenarios["a comment lists nothing"] = scenario{before: depend(downloaded, `import "os" // os.Environ`), change: set("SHOP_MODE"), reused: true}
	for _, variable := range []string{"GOGC", "GOMAXPROCS", "GOMEMLIMIT", "GORACE", "GOTRACEBACK", "TZ", "ZONEINFO"} {
		scenarios[variable] = scenario{change: set(variable)}
	}
	play(t, scenarios)
}

func TestFilesAreNamedSoThatACheckoutCanMove(t *testing.T) {
	w := newWorld(t)
	w.write("../.git", "")
	for name, want := range map[string][]string{
		w.path("../sibling"):    {"m ../sibling"},
		w.path("../../outside"): {"m ../../outside", " " + w.path("../../outside")},
		"/no-such-top/x":        {" /no-such-top/x"},
	} {
		var got []string
		for _, r := range w.begin().locate(w.suites[0], trial.Input{Kind: trial.Open, Name: name}) {
			if r.Kind == trial.Open {
				got = append(got, r.Module+" "+r.Name)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestASourceSavedDuringTheBuild(t *testing.T) {
	dep := func(pkg project.Package) change { return depend(pkg, "") }
	for name, c := range map[string]struct {
		before  change
		file    string
		changed bool
	}{
		"mutated, and linked into no suite": {func(w *world) { w.suites = nil }, "lib.go", true},
		"a test":                            {func(*world) {}, "other.go", true},
		"assembly":                          {dep(project.Package{}), "../dep/dep.s", true},
		"downloaded":                        {dep(project.Package{Module: project.Module{Version: "v1"}}), "../dep/dep.go", false},
		"standard":                          {dep(project.Package{Standard: true}), "../dep/dep.go", false},
		"standard and mutated":              {dep(project.Package{Standard: true, Named: true}), "../dep/dep.go", true},
	} {
		w := newWorld(t)
		c.before(w)
		cache, fingerprint := w.begin(), w.begin().Fingerprint()
		w.write(c.file, "2")
		if cache.SourcesChanged(w.suites) != c.changed || (w.begin().Fingerprint() != fingerprint) != c.changed {
			t.Errorf("%s: want changed to be %t", name, c.changed)
		}
	}
}

func TestWhatIsWrittenDuringARunHasNoDigest(t *testing.T) {
	future := func(w *world) { w.check(os.Chtimes(w.path("data/input"), time.Time{}, time.Now().Add(time.Hour))) }
	report := func(w *world) { w.write("data/report.json", "") }
	for name, c := range map[string]struct {
		change change
		read   read
		holds  bool
	}{
		"a file":                     {edit("data/input"), read{Kind: trial.Open, Name: "data/input"}, false},
		"a file in a tree":           {edit("data/input"), read{Kind: wholeTree}, false},
		"a listed folder":            {remove("data/input"), read{Kind: trial.Open, Name: "data"}, false},
		"the folder of a file":       {remove("data"), read{Kind: trial.Open, Name: "data/input"}, false},
		"a folder outside":           {edit("../other"), read{Kind: trial.Stat, Name: "../missing"}, true},
		"a clock that is ahead":      {future, read{Kind: trial.Open, Name: "data/input"}, true},
		"a folder that gets reports": {report, read{Kind: trial.Open, Name: "data"}, true},
	} {
		w := newWorld(t)
		if strings.Contains(name, "reports") {
			w.options.Outputs = []string{w.path("store.db"), w.path("data/report.json")}
		}
		v := &view{Cache: w.begin()}
		c.change(w)
		c.read.Module = "m"
		c.read.Digest = v.digest(c.read)
		if v.holds([]read{c.read}) != c.holds {
			t.Errorf("%s: the digest is %q", name, c.read.Digest)
		}
	}
}

func TestAnOlderVerdictServesItsBranch(t *testing.T) {
	w := newWorld(t)
	recall := func() Recalled {
		recalled, err := w.begin().Recall(w.db, w.pkg, w.suites)
		w.check(err)
		time.Sleep(2 * time.Millisecond) // the store's clock
		return recalled
	}
	for text, status := range map[string]result.Status{"old": result.Timeout, "new": result.Survived} {
		w.write("lib.go", text)
		w.check(w.record(w.begin(), status, trial.Open, w.path("data/input")).Close())
		recall()
	}
	for _, c := range [][2]string{{"new", "survived"}, {"old", "timeout"}} {
		w.write("lib.go", c[0])
		if string(recall().Verdicts[mutantID()].Status) != c[1] {
			t.Errorf("%s: got %v", c[0], recall().Verdicts)
		}
	}
	w.write("lib.go", "edited")
	if recall().Earlier[mutantID()].Verdict.KilledBy != "own.TestOwn" {
		t.Errorf("the killer of the verdict that was used last is not the hint: %v", recall())
	}
}
