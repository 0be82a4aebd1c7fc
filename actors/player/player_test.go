package player_test

import (
	"math/rand/v2"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/match"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/ring"
)

const caller proto.LinkID = -1

var pair = proto.Roster{
	{Name: "a", Address: netip.MustParseAddrPort("10.0.0.1:4242")},
	{Name: "b", Address: netip.MustParseAddrPort("10.0.0.2:4242")},
}

// A harness drives one player, a, by hand.
type harness struct {
	*player.Player
	now, deadline    time.Time
	effects          []proto.Effect
	listener         proto.ListenerID
	lobby, starboard proto.LinkID
}

func solo(handling engine.Handling) *harness {
	d := &harness{now: time.Now()}
	d.Player = player.SoloFrom(d.now, player.Config{Handling: handling}, match.Deal(engine.Marathon, 1, rand.New(rand.NewPCG(1, 0)))[0])
	d.step(player.Tick{})
	return d
}

// joined returns a player whom a lolgrid lobby has welcomed.
func joined(config player.Config) *harness { return joinedAt(proto.Offer(proto.CurrentLevel), config) }

func joinedAt(level proto.Offer, config player.Config) *harness {
	d := &harness{now: time.Now()}
	config.Name = "a"
	d.Player = player.Join(d.now, config)
	d.step(player.Tick{})
	d.hear(d.lobby, level, proto.Welcome{Name: "a"})
	return d
}

// duel returns a player who is linked both ways with b, and whose first piece has just come.
func duel(room proto.Room) *harness {
	d := joined(player.Config{})
	d.start(room)
	d.link()
	d.wait(player.Countdown)
	d.effects = nil
	return d
}

func (d *harness) start(room proto.Room) {
	room.Name = proto.MainRoom
	d.hear(d.lobby, room, pair, proto.StartSoon, proto.Seed(42), proto.Neighbours{Starboard: pair[1].Address, Larboard: pair[1].Address})
}

func (d *harness) link() {
	d.hear(d.starboard, proto.Greeting{Name: "b"})
	d.step(player.ServerMsg{Event: proto.Accepted{Listener: d.listener, Link: caller}})
	d.hear(caller, proto.Hello{Name: "b"})
}

func (d *harness) step(msg player.Msg) {
	var effects []proto.Effect
	effects, d.deadline = d.Step(d.now, msg)
	for _, effect := range slices.Clone(effects) {
		d.effects = append(d.effects, effect)
		switch e := effect.(type) {
		case proto.Listen:
			d.listener = e.Listener
			d.step(player.ServerMsg{Event: proto.Listening{Listener: e.Listener, Port: 4242}})
		case proto.Dial:
			if e.Speaker == proto.FromLobby {
				d.lobby = e.Link
			} else {
				d.starboard = e.Link
			}
		}
	}
}

func (d *harness) hear(link proto.LinkID, messages ...proto.Message) {
	for _, message := range messages {
		d.step(player.ServerMsg{Event: proto.Heard{Link: link, Message: message}})
	}
}

// wait lets time pass, and wakes the player whenever it asks.
func (d *harness) wait(length time.Duration) {
	until := d.now.Add(length)
	for !d.deadline.IsZero() && d.deadline.Before(until) {
		d.now = d.deadline
		d.step(player.Tick{})
	}
	d.now = until
	d.step(player.Tick{})
}

func (d *harness) said(link proto.LinkID) (messages []proto.Message) {
	for _, effect := range d.effects {
		if send, ok := effect.(proto.Send); ok && send.Link == link {
			messages = append(messages, send.Message)
		}
	}
	return messages
}

func (d *harness) column() int { return d.Round().Game().Piece().Cells()[0].X }

func TestKeysAndGravityWaitForTheCountdown(t *testing.T) {
	d := solo(engine.DefaultHandling)
	round := d.Round()
	d.wait(player.Countdown - time.Millisecond)
	d.step(player.Tap(engine.HardDrop))
	if round.Running() || round.Game().Stats().Pieces != 0 || round.Countdown() != time.Millisecond {
		t.Fatalf("the game began with %v to go", round.Countdown())
	}
	d.wait(11 * time.Millisecond)
	d.step(player.Tap(engine.HardDrop))
	if game := round.Game(); game.Stats().Pieces != 1 || game.Now() != 10*time.Millisecond {
		t.Errorf("%d pieces at %v", game.Stats().Pieces, game.Now())
	}
}

func TestAGameWithOtherPeopleDoesNotPause(t *testing.T) {
	d := solo(engine.DefaultHandling)
	d.wait(2 * time.Second)
	before := *d.Round().Game()
	for _, msg := range []player.Msg{player.Pause(true), player.Tap(engine.HardDrop), player.Tap(engine.Left)} {
		d.step(msg)
	}
	d.wait(3 * time.Second)
	if d.step(player.Pause(false)); *d.Round().Game() != before {
		t.Error("the game went on in the pause")
	}
	if d.wait(time.Second); d.Round().Game().Now() != before.Now()+time.Second {
		t.Errorf("the game's time is %v", d.Round().Game().Now())
	}

	d = duel(proto.Room{})
	if d.step(player.Pause(true)); d.Round().Paused() {
		t.Error("a game with neighbours paused")
	}
}

