package lobby

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
)

var sayReady, sayAway = proto.SetPresence{Presence: proto.Ready}, proto.SetPresence{Presence: proto.Away}

// dealt spells the last game's ring, with a letter for each seat.
func dealt(c *client, letter func(proto.DealtSeat) string) (ring string) {
	for _, seat := range last[proto.Deal](c).Seats {
		ring += letter(seat)
	}
	return ring
}

func TestACountdownStartsWhenAllWhoAreHereAreReady(t *testing.T) {
	w := newWorld(t)
	a, b, c := w.person("a"), w.person("b"), w.person("c")
	w.hosted(Visitor{}).level1("old")
	equal(t, a.send(sayReady).room().Countdown, 0)
	c.send(sayAway)
	equal(t, b.send(sayReady).room().Countdown, 3)
	w.pass(time.Second)
	equal(t, a.room().Countdown, 2)
	equal(t, b.send(proto.SetPresence{}).room().Countdown, 0)
	b.send(sayReady)
	w.pass(room.ReadyCountdown)
	equal(t, a.seats(), "a playing 0 0 0 0, b playing 0 0 0 0, c waiting 0 0 0 0, old playing 0 0 0 0")
	equal(t, len(last[proto.Deal](c).Seats), 3)
}

func TestAMatchRunsToItsChampion(t *testing.T) {
	w := newWorld(t)
	a, b := w.person("a"), w.person("b")
	a.send(proto.SetMatch{FirstTo: 2}, proto.Start)
	for _, players := range [][2]*client{{a, b}, {b, a}, {a, b}} {
		equal(t, a.room().Playing && a.room().Champion == "", true)
		players[0].end(proto.Report{})
		players[1].end(proto.Report{})
		w.pass(room.MatchCountdown)
	}
	view := a.room()
	equal(t, fmt.Sprint(view.Champion, view.Seats[0].Score, view.Seats[1].Score, view.Playing), fmt.Sprint(proto.Name("b"), 1, 2, false))
	a.hears("b is here", "b wins, and has 1 of 2", "b wins the game and the match")

	moved := room.New(room.Config{Settings: w.rooms.byName[proto.MainRoom].Export()})
	moved.Join(0, room.Player{ID: 1, Name: "b", Kind: proto.Person, Level: 2, Connected: true}, false)
	sent, _ := moved.Step(0, 1)[0].(room.Send)
	view, _ = sent.Message.(proto.Room)
	equal(t, view.FirstTo == 2 && view.Seats[0].Score == 2 && view.Seats[0].Wins == 2, true)
	equal(t, a.send(proto.Start).room().Seats[1].Score, 0)
}

func TestBotsSitBetweenPeopleAndTeamsSitInTurn(t *testing.T) {
	for teams, pair := range map[int]string{0: "personbot", 2: "12"} {
		w := newWorld(t)
		a := w.person("a").send(proto.SetMatch{Teams: teams}).say("/bot 1 3")
		w.person("b")
		w.person("c")
		w.connectBots()
		ring := dealt(a.send(proto.Start), func(seat proto.DealtSeat) string {
			if teams > 0 {
				return fmt.Sprint(seat.Team)
			}
			return string(seat.Kind)
		})
		equal(t, strings.Contains(ring+ring, strings.Repeat(pair, 3)), true)
	}
}

func TestTeamsAndHandicapsKeepToWhatClientsCanPlay(t *testing.T) {
	w := newWorld(t, withRecords)
	a := w.account(1, "a").send(proto.SetMatch{Teams: 2})
	w.account(2, "b")
	equal(t, a.room().Unrated, "A game of teams is unrated.")
	a.send(proto.SetTeam{Name: "b", Team: 1}, proto.Start).hears("Everybody is in one team")
	old := w.hosted(Visitor{}).level1("old")
	a.hears("no teams any more").send(proto.SetMatch{Teams: 2}).hears("old has an older lolgrid")
	a.send(proto.SetHandicap{Name: "old", Percent: 50}).hears("cannot play with a handicap")
	old.hangUp()
	a.send(proto.SetHandicap{Name: "b", Percent: 50}, proto.Start)
	equal(t, a.room().Unrated, "A game with a handicap is unrated.")
	equal(t, len(dealt(a, func(seat proto.DealtSeat) string {
		var setup engine.Setup
		equal(t, setup.UnmarshalBinary(seat.Setup), nil)
		return strings.Repeat("%", int(setup.Handicap))
	})), 50)
}

func TestGamesStopStartingForPeopleWhoPressNoKey(t *testing.T) {
	w := newWorld(t)
	a, b := w.person("a"), w.person("b")
	a.send(proto.SetMatch{FirstTo: 3}, sayReady)
	b.send(sayReady)
	w.pass(room.ReadyCountdown)
	for _, c := range []*client{a, b} {
		c.send(proto.Ack, proto.Track{Chunk: replay.NewChunk(time.Hour, nil)}, proto.Return{Port: 1})
	}
	w.pass(time.Minute)
	equal(t, w.Census().Finished+w.Census().Games, 1)
	b.hears("so you are away")
}

