package run

import (
	"context"
	"errors"
)

func (s *Session) findEquivalents(context.Context) error { return errors.ErrUnsupported }
