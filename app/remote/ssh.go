package remote

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/actors/network/tunnel"
)

// exitTimeout is how long ssh may take to exit once its input has ended.
const exitTimeout = time.Second

var errNoSSH = errors.New("there is no ssh program on this computer; install OpenSSH")

// Start is a [Starter] that runs the system's ssh, so that it picks the same key and
// trusts the same hosts as when the player types ssh.
func (t Target) Start(mayPrompt bool, stderr io.Writer) (io.ReadWriteCloser, error) {
	// Of a repeated -o the first counts, and of other options the last.
	args := slices.Concat([]string{"-o", "RemoteCommand=none", "-o", "ClearAllForwardings=yes", "-o", "ControlMaster=no"}, t.Options, []string{"-T"})
	if !mayPrompt {
		args = append(args, "-S", "none") // a shared connection may be the one that has died
	}
	ctx, cancel := context.WithCancel(context.Background())
	cmd := exec.CommandContext(ctx, "ssh", append(args, "--", t.Destination, tunnel.Command())...)
	cmd.Stderr, cmd.WaitDelay = stderr, exitTimeout
	if !mayPrompt {
		cmd.Env, cmd.SysProcAttr = append(os.Environ(), "SSH_ASKPASS_REQUIRE=never"), withoutTerminal()
	}
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	cmd.Cancel = func() error { return stdin.Close() }
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		cancel()
		return nil, explainStart(err)
	}
	return &process{stdout, stdin, cmd, cancel}, nil
}

// Run runs the command line as it is, for a command that draws no screen.
func (t Target) Run(ctx context.Context) error {
	cmd := exec.CommandContext(ctx, "ssh", slices.Concat(t.Options, []string{"-T", "--", t.Destination}, t.Command)...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return explainStart(cmd.Run())
}

func explainStart(err error) error {
	if errors.Is(err, exec.ErrNotFound) {
		return errNoSSH
	}
	return err
}

// process is the standard input and output of a running ssh.
type process struct {
	io.Reader
	io.Writer
	cmd    *exec.Cmd
	cancel context.CancelFunc
}

func (p *process) Close() error {
	p.cancel()
	return p.cmd.Wait()
}
