package buildcache

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/cache"
)

func TestReadsTheSharedCacheAndNeverWritesToIt(t *testing.T) {
	shared, own := t.TempDir(), t.TempDir()
	lower, err := cache.Open(shared)
	if err != nil || lower.PutBytes(cache.ActionID{1}, []byte("old")) != nil {
		t.Fatal(err)
	}
	before, _ := filepath.Glob(filepath.Join(shared, "*", "*"))
	var in, out bytes.Buffer
	for _, message := range []any{
		request{ID: 1, Command: "get", ActionID: []byte{1}},
		request{ID: 2, Command: "get", ActionID: []byte{2}},
		request{ID: 3, Command: "put", ActionID: []byte{2}, OutputID: []byte{9}, BodySize: 3}, []byte("new"),
		request{ID: 4, Command: "get", ActionID: []byte{2}},
	} {
		if err := json.NewEncoder(&in).Encode(message); err != nil {
			t.Fatal(err)
		}
	}
	if err := Serve(&in, &out, shared, own); err != nil {
		t.Fatal(err)
	}
	replies := json.NewDecoder(&out)
	for id, want := range []string{"", "old", "", "new", "new"} {
		var reply response
		err := replies.Decode(&reply)
		if body, _ := os.ReadFile(reply.DiskPath); err != nil || reply.ID != int64(id) || string(body) != want || reply.Miss != (id == 2) {
			t.Errorf("reply %d is %+v with %q (%v), want %q", id, reply, body, err, want)
		}
	}
	if after, _ := filepath.Glob(filepath.Join(shared, "*", "*")); len(after) != len(before) {
		t.Errorf("the shared cache grew from %d to %d files", len(before), len(after))
	}
}
