package child

import (
	"os"
	"os/exec"
	"testing"
)

func TestQuit(t *testing.T) {
	if os.Getenv("IS_CHILD") != "" {
		Quit()
		return
	}
	cmd := exec.Command(os.Args[0])
	cmd.Env = []string{"IS_CHILD=1"}
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != 3 {
		t.Errorf("got %v", err)
	}
}
