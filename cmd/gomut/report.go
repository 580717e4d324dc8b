package main

import (
	"github.com/gomut/gomut/internal/store"
	"github.com/gomut/gomut/internal/tools/session"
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
		last, err := session.LastRun(db, env.dir)
		if err != nil {
			return err
		}
		return publisher.publish(last.Report, last.Scope.Roots)
	})
}
