package reuse

import (
	"encoding/json"
	"strconv"

	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/store"
)

// profileKey includes the suite's directory, since a profile names the files that the tests read by their absolute paths. It leaves
// out the code, so that a suite's new profile replaces its old one, and edits do not make the store grow.
func (c *Cache) profileKey(suite *project.Suite) string {
	return hashOf(c.settings, suite.Path, suite.Dir, c.confirmation, strconv.FormatBool(c.allKillers))
}

// SaveProfile stores what has been learnt of a suite, to hold as long as its code and all that its runs read stay the same.
func (c *Cache) SaveProfile(db *store.Store, w Witness, body []byte) error {
	now := &view{Cache: c}
	encoded := now.encode(&evidence{Code: c.SuiteCode(w.Suite), Reads: c.reads(w.Suite, w.Inputs)})
	return db.SaveProfile(c.profileKey(w.Suite), store.Profile{Evidence: encoded, Body: body})
}

// RecallProfile returns what SaveProfile stored for a suite if that still holds, and otherwise nil.
func (c *Cache) RecallProfile(db *store.Store, suite *project.Suite) ([]byte, error) {
	stored, err := db.Profile(c.profileKey(suite))
	var e evidence
	if err != nil || json.Unmarshal(stored.Evidence, &e) != nil || e.Code != c.SuiteCode(suite) || !(&view{Cache: c}).holds(e.Reads) {
		return nil, err
	}
	return stored.Body, nil
}
