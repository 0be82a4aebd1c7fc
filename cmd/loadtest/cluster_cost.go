package main

import (
	"context"
	"errors"
	"slices"
	"time"
)

// shortGame makes results many, for they are what the database works for.
const shortGame = 20 * time.Second

// clusterCost measures what refereed rings of four cost several hosts and their database.
// The players of a ring are spread over the hosts, which is the dearest way.
type clusterCost struct {
	hosts      int
	gameLength time.Duration
}

func (cc clusterCost) measure(ctx context.Context, c config) (result, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	cluster, err := startCluster(ctx, c.binary, cc.hosts)
	if err != nil {
		return nil, err
	}
	defer cluster.close()
	if _, err := query[struct{}](ctx, cluster.database, `CREATE EXTENSION pg_stat_statements`); err != nil {
		return nil, err
	}
	baseMemory, err := cluster.memory()
	if err != nil {
		return nil, err
	}
	const seats = 4
	load := tunnelRoom{seats: seats}.start(ctx, c.players, func(i int, p *tunnelPlayer) string {
		p.gameLength = cc.gameLength
		return cluster.hosts[(i+i/seats)%cc.hosts].ssh // each host opens its share of the rooms
	})
	defer load.stop()
	if err := load.warmUp(); err != nil {
		return nil, err
	}
	before, beforeErr := cluster.use(ctx)
	timed, playErr := load.play(c.duration)
	after, afterErr := cluster.use(ctx)
	memory, memoryErr := cluster.memory()
	if err := errors.Join(beforeErr, playErr, afterErr, memoryErr); err != nil {
		return nil, err
	}
	players, seconds := float64(load.players), after.at.Sub(before.at).Seconds()
	spent := cost{100 * (after.hostCPU - before.hostCPU) / seconds / players, (memory - baseMemory) / players}
	return slices.Concat(timed.summary(), spent.summary(), result{
		{100 * (after.CPU - before.CPU) / seconds, "database-cpu%"},
		{(after.Statements - before.Statements) / seconds, "statements/s"},
		{(after.WALBytes - before.WALBytes) / seconds, "WAL-B/s"},
		{(after.Games - before.Games) / seconds, "games/s"},
	}), nil
}

type clusterUse struct {
	databaseUse
	at      time.Time
	hostCPU float64 // seconds, of all hosts
}

func (c *cluster) use(ctx context.Context) (use clusterUse, err error) {
	use.databaseUse, err = c.database.use(ctx)
	use.at = time.Now()
	for _, h := range c.hosts {
		used, hostErr := h.resources()
		use.hostCPU, err = use.hostCPU+used.cpu, errors.Join(err, hostErr)
	}
	return use, err
}

func (c *cluster) memory() (total float64, err error) {
	for _, h := range c.hosts {
		memory, hostErr := h.steadyMemory()
		total, err = total+memory, errors.Join(err, hostErr)
	}
	return total, err
}
