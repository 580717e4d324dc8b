package trial

import (
	"bytes"
	"os"

	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/sys/fspath"
	"github.com/gomut/gomut/internal/trial/scratch"
)

// Learn adapts later trials to what an unmutated run of a suite has touched. It reports whether that run
// may have gone differently because it came before, in which case the caller must repeat it and call Learn again.
func (p *Pool) Learn(suite *project.Suite, o *Outcome) (repeat bool) {
	if o.Effects.RunsGo && !suite.Standard && p.firstToRunGo(suite) {
		p.Layout.Add(suite.Module.Dir, scratch.Budget{Files: 100_000, Bytes: 1 << 30, FileSize: scratch.Usual().FileSize})
		repeat = true
	}
	for input := range o.Inputs {
		if dir, ok := p.Layout.LinkedDir(input.Name); ok && input.Kind != Variable && fspath.Within(dir, suite.Module.Dir) {
			p.Layout.Add(dir, scratch.Usual())
			repeat = true
		}
	}
	return repeat
}

func (p *Pool) firstToRunGo(suite *project.Suite) bool {
	_, seen := p.runGo.LoadOrStore(suite, true)
	return !seen
}

// MayShare reports, before any run, whether a suite's binary could touch something that another worker can see.
// After a run, [Effects] say whether it did.
func (p *Pool) MayShare(suite *project.Suite, binary string) bool {
	if p.AllowsMore() {
		return true
	}
	code, err := os.ReadFile(binary)
	return err != nil || bytes.Contains(code, []byte("\x00net.socket\x00")) || bytes.Contains(code, []byte("\x00os.StartProcess\x00"))
}
