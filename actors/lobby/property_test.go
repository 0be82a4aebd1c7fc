package lobby

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/command"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/proto"
)

func tight(c *Config) {
	c.Limits.Players, c.Limits.Rooms, c.Limits.Watchers = 40, 2, 2
	c.Limits.AddressPlayers, c.Limits.AddressRooms, c.Limits.AddressBots, c.Limits.AddressRingPorts = 3, 2, 16, 8
	c.Records = records{}
}

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

func (w *world) anyConnection(kind int) *client {
	switch kind % 6 {
	case 0:
		return w.dial()
	case 1:
		return w.dialFrom("198.51.100.7", "192.0.2.1")
	default:
		return w.hosted(Visitor{Account: record.AccountID(kind % 6 * (len(w.clients) % 3)), Admin: kind%6 == 2, Tunnel: kind%6 == 3})
	}
}

// answer gives the lobby what its host owes it, well or badly.
func (w *world) answer(well bool) {
	var err error
	if !well {
		err = errors.New("it went badly")
	}
	for _, e := range take[Probe](w) {
		w.complete(Probed{e.Player, well})
	}
	for _, e := range take[OpenPorts](w) {
		result := PortsOpened{Game: e.Game}
		for port := uint16(4242); well && len(result.Ports) < len(e.Targets); port++ {
			result.Ports = append(result.Ports, port)
		}
		w.complete(result)
	}
	for _, e := range take[CheckLinks](w) {
		w.complete(LinksChecked{e.Game, well})
	}
	for _, e := range take[SaveGame](w) {
		w.complete(GameSaved{Request: e, Err: err})
	}
	for _, e := range take[FindAccount](w) {
		w.complete(AccountFound{e, 5, err})
	}
	for _, e := range take[SaveBan](w) {
		w.complete(BanSaved{e, err})
	}
	if well {
		w.connectBots()
	}
	for _, e := range take[RunBot](w) {
		w.complete(BotEnded{e.Bot})
	}
}

var commandLines = command.List(command.Speaker{Admin: true})

func anyMessage(random *rand.Rand) proto.Message {
	name := pick[proto.Name](random, "a", "A", "b", "c", "d", "e", "f", "owned", "bot:rex", "", "x\x1b")
	roomName := pick(random, "", "", "attic", "main-2", "abc.de.fgh", "no way")
	word := strings.TrimSuffix(strings.Fields(pick(random, commandLines...))[0], ":")
	return pick[proto.Message](random,
		proto.Start, proto.Start, proto.Ack, proto.AskMore, proto.IAmBot, proto.AskRooms, proto.Unknown{Line: "?"},
		proto.Intro{Port: 1, Name: name}, proto.Return{Port: 2}, proto.Return{Port: 3}, proto.PlayerBoard{Name: name},
		pick[proto.Message](random, proto.AddBots{Level: 1, Count: 2}, proto.RemoveBot{}, proto.Kick{Name: name}, proto.Pause{Paused: random.IntN(2) == 0}),
		pick[proto.Message](random, proto.Queue{Queued: random.IntN(4) > 0}, proto.Challenge{Name: name}, proto.Join{Intent: proto.Practice}, idle),
		proto.Report{Won: random.IntN(3) == 0, Sent: 3, By: name},
		proto.Join{Intent: pick(random, proto.Play, proto.Play, proto.Watch, proto.QuickMatch, proto.CreatePrivate, proto.Browse), Room: roomName},
		proto.Say{Text: word + " " + pick(random, "", "", string(name), roomName, "modern", "1 15", "rating a")},
		proto.Say{Text: pick(random, "/bot", "hi", "/rules modern", "/play", strings.Repeat("猫", 339))},
	)
}

func TestAnyHistoryKeepsTheInvariants(t *testing.T) {
	finished := 0
	for seed := range uint64(100) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			w, random := newWorld(t, tight), rand.New(rand.NewPCG(seed, 0))
			for step := range 400 {
				w.anyStep(random)
				if step == 350 && seed%4 == 0 {
					w.Drain(w.clock)
					w.collect()
				}
			}
			w.empty()
			finished += w.Census().Finished
		})
	}
	if finished < 300 {
		t.Errorf("the histories hold only %d games, too few to prove much", finished)
	}
}

