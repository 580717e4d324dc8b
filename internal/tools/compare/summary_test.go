package compare

import (
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/result"
)

func fairRows() []Row {
	row := Row{
		Subject: "shop", Tool: "gomut", Version: "v1", Status: StatusOK,
		Target: "./...", EffectiveTarget: "./...", TargetMode: ModeManifest, ManifestEquivalent: true,
		Figures: Figures{Total: 10, Killed: 6, Survived: 2, Errors: 1, NotViable: 1, Efficacy: new(75.0)},
		Workers: 2, WallSeconds: 2, CPUSeconds: 3.5, PeakMemoryBytes: 64 << 20,
	}
	rows := []Row{row, row}
	rows[1].Tool, rows[1].WallSeconds, rows[1].Total = "other", 25, 12
	return rows
}

func TestLabels(t *testing.T) {
	const ratio = `other on "./..." took 12.5 times as long as gomut on "./...", for 12 mutants against 10`
	tests := []struct {
		name          string
		change        func(a, b *Row)
		label         Label
		reason, claim string
	}{
		{"fair", func(_, _ *Row) {}, ApplesToApples, "", ratio + "."},
		{"gomut is slower", func(a, _ *Row) { a.WallSeconds = 50 }, ApplesToApples, "",
			`gomut on "./..." took 2.0 times as long as other on "./...", for 10 mutants against 12.`},
		{"serial tool", func(_, b *Row) { b.Workers = 1 }, ApplesToApples, "", ratio + ", with workers 1 against 2."},
		{"narrowed for all", func(a, b *Row) { a.Target, a.ManifestEquivalent, b.ManifestEquivalent = "all", false, false },
			NotManifestEquivalent, "every tool was given ./... where all was asked", ratio + "."},
		{"targets", func(_, b *Row) { b.EffectiveTarget, b.ManifestEquivalent = ".", false },
			NotComparable, "targets differ (gomut: ./..., other: .)", ""},
		{"modes", func(_, b *Row) { b.TargetMode = ModePackageRoot }, NotComparable, "modes differ (gomut: manifest, other: package-root)", ""},
		{"strayed", func(_, b *Row) { b.OutsideTarget = 1 }, NotComparable, "targets differ (other went beyond ./...)", ""},
		{"failed", func(_, b *Row) { b.Status = StatusTimeLimit }, NotComparable, "other failed (time_limit)", ""},
		{"all timed out", func(_, b *Row) { b.Warnings = []result.Warning{result.TimedOutExceeds} },
			NotComparable, "other is in doubt (timed_out_exceeds_effective)", ""},
		{"diagnostic", func(a, b *Row) { a.TargetMode, b.TargetMode, b.EffectiveTarget = ModeDiagnostic, ModeDiagnostic, "." },
			NotComparable, "targets differ (gomut: ./..., other: .)",
			strings.Replace(ratio, "./...", ".", 1) + " (warning: " + targetWarning + ")."},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			rows := fairRows()
			test.change(&rows[0], &rows[1])
			got := Summarize("shop", rows)
			if got.Label != test.label || got.Reason != test.reason || strings.Join(got.Claims, "") != test.claim {
				t.Errorf("got %+v\nwant %s, %q, %q", got, test.label, test.reason, test.claim)
			}
		})
	}
	for _, rows := range [][]Row{nil, fairRows()[:1]} {
		if got := Summarize("shop", rows); got.Label != NotComparable || got.Reason != "fewer than two tools ran" {
			t.Errorf("got %+v", got)
		}
	}
}

func TestMarkdownKeepsUsersTextAsText(t *testing.T) {
	rows := fairRows()
	rows[1].Tool, rows[1].Status, rows[1].Output = "a|b\n_c_", StatusNoReport, "first\n<b>[x](y)"
	var b strings.Builder
	if err := NewReport(rows).WriteMarkdown(&b); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"## shop\n\nTarget \"./...\", mode manifest: `not_comparable`, because a\\|b \\_c\\_ failed (no_report)\n",
		"\n| gomut | v1 | ok | ./... | 10 | 6 | 2 | 0 | 0 | 2 | 0 | 75.0% | n/a | 2 | 2.00 s | 3.50 s | 64 MiB |\n",
		"\n| a\\|b \\_c\\_ | v1 | no_report |",
		`last printed: \<b\>\[x\](y)`,
	} {
		if !strings.Contains(b.String(), want) {
			t.Errorf("missing %q in:\n%s", want, &b)
		}
	}
}