func TestHeldKeysRepeat(t *testing.T) {
	const ms = time.Millisecond
	handling := engine.Handling{Delay: 100 * ms, Repeat: 20 * ms}
	for _, release := range []player.Msg{player.Release(engine.Right), player.ReleaseAll{}} {
		d := solo(handling)
		d.wait(player.Countdown)
		from := d.column()
		d.step(player.Hold(engine.Right))
		var moved []int
		for _, length := range []time.Duration{99 * ms, ms, 20 * ms} {
			d.wait(length)
			moved = append(moved, d.column()-from)
		}
		d.step(release)
		d.wait(time.Second)
		if moved = append(moved, d.column()-from); !slices.Equal(moved, []int{1, 2, 3, 3}) {
			t.Errorf("the piece moved by %v", moved)
		}
		if d.step(player.Resign{}); !replays(d.Round()) {
			t.Error("the replay ends on another board")
		}
	}
}

func TestAKeyHeldThroughTheCountdownIsChargedButSavesUpNoRepeats(t *testing.T) {
	d := solo(engine.DefaultHandling)
	from := d.column()
	d.step(player.Hold(engine.Right))
	d.wait(player.Countdown + engine.DefaultHandling.Repeat)
	if moved := d.column() - from; moved != 2 {
		t.Errorf("the piece moved by %d", moved)
	}
}

func TestAHeldKeyLastsIntoTheNextGame(t *testing.T) {
	d := duel(proto.Room{})
	d.step(player.Hold(engine.Left))
	d.step(player.Resign{})
	d.start(proto.Room{})
	d.hear(d.starboard, proto.Greeting{Name: "b"})
	from := d.column()
	if d.wait(player.Countdown); d.column() >= from {
		t.Errorf("the piece is in column %d, from %d", d.column(), from)
	}
}

func TestAHardDropJustAfterAPieceLocksByItselfIsIgnored(t *testing.T) {
	d := solo(engine.DefaultHandling)
	d.wait(player.Countdown)
	d.step(player.Tap(engine.SonicDrop))
	game := d.Round().Game()
	d.wait(game.Deadline() - game.Now() + 99*time.Millisecond)
	if d.step(player.Tap(engine.HardDrop)); game.Stats().Pieces != 1 || len(d.Round().Replay().Inputs) != 1 {
		t.Fatalf("%d pieces locked, and the record is %v", game.Stats().Pieces, d.Round().Replay().Inputs)
	}
	d.wait(time.Millisecond)
	d.step(player.Tap(engine.HardDrop))
	if d.step(player.Tap(engine.HardDrop)); game.Stats().Pieces != 3 {
		t.Errorf("%d pieces locked, want 3", game.Stats().Pieces)
	}
}

func TestKeysThatChangeNothingAreNotRecorded(t *testing.T) {
	d := solo(engine.DefaultHandling)
	d.wait(player.Countdown)
	for range 1000 {
		d.step(player.Tap(engine.WallLeft))
		d.step(player.Tap(engine.Left))
	}
	if d.step(player.Resign{}); len(d.Round().Replay().Inputs) > 20 || !replays(d.Round()) {
		t.Errorf("the record holds %d inputs", len(d.Round().Replay().Inputs))
	}
}

func TestAGameAgainstTheLobbysBotsPauses(t *testing.T) {
	d := duel(proto.Room{Hosted: true, Seats: []proto.Seat{{Name: "b", Kind: proto.Bot, Status: proto.Playing}}})
	d.step(player.Pause(true))
	d.wait(2 * time.Second)
	if round := d.Round(); round.Game().Now() != 0 || !round.Replay().Paused || !slices.Contains(d.said(d.lobby), proto.Message(proto.Pause{Paused: true})) {
		t.Fatalf("the game's time is %v, and the lobby heard %v", round.Game().Now(), d.said(d.lobby))
	}
	d.hear(d.lobby, proto.Pause{})
	if d.wait(time.Second); d.Round().Game().Now() != time.Second {
		t.Errorf("resumed by the lobby, the game's time is %v", d.Round().Game().Now())
	}
}

func TestUnknownRulesAreNotPlayed(t *testing.T) {
	d := joined(player.Config{})
	d.start(proto.Room{Rules: "calvinball"})
	if trouble := d.Lobby().Err; !d.Round().Over() || trouble == nil || !strings.Contains(trouble.Reason, "Upgrade") {
		t.Errorf("the outcome is %v, and the trouble %v", d.Round().Outcome(), trouble)
	}
}

