// Package buildcache is a GOCACHEPROG that reads the user's build cache and writes elsewhere,
// so that building thousands of patched packages leaves that cache as it was.
package buildcache

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/rogpeppe/go-internal/cache"

	"github.com/gomut/gomut/internal/gotool/gocmd"
)

// Command is the argument by which gomut's executable serves as the cache.
const Command = "--build-cache"

// Program returns the value of GOCACHEPROG that makes the go command start self, gomut's executable, as its cache. That process
// reads the build cache in the directory shared, and writes new entries to the directory own.
func Program(self, shared, own string) string { return gocmd.Quote(self, Command, shared, own) }

// request and response are the messages of 'go doc cmd/go/internal/cacheprog'.
type request struct {
	ID                 int64
	Command            string
	ActionID, OutputID []byte
	BodySize           int64
}

type response struct {
	ID            int64
	Err           string     `json:",omitempty"`
	KnownCommands []string   `json:",omitempty"`
	Miss          bool       `json:",omitempty"`
	OutputID      []byte     `json:",omitempty"`
	Size          int64      `json:",omitempty"`
	Time          *time.Time `json:",omitempty"`
	DiskPath      string     `json:",omitempty"`
}

// Serve answers the cache requests of one go command. It reads entries from the build cache in the directory shared. New
// entries go into the directory own, and are indexed only in memory, so no later go command finds them.
func Serve(in io.Reader, out io.Writer, shared, own string) error {
	sharedCache, err := cache.Open(shared)
	if err != nil {
		return err
	}
	requests, responses := json.NewDecoder(in), json.NewEncoder(out)
	stored := map[cache.ActionID]response{}
	reply := response{KnownCommands: []string{"get", "put"}} // The protocol begins with this message, unasked.
	for {
		if err := responses.Encode(reply); err != nil {
			return err
		}
		var req request
		if err := requests.Decode(&req); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		var action cache.ActionID
		copy(action[:], req.ActionID)
		if req.Command == "put" {
			var body []byte
			if req.BodySize > 0 {
				if err := requests.Decode(&body); err != nil {
					return err
				}
			}
			stored[action] = put(filepath.Join(own, fmt.Sprintf("%x", req.OutputID)), req.OutputID, body)
		}
		if earlier, ok := stored[action]; ok {
			reply = earlier
		} else {
			reply = get(sharedCache, action)
		}
		reply.ID = req.ID
	}
}

func put(path string, id, body []byte) response {
	if err := os.WriteFile(path, body, 0o666); err != nil {
		return response{Err: err.Error()}
	}
	return response{OutputID: id, Size: int64(len(body)), DiskPath: path}
}

func get(c *cache.Cache, action cache.ActionID) response {
	path, entry, err := c.GetFile(action)
	if err != nil {
		return response{Miss: true}
	}
	return response{OutputID: entry.OutputID[:], Size: entry.Size, Time: &entry.Time, DiskPath: path}
}
