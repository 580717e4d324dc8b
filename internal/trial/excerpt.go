package trial

import (
	"fmt"
	"strings"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial/sandbox"
)

// ending says how a process ended, where its own output does not.
func ending(watch *watchdog, exit sandbox.Exit) string {
	limits := watch.limits
	switch {
	case watch.reason == result.Memory:
		return fmt.Sprintf("stopped at %d MiB of memory", limits.Memory>>20)
	case watch.reason == result.Disk:
		return fmt.Sprintf("stopped after writing %d MiB", limits.Disk>>20)
	case watch.reason == result.Clock:
		return fmt.Sprintf("stopped after %.1f s", watch.elapsed.Seconds())
	case watch.reason == result.Steps:
		return fmt.Sprintf("stopped after %d steps", watch.block.Steps())
	case watch.reason != "":
		return "stopped while cleaning up"
	case exit.Code == 0:
		return "exit status 0 before the tests were over"
	case exit.Code < 0:
		return "ended by a signal"
	}
	return ""
}

// excerpt returns the start of the output, or of the first failure in it, followed by the ending.
func excerpt(output, ending string) string {
	const maxLines, maxBytes = 20, 1500
	if at := failLine.FindStringIndex(output); at != nil && at[0] > maxBytes/2 && !strings.Contains(output[:at[0]], "=== RUN") {
		output = output[at[0]:]
	}
	lines := strings.SplitN(output[:min(len(output), maxBytes)], "\n", maxLines+1)
	text := strings.TrimSpace(strings.ToValidUTF8(strings.Join(lines[:min(len(lines), maxLines)], "\n"), "\ufffd"))
	if len(lines) > maxLines || len(output) > maxBytes {
		text += "\n..."
	}
	if ending != "" {
		text = strings.TrimSpace(text + "\n[" + ending + "]")
	}
	return text
}
