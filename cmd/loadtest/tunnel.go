package main

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/lolgrid/lolgrid/proto"
)

// tunnelRoom is a room of players by lolgrid ssh, whose games the host referees.
type tunnelRoom struct{ seats, watchers int }

const namePrefix = "cat-"

// warmUp covers the countdowns, and the first pieces, which clear no lines.
const warmUp = 10 * time.Second

func (r tunnelRoom) measure(ctx context.Context, c config) (result, error) {
	host, err := startHost(ctx, c)
	if err != nil {
		return nil, err
	}
	defer host.close()
	baseMemory, err := host.steadyMemory()
	if err != nil {
		return nil, err
	}
	load := r.start(ctx, c.players, func(int, *tunnelPlayer) string { return host.ssh })
	defer load.stop()
	if err := load.warmUp(); err != nil {
		return nil, err
	}
	var timed timings
	var playErr error
	spent, err := host.costOf(load.players, baseMemory, func() { timed, playErr = load.play(c.duration) })
	if err := errors.Join(playErr, err); err != nil {
		return nil, err
	}
	return slices.Concat(result{{float64(load.players), "players"}}, timed.summary(), spent.summary()), nil
}

// tunnelLoad is rooms full of tunnel players. The first player who fails ends it.
type tunnelLoad struct {
	players     int
	stopwatches []stopwatch // one for each room
	ctx         context.Context
	cancel      context.CancelFunc
	running     *errgroup.Group
}

// start returns when everybody has connected. prepare may adjust each player, and gives the address to dial.
func (r tunnelRoom) start(ctx context.Context, players int, prepare func(i int, p *tunnelPlayer) string) *tunnelLoad {
	size := r.seats + r.watchers
	l := &tunnelLoad{stopwatches: make([]stopwatch, (players+size-1)/size)}
	l.players = len(l.stopwatches) * size
	ctx, l.cancel = context.WithCancel(ctx)
	l.running, l.ctx = errgroup.WithContext(ctx)

	var connecting errgroup.Group
	connecting.SetLimit(8)
	// Seat by seat, so that a room is open before its watchers come.
	for place := range size {
		for room := range l.stopwatches {
			i := room*size + place
			p := &tunnelPlayer{
				name: proto.Name(fmt.Sprintf("%s%05d", namePrefix, i)), key: newKey(), seats: r.seats,
				visit:   proto.Join{Intent: proto.Play, Room: roomName(room)},
				observe: (&roomObserver{stopwatch: &l.stopwatches[room]}).observe,
			}
			if place >= r.seats {
				p.visit.Intent = proto.Watch
			}
			connecting.Go(func() error {
				err := p.connect(l.ctx, prepare(i, p))
				l.running.Go(func() error {
					if err != nil {
						return err
					}
					return p.run(l.ctx)
				})
				return nil
			})
		}
		_ = connecting.Wait()
		if place == r.seats-1 && r.watchers > 0 {
			sleep(l.ctx, time.Second/2)
		}
	}
	return l
}

func (l *tunnelLoad) stop() {
	l.cancel()
	_ = l.running.Wait()
}

func (l *tunnelLoad) warmUp() error {
	runtime.GC() // now, and not while anything is timed
	if !sleep(l.ctx, warmUp) {
		return errors.Join(l.running.Wait(), l.ctx.Err())
	}
	for i := range l.stopwatches {
		if l.stopwatches[i].take().games == 0 {
			return fmt.Errorf("no game started in %s", roomName(i))
		}
	}
	return nil
}

func (l *tunnelLoad) play(duration time.Duration) (all timings, err error) {
	if !sleep(l.ctx, duration) {
		return all, errors.Join(l.running.Wait(), l.ctx.Err())
	}
	for i := range l.stopwatches {
		t := l.stopwatches[i].take()
		if len(t.faults) > 0 {
			return all, fmt.Errorf("in %s: %s", roomName(i), t.faults[0])
		}
		all.penalties, all.rivals, all.watched = append(all.penalties, t.penalties...), append(all.rivals, t.rivals...), append(all.watched, t.watched...)
	}
	if len(all.penalties) == 0 {
		return all, errors.New("nobody sent a penalty; give more -players or a longer -duration")
	}
	return all, nil
}

func (t timings) summary() result {
	return slices.Concat(t.penalties.summary(), t.rivals.percentilesOf("rival"), t.watched.percentilesOf("watched"))
}
