package format

import (
	"fmt"
	"strings"
	"testing"
)

func TestReadersTakeMutantsAndIgnoreTotals(t *testing.T) {
	tests := []struct {
		name   string
		read   Reader
		report string
		want   string
	}{
		{"gomut", Gomut, `{"schema":1,"summary":{"total":9},"mutants":[
			{"file":"a.go","status":"killed"},{"file":"b/b.go","status":"equivalent"}]}`,
			"[{a.go killed} {b/b.go equivalent}]"},
		{"gremlins", Gremlins, `{"go_module":"m","mutants_total":2,"files":[{"file_name":"a.go","mutations":[
			{"status":"KILLED"},{"status":"LIVED"},{"status":"NOT COVERED"},{"status":"TIMED OUT"},
			{"status":"NOT VIABLE"},{"status":"SKIPPED"},{"status":"RUNNABLE"}]}]}`,
			"[{a.go killed} {a.go survived} {a.go not-covered} {a.go timeout} {a.go not-viable} {a.go ignored} {a.go undecided}]"},
		{"gomu", Gomu, `{"killedMutants":0,"files":null,"results":[
			{"mutant":{"filePath":"/m/a.go"},"status":"KILLED"},{"mutant":{"filePath":"/m/a.go"},"status":"SURVIVED"},
			{"mutant":{"filePath":"/m/b.go"},"status":"TIMED_OUT"},{"mutant":{"filePath":"/m/b.go"},"status":"NOT_VIABLE"},
			{"mutant":{"filePath":"/m/b.go"},"status":"ERROR"}]}`,
			"[{/m/a.go killed} {/m/a.go survived} {/m/b.go timeout} {/m/b.go not-viable} {/m/b.go undecided}]"},
		{"go-mutesting", GoMutesting, `{"stats":{"killedCount":7},"escaped":[{"mutator":{"originalFilePath":"e.go"}}],
			"killed":[{"mutator":{"originalFilePath":"k.go"}}],"timeouted":[{"mutator":{"originalFilePath":"t.go"}}],
			"errored":[{"mutator":{"originalFilePath":"x.go"}}]}`,
			"[{k.go killed} {e.go survived} {t.go timeout} {x.go undecided}]"},
		{"go-mutesting with null lists", GoMutesting, `{"escaped":null,"killed":null,"timeouted":null,"errored":null}`, "[]"},
		{"cervomut", CervoMutants, `{"schema_version":"1","summary":{"total":1},"mutants":[
			{"mutant":{"file":"/m/a.go"},"status":"memory_killed"},{"mutant":{"file":"/m/a.go"},"status":"survived"},
			{"mutant":{"file":"/m/a.go"},"status":"compile_error"},{"mutant":{"file":"/m/a.go"},"status":"pending_budget"}]}`,
			"[{/m/a.go killed} {/m/a.go survived} {/m/a.go not-viable} {/m/a.go undecided}]"},
		{"stryker", Stryker, `{"schemaVersion":"2","files":{"z.go":{"mutants":[{"status":"NoCoverage"},{"status":"Timeout"}]},
			"a.go":{"mutants":[{"status":"Killed"},{"status":"Survived"},{"status":"RuntimeError"}]}}}`,
			"[{a.go killed} {a.go survived} {a.go undecided} {z.go not-covered} {z.go timeout}]"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			mutants, err := test.read([]byte(test.report))
			if got := fmt.Sprint(mutants); err != nil || got != test.want {
				t.Errorf("got %s, %v\nwant %s", got, err, test.want)
			}
			for _, foreign := range []string{"", "null", "[]", `{"other":1}`, test.report[:len(test.report)-1]} {
				if _, err := test.read([]byte(foreign)); err == nil {
					t.Errorf("accepted %q", foreign)
				}
			}
		})
	}
}

func TestUnknownStatusIsRefused(t *testing.T) {
	_, err := Gomu([]byte(`{"results":[{"mutant":{"filePath":"a.go"},"status":"DOZING"}]}`))
	if err == nil || err.Error() != `a mutant of a.go has the unknown status "DOZING"` {
		t.Errorf("got %v", err)
	}
}

func TestNewerGomutSchemaIsRefused(t *testing.T) {
	if _, err := Gomut([]byte(`{"schema":2,"mutants":[]}`)); err == nil || !strings.Contains(err.Error(), "schema 2") {
		t.Errorf("got %v", err)
	}
}
