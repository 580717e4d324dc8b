package main

import (
	"fmt"

	"github.com/gomut/gomut/schemata"
)

type operatorsCmd struct{}

func (*operatorsCmd) Run(env *environment) error {
	for _, op := range schemata.Operators() {
		if op.Optional {
			op.Summary += " (off by default)"
		}
		if _, err := fmt.Fprintf(env.stdout, "%-12s %s\n%12s   - %s\n%12s   + %s\n", op.Name, op.Summary, "", op.Before, "", op.After); err != nil {
			return err
		}
	}
	return nil
}
