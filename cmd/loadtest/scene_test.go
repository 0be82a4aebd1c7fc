//go:build linux

package bench

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	keyEvery = 200 * time.Millisecond
	playTime = 10 * time.Second
	late     = 150 * time.Millisecond

	left, right, drop, enter = "\x1b[D", "\x1b[C", " ", "\r"
)

// role is what one player does.
type role struct {
	enter  string   // "join" or "watch" their group's room; empty for the menu
	start  string   // typed once everybody has arrived
	ready  cue      // shows that it worked
	script []string // pressed over and over; each key changes the screen
}

// scene is so many groups that each have the same cast.
type scene struct {
	groups int
	cast   []role
	window window
	length time.Duration
}

func (s scene) players() int { return s.groups * len(s.cast) }

// figures are what a scene cost its host.
type figures struct {
	answers   []answer
	collected float64 // times that the host collected garbage
	penalised int     // players who were sent a penalty
	cpu       float64 // per cent of a core, for each player
	memory    float64 // MiB for each player
	traffic   float64 // bytes a second to each player
}

// run plays a scene on a fresh server, and ends the server.
func (s scene) run(b *testing.B, host *server) (f figures) {
	ctx, leave := context.WithCancel(b.Context())
	defer leave()
	defer host.kill()
	host.fillHeap(b)
	empty := host.resident(b)
	players := s.arrive(ctx, b, host.ssh)
	runtime.GC()
	s.begin(b, players)

	received := func() (total float64) {
		for _, p := range players {
			total += float64(p.received.Load())
		}
		return total
	}
	var playing sync.WaitGroup
	answers := make([][]answer, len(players))
	collected := host.scrape(b)[collections]
	cpu, traffic, began := host.cpu(b), received(), time.Now()
	for i, p := range players {
		playing.Go(func() { answers[i] = p.play(s.cast[i%len(s.cast)].script, began.Add(s.length)) })
	}
	playing.Wait()

	playerSeconds := float64(len(players)) * time.Since(began).Seconds()
	f.cpu = 100 * (host.cpu(b) - cpu).Seconds() / playerSeconds
	f.traffic = (received() - traffic) / playerSeconds
	f.collected = host.scrape(b)[collections] - collected
	host.fillHeap(b)
	f.memory = (host.resident(b) - empty) / float64(len(players))
	f.answers = slices.Concat(answers...)
	for _, p := range players {
		if p.saw(penalty) {
			f.penalised++
		}
	}
	return f
}

// arrive connects each group's players in order, so that the first is its master.
func (s scene) arrive(ctx context.Context, b *testing.B, address string) []*player {
	players := make([]*player, s.players())
	groups, failed := errgroup.WithContext(ctx)
	groups.SetLimit(8)
	for group := 0; group < s.groups && failed.Err() == nil; group++ {
		groups.Go(func() error {
			for i, role := range s.cast {
				v, err := visit(ctx, address, newKey(), s.window, role.command(group))
				if err != nil {
					return err
				}
				players[group*len(s.cast)+i] = v.player
				if role.enter != "" {
					if err := v.await(roomScreen); err != nil {
						return err
					}
				}
			}
			return nil
		})
	}
	must(b, groups.Wait())
	return players
}

func (r role) command(room int) string {
	if r.enter == "" {
		return ""
	}
	return fmt.Sprintf("%s room-%d", r.enter, room)
}

// begin starts the games over one second, so that their gravity is out of step.
func (s scene) begin(b *testing.B, players []*player) {
	var starting errgroup.Group
	for i, p := range players {
		role := s.cast[i%len(s.cast)]
		if role.ready == ghost && s.window.height > small.height {
			role.ready = largeGhost
		}
		starting.Go(func() error {
			time.Sleep(rand.N(time.Second))
			p.send(role.start)
			return p.await(role.ready)
		})
	}
	must(b, starting.Wait())
}

// play presses keys until the end, or until one might rightly change nothing.
func (p *player) play(script []string, end time.Time) (answers []answer) {
	first := rand.N(1000) // or everybody would send a line of chat at the same moment
	for time.Sleep(rand.N(keyEvery)); len(script) > 0 && time.Now().Before(end) && !p.saw(danger, won, lost); {
		a := p.press(script[(first+len(answers))%len(script)])
		answers = append(answers, a)
		time.Sleep(min(keyEvery*3/4+rand.N(keyEvery/2)-a.delay, time.Until(end)))
	}
	return answers
}

// quantile is in milliseconds.
func quantile(delays []time.Duration, q float64) float64 {
	slices.Sort(delays)
	return delays[int(q*float64(len(delays)-1))].Seconds() * 1000
}

func (f figures) delay(q float64) float64 {
	delays := make([]time.Duration, len(f.answers))
	for i, a := range f.answers {
		delays[i] = a.delay
	}
	return quantile(delays, q)
}

func (f figures) report(b *testing.B) {
	var slow, moves, moveBytes float64
	for _, a := range f.answers {
		if a.delay > late {
			slow++
		}
		if a.key == left || a.key == right {
			moves, moveBytes = moves+1, moveBytes+float64(a.size)
		}
	}
	report(b, metrics{
		"p50-ms": f.delay(0.5), "p99-ms": f.delay(0.99), "max-ms": f.delay(1), "keys": float64(len(f.answers)), "late": slow,
		"cpu-%": f.cpu, "MiB": f.memory, "B/s": f.traffic,
	})
	if moves > 0 {
		b.ReportMetric(moveBytes/moves, "B/move")
	}
	if f.collected > 0 {
		b.ReportMetric(f.collected, "GCs")
	}
	if f.penalised > 0 {
		b.ReportMetric(float64(f.penalised), "penalised")
	}
}

// metrics are figures by their units.
type metrics map[string]float64

func report(b *testing.B, all metrics) {
	b.ReportMetric(0, "ns/op") // leaves it out
	for unit, value := range all {
		b.ReportMetric(value, unit)
	}
}
