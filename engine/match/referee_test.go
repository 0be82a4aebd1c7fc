package match

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
)

const second = time.Second

func start(t *testing.T, config Config) *Referee {
	t.Helper()
	m, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// wantEvents compares events, leaving out the accepted chunks.
func wantEvents(t *testing.T, when string, got []Event, want ...Event) {
	t.Helper()
	got = slices.DeleteFunc(slices.Clone(got), func(e Event) bool { _, ok := e.(Accepted); return ok })
	if len(got)+len(want) > 0 && !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %#v\nwant %#v", when, got, want)
	}
}

func heartbeat(clock time.Duration) replay.Chunk { return replay.NewChunk(clock, nil) }

// topOut is a chunk that hard-drops an untouched game of the zero setup until it ends.
func topOut(at time.Duration) replay.Chunk {
	var inputs []replay.Input
	game := engine.New(engine.Setup{})
	for game.Advance(at); game.State() == engine.Playing; game.Press(engine.HardDrop) {
		inputs = append(inputs, replay.Input{At: at, Action: engine.HardDrop})
	}
	return replay.NewChunk(at, inputs)
}

func out(seat int, cause Cause) Out { return Out{Seat: seat, Cause: cause, By: replay.Nobody} }

func failed(seat int, failure Failure) Out {
	return Out{Seat: seat, Cause: Failed, By: replay.Nobody, Failure: failure}
}

func TestPlacesFollowTheTracksAndNotTheirArrival(t *testing.T) {
	m := start(t, Config{Seats: make([]Seat, 2)})
	wantEvents(t, "the later top-out", m.Play(2*second, 0, topOut(2*second)), out(0, ToppedOut))
	wantEvents(t, "the earlier top-out, held back", m.Play(7*second, 1, topOut(second)),
		out(1, ToppedOut), Placed{Seat: 1, Place: 2}, Placed{Seat: 0, Place: 1, Won: true}, Ended{})
}

func TestAPlaceWaitsUntilTheOthersHavePassedIt(t *testing.T) {
	m := start(t, Config{Seats: make([]Seat, 3)})
	m.Play(second, 0, topOut(second))
	wantEvents(t, "one has passed", m.Play(2*second, 1, heartbeat(2*second)))
	wantEvents(t, "the other is level", m.Play(2*second, 2, heartbeat(second)))
	wantEvents(t, "both have passed", m.Play(2*second, 2, heartbeat(second+ms)), Placed{Seat: 0, Place: 3})
}

func TestThoseWhoLoseTogetherHaveNoWinner(t *testing.T) {
	m := start(t, Config{Seats: make([]Seat, 2)})
	m.Play(second, 0, topOut(second))
	wantEvents(t, "a tie", m.Play(second, 1, topOut(second)),
		out(1, ToppedOut), Placed{Seat: 0, Place: 2}, Placed{Seat: 1, Place: 2}, Ended{})
}

func TestATeamWinsThroughItsLastPlayer(t *testing.T) {
	m := start(t, Config{Seats: []Seat{{Team: 1}, {Team: 2}, {Team: 1}}})
	m.Play(second, 0, topOut(second))
	m.Play(2*second, 1, topOut(2*second))
	wantEvents(t, "the team-mate plays on", m.Play(3*second, 2, heartbeat(3*second)), Placed{Seat: 1, Place: 2},
		Placed{Seat: 0, Place: 1, Won: true}, Placed{Seat: 2, Place: 1, Won: true}, Ended{})
}

func TestKeysAfterATopOutFailTheTrack(t *testing.T) {
	m := start(t, Config{Seats: make([]Seat, 2)})
	m.Play(second, 0, topOut(second))
	wantEvents(t, "a penalty in flight", m.Play(second, 0, replay.NewChunk(second, []replay.Input{{At: second, Penalty: 1}})))
	wantEvents(t, "a key", m.Play(second, 0, replay.NewChunk(second, []replay.Input{{At: second}})),
		failed(0, PlayedAfterEnd), Placed{Seat: 0, Place: 2}, Placed{Seat: 1, Place: 1, Won: true}, Ended{})
}

