// Command lolgrid is multiplayer falling blocks in the terminal: the game, its
// bots and its host.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/lolgrid/lolgrid/proto"
)

// version is set by a release build.
var version string

// stopSignals ask for a clean stop, with the terminal restored.
var stopSignals = []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT}

func init() {
	// nohup starts a program with SIGHUP ignored, and catching it would undo that.
	if !signal.Ignored(syscall.SIGHUP) {
		stopSignals = append(stopSignals, syscall.SIGHUP)
	}
	// Otherwise cobra refuses to run after a double click on Windows.
	cobra.MousetrapHelpText = ""
}

// exitStatus is the error of a command that has already said what went wrong.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

func main() { os.Exit(run()) }

// run is apart from main so that its deferred calls come before the exit.
func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), stopSignals...)
	defer stop()
	// A second signal is not caught here, so that it ends whatever is stuck.
	context.AfterFunc(ctx, stop)
	if err := newRoot().ExecuteContext(ctx); err != nil {
		if status, ok := errors.AsType[exitStatus](err); ok {
			return int(status)
		}
		fmt.Fprintln(os.Stderr, "lolgrid:", proto.Clean(err.Error()))
		return 1
	}
	return 0
}

// buildVersion is the release's version, or else the one that go install recorded.
func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
