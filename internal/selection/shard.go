package selection

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
)

// A Shard is part Index, from 1, of Count. The zero value means no sharding.
type Shard struct {
	Index, Count int
}

// UnmarshalText reads "K/N".
func (s *Shard) UnmarshalText(text []byte) error {
	k, n, _ := strings.Cut(string(text), "/")
	index, indexErr := strconv.Atoi(k)
	count, countErr := strconv.Atoi(n)
	if indexErr != nil || countErr != nil || index < 1 || index > count {
		return fault.Usage(result.CodeBadFlag, "%q is no shard; give K/N with K from 1 to N, such as 1/4", text)
	}
	*s = Shard{index, count}
	return nil
}

// cut returns this shard's part of the sorted mutants. They are assigned in rounds, in each of which every shard gets one mutant.
// Neighbouring mutants take about as long to judge, so this gives the shards about equal work.
//
// The hash of a round's first mutant chooses the shard that gets it. With a fixed order, code with a regular pattern could give
// one shard all the slow mutants, such as every endless loop. The rounds begin anew in each package, so that an edit to one
// package leaves the mutants of the others with the shards that stored their verdicts. Ignored mutants take no time, so they stay
// out of the rounds and go by their own hash.
func (s Shard) cut(mutants []result.Mutant) []result.Mutant {
	own := []result.Mutant{}
	count := uint64(s.Count)
	var assigned, roundStart uint64
	for i, m := range mutants {
		if i > 0 && m.Package != mutants[i-1].Package {
			assigned = 0
		}
		owner := xxhash.Sum64String(m.ID) % count
		if m.Status != result.Ignored {
			if assigned%count == 0 {
				roundStart = owner
			}
			owner = (roundStart + assigned) % count
			assigned++
		}
		if owner == uint64(s.Index-1) {
			own = append(own, m)
		}
	}
	return own
}

// runID returns a hash of all that the split into shards depends on. Shards with the same hash have split the same list, so
// together they hold each mutant exactly once. [Merge] checks that.
func runID(mutants []result.Mutant, sample *result.Sample, fingerprint string) string {
	hash := xxhash.New()
	fmt.Fprintf(hash, "%q\n", fingerprint)
	if sample != nil {
		fmt.Fprintln(hash, sample.Seed, sample.Generated)
	}
	for i := range mutants {
		fmt.Fprintln(hash, mutants[i].ID, mutants[i].Line, mutants[i].Status == result.Ignored)
	}
	return fmt.Sprintf("%016x", hash.Sum64())
}