func TestAHostThatStandsStillFailsNobody(t *testing.T) {
	w := newWorld(t)
	a, b := w.hosted(Visitor{Tunnel: true}).join("a"), w.hosted(Visitor{Tunnel: true}).join("b")
	a.send(proto.Start, proto.Ack)
	b.send(proto.Ack)
	w.clock += 3 * time.Second
	a.send(proto.Track{Chunk: replay.NewChunk(1500*time.Millisecond, nil)}).neverHeard("PWND")
	w.clock += time.Minute
	b.send(proto.Ping).hears("nobody lost it", string(proto.Stop))
}

func TestOnlyAHostThatIsBehindExcusesALateTrack(t *testing.T) {
	for name, test := range map[string]struct {
		host    func(*world)
		excused bool
	}{
		"slow live boards": {func(w *world) { w.SlowDown(8) }, false},
		"a late tick":      {func(w *world) { w.clock = w.Deadline() + 2*behindAfter }, true},
		"a short freeze":   {func(w *world) { w.clock += 3 * time.Second }, true},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			a, b := w.hosted(Visitor{Tunnel: true}).join("a"), w.hosted(Visitor{Tunnel: true}).join("b")
			ackAll(a.send(proto.Start), b)
			track := proto.Track{Chunk: replay.NewChunk(0, nil)}
			w.pass(1500 * time.Millisecond)
			lateAt := w.clock + 5*time.Second
			a.send(track)
			test.host(w)
			a.send(proto.Ping)
			w.pass(lateAt - w.clock)
			equal(t, len(all[proto.Out](a.send(track))) == 0, test.excused)
		})
	}
}

func TestLiveTracksAreBatchedAndSlowDownUnderLoad(t *testing.T) {
	w := newWorld(t)
	a, b, c := w.person("a"), w.person("b"), w.person("c")
	fan, old := w.person("fan", watch("")), w.hosted(Visitor{}).level1("old", watch(""))
	ackAll(a.send(proto.Start), b, c)
	drop := func(at time.Duration) {
		fan.heard, b.heard, old.heard = nil, nil, nil
		a.send(proto.Track{Chunk: replay.NewChunk(at, []replay.Input{{At: at, Action: engine.HardDrop}})})
	}
	heardAfter := func(span time.Duration) string {
		w.pass(span)
		return fmt.Sprint(len(all[proto.Tracks](fan)), len(all[proto.Tracks](b)), len(all[proto.Boards](old)))
	}
	drop(0)
	equal(t, heardAfter(0), "1 0 0")
	drop(0)
	equal(t, heardAfter(34*time.Millisecond), "0 0 0")
	equal(t, heardAfter(time.Millisecond), "1 0 0")
	equal(t, heardAfter(215*time.Millisecond), "1 1 1")
	w.SlowDown(4)
	w.pass(time.Second)
	drop(time.Second)
	drop(time.Second)
	equal(t, heardAfter(139*time.Millisecond), "0 0 0")
	equal(t, heardAfter(761*time.Millisecond), "1 1 1")
}

func TestABusyHostDescribesTheRoomOnceForSeveralKnockOuts(t *testing.T) {
	w := newWorld(t)
	a, b, c, d := w.person("a"), w.person("b"), w.person("c"), w.person("d")
	ackAll(a.send(proto.Start), b, c, d)
	w.SlowDown(5)
	a.heard = nil
	b.send(proto.Report{})
	c.send(proto.Report{})
	equal(t, fmt.Sprint(len(all[proto.Out](a)), len(all[proto.Room](a))), "2 0")
	w.pass(time.Second)
	equal(t, len(all[proto.Room](a)), 1)
}

// One iteration is a second of play, in which each player sends eight chunks.
func BenchmarkRefereedGames(b *testing.B) {
	for _, size := range []struct{ rooms, players, watchers int }{{1250, 4, 0}, {1, 32, 100}} {
		b.Run(fmt.Sprintf("%dx%d+%d", size.rooms, size.players, size.watchers), func(b *testing.B) {
			w := newWorld(b)
			w.unchecked = true
			for number := range size.rooms {
				name, first := fmt.Sprint("r", number), len(w.clients)
				for i := range size.players + size.watchers {
					join := play(name)
					if i >= size.players {
						join = watch(name)
					}
					w.person(proto.Name(fmt.Sprint(name, "p", i)), join)
				}
				ackAll(w.clients[first].send(proto.Start).w.clients[first:]...)
			}
			var clock time.Duration
			var line []byte
			for b.Loop() {
				for range 8 {
					w.clock, clock = w.clock+time.Second/8, clock+time.Millisecond
					track := proto.Track{Chunk: replay.NewChunk(clock, []replay.Input{{At: clock, Action: engine.TurnRight}})}
					for _, c := range w.clients {
						w.Handle(w.clock, proto.Heard{Link: c.link, Message: track})
					}
					w.Tick(w.clock)
					for _, effect := range w.Effects() {
						if send, ok := effect.(Send); ok {
							line = send.Message.Append(line[:0])
						}
					}
				}
			}
			equal(b, w.Census().Games, size.rooms)
		})
	}
}
