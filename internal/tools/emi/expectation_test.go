package emi

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

// observe reads output in which ^ stands for the mark of -test.v=test2json.
func observe(output string) (o observation) {
	o.readOutput(strings.ReplaceAll(output, "^", "\x16"))
	return o
}

func TestOutputGoesToItsTest(t *testing.T) {
	o := observe("start\n^=== RUN   TestA\n^=== PAUSE TestA\n^=== NAME  \n^=== RUN   TestB\nb\n^=== RUN   TestB/x\nopen" +
		"^--- SKIP: TestB/x (0.01s)\n^=== NAME  TestB\nb again\n^--- PASS: TestB (0.02s)\n^=== CONT  TestA\na\n^--- PASS: TestA (1.00s)\n^PASS\n")
	want := map[string]record{
		"": {"", "start\nPASS\n"}, "TestA": {"pass", "a\n"}, "TestB": {"pass", "b\nb again\n"}, "TestB/x": {"skip", "open"},
	}
	if !maps.Equal(o.tests, want) {
		t.Errorf("got %q, want %q", o.tests, want)
	}
}

func passes(test, output string) string {
	return "^=== RUN   " + test + "\n" + output + "\n^--- PASS: " + test + " (0.00s)\n"
}

func TestOnlyWhatIsSteadyIsCompared(t *testing.T) {
	var e expectation
	e.narrow(observe(passes("TestSteady", "1") + passes("TestClock", "noon") + passes("TestRandom/7", "")))
	e.narrow(observe(passes("TestSteady", "1") + passes("TestClock", "dusk") + passes("TestRandom/8", "")))
	for output, want := range map[string][]Difference{
		passes("TestSteady", "1") + passes("TestClock", "dawn") + passes("TestRandom/9", ""): nil,
		passes("TestSteady", "2") + passes("TestClock", "dawn"):                              {{Output, "TestSteady", "1\n", "2\n"}},
		passes("TestSteady", "1"): {{Outcome, "TestClock", "pass", "not run"}},
	} {
		if got := e.compare(observe(output)); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", output, got, want)
		}
	}
}
