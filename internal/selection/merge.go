package selection

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
)

// A Part is one shard's report, with the name of its file for messages.
type Part struct {
	Name   string
	Report *result.Report
}

// Merge joins all the shards of one run, in any order, into the report of the unsharded run.
func Merge(parts []Part) (*result.Report, error) {
	if len(parts) == 0 {
		return nil, fault.Usage(result.CodeShardsDoNotFit, "nothing to merge; name the JSON report of each shard")
	}
	for _, part := range parts {
		if err := part.checkIsShard(); err != nil {
			return nil, err
		}
		if err := part.checkSameRun(parts[0]); err != nil {
			return nil, err
		}
	}
	parts = slices.Clone(parts)
	slices.SortStableFunc(parts, func(a, b Part) int { return a.Report.Shard.Index - b.Report.Shard.Index })
	if err := checkEachOnce(parts); err != nil {
		return nil, err
	}

	merged := *parts[0].Report
	merged.Shard, merged.Notices, merged.Mutants = nil, nil, []result.Mutant{}
	for _, part := range parts {
		merged.Mutants = append(merged.Mutants, part.Report.Mutants...)
		for _, notice := range part.Report.Notices {
			if !slices.Contains(merged.Notices, notice) {
				merged.Notices = append(merged.Notices, notice)
			}
		}
	}
	slices.SortFunc(merged.Mutants, result.Compare)
	merged.Summary = new(summarize(merged.Mutants, merged.Summary.Sample))
	return &merged, nil
}

func (p Part) checkIsShard() error {
	switch r := p.Report; {
	case r.Summary == nil:
		return fault.Usage(result.CodeShardsDoNotFit, "%s holds no verdicts; write it with `gomut run --shard K/N --report json=FILE`", p.Name)
	case r.Shard == nil:
		return fault.Usage(result.CodeShardsDoNotFit, "%s is not the report of a shard; write it with `gomut run --shard K/N --report json=FILE`", p.Name)
	case r.Shard.Index < 1 || r.Shard.Index > r.Shard.Count || r.Summary.Total != len(r.Mutants):
		return fault.Usage(result.CodeShardsDoNotFit, "%s was altered: its shard or its total does not fit its contents; run that shard again", p.Name)
	}
	return nil
}

func (p Part) checkSameRun(first Part) error {
	switch a, b := first.Report, p.Report; {
	case a.Version != b.Version:
		return fault.Usage(result.CodeShardsDoNotFit, "%s is from gomut %s and %s from gomut %s; run all shards with one version", first.Name, a.Version, p.Name, b.Version)
	case a.Shard.Count != b.Shard.Count:
		return fault.Usage(result.CodeShardsDoNotFit, "%s is one of %d shards and %s one of %d; merge the shards of one run", first.Name, a.Shard.Count, p.Name, b.Shard.Count)
	case a.Shard.Run != b.Shard.Run || a.Quick != b.Quick:
		return fault.Usage(result.CodeShardsDoNotFit, "%s and %s are shards of different runs; run all shards on the same commit, with the same packages and flags", first.Name, p.Name)
	}
	return nil
}

// checkEachOnce checks that no shard is missing or repeated. The parts must be sorted by index.
func checkEachOnce(parts []Part) error {
	count := parts[0].Report.Shard.Count
	present := map[int]string{}
	for _, part := range parts {
		index := part.Report.Shard.Index
		if other, ok := present[index]; ok {
			return fault.Usage(result.CodeShardsDoNotFit, "%s and %s are both shard %d/%d; name each shard once", other, part.Name, index, count)
		}
		present[index] = part.Name
	}
	if len(present) == count {
		return nil
	}
	const mostNamed = 20
	var missing []string
	for index := 1; index <= count; index++ {
		if len(missing) == mostNamed {
			missing = append(missing, "and more")
			break
		}
		if _, ok := present[index]; !ok {
			missing = append(missing, strconv.Itoa(index)+"/"+strconv.Itoa(count))
		}
	}
	return fault.Usage(result.CodeShardsDoNotFit, "missing shard %s; merge needs the reports of all %d", strings.Join(missing, ", "), count)
}
