package reuse

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial"
)

// recordWithFootings stores a verdict whose mutant alone has read data/input, and which builds on an earlier one.
func (w *world) recordWithFootings(verdict result.Verdict, earlier Earlier, reads bool) {
	entry := Entry{
		Mutant: mutantID(), Package: w.pkg, Verdict: verdict, Inputs: trial.Inputs{}, Footings: json.RawMessage(`{"own":{}}`), Earlier: earlier,
		Witnesses: []Witness{{Suite: w.suites[0], Version: []byte("one")}, {Suite: w.suites[1]}},
	}
	if reads {
		entry.Inputs.Add(trial.Open, w.path("data/input"))
	}
	r := w.begin().NewRecorder(w.db)
	r.Record(entry)
	w.check(r.Close())
}

func (w *world) earlier() Earlier {
	recalled, err := w.begin().Recall(w.db, w.pkg, w.suites)
	w.check(err)
	if len(recalled.Earlier) != 1 {
		w.Fatalf("got %+v", recalled)
	}
	return recalled.Earlier[mutantID()]
}

func TestAnEarlierVerdictSaysWhyItCannotStand(t *testing.T) {
	for want, change := range map[string]change{
		"":                                  func(*world) {},
		"data/input, which its tests read,": edit("data/input"),
		"gomut, the toolchain or a flag":    func(w *world) { w.options.Settings = []string{"new"} },
		"survivors are now confirmed":       func(w *world) { w.options.Confirmation = "quick" },
	} {
		w := newWorld(t)
		w.recordWithFootings(result.Verdict{Status: result.Survived}, Earlier{}, true)
		w.write("lib.go", "2")
		change(w)
		earlier := w.earlier()
		version, err := w.db.Evidence(earlier.Versions["own"])
		if !strings.HasPrefix(earlier.Outdated, want) || want == "" && earlier.Outdated != "" || err != nil ||
			string(version) != "one" || len(earlier.Versions) != 1 || string(earlier.Footings) != `{"own":{}}` {
			t.Errorf("want %q, got %+v with the version %q", want, earlier, version)
		}
	}
	w := newWorld(t)
	w.check(w.record(w.begin(), result.Killed, trial.Variable, "HOME").Close())
	w.write("lib.go", "2")
	if why := w.earlier().Outdated; !strings.Contains(why, "nothing shows what its tests ran") {
		t.Errorf("without footings: %q", why)
	}
}

func TestAVerdictThatStandsStillRestsOnWhatTheMutantRead(t *testing.T) {
	w := newWorld(t)
	w.recordWithFootings(result.Verdict{Status: result.Survived}, Earlier{}, true)
	w.write("lib.go", "2")
	w.recordWithFootings(result.Verdict{Status: result.Survived, Reused: true}, w.earlier(), false)
	if !w.isReused() {
		t.Fatal("it was not stored")
	}
	if w.write("data/input", "2"); w.isReused() {
		t.Error("it is reused after its input has changed")
	}
}

func TestAllKillersRestOnEverySuite(t *testing.T) {
	w := newWorld(t)
	w.check(w.record(w.begin(), result.Killed, trial.Variable, "HOME").Close())
	if w.options.AllKillers = true; w.isReused() {
		t.Error("a kill without killers is reused")
	}
	w.recordWithFootings(result.Verdict{Status: result.Killed, Killers: []string{"own.TestOwn"}}, Earlier{}, false)
	if !w.isReused() {
		t.Error("a kill with killers is not reused")
	}
	if w.write("other.go", "2"); w.isReused() {
		t.Error("they are reused after another suite has changed")
	}
}

func TestCommentsCountOnlyForCodeThatSeesItsLines(t *testing.T) {
	for own, reused := range map[string]bool{"func G() {}": true, "func G() { runtime.Caller(0) }": false} {
		w := newWorld(t)
		w.write("lib.go", "package lib\nfunc F() {}")
		w.write("own.go", "package own\n"+own)
		w.check(w.record(w.begin(), result.Killed, trial.Variable, "HOME").Close())
		if w.write("lib.go", "package lib\n\n// F does nothing.\nfunc F() {}"); w.isReused() != reused {
			t.Errorf("beside %s, reused is %t", own, !reused)
		}
	}
}

func TestWhichNewImportsChangeTheFrame(t *testing.T) {
	for changes, packages := range map[bool][]*project.Package{
		false: {{Path: "sort", Standard: true}, {Path: "m/helper", Module: project.Module{Path: "m"}}},
		true:  {{Path: "image/png", Standard: true}, {Path: "time/tzdata", Standard: true}, {Path: "dep", Module: project.Module{Version: "v1"}}},
	} {
		for _, pkg := range packages {
			w := newWorld(t)
			before := w.begin().Outline(w.suites[0]).Frame
			w.suites[0].Links[pkg.Path] = pkg
			if maps.Equal(before, w.begin().Outline(w.suites[0]).Frame) == changes {
				t.Errorf("%s: the frame has changed: %t", pkg.Path, !changes)
			}
		}
	}
}
