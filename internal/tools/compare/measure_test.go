package compare

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func TestMeasureRecordsWhatGoesWrong(t *testing.T) {
	stryker := func(action string) Tool {
		return Tool{Name: "other", Kind: "stryker", Executable: fake(t), Args: []string{action, "-o", "{report}"}}
	}
	hanging := stryker("do=hang")
	hanging.Timeout = Duration{time.Millisecond}
	tests := []struct {
		name   string
		tool   Tool
		mode   Mode
		status Status
		remark string
	}{
		{"pattern not taken", Tool{Name: "gremlins", Executable: fake(t)}, ModeManifest, StatusNoReport, "use mode package-root"},
		{"helped in diagnostic mode", Tool{Name: "gremlins", Executable: fake(t)}, ModeDiagnostic, StatusOK, "does not compile as killed"},
		{"stale report", Tool{Name: "go-mutesting", Executable: fake(t)}, ModeManifest, StatusNoReport, "wrote no report for ./..."},
		{"missing", Tool{Name: "gomu", Executable: "gomut-test-no-such-tool"}, ModeManifest, StatusNotInstalled, "install it"},
		{"crash", stryker("do=crash"), ModeManifest, StatusFailed, "exited with status 5"},
		{"hang", hanging, ModeManifest, StatusTimeLimit, "stopped after 1ms"},
		{"garbled", stryker("do=garble"), ModeManifest, StatusBadReport, "cannot be read as kind stryker"},
		{"beyond the target", stryker("do=stray"), ModePackageRoot, StatusOK, "went beyond .; mutants tested in other packages: 1"},
		{"within the target", stryker("do=stray"), ModeManifest, StatusOK, ""},
	}
	subject := Subject{Dir: shop(t)}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			row, err := Measure(t.Context(), subject, test.tool, Conditions{Mode: test.mode})
			if err != nil {
				t.Fatal(err)
			}
			remarks := strings.Join(row.Remarks, "\n")
			if row.Status != test.status || !strings.Contains(remarks, test.remark) || test.remark == "" && remarks != "" {
				t.Errorf("got %s and %q, want %s and %q", row.Status, remarks, test.status, test.remark)
			}
		})
	}
}

func TestCommandLines(t *testing.T) {
	values := strings.NewReplacer(workersPlaceholder, "2", reportPlaceholder, "R", scratchPlaceholder, "S")
	tests := []struct {
		kind  string
		extra []string
		want  string
	}{
		{"gomut", []string{"--quick"}, "run --fresh --store S/store.db --workers 2 --progress quiet --report json=R --quick ./a ./b"},
		{"gomut", []string{"--", "-short"}, "run --fresh --store S/store.db --workers 2 --progress quiet --report json=R ./a ./b -- -short"},
		{"gremlins", nil, "unleash --workers 2 --timeout-coefficient 20 -o R ./a ./b"},
		{"gomu", nil, "run --workers 2 --incremental=false --output json ./a ./b"},
		{"go-mutesting", nil, "./a ./b"},
		{"cervomut", nil, "run ./a ./b --policy ci-balanced --workers 2 --out .cervomut-out"},
		{"stryker", []string{"{target}", "$HOME;", "-o={report}"}, "./a ./b $HOME; -o=R"},
	}
	for _, test := range tests {
		k, err := kindNamed(test.kind)
		if err != nil {
			t.Fatal(err)
		}
		if got := k.commandLine(test.extra, Target{"./a", "./b"}, values); !slices.Equal(got, strings.Fields(test.want)) {
			t.Errorf("got %q, want %s", got, test.want)
		}
	}
}

func TestEffectiveTargets(t *testing.T) {
	folders := kind{takesFolders: true}
	tests := []struct {
		mode       Mode
		asked      string
		tool       Tool
		kind       kind
		want       string
		equivalent bool
	}{
		{ModeManifest, "./...", Tool{}, folders, "./...", true},
		{ModePackageRoot, "./...", Tool{}, kind{}, ".", false},
		{ModePackageRoot, "./a/... ./b", Tool{}, kind{}, "./a ./b", false},
		{ModePackageRoot, ".", Tool{}, kind{}, ".", true},
		{ModeDiagnostic, "./...", Tool{}, kind{}, "./...", true},
		{ModeDiagnostic, "./...", Tool{}, folders, ".", false},
		{ModeDiagnostic, "./a ./b", Tool{Target: Target{"./b/", "./a"}}, folders, "./b/ ./a", true},
	}
	for _, test := range tests {
		asked := Target(strings.Fields(test.asked))
		if got := test.mode.effective(asked, test.tool, test.kind); got.String() != test.want || got.sameScope(asked) != test.equivalent {
			t.Errorf("%+v: got %s, equivalent %t", test, got, got.sameScope(asked))
		}
	}
}
