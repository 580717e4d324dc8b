package project

import (
	"bytes"
	"maps"
	"slices"
)

// This file reads from the source what tests may do, where no run would show it in time.

// Mentions reports whether the text of one of a package's files holds one of some words.
func (p *Project) Mentions(pkg *Package, words ...string) bool {
	return slices.ContainsFunc(pkg.GoFiles, func(file string) bool {
		text, _ := p.Go.Flags.Overlay.ReadFile(file) // the build reports what cannot be read
		return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(text, []byte(word)) })
	})
}

// AskDeadline returns the suites that may call [testing.T.Deadline].
func (p *Project) AskDeadline(suites []*Suite) map[*Suite]bool {
	asks, seen := map[*Suite]bool{}, map[*Package]bool{}
	for _, s := range suites {
		for _, pkg := range s.Links {
			if _, ok := seen[pkg]; !ok {
				seen[pkg] = pkg.Imports["testing"] != nil && p.Mentions(pkg, "t.Deadline()", "T.Deadline()", "T().Deadline()")
			}
			asks[s] = asks[s] || seen[pkg]
		}
	}
	return asks
}

// NamesGo reports whether a suite looks as if it starts the go command.
func (p *Project) NamesGo(s *Suite) bool {
	return slices.ContainsFunc(s.starters, func(pkg *Package) bool {
		return pkg.Imports["testing"] != nil && p.Mentions(pkg, `"go",`, `"go")`)
	})
}

// SetsModes reports whether a mutant may change a file's mode.
func (p *Project) SetsModes() bool {
	return slices.ContainsFunc(p.Packages, func(pkg *Package) bool { return p.Mentions(pkg, "Chmod(", "chmod") })
}

// OpensUnseen reports whether a suite may open a file without package os, by a child or a system call.
func (p *Project) OpensUnseen(s *Suite) bool {
	for _, pkg := range s.Links {
		startsChildren := pkg.Imports["os/exec"] != nil && pkg.Path != "internal/fuzz" // which is in every test binary
		if startsChildren || !pkg.Standard && p.Mentions(pkg, "syscall.Open", "unix.Open", `"C"`) {
			return true
		}
	}
	return false
}

// importersOfExec returns those among the suite's own code, and the helpers from its module, that import os/exec.
func (s *Suite) importersOfExec() []*Package {
	return slices.DeleteFunc(slices.Collect(maps.Values(s.Links)), func(pkg *Package) bool {
		return pkg.Imports["os/exec"] == nil || pkg.Standard || pkg.Module.Path != s.Module.Path
	})
}
