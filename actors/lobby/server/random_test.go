package server

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/proto"
)

// Players do anything, without waiting for answers, while hosts fail and are replaced.
func TestRandomPlayAndFaultsLeaveNothingBehind(t *testing.T) {
	for seed := range uint64(4) {
		withHosts(t, func(s *service, a, b, c *testHost) {
			random, hosts, players := rand.New(rand.NewPCG(seed, 0)), []*testHost{a, b, c}, make([]*client, 10)
			var drains []<-chan struct{}
			for range 1500 {
				who, where := random.IntN(len(players)), random.IntN(len(hosts))
				switch p, roll := players[who], random.IntN(400); {
				case p == nil || p.isClosed():
					visitor := lobby.Visitor{Account: record.AccountID(who % 8), Admin: who == 1}
					players[who] = hosts[where].visitAs(nameOf(who), visitor, randomJoin(random, players))
				case roll == 0:
					drains = append(drains, hosts[where].drain(time.Duration(random.IntN(9))*time.Second))
					hosts[where] = s.add()
				case roll < 3:
					hosts[where].noDatabase.Store(roll == 1 || hosts[where].noDatabase.Load())
					hosts[where].noOthers.Store(true)
				case roll < 9:
					hosts[where].cutOff(false)
				case roll < 14:
					_ = p.Close()
				case roll < 80:
					time.Sleep(time.Duration(random.IntN(1500)) * time.Millisecond)
					checkOwners(s, players)
				default:
					_, _ = p.Write(randomMessage(random, players, p).Append(nil)) // The host may have hung up.
				}
			}
			for _, h := range s.hosts {
				h.cutOff(false)
			}
			time.Sleep(time.Minute)
			checkSettled(t, players)
			for _, p := range players {
				_ = p.Close()
			}
			for _, drained := range drains {
				<-drained
			}
			time.Sleep(room.HoldTime + 5*time.Second)
			for _, h := range hosts {
				if got := h.Census(); got != (Census{Hosts: 2, Finished: got.Finished}) {
					t.Errorf("seed %d left %+v", seed, got)
				}
			}
		})
	}
}

// checkOwners wants at most one host that could start a game in each player's room.
func checkOwners(s *service, players []*client) {
	for _, p := range players {
		if p == nil {
			continue
		}
		name, owners := p.room().Name, 0
		for _, h := range s.hosts {
			if (nodeHandler{h.actor}).HasRoom(name) && !h.Census().Lapsed {
				owners++
			}
		}
		if owners > 1 {
			s.t.Errorf("the room %q has %d owners", name, owners)
		}
	}
}

// checkSettled wants every ping answered, and those in rooms of one name to see the same room.
func checkSettled(t *testing.T, players []*client) {
	masters := map[string]proto.Name{}
	for _, p := range players {
		if p.isClosed() {
			continue
		}
		if _, welcomed := take[proto.Welcome](p, nil); !welcomed {
			continue
		}
		view := p.room()
		if view.Playing { // A game may run to its end in a room that its host has lost.
			continue
		}
		if master, seen := masters[view.Name]; seen && master != view.Master || p.pings != p.pongs {
			t.Errorf("%d pings had %d pongs, and another player sees the master %q in %+v", p.pings, p.pongs, master, view)
		}
		masters[view.Name] = view.Master
	}
}

func (c *client) isClosed() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.closed
}

func nameOf(player int) proto.Name { return proto.Name("p" + strconv.Itoa(player)) }

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func randomJoin(random *rand.Rand, players []*client) proto.Join {
	name := pick(random, "", "den", "hall")
	if other := pick(random, players...); other != nil && random.IntN(2) == 0 {
		other.mu.Lock()
		defer other.mu.Unlock()
		name = other.view.Name
	}
	return proto.Join{Room: name, Intent: pick(random, proto.Play, proto.Play, proto.Play, proto.Watch, proto.QuickMatch, proto.Practice, proto.CreatePrivate)}
}

func randomMessage(random *rand.Rand, players []*client, p *client) proto.Message {
	var invitation proto.Invitation
	p.mu.Lock()
	for _, message := range slices.Backward(p.unread) {
		if latest, ok := message.(proto.Invitation); ok {
			invitation = latest
			break
		}
	}
	p.mu.Unlock()
	other := nameOf(random.IntN(len(players)))
	return pick[proto.Message](random,
		randomJoin(random, players), randomJoin(random, players), play(invitation.Room), proto.Decline{Room: invitation.Room},
		proto.Start, proto.Ack, proto.Report{}, proto.Return{Port: 1}, proto.Return{Port: 1}, proto.SetPresence{Presence: proto.Ready},
		proto.Queue{Queued: random.IntN(4) > 0}, proto.Challenge{Name: other}, proto.Mute{Name: other, Muted: random.IntN(2) == 0},
		proto.Say{Text: pick(random, "hello", "/who", "/rooms", "/duel", "/first 2", "/silence "+string(other), "/kick "+string(other))},
	)
}
