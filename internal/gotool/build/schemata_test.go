package build

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/gotool/wrapflag"
)

// builderOf returns a Builder for suites that all link one another's packages.
func builderOf(paths ...string) *Builder {
	p, links := &project.Project{Go: &gocmd.Go{}}, map[string]*project.Package{}
	for _, path := range paths {
		links[path] = &project.Package{Path: path, Named: true}
		p.Suites = append(p.Suites, &project.Suite{Package: links[path], Links: links})
	}
	return &Builder{Project: p, BuildID: "id"}
}

func TestBatchesHoldNoTwoBinariesOfOneName(t *testing.T) {
	b := builderOf("a/util", "b/util", "util/v2", "util/v1", "c")
	var got []string
	for _, batch := range b.Batches(b.Project.Suites) {
		var paths []string
		for _, suite := range batch {
			paths = append(paths, suite.Path)
		}
		got = append(got, strings.Join(paths, " "))
	}
	if want := []string{"a/util util/v1 c", "b/util", "util/v2"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBatchesAreBounded(t *testing.T) {
	var paths []string
	for i := range maxBatch + 1 {
		paths = append(paths, fmt.Sprint("p", i))
	}
	b := builderOf(paths...)
	if batches := b.Batches(b.Project.Suites); len(batches) != 2 || len(batches[0]) != maxBatch || len(batches[1]) != 1 {
		t.Errorf("got %d batches", len(batches))
	}
}

func TestSeparateBuildsGiveAPackageTheSameFlags(t *testing.T) {
	b := builderOf("mutated", "tested")
	b.Project.Go.Flags.GC = []string{"-N"}
	instructions := b.instructions(map[string]wrapflag.Instruction{"mutated": {Operators: "all"}})
	want := []string{
		"-gcflags=-N",
		"-gcflags=mutated=-N " + wrapflag.Instruction{Build: "id", Track: true, Operators: "all"}.Flag(),
		"-gcflags=tested=-N " + wrapflag.Instruction{Build: "id", Track: true}.Flag(),
	}
	for _, suite := range b.Project.Suites {
		if got := b.gcflags(request{suites: []*project.Suite{suite}, instructions: instructions}); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", suite.Path, got, want)
		}
	}
}
