package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/lolgrid/lolgrid/app/store"
)

func newBackup() *cobra.Command {
	return dataCommand("backup", "Copy a host's database and key to one file, even while it runs", store.Backup)
}

func newRestore() *cobra.Command {
	return dataCommand("restore", "Unpack a backup into an empty data folder",
		func(ctx context.Context, dir, file string) error { return store.Restore(ctx, file, dir) })
}

func dataCommand(name, short string, do func(ctx context.Context, dir, file string) error) *cobra.Command {
	var dir string
	cmd := &cobra.Command{
		Use: name + " FILE", Short: short, Args: arguments,
		Example: "  lolgrid " + name + " lolgrid.backup --data /var/lib/lolgrid",
		RunE:    func(cmd *cobra.Command, args []string) error { return do(cmd.Context(), dir, args[0]) },
	}
	dataFlag(cmd.Flags(), &dir)
	return cmd
}
