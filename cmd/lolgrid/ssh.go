package main

import (
	"errors"
	"os/exec"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/host"
	"github.com/lolgrid/lolgrid/app/local"
	"github.com/lolgrid/lolgrid/app/remote"
)

func (c *client) sshCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "ssh [SSH OPTIONS] [USER@]HOST [COMMAND]",
		Short: "Play on a host with no lag, as the account that ssh reaches",
		Long: "Play on a host with no lag. The game runs on this computer, and counts on the\n" +
			"host. Your own ssh makes the connection, so its options, keys and ~/.ssh/config\n" +
			"apply, and any invitation works with \"lolgrid\" in front.",
		Example: `  lolgrid ssh -p 2222 example.org
  lolgrid ssh mia@example.org sprint
  lolgrid ssh -t example.org join attic`,
		DisableFlagParsing: true, DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if slices.Contains(args, "--help") || slices.Contains(args, "-h") {
				return cmd.Help()
			}
			target, err := remote.ParseArgs(args)
			if err != nil {
				return err
			}
			if host.IsQuery(target.Command) {
				err := target.Run(cmd.Context())
				if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
					return exitStatus(exit.ExitCode())
				}
				return err
			}
			opening, err := app.ParseOpening(target.Command)
			if err != nil {
				return err
			}
			return local.RunRemote(cmd.Context(), c.Profile, target, opening)
		},
	}
}
