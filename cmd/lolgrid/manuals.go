package main

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
)

// newManuals is the hidden command that writes a release's man pages and shell completions.
func newManuals() *cobra.Command {
	return &cobra.Command{
		Use: "manuals DIR", Short: "Write man pages and shell completions", Hidden: true, Args: arguments,
		RunE: func(_ *cobra.Command, args []string) error {
			root := newRoot()
			man, completions := filepath.Join(args[0], "man"), filepath.Join(args[0], "completions")
			return errors.Join(
				os.MkdirAll(man, 0o755), os.MkdirAll(completions, 0o755),
				doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "lolgrid", Manual: "lolgrid manual"}, man),
				root.GenBashCompletionFileV2(filepath.Join(completions, "lolgrid.bash"), true),
				root.GenFishCompletionFile(filepath.Join(completions, "lolgrid.fish"), true),
				root.GenZshCompletionFile(filepath.Join(completions, "_lolgrid")),
			)
		},
	}
}
