package sandbox

import (
	"testing"
	"time"

	"github.com/gomut/gomut/internal/sys/proctree"
)

func TestIdleness(t *testing.T) {
	// Each letter is 20 ms: computing, sleeping, briefly awake, or waiting for a processor.
	const window = 20 * time.Millisecond
	used := map[rune]time.Duration{'c': window, 'b': window / 5, 'w': window / 20}
	for doing, want := range map[string]string{
		"ccss":   "--ii",
		"sbsbbc": "iiiii-",
		"cbb":    "---",
		"cwww":   "----",
		"swsww":  "iiii-",
	} {
		sample := proctree.Sample{Taken: time.Unix(1, 0)}
		var i idleness
		i.add(sample)
		var got []byte
		for _, letter := range doing {
			sample = proctree.Sample{Taken: sample.Taken.Add(window), CPU: sample.CPU + used[letter]}
			sample.Runnable = letter == 'w' && i.needsThreads(sample)
			i.add(sample)
			got = append(got, map[bool]byte{true: 'i', false: '-'}[i.idle])
		}
		if string(got) != want {
			t.Errorf("%s: got %s, want %s", doing, got, want)
		}
	}
}
