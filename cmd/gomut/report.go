package main

import (
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/store"
)

type reportCmd struct {
	Store   storeFlag   `embed:""`
	Reports reportFlags `embed:""`
}

func (*reportCmd) Help() string {
	return `Examples:

  gomut report --report html
  gomut report --report text=findings.txt --report sarif=gomut.sarif`
}

func (c *reportCmd) Run(env *environment) error {
	publisher, err := c.Reports.publisher(env)
	if err != nil {
		return err
	}
	return c.Store.withStore(func(db *store.Store, files []string) error {
		if _, err := publisher.paths(files); err != nil {
			return err
		}
		last, err := lastRun(db, env)
		if err != nil {
			return err
		}
		return publisher.publish(last.Report, last.Scope.Roots)
	})
}

// lastRun returns the last run in the working directory's module, or an error if there has been none.
func lastRun(db *store.Store, env *environment) (*store.Run, error) {
	last, err := db.LastRun(store.HomeOf(env.dir))
	if err == nil && last == nil {
		return nil, fault.Usage(result.CodeNoLastRun, "the store has no run for this module; do 'gomut run' first, or name that run's --store")
	}
	return last, err
}
