package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lolgrid/lolgrid/actors/tbp"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/bot"
)

func newTBP() *cobra.Command {
	level, rules := bot.MaxLevel, engine.Modern2.String()
	cmd := &cobra.Command{
		Use:   "tbp",
		Short: "Be a bot for another program",
		Long:  "Be a bot for another program, by the Tetris Bot Protocol on standard input and output.",
		Args:  arguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			mode, ok := engine.ModeByName(rules)
			if !ok {
				return fmt.Errorf("there are no rules %q: type --rules modern, classic or cheese", rules)
			}
			if err := checkLevel(level); err != nil {
				return err
			}
			// A read of standard input cannot be cancelled, so an interrupt leaves it to end with the process.
			done := make(chan error, 1)
			go func() { done <- tbp.Serve(cmd.InOrStdin(), cmd.OutOrStdout(), level, mode.Rules(), buildVersion()) }()
			select {
			case err := <-done:
				return err
			case <-cmd.Context().Done():
				return nil
			}
		},
	}
	cmd.Flags().IntVar((*int)(&level), "level", int(level), levelUsage)
	cmd.Flags().StringVar(&rules, "rules", rules, "what to play for: modern, classic or cheese")
	return cmd
}
