package server

import (
	"net/netip"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/proto"
)

func TestOneRoomSeatsThePlayersOfThreeHosts(t *testing.T) {
	withHosts(t, func(s *service, a, b, c *testHost) {
		ann, bob, cat := a.visit("ann", 1, play("den")), b.visit("bob", 2, play("den")), c.visit("cat", 3, atMenu)
		cat.says(proto.AskRooms)
		if rooms := heard[proto.Rooms](cat, nil); len(rooms) != 1 || rooms[0].Name != "den" || rooms[0].Players != 2 {
			s.t.Errorf("the list of rooms is %+v", rooms)
		}
		cat.says(play("den"), proto.Say{Text: "hello"})
		cat.sitsWith("ann", "bob", "cat")
		bob.wasTold("hello")

		begin(ann, bob, cat)
		if hello := next[proto.Hello](newLine(s.t, must(bob.listener.Accept()), proto.FromPeer)); hello.Name == "bob" {
			s.t.Errorf("the referee calls as %q", hello.Name)
		}
		finish(ann, bob, cat)
		cat.wasTold("It counted")
		if games := s.saved(); len(games) != 1 || !games[0].Rated || len(games[0].Placings) != 3 {
			s.t.Errorf("saved %+v", games)
		}

		bob.says(atMenu)
		ann.sitsWith("ann", "cat")
		time.Sleep(5 * time.Second)
		heard(bob, func(online proto.Online) bool { return online.People == 3 })
	})
}

func TestHostsThatOpenARoomAtOnceGetTheSameOne(t *testing.T) {
	withHosts(t, func(s *service, _, _, _ *testHost) {
		var clients []*client
		for i, h := range s.hosts {
			clients = append(clients, h.visit(proto.Name("p"+strconv.Itoa(i)), 0, atMenu))
		}
		for _, c := range clients {
			c.send(play("den"))
		}
		for _, c := range clients {
			if view := c.room(); len(view.Seats) != 3 {
				s.t.Errorf("got %+v", view)
			}
		}
	})
}

func TestANewPrivateRoomCostsTheDatabaseNothing(t *testing.T) {
	withHosts(t, func(s *service, a, b, c *testHost) {
		ann := a.visit("ann", 1, proto.Join{Intent: proto.CreatePrivate})
		code := ann.room().Name
		b.visit("bob", 0, play(code)).sitsWith("ann", "bob")
		c.visit("cat", 0, proto.Join{Intent: proto.Watch, Room: code}).sitsWith("ann", "bob")
		if s.claimCount() != 0 {
			s.t.Errorf("%d claims", s.claimCount())
		}
	})
}

func TestARefusalOnAnotherHostLeadsBack(t *testing.T) {
	withHosts(t, func(_ *service, a, b, _ *testHost) {
		ann, bob := a.visit("ann", 1, play("den")), b.visit("bob", 2, play("den"))
		ann.says(proto.Kick{Name: "bob"})
		heard[proto.Refusal](bob, nil)
		bob = b.visit("bob", 2, play("hall"))
		bob.says(play("den"))
		bob.wasTold("kicked out of that room")
		if view := bob.sitsWith("bob"); view.Name != "hall" {
			bob.t.Errorf("bob is in %q", view.Name)
		}
		heard[proto.Refusal](b.visit("cat", 0, proto.Join{Intent: proto.Watch, Room: "nowhere"}), nil)
	})
}

func TestANameIsTakenOnEveryHost(t *testing.T) {
	withHosts(t, func(_ *service, a, b, _ *testHost) {
		ann := a.visit("ann", 0, atMenu)
		heard(b.visit("ANN", 0, atMenu), func(said proto.Phrase) bool { return said == proto.NameTaken })
		ann.says(proto.Leave)
		heard[proto.Welcome](b.visit("ANN", 0, atMenu), nil)
	})
}

func TestTheMainRoomOverflowsAcrossHosts(t *testing.T) {
	withHosts(t, func(s *service, _, _, _ *testHost) {
		var last *client
		for i := range proto.MaxSeats + 3 {
			last = s.hosts[i%3].visit(proto.Name("p"+strconv.Itoa(i)), 0, play(""))
		}
		if view := last.room(); view.Name != "main-2" || len(view.Seats) != 3 {
			s.t.Errorf("the last is in %q, with %d seats", view.Name, len(view.Seats))
		}
	})
}

func TestPlayOnlineFindsPeopleOnOtherHosts(t *testing.T) {
	online := proto.Join{Intent: proto.QuickMatch}
	withHosts(t, func(_ *service, a, b, c *testHost) {
		cat := c.visit("cat", 3, proto.Join{Intent: proto.Practice})
		ann := a.visit("ann", 1, online)
		cat.says(play(heard[proto.Invitation](cat, nil).Room))
		b.visit("bob", 2, online)
		ann.sitsWith("ann", "cat", "bob")
	})
	withHosts(t, func(_ *service, a, b, _ *testHost) {
		b.noOthers.Store(true)
		time.Sleep(5 * time.Second)
		ann, bob := a.visit("ann", 1, online), b.visit("bob", 2, online)
		bob.sitsWith("bob")
		b.noOthers.Store(false)
		time.Sleep(7 * time.Second)
		ann.sitsWith("ann", "bob")
	})
}

