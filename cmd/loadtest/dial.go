package main

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"
)

const dialsAtOnce = 50

// measureDial times each player from dialling to the first screen.
func measureDial(ctx context.Context, c config) (result, error) {
	echo, err := startEcho(ctx)
	if err != nil {
		return nil, err
	}
	baseline, err := dialAll(ctx, echo.ssh, c.players)
	echo.close()
	if err != nil {
		return nil, fmt.Errorf("echo server: %w", err)
	}
	host, err := startHost(ctx, c)
	if err != nil {
		return nil, err
	}
	defer host.close()
	d, err := dialAll(ctx, host.ssh, c.players)
	if err != nil {
		return nil, err
	}
	return append(d.percentiles(), d.ratiosTo(baseline)...), nil
}

func dialAll(ctx context.Context, address string, players int) (delays, error) {
	d := make(delays, players)
	dialling, ctx := errgroup.WithContext(ctx) // everybody stays until the last is in
	dialling.SetLimit(dialsAtOnce)
	for i := range d {
		dialling.Go(func() error {
			began := time.Now()
			t, err := connect(ctx, address, "", usualWindow)
			if err != nil {
				return err
			}
			err = awaitMenu(t)
			d[i] = time.Since(began)
			return err
		})
	}
	return d, dialling.Wait()
}
