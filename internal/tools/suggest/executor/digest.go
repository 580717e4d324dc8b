package executor

import (
	"encoding/binary"
	"hash/fnv"
	"slices"
)

// digestsOf hashes each observation, and sorts the hashes. Most jobs report only these, since to send the observations themselves
// costs more than the job's calls do.
func digestsOf(observations []Observation) []uint32 {
	digests, hash := make([]uint32, len(observations)), fnv.New32a()
	var text []byte
	add := func(s string, numbers ...int) {
		text = append(binary.AppendVarint(text, int64(len(s))), s...)
		for _, n := range numbers {
			text = binary.AppendVarint(text, int64(n))
		}
	}
	for i := range observations {
		o := &observations[i]
		text = text[:0]
		add(o.Path, o.Subject, int(o.Aspect))
		o.Value.Walk(func(v *Value) {
			add(v.Text, int(v.Kind), v.Type, v.Func, len(v.Items))
			for _, field := range v.Fields {
				add(field)
			}
		})
		hash.Reset()
		hash.Write(text)
		digests[i] = hash.Sum32()
	}
	slices.Sort(digests)
	return digests
}

// Common returns the digests of one outcome that another has too.
func Common(digests, others []uint32) []uint32 {
	return slices.DeleteFunc(slices.Clone(digests), func(digest uint32) bool {
		_, isThere := slices.BinarySearch(others, digest)
		return !isThere
	})
}
