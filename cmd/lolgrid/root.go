package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/adrg/xdg"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lolgrid/lolgrid/app"
)

var (
	configDir = filepath.Join(xdg.ConfigHome, "lolgrid")
	dataDir   = filepath.Join(xdg.DataHome, "lolgrid")
)

func newRoot() *cobra.Command {
	client := newClient()
	root := client.command("lolgrid", "Multiplayer falling blocks in the terminal", app.Menu)
	root.Long = "Multiplayer falling blocks in the terminal. Players form a ring: you attack\n" +
		"starboard, defend against larboard, and the last one standing wins.\n\n" +
		"With no command, lolgrid opens its menu. Every flag is also a variable:\n" +
		"--public-host is LOLGRID_PUBLIC_HOST."
	root.Example = `  lolgrid                               the menu; Enter plays three bots
  lolgrid sprint                        40 lines against the clock
  lolgrid serve                         host a lobby, and the game over ssh
  lolgrid ssh -p 2222 example.org       play on that host, with no lag`
	root.Version = buildVersion()
	root.SilenceErrors, root.SilenceUsage, root.DisableAutoGenTag = true, true, true
	root.PersistentPreRunE = readEnvironment
	root.SuggestionsMinimumDistance = 2
	root.Args = rejectUnknownCommand
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; type %s --help for the flags", err, cmd.CommandPath())
	})
	addressFlags(root.Flags(), &client.Host)

	root.AddCommand(
		client.command("bots", "Play against bots", app.Bots),
		client.sshCommand(), client.joinCommand(), client.replayCommand(),
		newServe(), newBot(), newTBP(), newBackup(), newRestore(), newManuals(),
	)
	root.AddCommand(client.modeCommands()...)
	return root
}

// readEnvironment gives each flag that was not typed the value of its environment variable.
// Cobra's own --help and --version have none.
func readEnvironment(cmd *cobra.Command, _ []string) (err error) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		name := "LOLGRID_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		if value, set := os.LookupEnv(name); set && !flag.Changed && flag.Annotations[cobra.FlagSetByCobraAnnotation] == nil {
			if bad := cmd.Flags().Set(flag.Name, value); bad != nil {
				err = cmp.Or(err, fmt.Errorf("%s: %w", name, bad))
			}
		}
	})
	return err
}

func rejectUnknownCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	guess := append(cmd.SuggestionsFor(args[0]), "--help")[0]
	return fmt.Errorf("unknown command %q; try lolgrid %s", args[0], guess)
}

// arguments requires as many arguments as the command's usage line shows.
func arguments(cmd *cobra.Command, args []string) error {
	if want := len(strings.Fields(cmd.Use)) - 1; len(args) != want {
		return fmt.Errorf("type lolgrid %s", cmd.Use)
	}
	return nil
}
