package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/lolgrid/lolgrid/actors/headless"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/actors/tbp"
	"github.com/lolgrid/lolgrid/engine/bot"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/ring"
)

const maxPPS = 100 // any faster, and the boards would exceed a neighbour's rate limit

var levelUsage = fmt.Sprintf("from %d, a beginner, to %d", bot.MinLevel, bot.MaxLevel)

func newBot() *cobra.Command {
	config, count, command := headless.Config{Name: proto.BotMark + "rex"}, 1, ""
	cmd := &cobra.Command{
		Use:   "bot HOST[:PORT]",
		Short: "Send bots to a lobby",
		Long:  "Send bots to a lobby. Each prints a line of JSON for each game that it plays.",
		Example: `  lolgrid bot localhost --count 3 --level 2
  lolgrid bot localhost --count 4 --start-at 4 --games 1
  lolgrid bot localhost --engine './cold-clear-2' --pps 2`,
		Args: arguments,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			config.Lobby, err = network.WithPort(args[0], proto.DefaultPort)
			if err != nil {
				return err
			}
			if err := checkBots(config, count); err != nil {
				return err
			}
			config.AutoRename, config.Room = !cmd.Flags().Changed("name"), proto.Clean(config.Room)
			config.Done = printResults(cmd.OutOrStdout(), cmd.ErrOrStderr())
			bots, ctx := errgroup.WithContext(cmd.Context())
			for number := 1; number <= count; number++ {
				config := config
				if number > 1 {
					config.Name = config.Name.Numbered(number)
				}
				bots.Go(func() error {
					if cmd.Flags().Changed("engine") {
						return runEngine(ctx, config, command, cmd.ErrOrStderr())
					}
					return headless.Run(ctx, network.TCP{}, config)
				})
			}
			return bots.Wait()
		},
	}
	flags := cmd.Flags()
	flags.Var(nameFlag{&config.Name, proto.Name.Check}, "name", "the bot's name; further bots add a number")
	flags.IntVar(&count, "count", count, "how many bots")
	flags.IntVar((*int)(&config.Level), "level", 4, levelUsage)
	flags.StringVar(&command, "engine", "", "a Tetris Bot Protocol program that chooses the moves; --level then sets only the pace")
	flags.Float64Var(&config.PPS, "pps", 0, "pieces a second (default: the level's own pace)")
	flags.IntVar(&config.StartAt, "start-at", 2, "as master, start once so many players are in")
	flags.IntVar(&config.Games, "games", 0, "leave after so many games (default: never)")
	flags.StringVar(&config.Room, "room", "", "a room's name, or a private room's code")
	flags.Uint16Var(&config.Port, "port", 0, "the port that neighbours call (default: a fresh one for each game)")
	return cmd
}

func checkBots(config headless.Config, count int) error {
	switch {
	case config.PPS != 0 && !(config.PPS >= 0.01 && config.PPS <= maxPPS):
		return fmt.Errorf("type a --pps from 0.01 to %d", maxPPS)
	case count < 1 || config.StartAt < 1 || config.Games < 0:
		return errors.New("type a --count, --start-at and --games of 1 or more")
	case count > 1 && config.Port != 0:
		return errors.New("bots cannot share a port: leave out --port or --count")
	}
	return checkLevel(config.Level)
}

func checkLevel(level bot.Level) error {
	if level < bot.MinLevel || level > bot.MaxLevel {
		return fmt.Errorf("type a --level from %d to %d", bot.MinLevel, bot.MaxLevel)
	}
	return nil
}

// runEngine plays with another program's moves. If that fails, the player leaves and the ring plays on.
func runEngine(ctx context.Context, config headless.Config, command string, stderr io.Writer) error {
	process, err := tbp.StartProcess(command, stderr)
	if err != nil {
		return fmt.Errorf("cannot start the engine %q: %w", command, err)
	}
	client, err := tbp.Connect(ctx, process)
	failed := func(err error) error {
		if err != nil && ctx.Err() == nil { // an interrupt is no failure of the engine
			return fmt.Errorf("the engine %q failed: %w", command, err)
		}
		return nil
	}
	if err != nil {
		return failed(err)
	}
	defer client.Close()
	// The engine gets half of a piece's time, and at most a quarter of a second.
	client.ThinkTime = time.Duration(min(0.5/config.Level.Pace(config.PPS), 0.25) * float64(time.Second))
	chooser := tbp.NewChooser(client)
	config.Chooser = chooser

	playing, stop := context.WithCancel(ctx)
	var both errgroup.Group
	both.Go(func() error {
		defer stop()
		return failed(chooser.Run(playing))
	})
	both.Go(func() error {
		defer stop()
		return headless.Run(playing, network.TCP{}, config)
	})
	return both.Wait()
}

func printResults(out, warnings io.Writer) func(headless.Result) {
	var printing sync.Mutex
	return func(result headless.Result) {
		printing.Lock()
		defer printing.Unlock()
		_ = json.NewEncoder(out).Encode(result) // bots play on if nobody reads
		if result.Outcome == ring.Blocked || result.Outcome == ring.NoContest {
			fmt.Fprintf(warnings, "lolgrid: nobody called %s, so its port seems blocked: open one, and name it with --port\n", result.Name)
		}
	}
}