func (w *world) anyStep(random *rand.Rand) {
	var open []*client
	for _, c := range w.clients {
		if !c.closed {
			open = append(open, c)
		}
	}
	switch dice := random.IntN(100); {
	case dice < 5 || len(open) < 2:
		c := w.anyConnection(random.IntN(6))
		if random.IntN(4) > 0 {
			c.send(proto.AskMore, proto.ClientLevel(1+random.IntN(2)))
		}
		c.intro(pick[proto.Name](random, "a", "b", "c", "d", "e", "f"))
	case dice < 7:
		pick(random, open...).hangUp()
	case dice < 8:
		pick(random, open...).quiet = true
	case dice < 11:
		w.pass(time.Duration(random.IntN(4000)) * time.Millisecond)
	case dice < 20:
		w.answer(random.IntN(5) > 0)
	case dice < 28:
		c := pick(random, open...)
		for _, offered := range all[proto.Invitation](c) {
			if offered.Seconds > 0 && !c.closed {
				c.send(pick[proto.Message](random, play(offered.Room), play(offered.Room), proto.Decline{Room: offered.Room}))
			}
		}
		c.heard = nil
	default:
		pick(random, open...).send(anyMessage(random))
	}
}

// Each line of the input is a digit that picks the speaker, then what it says.
// A line of the digit alone lets a second pass, in which the host answers.
func FuzzLobby(f *testing.F) {
	const hello = "HOHAI!! I IZ IN UR GAME, LISTENIN ON 9, MAH NAYMZ "
	f.Add([]byte("0" + hello + "a\n0I SAYZ /bot 1 2\n0\n0I CAN HAZ A TETRIS!!!\n0\n0KTHXBYE\n"))
	f.Add([]byte("2I CAN HAZ MOAR?\n2" + hello + "b\n1" + hello + "c\n2I SAYZ /who\n2I SAYZ /ban c\n2I SAYZ /private\n"))
	f.Add([]byte("4I CAN HAZ MOAR?\n4I WANTZ 2 PLAY @x\n4" + hello + "d\n4I CAN HAZ A TETRIS!!!\n" +
		"4MAH GAME IZ OVAR, WON 1 SENT 2 PWND BY d\n4I IZ BAK, LISTENIN ON 7\n4I SAYZ /watch\n"))
	f.Fuzz(func(t *testing.T, input []byte) {
		w := newWorld(t, tight)
		var speakers [8]*client
		for line := range bytes.Lines(input) {
			at := int(line[0]) % len(speakers)
			if speakers[at] == nil || speakers[at].closed {
				speakers[at] = w.anyConnection(at)
			}
			if len(line) <= len("0\n") {
				w.pass(time.Second)
				w.answer(at < 6)
			} else {
				speakers[at].send(read(line[1:], proto.FromClient)...)
			}
		}
		w.empty()
	})
}

// The cost of an event must be the same in a small lobby and in a large one.
func BenchmarkLobbySize(b *testing.B) {
	for _, size := range []int{1_000, 10_000} {
		w := newWorld(b)
		w.unchecked = true
		for i := range size {
			w.person(proto.Name(fmt.Sprint("p", i)), play(fmt.Sprint("r", i/4))).heard = nil
		}
		b.Run(fmt.Sprint("ping/", size), func(b *testing.B) {
			var ping proto.Event = proto.Heard{Link: -1, Message: proto.Ping}
			for b.Loop() {
				w.Handle(0, ping)
				w.Deadline()
				w.Effects()
			}
		})
		b.Run(fmt.Sprint("quick/", size), func(b *testing.B) {
			_, accepted := w.accept("127.0.0.1", "127.0.0.1")
			for b.Loop() {
				w.Handle(0, accepted)
				for _, m := range []proto.Message{proto.AskMore, proto.Join{Intent: proto.QuickMatch}, proto.Intro{Port: 1, Name: "x"}, proto.Leave} {
					w.Handle(0, proto.Heard{Link: accepted.Link, Message: m})
				}
				w.Effects()
			}
		})
		b.Run(fmt.Sprint("sweep/", size), func(b *testing.B) {
			for b.Loop() {
				w.sweep()
				w.finishStep()
			}
		})
	}
}
