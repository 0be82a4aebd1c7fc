package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

var errNoKeys = errors.New("every game ended before a key was pressed")

// terminalPlayer is a role at a terminal.
type terminalPlayer struct {
	role
	*terminal
}

// playFigures are what one mix measured on one server.
type playFigures struct {
	keys    delays
	cost    cost
	traffic float64 // bytes a second to each player
}

func (m mix) measure(ctx context.Context, c config) (result, error) {
	return m.measureWith(ctx, c, connect)
}

// measureWith plays the mix on a host, just after as many players have used the echo server.
func (m mix) measureWith(ctx context.Context, c config, connect connector) (result, error) {
	groups := (c.players + len(m) - 1) / len(m)
	players := groups * len(m)
	echo, err := startEcho(ctx)
	if err != nil {
		return nil, err
	}
	baseline, err := mix{echoClient}.play(ctx, connect, echo, players, c.duration)
	echo.close()
	if err != nil {
		return nil, fmt.Errorf("echo server: %w", err)
	}
	host, err := startHost(ctx, c)
	if err != nil {
		return nil, err
	}
	defer host.close()
	f, err := m.play(ctx, connect, host, groups, c.duration)
	if err != nil {
		return nil, err
	}
	return slices.Concat(
		result{{float64(players), "players"}}, f.keys.summary(), f.keys.ratiosTo(baseline.keys), f.cost.summary(),
		result{{f.traffic, "B/s/player"}, {baseline.keys.percentile(50), "echo-p50-ms"}, {baseline.cost.cpu, "echo-cpu%/player"}},
	), nil
}

func (m mix) play(ctx context.Context, connect connector, s *server, groups int, duration time.Duration) (f playFigures, err error) {
	ctx, disconnect := context.WithCancel(ctx)
	defer disconnect()
	baseMemory, err := s.steadyMemory()
	if err != nil {
		return f, err
	}
	players, err := m.connect(ctx, connect, s.ssh, groups)
	if err != nil {
		return f, err
	}
	runtime.GC() // now, and not while keys are timed
	if err := startAll(ctx, players); err != nil {
		return f, err
	}
	f.cost, err = s.costOf(len(players), baseMemory, func() {
		received, began := bytesReceived(players), time.Now()
		f.keys = playAll(ctx, players, duration)
		f.traffic = float64(bytesReceived(players)-received) / float64(len(players)) / time.Since(began).Seconds()
	})
	if err == nil && len(f.keys) == 0 {
		err = errNoKeys
	}
	return f, err
}

// connect brings each group's players in one by one, so that the first is its master.
func (m mix) connect(ctx context.Context, connect connector, address string, groups int) ([]terminalPlayer, error) {
	players := make([]terminalPlayer, groups*len(m))
	connecting, failed := errgroup.WithContext(ctx)
	connecting.SetLimit(8)
	for group := 0; group < groups && failed.Err() == nil; group++ {
		connecting.Go(func() error {
			for i, r := range m {
				t, err := connect(ctx, address, r.commandLine(group), r.window())
				if err == nil && r.inRoom() {
					err = t.await(roomShown)
				}
				if err != nil {
					return err
				}
				players[group*len(m)+i] = terminalPlayer{r, t}
			}
			return nil
		})
	}
	return players, errors.Join(connecting.Wait(), ctx.Err())
}

// startAll spreads the starts over a second, so that the games' gravity is out of step.
func startAll(ctx context.Context, players []terminalPlayer) error {
	var starting errgroup.Group
	for _, p := range players {
		starting.Go(func() error {
			sleep(ctx, rand.N(time.Second))
			return p.start(p.terminal)
		})
	}
	return starting.Wait()
}

// playAll returns early if every game ends, so that idle time does not lower the CPU figure.
func playAll(ctx context.Context, players []terminalPlayer, duration time.Duration) delays {
	keys := make([]delays, len(players))
	var playing sync.WaitGroup
	for i, p := range players {
		if len(p.script) > 0 {
			playing.Go(func() {
				ctx, cancel := context.WithTimeout(ctx, min(duration, cmp.Or(p.lasts, duration)))
				defer cancel()
				keys[i] = p.play(ctx, p.script)
			})
		}
	}
	playing.Wait()
	return slices.Concat(keys...)
}

func bytesReceived(players []terminalPlayer) (total int) {
	for _, p := range players {
		total += p.bytesReceived()
	}
	return total
}
