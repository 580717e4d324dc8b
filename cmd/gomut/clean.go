package main

import "github.com/gomut/gomut/internal/store"

type cleanCmd struct {
	Store storeFlag `embed:""`
}

func (c *cleanCmd) Run() error {
	path, err := c.Store.path()
	if err != nil {
		return err
	}
	return store.Clean(path)
}
