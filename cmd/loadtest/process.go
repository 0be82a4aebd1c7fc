package main

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"time"

	"github.com/prometheus/procfs"
)

const (
	timeout  = time.Minute // for anything that is not being measured
	mebibyte = 1 << 20
)

// process is a child process that lives in a temporary folder, which is also its home.
type process struct{ *exec.Cmd }

// newProcess does not start the process. It inherits no variable but PATH, so that it
// cannot reach the settings or the database of the person who runs the test.
func newProcess(ctx context.Context, binary string, args ...string) (process, error) {
	home, err := os.MkdirTemp("", "lolgrid-loadtest")
	if err != nil {
		return process{}, err
	}
	cmd := exec.CommandContext(ctx, binary, args...)
	cmd.Dir, cmd.Env = home, []string{"HOME=" + home, "TERM=" + terminalType, "PATH=" + os.Getenv("PATH")}
	return process{cmd}, nil
}

// close kills the process if it runs, and removes its folder.
func (p process) close() {
	if p.Process != nil {
		_ = p.Process.Kill()
		_ = p.Wait()
	}
	_ = os.RemoveAll(p.Dir)
}

// exited reports whether the process has ended and only waits to be reaped.
func (p process) exited() bool {
	proc, err := procfs.NewProc(p.Process.Pid)
	if err != nil {
		return true
	}
	stat, err := proc.Stat()
	return err != nil || stat.State == "Z"
}

// resources are what a process had used at one moment.
type resources struct {
	at     time.Time
	cpu    float64 // seconds, in steps of 0.01, with the kernel's share
	memory float64 // resident MiB, without the pages of the program's file
}

func (p process) resources() (resources, error) {
	proc, err := procfs.NewProc(p.Process.Pid)
	if err != nil {
		return resources{}, err
	}
	stat, statErr := proc.Stat()
	status, statusErr := proc.NewStatus()
	return resources{time.Now(), stat.CPUTime(), float64(status.RssAnon) / mebibyte}, errors.Join(statErr, statusErr)
}

// cpuSince is in per cent of one core.
func (r resources) cpuSince(earlier resources) float64 {
	return 100 * (r.cpu - earlier.cpu) / r.at.Sub(earlier.at).Seconds()
}

// sleep reports whether the whole time passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
