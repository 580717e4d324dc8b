package probe

import (
	"strings"

	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/result"
)

// The notices in this file have two sources: the probe, and the unmutated runs that later check a kill.

// FlakyNotice names tests that have failed without a mutant, and have also passed.
func FlakyNotice(suite *project.Suite, tests []string) result.Notice {
	return result.Noticef(result.CodeFlakyTest, "flaky: %s fails now and then without any mutant, and is not trusted to kill", qualify(suite, tests))
}

// ErraticNotice names a suite that has failed outside its tests without a mutant, and has also passed.
func ErraticNotice(suite *project.Suite) result.Notice {
	return result.Noticef(result.CodeFlakySetup, "flaky: the tests of %s fail now and then outside any test, as in TestMain, "+
		"without any mutant; such a failure is not trusted to kill", suite.Path)
}

// ExclusiveNotice names a suite whose trials must run one at a time.
func ExclusiveNotice(suite *project.Suite) result.Notice {
	return result.Noticef(result.CodeSerial, "the tests of %s disturb each other across processes (a fixed port, a shared file, a database?), "+
		"so they run one at a time; GOMUT_WORKER lets each worker pick its own", suite.Path)
}

// qualify lists tests for a notice, as in "example.com/p.TestA, TestB".
func qualify(suite *project.Suite, tests []string) string { return suite.Path + "." + abridge(tests) }

func abridge(names []string) string {
	const shown = 5
	if len(names) > shown {
		return strings.Join(names[:shown], ", ") + ", ..."
	}
	return strings.Join(names, ", ")
}
