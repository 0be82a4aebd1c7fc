package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"slices"
	"syscall"
	"time"
)

const (
	// absence outlasts a host's lease, and the wait after it in which nobody takes its rooms.
	absence = 30 * time.Second
	// recoveryTime is enough for the game under way and two more.
	recoveryTime = 2 * time.Minute

	ringSeats = 4
)

// A fault happens to a cluster while people play.
type fault struct {
	name   string
	abrupt bool // games may be void, and rooms may lose their scores
	cause  func(context.Context, *cluster, config) error
}

var faults = []fault{
	{"none", false, func(context.Context, *cluster, config) error { return nil }},
	{"sigterm", false, func(ctx context.Context, c *cluster, config config) error {
		return c.hosts[0].replace(ctx, config.binary)
	}},
	{"kill", true, func(ctx context.Context, c *cluster, config config) error {
		died := time.Now()
		c.hosts[1].close()
		slow := checkRejoin(ctx, c.balancer.lobby, (config.players+ringSeats-1)/ringSeats, died)
		sleep(ctx, time.Until(died.Add(absence)))
		return cmp.Or(c.hosts[1].launch(ctx, config.binary), slow)
	}},
	{"database-restart", false, func(_ context.Context, c *cluster, _ config) error { return c.database.restart() }},
	{"database-outage", false, func(ctx context.Context, c *cluster, _ config) error {
		err := c.database.stop()
		sleep(ctx, time.Minute)
		return errors.Join(err, c.database.start())
	}},
	{"freeze", true, func(ctx context.Context, c *cluster, _ config) error {
		err := c.hosts[2].Process.Signal(freezeSignal)
		sleep(ctx, absence)
		return errors.Join(err, c.hosts[2].Process.Signal(thawSignal))
	}},
	// Unlike a frozen host, this one keeps its players, who go on asking for games. Another
	// host's players are then made to join its rooms afresh, which takes them over.
	{"cut-off", true, func(ctx context.Context, c *cluster, config config) error {
		c.hosts[0].toDatabase.cut.Lock()
		defer c.hosts[0].toDatabase.cut.Unlock()
		sleep(ctx, absence)
		err := c.hosts[1].launch(ctx, config.binary)
		sleep(ctx, absence)
		return err
	}},
	{"upgrade", false, func(ctx context.Context, c *cluster, config config) error {
		for _, h := range c.hosts {
			if err := h.replace(ctx, cmp.Or(config.upgrade, config.binary)); err != nil {
				return err
			}
			sleep(ctx, 3*time.Second) // for the balancer to notice
		}
		return nil
	}},
}

// replace lets a host shut down, and starts a binary in its place.
func (h *clusterHost) replace(ctx context.Context, binary string) error {
	if err := errors.Join(h.Process.Signal(syscall.SIGTERM), h.Wait()); err != nil {
		return fmt.Errorf("shutting down host %s: %w", h.name, err)
	}
	return h.launch(ctx, binary)
}

// testFaults plays rings of four through HAProxy on three hosts, and goes through the faults.
// After each, every room must play a game with all its players again.
func testFaults(ctx context.Context, c config) (result, error) {
	chosen, err := chooseFaults(c.faults)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	cluster, err := startCluster(ctx, c.binary, 3, "--trusted-proxy", "127.0.0.1")
	if err != nil {
		return nil, err
	}
	defer cluster.close()
	if err := cluster.startBalancer(ctx); err != nil {
		return nil, err
	}
	seen := newJournal()
	load := tunnelRoom{seats: ringSeats}.start(ctx, c.players, func(_ int, p *tunnelPlayer) string {
		// Two are enough, so that a room that has split plays in both halves.
		p.seats, p.gameLength, p.retries, p.observe = 2, shortGame/2, true, seen.observer(p)
		return cluster.balancer.ssh
	})
	defer load.stop()

	var failures []error
	for _, f := range chosen {
		log.Printf("%s fault: %s", time.Now().Format(time.TimeOnly), f.name)
		seen.begin(f)
		if err := f.cause(ctx, cluster, c); errors.Is(err, errSlowRejoin) {
			failures = append(failures, fmt.Errorf("%s: %w", f.name, err))
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", f.name, err)
		}
		err := errors.Join(awaitRecovery(load, seen), cluster.awaitSaves(ctx))
		seen.logPhase()
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", f.name, err))
			break
		}
	}
	sleep(ctx, savingTime)
	seen.ended = time.Now()
	failures = append(failures, cluster.awaitSaves(ctx))
	load.stop()
	stored, err := readStored(ctx, cluster.database)
	if err != nil {
		return nil, err
	}
	failures = append(failures, seen.check(stored))
	return slices.Concat(result{{float64(load.players), "players"}}, seen.summary(stored)), errors.Join(failures...)
}

func chooseFaults(names []string) ([]fault, error) {
	if len(names) == 0 {
		return faults, nil
	}
	chosen := faults[:1:1]
	for _, name := range names {
		at := slices.IndexFunc(faults, func(f fault) bool { return f.name == name })
		if at < 0 {
			return nil, fmt.Errorf("there is no fault called %q; see loadtest -help", name)
		}
		if at > 0 {
			chosen = append(chosen, faults[at])
		}
	}
	return chosen, nil
}

// awaitSaves waits until each host has had no result waiting for the database. Rooms that
// start together end together, and a kill would lose that queue in the wrong phase.
func (c *cluster) awaitSaves(ctx context.Context) error {
	since, longest := time.Now(), 0.0
	for _, h := range c.hosts {
		for {
			metrics, err := h.scrape()
			if err != nil {
				return err
			}
			if metrics[unsavedGames] == 0 {
				break
			}
			longest = max(longest, metrics[unsavedGames])
			if time.Since(since) > recoveryTime || !sleep(ctx, 250*time.Millisecond) {
				return fmt.Errorf("host %s still has %.0f games to save", h.name, metrics[unsavedGames])
			}
		}
	}
	log.Printf("  up to %.0f results waited on a host, and were saved %.0f s later", longest, time.Since(since).Seconds())
	return nil
}

func awaitRecovery(load *tunnelLoad, seen *journal) error {
	for since := time.Now(); ; {
		playing := seen.fullRoomsSince(since, ringSeats)
		var waiting []string
		for i := range load.stopwatches {
			if !playing[roomName(i)] {
				waiting = append(waiting, roomName(i))
			}
		}
		switch {
		case len(waiting) == 0:
			log.Printf("  every room had begun a full game %.0f s later", time.Since(since).Seconds())
			return nil
		case time.Since(since) > recoveryTime:
			return fmt.Errorf("%d rooms, such as %s, had no game with all their players in %v", len(waiting), waiting[0], recoveryTime)
		case !sleep(load.ctx, time.Second):
			return errors.Join(load.running.Wait(), load.ctx.Err())
		}
	}
}
