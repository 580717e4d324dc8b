package trial

import (
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/trial/scratch"
)

// A Footprint is the part of an outcome that [Pool.Learn] uses, in a form that can be stored. With it, a later pool can make
// the same scratch copies, and tolerate the same denied writes, without running the suite. The fields are those of [Outcome]
// and [Effects] with the same names.
type Footprint struct {
	Inputs       []Input
	WrittenLinks []string
	Tolerated    []string
	RunsGo       bool
	Monitored    bool
}

// Footprint returns the outcome's footprint.
func (o *Outcome) Footprint() Footprint {
	f := Footprint{WrittenLinks: o.writtenLinks, Tolerated: o.tolerated, RunsGo: o.Effects.RunsGo, Monitored: o.monitored}
	for input := range o.Inputs {
		if input.Kind != Variable && !o.byRealName[input.Name] {
			f.Inputs = append(f.Inputs, input)
		}
	}
	return f
}

// Relearn calls [Pool.Learn] with each of the footprints that another pool's runs left, in order.
func (p *Pool) Relearn(suite *project.Suite, footprints []Footprint) {
	for _, f := range footprints {
		o := &Outcome{Inputs: Inputs{}, Effects: Effects{RunsGo: f.RunsGo}, monitored: f.Monitored, layout: scratch.Latest, writtenLinks: f.WrittenLinks}
		for _, input := range f.Inputs {
			o.Inputs.Add(input.Kind, input.Name)
		}
		p.Learn(suite, o)
		p.tolerate(suite, f.Tolerated)
	}
}
