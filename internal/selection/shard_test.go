package selection

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gomut/gomut/internal/result"
)

// run reports on a selection, with verdicts that depend only on the mutant.
func run(t failer, options Options, mutants []result.Mutant) Part {
	selection := mustSelect(t, options, mutants)
	statuses := []result.Status{result.Killed, result.Survived, result.Killed, result.NotCovered, result.Undecided}
	for i := range selection.Mutants {
		if m := &selection.Mutants[i]; m.Status == "" {
			m.Status = statuses[m.Line%len(statuses)]
		}
	}
	return Part{fmt.Sprintf("%d.json", options.Shard.Index), &result.Report{
		Schema: result.Schema, Version: "v1", Notices: []result.Notice{{Code: result.CodeTestsSkipped, Text: "2 tests were skipped"}}, GeneratedFiles: 3,
		Summary: new(selection.Summarize(selection.Mutants)), Shard: selection.Shard, Mutants: selection.Mutants,
	}}
}

func TestShardText(t *testing.T) {
	var shard Shard
	if err := shard.UnmarshalText([]byte("2/4")); err != nil || shard != (Shard{2, 4}) {
		t.Errorf("got %v, %v", shard, err)
	}
	for _, text := range []string{"", "2", "0/4", "5/4", "1/0", "/4", "1/2/3", "a/b"} {
		expectUsage(t, shard.UnmarshalText([]byte(text)), "K from 1 to N")
	}
}

func TestSplitIsTheSameEverywhere(t *testing.T) {
	mutants := population(12)
	slices.Reverse(mutants)
	got := ids(mustSelect(t, Options{Shard: Shard{2, 4}}, mutants).Mutants)
	if want := []string{"id-1", "id-5", "id-10"}; !slices.Equal(got, want) {
		t.Errorf("got %#v, want %v", got, want)
	}
}

func TestEditKeepsOtherPackagesInTheirShard(t *testing.T) {
	options := Options{Shard: Shard{1, 4}}
	added := mutant("added", "a.go", 1, 1)
	added.Package = "first"
	before := ids(mustSelect(t, options, population(40)).Mutants)
	after := ids(mustSelect(t, options, append(population(40), added)).Mutants)
	if after = slices.DeleteFunc(after, func(id string) bool { return id == added.ID }); !slices.Equal(before, after) {
		t.Errorf("the shard changed from %v to %v", before, after)
	}
}

func TestRegularCodeIsSpreadOverShards(t *testing.T) {
	for k := 1; k <= 4; k++ {
		everyFourth := 0
		for _, m := range mustSelect(t, Options{Shard: Shard{k, 4}}, population(1600)).Mutants {
			if m.Line%4 == 0 {
				everyFourth++
			}
		}
		if everyFourth < 75 || everyFourth > 125 {
			t.Errorf("shard %d has %d of the 400", k, everyFourth)
		}
	}
}

func TestShardsAreEvenAndMergeIntoOneRun(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		mutants := population(rapid.IntRange(0, 40).Draw(t, "mutants"))
		for i := range mutants {
			if rapid.Bool().Draw(t, "ignored") {
				mutants[i].Status = result.Ignored
			}
		}
		options := Options{Sample: SampleSize{Count: rapid.IntRange(0, 20).Draw(t, "sample")}, Seed: 5}
		whole := run(t, options, mutants).Report
		var parts []Part
		var loads []int
		for k, n := 1, rapid.IntRange(1, 7).Draw(t, "shards"); k <= n; k++ {
			options.Shard = Shard{k, n}
			part := run(t, options, mutants)
			parts, loads = append(parts, part), append(loads, part.Report.Summary.Total-part.Report.Summary.Ignored)
		}
		if slices.Max(loads)-slices.Min(loads) > 1 {
			t.Fatalf("uneven shards: %v", loads)
		}
		merged, err := Merge(rapid.Permutation(parts).Draw(t, "order"))
		if err != nil || !reflect.DeepEqual(merged, whole) {
			t.Fatalf("got %+v, %v\nwant %+v", merged, err, whole)
		}
	})
}

func TestMergeRefuses(t *testing.T) {
	shard := func(k, n int) Part { return run(t, Options{Shard: Shard{k, n}}, population(9)) }
	altered := func(alter func(*result.Report)) []Part {
		second := shard(2, 2)
		alter(second.Report)
		return []Part{shard(1, 2), second}
	}
	sampled := func(k int, seed uint64) Part {
		return run(t, Options{Shard: Shard{k, 2}, Sample: SampleSize{Count: 9}, Seed: seed}, population(9))
	}
	for _, tt := range []struct {
		parts []Part
		want  string
	}{
		{nil, "nothing to merge"},
		{[]Part{shard(3, 4), shard(1, 4)}, "missing shard 2/4, 4/4;"},
		{[]Part{shard(1, 1000)}, "21/1000, and more;"},
		{[]Part{shard(1, 2), shard(2, 2), shard(1, 2)}, "1.json and 1.json are both shard 1/2"},
		{[]Part{shard(1, 2), shard(2, 3)}, "1.json is one of 2 shards and 2.json one of 3"},
		{[]Part{shard(1, 2), run(t, Options{Shard: Shard{2, 2}}, population(10))}, "different runs"},
		{[]Part{sampled(1, 1), sampled(2, 2)}, "different runs"},
		{altered(func(r *result.Report) { r.Shard.Run = runID(population(9), nil, "other sources") }), "different runs"},
		{altered(func(r *result.Report) { r.Quick = true }), "different runs"},
		{altered(func(r *result.Report) { r.Version = "v2" }), "2.json from gomut v2"},
		{altered(func(r *result.Report) { r.Shard = nil }), "2.json is not the report of a shard"},
		{altered(func(r *result.Report) { r.Summary = nil }), "2.json holds no verdicts"},
		{altered(func(r *result.Report) { r.Mutants = r.Mutants[1:] }), "2.json was altered"},
	} {
		_, err := Merge(tt.parts)
		expectUsage(t, err, tt.want)
	}
}
