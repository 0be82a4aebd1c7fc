package ring

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/proto"
)

// TestAnyEvents gives a Ring a senseless list and senseless neighbours. Whatever
// they do, it must keep its links in order and its memory bounded.
func TestAnyEvents(t *testing.T) {
	for seed := range uint64(1000) {
		dice := rand.New(rand.NewPCG(seed, 0))
		someone := func() int { return dice.IntN(len(names)) }
		require := func(holds bool, rule string) {
			if !holds {
				t.Fatalf("seed %d: want that %s", seed, rule)
			}
		}

		next := proto.Neighbours{Starboard: address(someone()), Larboard: address(someone())}
		listed := []string{next.Starboard.String(), next.Larboard.String()}
		var roster proto.Roster
		for range dice.IntN(8) {
			p := proto.Player{Name: name(someone()), Address: address(someone())}
			roster, listed = append(roster, p), append(listed, p.Address.String())
		}

		var effects proto.Effects
		var open []proto.LinkID
		var now time.Duration
		r := New(now, &effects, name(0), roster, next)
		for step := range proto.LinkID(100) {
			for _, effect := range effects.Take() {
				switch e := effect.(type) {
				case proto.Dial:
					require(slices.Contains(listed, e.Address), "only listed addresses are dialled")
					require(slices.Max(append(open, 0)) == 0, "there is one outbound link")
					open = append(open, e.Link)
				case proto.Send:
					require(slices.Contains(open, e.Link), "only open links are sent on")
				case proto.Close:
					require(slices.Contains(open, e.Link), "a link is closed once")
					open = slices.DeleteFunc(open, func(id proto.LinkID) bool { return id == e.Link })
				}
			}
			require(len(open) <= 1+linksPerCaller*len(r.seats), "the links are bounded")
			require((r.Outcome() == Playing) == (len(open) > 0), "links last as long as the game")
			require((r.Outcome() == Playing) == (r.Deadline() != proto.Never), "a deadline is set as long as the game lasts")
			require(r.Deadline() > now, "nothing stays due after a Tick")

			id := append(open, 0)[dice.IntN(len(open)+1)]
			switch dice.IntN(10) {
			case 0, 1, 2:
				open = append(open, -1-step)
				r.Call(now, -1-step, name(someone()))
			case 3, 4, 5, 6:
				r.Hear(now, id, []proto.Message{
					proto.Greeting{Name: name(someone())}, proto.Greeting{Name: r.Starboard().Name}, proto.Hello{},
					proto.Lost{Side: proto.Starboard, Successor: address(someone())}, proto.Board(""), proto.Penalty(1),
				}[dice.IntN(6)])
			case 7:
				r.Closed(now, id)
			case 8:
				r.Attack(1)
				r.Show(now, proto.Board(""))
			case 9:
				now += time.Duration(dice.IntN(7000)) * time.Millisecond
				r.Tick(now)
			}
		}
	}
}