func TestResigningCountsAtTheTracksClock(t *testing.T) {
	m := start(t, Config{Seats: make([]Seat, 2)})
	m.Play(second, 0, heartbeat(second))
	wantEvents(t, "resigning", m.Resign(second, 0), out(0, Resigned))
	wantEvents(t, "leaving afterwards", m.Remove(second, 0))
	wantEvents(t, "the rival passes", m.Play(2*second, 1, heartbeat(2*second)),
		Placed{Seat: 0, Place: 2}, Placed{Seat: 1, Place: 1, Won: true}, Ended{})
}

func TestARemovedPlayerCannotWin(t *testing.T) {
	m := start(t, Config{Seats: make([]Seat, 2)})
	m.Play(5*second, 0, heartbeat(5*second))
	wantEvents(t, "removal", m.Remove(5*second, 0),
		out(0, Removed), Placed{Seat: 0, Place: 2}, Placed{Seat: 1, Place: 1, Won: true}, Ended{})
	wantEvents(t, "after the end", m.Stop(6*second))
}

func TestAStoppedGameHasNoLoser(t *testing.T) {
	m := start(t, Config{Seats: make([]Seat, 3)})
	m.Remove(0, 0)
	wantEvents(t, "stopping", m.Stop(second), Ended{Stopped: true})
	for _, track := range m.Replay().Tracks() {
		if track.Place != 0 || track.Won {
			t.Errorf("got %+v", track)
		}
	}
}

func TestAKnockOutGoesToTheSenderOfTheLastPenaltyThatLanded(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	s := newSimulator(seatsFor(engine.Classic, 2, random), random)
	s.clients[1].idle = true
	s.run()
	wantEvents(t, "the first out", []Event{eventsOf[Out](s.events)[0]}, Out{Seat: 1, Cause: ToppedOut, By: 0})
	if loser := s.referee.Replay().For(1); loser.KnockedOutBy != 0 || loser.Place != 2 || loser.Attacks()[0].From != 0 {
		t.Errorf("the replay has %+v", loser.Standing)
	}
}

func TestAPauseStopsTheHostsClockForALimitedTime(t *testing.T) {
	m := start(t, Config{Seats: []Seat{{}, {Bot: true, Trusted: true}}})
	m.Pause(second, true)
	wantEvents(t, "a long pause", m.Pause(second+20*time.Minute, false))
	if got, want := m.Deadline(), 20*time.Minute+MaxSilence; got != want {
		t.Errorf("the deadline is %v, want %v", got, want)
	}
	now := 20*time.Minute + 2*second
	wantEvents(t, "a clock that resumed first", m.Play(now, 0, heartbeat(5*second)))
	m.Pause(now, true)
	if got, want := m.Deadline(), now+MaxPause-20*time.Minute; got != want {
		t.Errorf("the pause may last until %v, want %v", got, want)
	}
	wantEvents(t, "the limit", m.Tick(m.Deadline()), Ended{Stopped: true})
	if !m.Replay().Paused {
		t.Error("the replay is not marked as paused")
	}
}

func TestTwoPeopleCannotPause(t *testing.T) {
	m := start(t, Config{Seats: make([]Seat, 2)})
	m.Pause(second, true)
	wantEvents(t, "silence", m.Tick(MaxSilence),
		failed(0, Silent), failed(1, Silent), Placed{Seat: 0, Place: 2}, Placed{Seat: 1, Place: 2}, Ended{})
}

func TestATrustedTrackIsNeverFailedForLag(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	seats := seatsFor(engine.Classic, 2, random)
	seats[0].Trusted = true
	s := newSimulator(seats, random)
	s.clients[0].up.latency, s.clients[0].penaltyDelay = 20*second, 20*second
	s.run()
	if err := checkEvents(s); err != nil {
		t.Error(err)
	}
}

func TestABusyHostExcusesDelaysForAWhile(t *testing.T) {
	m := start(t, Config{Seats: []Seat{{}, {Trusted: true}}})
	m.Play(0, 0, heartbeat(0))
	m.attack(1, 1, 0)
	m.ExcuseDelays(second)
	late := replay.NewChunk(6*second, []replay.Input{{At: second}, {At: 6 * second, Penalty: 1, From: 1}})
	wantEvents(t, "while it is busy", m.Play(7*second, 0, late))
	wantEvents(t, "afterwards", m.Play(12*second, 0, heartbeat(7*second))[:1], failed(0, TooSlow))
}

