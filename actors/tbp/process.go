package tbp

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	"github.com/anmitsu/go-shlex"
)

// exitLimit is how long a program may take to end once its pipes are closed.
const exitLimit = time.Second

// Process is a running program, read and written through its standard output and input.
type Process struct {
	stdin  io.WriteCloser
	stdout io.ReadCloser
	end    func() *os.ProcessState
}

// StartProcess splits a command into words as a shell would, and runs it without a shell.
func StartProcess(command string, stderr io.Writer) (*Process, error) {
	words, err := shlex.Split(filepath.ToSlash(command), true) // on Windows, a backslash is no escape
	if err != nil {
		return nil, err
	}
	if len(words) == 0 {
		return nil, errors.New("the command is empty")
	}
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Stderr, cmd.WaitDelay = stderr, exitLimit
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &Process{stdin, stdout, sync.OnceValue(func() *os.ProcessState {
		stdin.Close()
		stdout.Close()
		kill := time.AfterFunc(exitLimit, func() { _ = cmd.Process.Kill() })
		defer kill.Stop()
		_ = cmd.Wait() // the state says how it ended
		return cmd.ProcessState
	})}, nil
}

func (p *Process) Read(b []byte) (int, error) {
	n, err := p.stdout.Read(b)
	return n, p.explain(err)
}

func (p *Process) Write(b []byte) (int, error) {
	n, err := p.stdin.Write(b)
	return n, p.explain(err)
}

// explain turns a broken pipe into how the program ended.
func (p *Process) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("it ended (%v)", p.end())
}

// Close ends the program, by force if it has to. It may be called again, and from any goroutine.
func (p *Process) Close() error {
	p.end()
	return nil
}

// CPUTime ends the program, and returns the CPU time that it used.
func (p *Process) CPUTime() time.Duration { return p.end().UserTime() + p.end().SystemTime() }
