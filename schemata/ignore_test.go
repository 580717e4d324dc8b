package schemata_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gomut/gomut/schemata"
)

// ignored lists the mutants that are ignored, as LINE:OPERATOR/REASON.
func ignored(mutants []schemata.Mutant) string {
	var items []string
	for _, m := range mutants {
		if m.Ignored != "" {
			items = append(items, fmt.Sprintf("%d:%s/%s", m.Plain.Line, m.Operator, m.Ignored))
		}
	}
	return strings.Join(items, " ")
}

func TestIgnoreCommentNamesOneMutant(t *testing.T) {
	analyze := func(comment string) (*schemata.Package, []schemata.Mutant) {
		text := "package p\nfunc F(a, b int) bool {\n\ta++\n\treturn a < b " + comment + "\n}"
		p, err := schemata.Analyze(schemata.Input{
			ImportPath: "p", Sources: []schemata.Source{{Path: "p.go", Text: []byte(text)}}, Operators: []schemata.Operator{"incdec", "boundary", "negate"},
		})
		if err != nil {
			t.Fatal(err)
		}
		mutants, err := p.Mutants(nil)
		if err != nil {
			t.Fatal(err)
		}
		return p, mutants
	}
	_, mutants := analyze("")
	elsewhere, id := mutants[0].ID, mutants[1].ID
	_, short, _ := strings.Cut(id, "-")
	for _, test := range []struct{ names, want, unknown string }{
		{id, "4:boundary/comment", ""},
		{short + " -- a reason", "4:boundary/comment", ""},
		{"negate," + short, "4:boundary/comment 4:negate/comment", ""},
		{short + " " + elsewhere, "4:boundary/comment", elsewhere},
		{"00000000-" + short, "", "00000000-" + short},
	} {
		p, mutants := analyze("//gomut:ignore " + test.names)
		if got, unknown := ignored(mutants), strings.Join(p.IgnoreComments()[0].Unknown, " "); got != test.want || unknown != test.unknown {
			t.Errorf("%s: ignored %q with %q unknown, want %q and %q", test.names, got, unknown, test.want, test.unknown)
		}
	}
}

func TestIgnoreComments(t *testing.T) {
	const lines = `
		package p
		func F(n int) { §
			§
			if n < n { §
				n++ §
				§
			}
			n-- §
		}
		§
		func G(n int) {
			n++
		}`
	const comparison, first, second, inG = "5:boundary/comment", "6:incdec/comment", "9:incdec/comment", "13:incdec/comment"
	for _, test := range []struct {
		slot          int
		comment, want string
	}{
		{0, "//gomut:ignore", ""},
		{1, "//gomut:ignore", comparison + " " + first},
		{1, "//gomut:ignore incdec", first},
		{1, "//gomut:ignore\tloop, boundary -- not incdec", comparison},
		{1, "//gomut:ignore -incdec", comparison},
		{1, "//gomut:ignored", ""},
		{1, "// Said first.\n//gomut:ignore incdec", "7:incdec/comment"},
		{1, "//gomut:ignore boundary incdec", comparison + " " + first},
		{3, "//gomut:ignore\nn-- //gomut:ignore", first + " 7:incdec/comment"},
		{2, "//gomut:ignore -- only this line", comparison},
		{3, "//gomut:ignore", first},
		{4, "//gomut:ignore -- nothing follows in this block", ""},
		{5, "//gomut:ignore", second},
		{6, "//gomut:ignore", inG},
	} {
		parts := strings.Split(lines, "§")
		parts[test.slot] += test.comment
		for _, newline := range []string{"\n", "\r\n"} {
			text := strings.ReplaceAll(strings.Join(parts, ""), "\n", newline)
			if got := ignored(mutantsOf(t, "boundary,incdec", text)); got != test.want {
				t.Errorf("%q in slot %d ignores %q, want %q", test.comment, test.slot, got, test.want)
			}
		}
	}
	plain := strings.ReplaceAll(lines, "§", "")
	expect(t, ignored(mutantsOf(t, "boundary,incdec", "//gomut:ignore incdec"+plain)), first+" "+second+" "+inG)
	inDoc := strings.Replace(plain, "\t\n\t\tfunc G", "\t//gomut:ignore\n// G has more to say.\nfunc G", 1)
	expect(t, ignored(mutantsOf(t, "boundary,incdec", inDoc)), "14:incdec/comment")
}

func TestMisspeltOperatorInIgnoreComment(t *testing.T) {
	_, err := schemata.Analyze(input(t, "loop", source("p.go", "package p\n\nvar n = 1 //gomut:ignore literl\n")))
	expect(t, fmt.Sprint(err), `p.go:3:11: //gomut:ignore: unknown operator "literl"; 'gomut operators' lists them (a reason goes after --)`)
}

func TestLogging(t *testing.T) {
	const logged, bodyToo = "3:statement/logging", "3:body/logging 3:statement/logging 3:statement/logging"
	for code, want := range map[string]string{
		`log.Printf("")`:                logged,
		`(l.Println(n + n))`:            logged + " 3:arithmetic/logging",
		`slog.Info("")`:                 logged,
		`s.WarnContext(nil, "")`:        logged,
		`slog.Debug("")`:                logged,
		`slog.Error("")`:                logged,
		`s.Log("")`:                     logged,
		`s.LogAttrs("")`:                logged,
		`defer log.Printf("")`:          "3:defer/logging",
		`tracer.Trace(n)`:               logged,
		`log.Printf(""); slog.Info("")`: bodyToo,
		`log.Printf(""); n++`:           logged,
		`switch { default: l.Println(); l.Println() }`: logged + " " + logged + " " + logged,
		`l.Println(func() int { return n + n })`:       logged,
		`log.Fatal()`:                                  "",
		`l.Panicf("")`:                                 "",
		`slog.SetDefault(s)`:                           "",
		`tracer.Flush()`:                               "",
		`println(n + n)`:                               "",
		`_ = error(nil).Error()`:                       "",
	} {
		in := input(t, "statement,arithmetic,defer,body", source("p.go", `package p; import ("log"; "log/slog"; "example.com/other")
			var one = len("") + 1; func F(l *log.Logger, s *slog.Logger, tracer other.Tracer, n int) {`+"\n"+code+"}"))
		in.LoggingCalls = []string{"example.com/other.*.Tr*"}
		_, mutants := analyze(t, in)
		if got := strings.Replace(ignored(mutants), "2:body", "3:body", 1); got != want {
			t.Errorf("%s: got %q, want %q", code, got, want)
		}
	}
}

func TestTestSupport(t *testing.T) {
	const helper = "package p\nimport `testing`\nfunc F(_ *testing.T, n int) {\nn++\nn-- //gomut:ignore\n}"
	_, mutants := analyze(t, input(t, "incdec", source("helper.go", helper), source("p.go", "package p\nfunc G(n int) { n++ }")))
	expect(t, ignored(mutants), "4:incdec/test-support 5:incdec/comment")
}
