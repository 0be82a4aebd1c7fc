package match

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/bot"
	"github.com/lolgrid/lolgrid/engine/replay"
)

func one(clock time.Duration, inputs []replay.Input) []replay.Chunk {
	return []replay.Chunk{replay.NewChunk(clock, inputs)}
}

// editPenalties makes a client record each penalty as change says, or not at all if that has no lines.
func editPenalties(change func(*replay.Input)) func(*client) {
	return func(c *client) {
		c.edit = func(clock time.Duration, inputs []replay.Input) []replay.Chunk {
			var kept []replay.Input
			for _, in := range inputs {
				if in.Penalty > 0 {
					change(&in)
					if in.Penalty == 0 {
						continue
					}
				}
				kept = append(kept, in)
			}
			return one(clock, kept)
		}
	}
}

// after makes a client send what edit says once it has played honestly for 5 s.
func after(edit func(clock time.Duration, inputs []replay.Input) []replay.Chunk) func(*client) {
	return func(c *client) {
		c.edit = func(clock time.Duration, inputs []replay.Input) []replay.Chunk {
			if clock < 5*time.Second {
				return one(clock, inputs)
			}
			return edit(clock, inputs)
		}
	}
}

// sendEvery holds inputs back, and sends them under a clock that is up to date.
func sendEvery(interval time.Duration) func(time.Duration, []replay.Input) []replay.Chunk {
	var held []replay.Input
	return func(clock time.Duration, inputs []replay.Input) []replay.Chunk {
		held = append(held, inputs...)
		if len(held) == 0 || clock < held[0].At+interval && len(held) < replay.MaxChunkInputs/2 {
			return nil
		}
		chunks := one(clock, held)
		held = nil
		return chunks
	}
}

var dishonestClients = map[string]struct {
	become func(*client)
	want   Failure
}{
	"leaves out penalties":      {editPenalties(func(in *replay.Input) { in.Penalty = 0 }), PenaltyLeftOut},
	"changes a penalty's lines": {editPenalties(func(in *replay.Input) { in.Penalty += 20 }), PenaltyInvented},
	"names another sender":      {editPenalties(func(in *replay.Input) { in.From = 0 }), PenaltyInvented},
	"puts off a penalty":        {func(c *client) { c.penaltyDelay = MaxDelay + time.Second }, PenaltyLeftOut},
	"puts off every penalty":    {func(c *client) { c.penaltyDelay = 3 * time.Second }, PenaltyDelayed},
	"runs slow":                 {func(c *client) { c.speed = 0.7 }, TooSlow},
	"runs a little slow":        {func(c *client) { c.speed = 0.97 }, TooSlow},
	"stays behind":              {func(c *client) { c.sim.at(20*second, func() { c.up.latency = 1200 * ms }) }, TooSlow},
	"holds its moves back":      {func(c *client) { c.sim.at(20*second, func() { c.up.last = 25 * second }) }, TooSlow},
	"stalls all the time":       {func(c *client) { c.edit = sendEvery(3 * time.Second) }, TooSlow},
	"runs fast":                 {func(c *client) { c.speed = 1.02 }, TooFast},
	"goes silent":               {after(func(time.Duration, []replay.Input) []replay.Chunk { return nil }), Silent},
	"sends noise": {after(func(time.Duration, []replay.Input) []replay.Chunk {
		return []replay.Chunk{{0xff}}
	}), Unreadable},
	"goes back in time": {after(func(clock time.Duration, _ []replay.Input) []replay.Chunk {
		return one(clock, []replay.Input{{At: time.Second}})
	}), Unreadable},
	"sends too many chunks": {after(func(clock time.Duration, inputs []replay.Input) []replay.Chunk {
		return append(one(clock, inputs), slices.Repeat(one(clock, nil), 200)...)
	}), TooFrequent},
	"sends too many keys": {after(func(clock time.Duration, inputs []replay.Input) []replay.Chunk {
		keys := slices.Repeat([]replay.Input{{At: clock}}, replay.MaxChunkInputs)
		return append(one(clock, inputs), slices.Repeat(one(clock, keys), 100)...)
	}), TooFrequent},
	"plays on after topping out": {after(func(clock time.Duration, inputs []replay.Input) []replay.Chunk {
		return one(clock, append(inputs, slices.Repeat([]replay.Input{{At: clock, Action: engine.HardDrop}}, 30)...))
	}), PlayedAfterEnd},
}