// fill sends keys that change nothing, until the seat has so many or the referee answers with more than Accepted.
func fill(m *Referee, seat, inputs int) (events []Event) {
	chunk := replay.NewChunk(0, make([]replay.Input, replay.MaxChunkInputs))
	for range inputs / replay.MaxChunkInputs {
		events = m.Play(0, seat, chunk)
		if m.Over() {
			break
		}
	}
	return events
}

func TestAGamesMemoryIsBounded(t *testing.T) {
	seats := slices.Repeat([]Seat{{Trusted: true}}, 4)
	m := start(t, Config{Seats: seats})
	wantEvents(t, "one track", fill(m, 0, MaxTrackInputs+replay.MaxChunkInputs), failed(0, TooLarge), Placed{Seat: 0, Place: 4})
	fill(m, 1, MaxTrackInputs)
	wantEvents(t, "all tracks", fill(m, 2, MaxTrackInputs), Ended{Stopped: true})
	if _, err := m.Replay().MarshalBinary(); err != nil {
		t.Error(err)
	}
	m = start(t, Config{Seats: seats})
	wantEvents(t, "a day", m.Tick(MaxLength), Ended{Stopped: true})
}

func TestFollowingLeavesTheGameToTheRing(t *testing.T) {
	m := start(t, Config{Seats: []Seat{{}, {}, {Untracked: true}}, FollowOnly: true})
	fromAPeer := replay.NewChunk(second, []replay.Input{{At: second, Penalty: 3, From: 2}})
	wantEvents(t, "a late chunk with a peer's penalty", m.Play(time.Minute, 0, fromAPeer))
	wantEvents(t, "noise", m.Play(time.Minute, 1, nil))
	r := m.Replay()
	if r.Summary().Stats.Received != 3 || !r.For(2).Untracked || m.Over() {
		t.Errorf("got %+v", r)
	}
}

func TestAWatcherCanJoinInMidGame(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	s := newSimulator(seatsFor(engine.Modern2, 2, random), random)
	var snapshot []byte
	var seen int
	s.at(20*second, func() {
		snapshot, _ = s.referee.Snapshot(1)
		seen = len(s.events)
	})
	s.run()
	follower, err := replay.ResumeFollower(snapshot)
	if err != nil {
		t.Fatal(err)
	}
	for _, accepted := range eventsOf[Accepted](s.events[seen:]) {
		if accepted.Seat == 1 && follower.Play(accepted.Chunk) != nil {
			t.Fatal("a chunk was refused")
		}
	}
	if got, want := follower.Game(), s.referee.Game(1); *got != *want {
		t.Errorf("the watcher ends with %+v, and the referee with %+v", got.Stats(), want.Stats())
	}
}

func TestImpossibleGamesAreRefused(t *testing.T) {
	for name, seats := range map[string][]Seat{
		"nobody":       nil,
		"too many":     make([]Seat, replay.MaxSeats+1),
		"one team":     {{Team: 1}, {Team: 1}},
		"no such team": {{Team: -1}},
		"a solo mode":  {{}, {Setup: engine.Setup{Mode: engine.Sprint}}},
		"no track":     {{}, {Untracked: true}},
		"no such mode": {{Setup: engine.Setup{Mode: 200}}},
	} {
		if _, err := New(Config{Seats: seats}); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func TestPenaltiesMustBeRecordedInOrder(t *testing.T) {
	m := start(t, Config{Seats: make([]Seat, 3)})
	m.attack(0, 4, 0)
	m.attack(0, 1, 0)
	wantEvents(t, "only the small one", m.Play(0, 1, replay.NewChunk(0, []replay.Input{{Penalty: 1, From: 0}})),
		failed(1, PenaltyLeftOut), Placed{Seat: 1, Place: 3})
}

func TestFollowingPassesNoPenaltyOn(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	s := newSimulator(seatsFor(engine.Classic, 2, random), random)
	s.referee.config.FollowOnly = true
	s.run()
	if sent := s.referee.Game(0).Stats().Sent; sent == 0 || len(eventsOf[Penalty](s.events)) > 0 {
		t.Errorf("%d lines earned, and passed on: %+v", sent, eventsOf[Penalty](s.events))
	}
}
