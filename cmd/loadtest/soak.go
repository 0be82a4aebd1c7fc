package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	playersPerRoom = 8
	longestVisit   = 40 * time.Second
	longestStall   = time.Minute     // the host drops about half of these
	cleanupTime    = 3 * time.Minute // for the host to forget a player who vanished
	// The runtime keeps a record of each goroutine that it ever needed at once.
	heapSlack = 12 * mebibyte
)

// soak has players come, play or watch, and then quit, stall or vanish. The host
// must save every game, return to its first size, and shut down cleanly.
func soak(ctx context.Context, c config) (result, error) {
	host, err := startHost(ctx, c, "GOGC=80") // without ballast, which would look like a leak
	if err != nil {
		return nil, err
	}
	defer host.close()
	before, err := host.scrape()
	if err != nil {
		return nil, err
	}

	var visits atomic.Int64
	end := time.Now().Add(c.duration)
	players, playing := errgroup.WithContext(ctx)
	for range c.players {
		players.Go(func() error {
			for time.Now().Before(end) {
				if err := visit(playing, host.ssh, rand.N(1+c.players/playersPerRoom)); err != nil {
					return err
				}
				visits.Add(1)
			}
			return nil
		})
	}
	if err := players.Wait(); err != nil {
		return nil, err
	}

	after, err := awaitCleanup(ctx, host, before)
	if err != nil {
		return nil, err
	}
	if failed := after["lolgrid_failed_saves_total"] + after["lolgrid_failed_replays_total"]; failed > 0 {
		return nil, fmt.Errorf("the host failed to save %.0f games or replays", failed)
	}
	if err := errors.Join(host.Process.Signal(syscall.SIGTERM), host.Wait()); err != nil {
		return nil, fmt.Errorf("shutting down: %w", err)
	}
	return result{
		{float64(visits.Load()), "visits"},
		{after["lolgrid_games_finished_total"], "games"},
		{(after[heapBytes] - before[heapBytes]) / mebibyte, "heap-growth-MiB"},
	}, nil
}

// awaitCleanup relies on scraping to make garbage, so that the host collects what the players left.
func awaitCleanup(ctx context.Context, host *server, before map[string]float64) (map[string]float64, error) {
	ctx, cancel := context.WithTimeout(ctx, cleanupTime)
	defer cancel()
	for {
		now, err := host.scrape()
		if err != nil || now[goroutines] <= before[goroutines] && now[heapBytes] <= before[heapBytes]+heapSlack {
			return now, err
		}
		if !sleep(ctx, 10*time.Millisecond) {
			return nil, fmt.Errorf("the host leaks: goroutines went from %.0f to %.0f, and the heap from %.0f to %.0f bytes",
				before[goroutines], now[goroutines], before[heapBytes], now[heapBytes])
		}
	}
}

// visit is one player's stay, in a random role.
func visit(ctx context.Context, address string, room int) error {
	ctx, disconnect := context.WithCancel(ctx)
	defer disconnect()
	tcp, err := dial(ctx, address)
	if err != nil {
		return err
	}
	conn := &stallingConn{Conn: tcp}
	roles := []role{sprinter, botsPlayer, member, member, member, watcher, browser}
	r := roles[rand.N(len(roles))]
	t, err := openTerminal(conn, r.commandLine(room), r.window())
	if err != nil {
		return err
	}
	if err := stay(ctx, r, t); err != nil {
		return err
	}
	switch rand.N(4) {
	case 0:
		conn.stall(ctx, rand.N(longestStall))
	case 1:
		t.press(ctrlC)
	}
	return nil
}

func stay(ctx context.Context, r role, t *terminal) error {
	var err error
	if r.inRoom() {
		err = t.await(roomShown) // a game may be running, so no piece is certain
	} else {
		err = r.start(t)
	}
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, rand.N(longestVisit))
	defer cancel()
	if r.command == member.command {
		// Only the master is obeyed, and any player may become the master.
		t.send("/bot 1" + enter)
		for !t.saw(pieceInPlay) && sleep(ctx, time.Second) {
			t.send(enter)
		}
	}
	if len(r.script) > 0 {
		t.play(ctx, r.script)
	}
	<-ctx.Done()
	return nil
}

// stallingConn is a connection that can stop reading for a while, like a frozen client.
type stallingConn struct {
	net.Conn
	stalled sync.Mutex
}

func (c *stallingConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	c.stalled.Lock()
	defer c.stalled.Unlock()
	return n, err
}

func (c *stallingConn) stall(ctx context.Context, d time.Duration) {
	c.stalled.Lock()
	defer c.stalled.Unlock()
	sleep(ctx, d)
}
