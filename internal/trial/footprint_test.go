package trial

import (
	"reflect"
	"testing"
)

func TestAFootprintHoldsOnlyWhatShapesAScratchCopy(t *testing.T) {
	o := &Outcome{
		Inputs: Inputs{}, Effects: Effects{RunsGo: true}, monitored: true,
		byRealName: map[string]bool{"/real": true}, writtenLinks: []string{"link"}, tolerated: []string{"/denied"},
	}
	o.Inputs.Add(Variable, "HOME")
	o.Inputs.Add(Open, "/real")
	o.Inputs.Add(Open, "/copied")
	want := Footprint{
		Inputs: []Input{{Kind: Open, Name: "/copied"}}, WrittenLinks: []string{"link"}, Tolerated: []string{"/denied"}, RunsGo: true, Monitored: true,
	}
	if got := o.Footprint(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
