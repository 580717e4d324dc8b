package search

import (
	"slices"
	"testing"
)

func TestCommonProgramsDoNotCrowdOutAPromisingOne(t *testing.T) {
	g, h, promising := testGenerator(t), &hunt{}, &specimen{isSensible: true, oddness: 50}
	h.offer(g, promising, true)
	for range 20 * firstPendingLimit {
		h.offer(g, &specimen{isSensible: true}, false)
	}
	if pending := h.pending(); !slices.Contains(pending, promising) || len(pending) != 1+h.pendingLimit() {
		t.Errorf("%d programs are pending, and the promising one: %t", len(pending), slices.Contains(pending, promising))
	}
}

func TestARoundTriesTheMutantsThatHaveWaitedLongest(t *testing.T) {
	open := []*hunt{{}} // It has no program to run.
	for nextRound := 100; nextRound > 0; nextRound-- {
		open = append(open, &hunt{common: reservoir{{}}, nextRound: nextRound})
	}
	for _, c := range []struct {
		round  int
		isLast bool
		want   int
	}{{5, false, 5}, {90, false, 40}, {5, true, 100}} {
		if due := dueIn(c.round, c.isLast, open); len(due) != c.want || due[0].nextRound != 1 || due[len(due)-1].nextRound != c.want {
			t.Errorf("%+v: got %d", c, len(due))
		}
	}
}
