//go:build unix

package main

import (
	"bufio"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

func TestNohupSurvivesAHangUp(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), "sh", "-c", `trap "" HUP; exec lolgrid serve --ssh "" --lobby 127.0.0.1:0 --data "$0"`, t.TempDir())
	stderr, err := cmd.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	log := bufio.NewScanner(stderr)
	for log.Scan() && !strings.Contains(log.Text(), "serving") {
	}
	// The log names the first signal that the host catches.
	for _, signal := range []syscall.Signal{syscall.SIGHUP, syscall.SIGTERM} {
		if err := cmd.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
	}
	log.Scan()
	cause := log.Text()
	if err := cmd.Wait(); err != nil || !strings.Contains(cause, "terminated") {
		t.Errorf("ended with %v, after %q", err, cause)
	}
}
