package main

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"
)

// roundTrip is how far a distant player is from the host.
const roundTrip = 150 * time.Millisecond

// measureDistance plays three sprints at once: by lolgrid ssh and by plain ssh through
// a slow relay, and with no host. The host referees the first, and ranks the first two.
func measureDistance(ctx context.Context, c config) (result, error) {
	ctx, disconnect := context.WithCancel(ctx)
	defer disconnect()
	host, err := startHost(ctx, c)
	if err != nil {
		return nil, err
	}
	defer host.close()
	relay, err := startRelay(ctx, host.ssh, roundTrip/2)
	if err != nil {
		return nil, err
	}
	p, err := newSSHProcess(ctx, c.binary, []string{"ssh"}, relay.address, sprinter.command)
	if err != nil {
		return nil, err
	}
	tunnelled, err := p.startInTerminal(usualWindow)
	if err != nil {
		return nil, err
	}
	defer tunnelled.close()
	plain, err := connect(ctx, relay.address, sprinter.command, usualWindow)
	if err != nil {
		return nil, err
	}
	local, err := startLocal(ctx, c.binary, pieceInPlay, sprinter.command)
	if err != nil {
		return nil, err
	}
	defer local.close()

	var keys [3]delays
	var playing errgroup.Group
	for i, t := range []*terminal{tunnelled.terminal, local.terminal, plain} {
		playing.Go(func() error {
			if err := awaitPiece(t); err != nil {
				return err
			}
			keys[i] = playAll(ctx, []terminalPlayer{{sprinter, t}}, c.duration)
			if len(keys[i]) == 0 {
				return errNoKeys
			}
			return nil
		})
	}
	if err := playing.Wait(); err != nil {
		return nil, err
	}
	return append(keys[0].summary(),
		figure{keys[0].percentile(50) / keys[1].percentile(50), "p50/local"},
		figure{keys[1].percentile(50), "local-p50-ms"}, figure{keys[2].percentile(50), "plain-p50-ms"},
	), nil
}
