package match

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
)

var games = flag.Int("games", 300, "how many games the simulation of honest players runs")

func TestAnHonestPlayerNeverFails(t *testing.T) {
	var tracks, penalties, knockOuts int
	for seed := range *games {
		s := randomGame(uint64(seed))
		s.run()
		if err := errors.Join(checkEvents(s), checkPlaces(s), checkReplay(s)); err != nil {
			t.Fatalf("game %d: %v", seed, err)
		}
		tracks, penalties = tracks+len(s.clients), penalties+len(eventsOf[Penalty](s.events))
		for _, out := range eventsOf[Out](s.events) {
			if out.By != replay.Nobody {
				knockOuts++
			}
		}
	}
	t.Logf("%d games, %d tracks, %d penalties, %d knock-outs", *games, tracks, penalties, knockOuts)
	if penalties < *games || knockOuts == 0 {
		t.Error("the games are too quiet to show anything")
	}
}

// The simulated games are short and quiet, so this one has only their timing: ten minutes
// with a penalty and five chunks a second, on the slowest link.
func TestALongBusyGameOnABadLinkNeverFails(t *testing.T) {
	for seed := range *games {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		up, down := link{random: random}, link{random: random}
		for _, l := range []*link{&up, &down} {
			l.spoil()
			l.latency, l.jitter = 300*ms, 200*ms
		}
		start, speed := down.arrival(0), 1+(random.Float64()-0.5)/1000
		b, clock := newBoard(Seat{}), time.Duration(0)
		sentAt := between(random, 0, 2*time.Second)
		for receivedAt := down.arrival(sentAt); clock < 10*time.Minute; {
			a, now := arrival{clock: clock + 200*ms}, start+time.Duration(float64(clock+200*ms)/speed)
			for receivedAt <= now {
				at := max(0, time.Duration(float64(receivedAt-start)*speed))
				a.inputs = append(a.inputs, replay.Input{At: at, Penalty: 1})
				b.penalties.waiting = append(b.penalties.waiting, delivery{lines: 1, sentAt: sentAt})
				sentAt += between(random, 0, 2*time.Second)
				receivedAt = down.arrival(sentAt)
			}
			a.at, clock = up.arrival(now), a.clock
			if failure := b.checkTiming(a); failure != 0 {
				t.Fatalf("game %d at %v: %v", seed, clock, failure)
			}
		}
	}
}

// randomGame has any mode and number of players, each with a bad link and a clock
// that is off by up to 500 parts in a million.
func randomGame(seed uint64) *simulator {
	random := rand.New(rand.NewPCG(seed, 0))
	players := 1 + random.IntN(4)
	if seed%50 == 0 {
		players = 5 + random.IntN(replay.MaxSeats-4)
	}
	modes := slices.DeleteFunc(engine.Modes(), func(m engine.Mode) bool { return m.Solo() != (players == 1) })
	seats := seatsFor(modes[random.IntN(len(modes))], players, random)
	if players > 2 && random.IntN(3) == 0 {
		teams := 2 + random.IntN(2)
		for i := range seats {
			seats[i].Team = 1 + i%teams
		}
	}
	s := newSimulator(seats, random)
	for _, c := range s.clients {
		c.up.spoil()
		c.down.spoil()
		c.speed = 1 + (random.Float64()-0.5)/1000
		c.tiresAt = between(random, 0, time.Minute)
		c.idle = random.IntN(20) == 0
	}
	if players == 1 {
		// Some solo modes have no end.
		s.at(3*time.Minute, func() { s.pass(s.referee.Resign(s.now, 0)) })
	}
	return s
}

// checkEvents wants no failure, and every penalty earned and sent to the next live opponent.
func checkEvents(s *simulator) error {
	seats := s.referee.config.Seats
	out, sent := make([]bool, len(seats)), make([]int, len(seats))
	for _, event := range s.events {
		switch e := event.(type) {
		case Out:
			if e.Cause == Failed {
				return fmt.Errorf("seat %d failed: %v", e.Seat, e.Failure)
			}
			out[e.Seat] = true
		case Penalty:
			want := (e.From + 1) % len(seats)
			for want != e.From && (out[want] || seats[want].Team != 0 && seats[want].Team == seats[e.From].Team) {
				want = (want + 1) % len(seats)
			}
			sent[e.From] += e.Lines
			if e.To != want || e.To == e.From || sent[e.From] > s.clients[e.From].game.Stats().Sent {
				return fmt.Errorf("%+v is unearned, or not for seat %d", e, want)
			}
		}
	}
	if last := s.events[len(s.events)-1]; last != (Ended{}) {
		return fmt.Errorf("the last event is %+v", last)
	}
	return nil
}

// checkPlaces compares the places with what happened on the clients' own boards.
func checkPlaces(s *simulator) error {
	seats, placed := s.referee.config.Seats, eventsOf[Placed](s.events)
	if len(placed) != len(seats) {
		return fmt.Errorf("places for %d seats: %+v", len(seats), placed)
	}
	together := func(a, b int) bool { return a == b || seats[a].Team != 0 && seats[a].Team == seats[b].Team }
	teamEnd := make([]time.Duration, len(seats))
	for seat := range seats {
		for mate, c := range s.clients {
			switch {
			case !together(seat, mate):
			case c.playing():
				teamEnd[seat] = engine.Never
			default:
				teamEnd[seat] = max(teamEnd[seat], c.game.Now())
			}
		}
	}
	for _, a := range placed {
		for _, b := range placed {
			if a.Won && b.Won && !together(a.Seat, b.Seat) || (a.Place < b.Place) != (teamEnd[a.Seat] > teamEnd[b.Seat]) {
				return fmt.Errorf("%+v lasted %v, and %+v lasted %v", a, teamEnd[a.Seat], b, teamEnd[b.Seat])
			}
		}
	}
	return nil
}

// checkReplay wants the saved game, and a watcher's boards, to end as the referee's do.
func checkReplay(s *simulator) error {
	file, err := s.referee.Replay().MarshalBinary()
	if err != nil {
		return err
	}
	saved, err := replay.Read(bytes.NewReader(file))
	if err != nil {
		return err
	}
	var followers []*replay.Follower
	for _, track := range saved.Tracks() {
		followers = append(followers, replay.NewFollower(track.Setup))
	}
	for _, accepted := range eventsOf[Accepted](s.events) {
		if err := followers[accepted.Seat].Play(accepted.Chunk); err != nil {
			return err
		}
	}
	for seat, track := range saved.Tracks() {
		playback := replay.NewPlayback(track)
		playback.Seek(track.Length)
		if want := s.referee.Game(seat); *playback.Game() != *want || *followers[seat].Game() != *want {
			return fmt.Errorf("seat %d ends on another board", seat)
		}
	}
	return nil
}

// BenchmarkRingOfFour gives the referee's cost for one second of one player's play.
func BenchmarkRingOfFour(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 0))
	s := newSimulator(seatsFor(engine.Classic, 4, random), random)
	s.run()
	chunks := eventsOf[Accepted](s.events)
	var played time.Duration
	for b.Loop() {
		m, _ := New(s.referee.config)
		for _, accepted := range chunks {
			clock, _, _ := accepted.Chunk.Decode(m.buffer)
			m.Play(countdown+clock, accepted.Seat, accepted.Chunk)
			m.Deadline()
		}
		for seat := range s.clients {
			played += m.Game(seat).Now()
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/played.Seconds(), "ns/player-second")
}
