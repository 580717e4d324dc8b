package executor

import (
	"encoding/gob"
	"fmt"
	"os"
	"reflect"
	"sync"
	"sync/atomic"
)

// A Recorder writes down the arguments that the user's tests pass to the package's functions.
// A nil Recorder, as before the package's init functions have run, ignores them.
type Recorder struct {
	*machine
	counts []atomic.Int64 // of the calls of each declaration

	mu     sync.Mutex
	seen   map[string]bool
	output *gob.Encoder
}

// NewRecorder returns a Recorder that writes a gob of each distinct [Recorded] to a file. It returns nil if the file already
// exists, so if a test starts its own binary again, only the parent process records.
func NewRecorder(c Catalog, declarations int, path string) *Recorder {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil
	}
	return &Recorder{machine: newMachine(c), counts: make([]atomic.Int64, declarations), seen: map[string]bool{}, output: gob.NewEncoder(file)}
}

// Record notes a call of a declaration. Each argument is a pointer to a parameter, or nil for a parameter that has no name.
func (r *Recorder) Record(declaration int, arguments ...any) {
	const firstCalls, room, longestArgument = 300, 60, 8 << 10
	if r == nil || r.counts[declaration].Add(1) > firstCalls {
		return
	}
	call := Recorded{Declaration: declaration}
	for _, pointer := range arguments {
		v := Value{Kind: Unknown, Type: -1}
		if pointer != nil {
			v = (&encoder{machine: r.machine, room: room}).encode(reflect.ValueOf(pointer).Elem())
		}
		if len(v.Text) > longestArgument {
			v = Value{Kind: Unknown, Type: v.Type}
		}
		call.Arguments = append(call.Arguments, v)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if key := fmt.Sprint(call); !r.seen[key] {
		r.seen[key] = true
		_ = r.output.Encode(call) // After an error the search merely has fewer calls to start from.
	}
}
