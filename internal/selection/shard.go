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

// cut returns this shard's part of the sorted mutants. The shards take one mutant each in turn, because neighbours cost about the same.
// A hash chooses the shard that begins each round. Otherwise code with a regular pattern could give one shard every endless loop.
// The rounds begin anew in each package, so an edit elsewhere leaves its mutants with the shard that stored their verdicts.
// Ignored mutants cost nothing, so they stay out of the rounds.
func (s Shard) cut(mutants []result.Mutant) []result.Mutant {
	hand := []result.Mutant{}
	count := uint64(s.Count)
	var dealt, firstSeat uint64
	for i, m := range mutants {
		if i > 0 && m.Package != mutants[i-1].Package {
			dealt = 0
		}
		seat := xxhash.Sum64String(m.ID) % count
		if m.Status != result.Ignored {
			if dealt%count == 0 {
				firstSeat = seat
			}
			seat = (firstSeat + dealt) % count
			dealt++
		}
		if seat == uint64(s.Index-1) {
			hand = append(hand, m)
		}
	}
	return hand
}

// runID returns a hash of all that the split depends on, so shards that share it neither overlap nor leave a gap.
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
