package executor

import (
	"encoding/binary"
	"hash/fnv"
	"slices"
)

// AppendKey appends bytes that only equal values share.
func (v *Value) AppendKey(key []byte) []byte {
	v.Walk(func(node *Value) {
		key = appendPart(key, node.Text, int(node.Kind), node.Type, node.Func, node.Result, len(node.Items), len(node.Fields))
		for _, field := range node.Fields {
			key = appendPart(key, field)
		}
	})
	return key
}

func appendPart(key []byte, text string, numbers ...int) []byte {
	key = append(binary.AppendVarint(key, int64(len(text))), text...)
	for _, n := range numbers {
		key = binary.AppendVarint(key, int64(n))
	}
	return key
}

// digestsOf hashes each observation, and sorts the hashes. Most jobs report only these, since to send the observations themselves
// costs more than the job's calls do.
func digestsOf(observations []Observation) []uint32 {
	digests, hash := make([]uint32, len(observations)), fnv.New32a()
	var text []byte
	for i := range observations {
		o := &observations[i]
		text = o.Value.AppendKey(appendPart(text[:0], o.Path, o.Subject, int(o.Aspect)))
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
