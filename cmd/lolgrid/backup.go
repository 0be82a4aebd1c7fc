package main

import (
	"github.com/spf13/cobra"

	"github.com/lolgrid/lolgrid/app/store"
)

func newBackup() *cobra.Command {
	var dir string
	cmd := &cobra.Command{
		Use: "backup FILE", Short: "Copy a host's database and key to one file, even while it runs", Args: arguments,
		Example: "  lolgrid backup lolgrid.backup --data /var/lib/lolgrid",
		RunE:    func(cmd *cobra.Command, args []string) error { return store.Backup(cmd.Context(), dir, args[0]) },
	}
	dataFlag(cmd.Flags(), &dir)
	return cmd
}

func newRestore() *cobra.Command {
	var dir, database string
	cmd := &cobra.Command{
		Use: "restore FILE", Short: "Unpack a backup into an empty data folder or database", Args: arguments,
		Example: `  lolgrid restore lolgrid.backup --data /var/lib/lolgrid
  lolgrid restore lolgrid.backup --database postgres://lolgrid@db.example.org/lolgrid`,
		PersistentPreRunE: chooseStorage,
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("database") {
				return store.RestoreToPostgres(cmd.Context(), args[0], database)
			}
			return store.Restore(cmd.Context(), args[0], dir)
		},
	}
	dataFlag(cmd.Flags(), &dir)
	cmd.Flags().StringVar(&database, "database", "", "restore into the PostgreSQL database at this `URL`")
	return cmd
}
