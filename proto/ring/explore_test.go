package ring

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
)

var five = flag.Bool("five", false, "also explore every game of five players")

// TestEveryOrder visits every state that a game of real Rings can reach, and
// checks that there are never two winners, that nobody wins while another plays
// on, that the survivors form one ring, and that nobody waits for ever.
//
// Bounds. Only the players and the resets are bounded. Any player may lose,
// crash or freeze at any moment, and any link may deliver next, in its own
// order. Once a game, a reset may cut a greeted link between two who still play;
// a second one can put a live player out by rule 5, as a network split does.
//
// Faults. A crash and a freeze are one move, since both end the player's links
// without a word. What differs is how the others find out, and that is left
// open: a link to a player who is out, or whose far end has closed, delivers any
// part of what is in flight, and then either closes or times out. This also
// covers a dial that is refused or hangs, and a loser who crashes later. A late
// start is a slow HOHAI, and leaving as Blocked is a loss.
//
// Time. The clock stands still. A time-out ages one link and calls Tick, which
// must end it. Links between live players never time out: that is the one
// assumption, and it holds while a round trip and a freeze too short for rule 8
// fit into the waits of rules 3 and 5. Every timed run under it is an order tried
// here. The scenarios pin the durations.
//
// Reduction. Boards and their answers are not carried, since they only put off
// time-outs. States count as one if they differ by a turn of the ring, or only in
// what no decision reads: see fingerprint.
func TestEveryOrder(t *testing.T) {
	sizes := []int{2, 3, 4}
	if *five {
		sizes = append(sizes, 5)
	}
	for _, players := range sizes {
		t.Run(fmt.Sprint(players, " players"), func(t *testing.T) {
			var s search
			if err := s.run(newWorld(players)); err != nil {
				t.Fatal(err)
			}
			t.Logf("%d states, %d moves", len(s.states), s.moves)
		})
	}
}

// A search is breadth first, so the first failure has the shortest trace.
type search struct {
	start  *world
	states []state
	moves  int
}

type state struct {
	parent int32
	via    move
	next   []int32
}

func (s *search) run(start *world) error {
	s.start, s.states = start, []state{{}}
	seen := map[string]int32{string(start.fingerprint()): 0}
	queue := []*world{start}
	for from := int32(0); len(queue) > 0; from++ {
		w := queue[0]
		queue[0], queue = nil, queue[1:]
		for _, m := range w.moves() {
			s.moves++
			after := w.after(m)
			if err := after.check(); err != nil {
				return s.failure(err, append(s.path(from), m))
			}
			key := after.fingerprint()
			to, known := seen[string(key)]
			if !known {
				to = int32(len(s.states))
				seen[string(key)] = to
				s.states, queue = append(s.states, state{parent: from, via: m}), append(queue, after)
			}
			s.states[from].next = append(s.states[from].next, to)
		}
	}
	if at, found := s.loop(); found {
		return s.failure(errors.New("from here the players can go round in circles for ever"), s.path(at))
	}
	return nil
}

// loop finds a state that can be reached from itself. With none, every run comes to rest.
func (s *search) loop() (at int32, found bool) {
	entered, left := make([]bool, len(s.states)), make([]bool, len(s.states))
	var visit func(int32) bool
	visit = func(i int32) bool {
		if entered[i] {
			at = i
			return !left[i]
		}
		entered[i] = true
		left[i] = !slices.ContainsFunc(s.states[i].next, visit)
		return !left[i]
	}
	found = visit(0)
	return at, found
}

func (s *search) path(to int32) (moves []move) {
	for ; to != 0; to = s.states[to].parent {
		moves = append(moves, s.states[to].via)
	}
	slices.Reverse(moves)
	return moves
}

func (s *search) failure(err error, moves []move) error {
	var trace strings.Builder
	w := s.start
	for i, m := range moves {
		fmt.Fprintf(&trace, "\n%3d. %s", i+1, w.describe(m))
		w = w.after(m)
	}
	return fmt.Errorf("%w, after:%s", err, &trace)
}

// check says which property the world breaks, if any.
func (w *world) check() error {
	var playing, winners []int
	for p, r := range w.rings {
		switch r.Outcome() {
		case Playing:
			playing = append(playing, p)
		case Won, NoContest:
			winners = append(winners, p)
		}
	}
	switch {
	case w.stuck:
		return errors.New("a player waits for ever on a silent link")
	case len(winners) > 1:
		return fmt.Errorf("%s and %s are both last in", name(winners[0]), name(winners[1]))
	case len(winners) == 1 && len(playing) > 0:
		return fmt.Errorf("%s is last in while %s plays on", name(winners[0]), name(playing[0]))
	case !w.atRest():
		return nil
	case len(playing) == 1:
		return fmt.Errorf("%s is alone, and waits for ever", name(playing[0]))
	}
	for i, p := range playing {
		next := playing[(i+1)%len(playing)]
		right, left := w.rings[p].Starboard(), w.rings[next].Larboard()
		if !right.Linked || right.Name != name(next) || !left.Linked || left.Name != name(p) || len(w.rings[next].callers) != 1 {
			return fmt.Errorf("the survivors form no ring between %s and %s", name(p), name(next))
		}
	}
	return nil
}