func TestGravityWaitsWithNoLinkAtAll(t *testing.T) {
	d := joined(player.Config{})
	d.start(proto.Room{})
	d.wait(5 * time.Second)
	if round := d.Round(); !round.Stranded() || round.Game().Now() != 0 {
		t.Fatalf("with no link, the game's time is %v", round.Game().Now())
	}
	d.hear(d.starboard, proto.Greeting{Name: "b"})
	if d.wait(time.Second); d.Round().Game().Now() != time.Second {
		t.Errorf("with one link, the game's time is %v", d.Round().Game().Now())
	}
}

func TestTheLobbyChoosesRulesAndSeed(t *testing.T) {
	if setup := duel(proto.Room{Rules: proto.Modern}).Round().Replay().Setup; setup.Mode != engine.Modern || setup.PieceSeed != 42 {
		t.Errorf("the setup is %+v", setup)
	}
}

func TestAKnockOutIsCredited(t *testing.T) {
	d := duel(proto.Room{})
	d.hear(caller, proto.Penalty(engine.Height))
	d.step(player.Tap(engine.HardDrop))
	if !slices.Contains(d.said(d.lobby), proto.Message(proto.Report{By: "b", Pieces: 1})) || d.Round().Outcome() != ring.Lost {
		t.Errorf("the outcome is %v, and the lobby heard %v", d.Round().Outcome(), d.said(d.lobby))
	}
}

func TestATopOutIsALossEvenIfTheLastOpponentLeavesInTheSameStep(t *testing.T) {
	d := duel(proto.Room{})
	d.hear(caller, proto.Penalty(engine.Height), proto.Lost{Side: proto.Larboard, Successor: pair[0].Address})
	d.step(player.Tap(engine.SonicDrop))
	d.now = d.now.Add(time.Second)
	if d.hear(d.starboard, proto.Lost{Side: proto.Starboard, Successor: pair[0].Address}); d.Round().Outcome() != ring.Lost {
		t.Errorf("the outcome is %v", d.Round().Outcome())
	}
}

func TestQuitLeavesTheRingAndTheLobby(t *testing.T) {
	d := duel(proto.Room{})
	d.step(player.Quit{})
	lost := proto.Lost{Side: proto.Starboard, Successor: pair[1].Address}
	if !d.Left() || !d.deadline.IsZero() || !slices.Contains(d.said(caller), proto.Message(lost)) || !slices.Contains(d.said(d.lobby), proto.Message(proto.Leave)) {
		t.Errorf("the player did %v", d.effects)
	}
}

// asleep is the time after a laptop's sleep, in which only the wall clock runs.
// Package time has no way to make one, so this copies its monotonic reading.
func asleep(t *testing.T, from time.Time, length time.Duration) time.Time {
	type layout struct{ wall, monotonic int64 }
	to := from.Add(length)
	(*layout)(unsafe.Pointer(&to)).monotonic = (*layout)(unsafe.Pointer(&from)).monotonic
	if to.Sub(from) != 0 || to.Round(0).Sub(from) != length {
		t.Fatal("the layout of time.Time has changed")
	}
	return to
}

func TestRule8AFreezeOfFourSecondsIsOut(t *testing.T) {
	for name, test := range map[string]struct {
		wake func(time.Time) time.Time
		want ring.Outcome
	}{
		"just under": {func(now time.Time) time.Time { return now.Add(3999 * time.Millisecond) }, ring.Playing},
		"stopped":    {func(now time.Time) time.Time { return now.Add(4 * time.Second) }, ring.Frozen},
		"asleep":     {func(now time.Time) time.Time { return asleep(t, now, 4*time.Second) }, ring.Frozen},
		"set back":   {func(now time.Time) time.Time { return asleep(t, now, -time.Hour) }, ring.Playing},
	} {
		d := duel(proto.Room{})
		d.now = test.wake(d.now)
		d.step(player.Tap(engine.HardDrop))
		spoke := len(d.said(caller))+len(d.said(d.starboard)) > 0
		if outcome := d.Round().Outcome(); outcome != test.want || spoke != (test.want == ring.Playing) {
			t.Errorf("%s: the outcome is %v, want %v; spoke: %t", name, outcome, test.want, spoke)
		}
	}
}

func TestRule8AGameInOneProcessPauses(t *testing.T) {
	alone := solo(engine.DefaultHandling)
	alone.wait(player.Countdown)
	for _, d := range []*harness{alone, duel(proto.Room{Hosted: true})} {
		d.now = d.now.Add(time.Hour)
		d.step(player.Tick{})
		if d.wait(time.Second); !d.Round().Running() || d.Round().Stranded() || d.Round().Game().Now() != time.Second {
			t.Errorf("the outcome is %v, at the game's time %v", d.Round().Outcome(), d.Round().Game().Now())
		}
	}
}

func TestRule8ALongWaitIsNoFreeze(t *testing.T) {
	d := &harness{now: time.Now()}
	d.Player = player.Join(d.now, player.Config{})
	d.step(player.Tick{})
	if d.wait(6 * time.Second); d.Lobby().Err == nil {
		t.Error("the wait for a silent lobby was cut out of the player's time")
	}
}