func TestEachDishonestClientIsCaught(t *testing.T) {
	for name, dishonest := range dishonestClients {
		random := rand.New(rand.NewPCG(1, 0))
		s := newSimulator(seatsFor(engine.Classic, 2, random), random)
		s.clients[0].bot, s.clients[1].bot = bot.New(4, 3, 1), bot.New(4, 3, 2)
		dishonest.become(s.clients[0])
		s.run()
		wantEvents(t, name, s.events[len(s.events)-4:],
			Out{Seat: 0, Cause: Failed, By: replay.Nobody, Failure: dishonest.want},
			Placed{Seat: 0, Place: 2}, Placed{Seat: 1, Place: 1, Won: true}, Ended{})
		if dishonest.want.String() == "" {
			t.Errorf("%s: the player is told nothing", name)
		}
	}
}

func TestALateStartBuysNoTimeForAPenalty(t *testing.T) {
	const sentAt = maxLag + 9*second
	for name, skip := range map[string]time.Duration{"staying behind": 0, "skipping ahead": maxLag} {
		m := start(t, Config{Seats: []Seat{{}, {Trusted: true}}})
		for now := maxLag; now <= sentAt; now += second {
			wantEvents(t, name, m.Play(now, 0, heartbeat(now-maxLag)))
		}
		m.attack(1, 4, sentAt)
		takenAt := sentAt - maxLag + MaxDelay + second
		events := m.Play(takenAt+maxLag-skip, 0, replay.NewChunk(takenAt, []replay.Input{{At: takenAt, Penalty: 4, From: 1}}))
		wantEvents(t, name, events[:1], failed(0, PenaltyDelayed))
	}
}

func TestAStartCannotBePutOffForLong(t *testing.T) {
	m := start(t, Config{Seats: []Seat{{Setup: engine.Setup{Mode: engine.Marathon}}}})
	var events []Event
	for clock := time.Duration(0); clock < 15*second; clock += 100 * ms {
		events = append(events, m.Play(clock+maxLag+second, 0, heartbeat(clock))...)
	}
	wantEvents(t, "a second more than a late start", events, failed(0, TooSlow), Placed{Seat: 0, Place: 1}, Ended{})
}

func TestASlowClockBuysNoTimeInASprint(t *testing.T) {
	for _, speed := range []float64{1, 0.9} {
		random := rand.New(rand.NewPCG(1, 0))
		s := newSimulator(seatsFor(engine.Sprint, 1, random), random)
		c := s.clients[0]
		c.speed, c.up.latency, c.down.latency = speed, 290*ms, 290*ms
		s.run()
		want := c.game.Now()
		if speed < 1 {
			want = s.now - countdown - LagCredit
		}
		if got := s.referee.Replay().Summary(); !got.Finished || !got.Won || got.Length < want || got.Length > want+ms {
			t.Errorf("at speed %v: got %+v, want %v", speed, got, want)
		}
	}
}

func TestADeadlineCountsOnlyWhatArrivesInTime(t *testing.T) {
	limit := engine.Ultra.Rules().TimeLimit
	for _, speed := range []float64{1, 0.96} {
		random := rand.New(rand.NewPCG(1, 0))
		s := newSimulator(seatsFor(engine.Ultra, 1, random), random)
		c := s.clients[0]
		c.bot = bot.New(4, 1, 1)
		c.speed, c.up.latency, c.down.latency = speed, 290*ms, 290*ms
		s.run()
		r := s.referee.Replay()
		if got := r.Summary(); !got.Finished || got.Length != limit || s.now > countdown+limit+LagCredit {
			t.Errorf("at speed %v the game ends at %v with %+v", speed, s.now, got)
		}
		if last := r.Inputs[len(r.Inputs)-1].At; (last < limit-4*time.Second) != (speed < 1) {
			t.Errorf("at speed %v the last key that counts is at %v", speed, last)
		}
	}
}