func TestTheRankedQueueSpansHosts(t *testing.T) {
	withHosts(t, func(_ *service, _, b, c *testHost) {
		bob, cat := b.visit("bob", 2, atMenu), c.visit("cat", 3, play("den"))
		bob.says(proto.Queue{Queued: true})
		cat.chats("/duel")
		time.Sleep(4 * time.Second)
		bob.says(play(heard[proto.Invitation](bob, nil).Room))
		cat.says(play(heard[proto.Invitation](cat, nil).Room))
		if view := cat.sitsWith("bob", "cat"); view.Kind != proto.RankedRoom {
			cat.t.Errorf("got %+v", view)
		}
		heard(bob, func(queue proto.Queue) bool { return !queue.Queued })
	})
}

func TestAChallengeReachesAnotherHost(t *testing.T) {
	withHosts(t, func(_ *service, a, b, c *testHost) {
		ann, bob, cat := a.visit("ann", 1, atMenu), b.visit("bob", 2, atMenu), c.visit("cat", 3, atMenu)
		ann.says(proto.Challenge{Name: "cat"})
		cat.says(proto.Decline{Room: heard[proto.Invitation](cat, nil).Room})
		ann.wasTold("cat declined")

		ann.says(proto.Challenge{Name: "bob"})
		bob.says(play(heard[proto.Invitation](bob, nil).Room))
		ann.says(play(heard[proto.Invitation](ann, nil).Room))
		ann.sitsWith("bob", "ann")
	})
}

func TestAnAdminReachesEveryHost(t *testing.T) {
	withHosts(t, func(_ *service, a, b, c *testHost) {
		address := netip.MustParseAddr("192.0.2.7")
		boss, cat := a.visitAs("boss", lobby.Visitor{Admin: true}, atMenu), c.visit("cat", 3, play("den"))
		troll, twin := b.visitAs("troll", lobby.Visitor{Address: address}, play("den")), c.visitAs("twin", lobby.Visitor{Address: address}, atMenu)
		time.Sleep(time.Second)
		boss.chats("/who troll")
		boss.wasTold("in den")
		boss.chats("/silence troll")
		troll.chats("spam")
		troll.wasTold("silenced you")
		boss.chats("/ban troll")
		boss.wasTold("troll is banned")
		heard[proto.Refusal](troll, nil)
		heard[proto.Refusal](twin, nil)
		boss.chats("/kick cat")
		heard[proto.Refusal](cat, nil)
	})
}

func TestAMuteFollowsAPlayerToAnotherHost(t *testing.T) {
	withHosts(t, func(_ *service, a, b, _ *testHost) {
		ann, bob := a.visit("ann", 1, play("den")), b.visit("bob", 2, play("den"))
		bob.says(proto.Mute{Name: "ann", Muted: true})
		ann.chats("first")
		bob.says(proto.Mute{Name: "ann"})
		ann.chats("second")
		if chat := heard(bob, func(chat proto.Chat) bool { return chat.From == "ann" }); chat.Text != "second" {
			bob.t.Errorf("bob heard %q", chat.Text)
		}
	})
}

func TestASeatIsTakenBackThroughAnotherHost(t *testing.T) {
	for _, noticed := range []bool{true, false} {
		withHosts(t, func(s *service, a, b, c *testHost) {
			ann, bob := a.visit("ann", 1, play("den")), b.visit("bob", 2, play("den"))
			ann.says(proto.SetHandicap{Name: "bob", Percent: 30})
			bob.mu.Lock()
			bob.mute = true
			bob.mu.Unlock()
			if noticed {
				_ = bob.Close()
				ann.sitsWith("ann")
			}
			on := admit(s.t, c.Server, lobby.Visitor{Account: 2})
			back := newLine(s.t, must(on.Dial(s.t.Context(), network.Lobby)), proto.FromLobby)
			back.send(proto.AskMore)
			name := proto.Name(next[proto.Nickname](back))
			back.send(proto.ClientLevel(2), atMenu, proto.Intro{Port: 1, Name: name})
			if view := ann.sitsWith("ann", "bob"); view.Seats[1].Handicap != 30 {
				s.t.Errorf("got %+v", view)
			}
		})
	}
}

// This one runs on real time, because it has real ports.
func TestARingOfMemoryAndTCPSpansHosts(t *testing.T) {
	s := &service{t: t, memory: network.NewMemory()}
	a, b, c := s.add(), s.add(), s.add()
	ann := hosted(t, a.Server, lobby.Visitor{}, "ann")
	next[proto.Room](ann.line)
	bob := hosted(t, b.Server, lobby.Visitor{}, "bob")
	next[proto.Room](bob.line)
	old := overTCP(t, serve(t, c.Server), "old")
	next[proto.Roster](old.line)
	ann.send(proto.Start)
	ring := []scripted{ann, bob, old}
	for i, p := range ring {
		p.call(next[proto.Neighbours](p.line).Starboard, ring[(i+1)%len(ring)])
	}
	old.send(proto.Ack)
	old.ends()
}

func accounts(game record.Game) (accounts []record.AccountID) {
	for _, placing := range game.Placings {
		accounts = append(accounts, placing.Account)
	}
	slices.Sort(accounts)
	return accounts
}

func TestOneAddressCannotFloodTheDatabaseWithRooms(t *testing.T) {
	withHosts(t, func(s *service, a, _, _ *testHost) {
		const players, joins = 30, 15
		var last *client
		for player := range players {
			last = a.visitAs(nameOf(player), lobby.Visitor{Address: netip.MustParseAddr("192.0.2.7")}, atMenu)
			for join := range joins {
				last.says(play("room" + strconv.Itoa(player*joins+join)))
			}
		}
		if s.claimCount() >= players*joins/2 {
			s.t.Errorf("%d claims at once", s.claimCount())
		}
		time.Sleep(6 * time.Second)
		last.sitsWith(nameOf(players - 1))
	})
}
