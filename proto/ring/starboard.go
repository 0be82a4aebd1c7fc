package ring

import (
	"net/netip"
	"time"

	"github.com/lolgrid/lolgrid/proto"
)

// minRedialLife is how long a redialled link must last for another redial to follow it (rule 5).
const minRedialLife = 5 * time.Second

// outbound is the one link that the player dials. Closed, it still names the
// latest target.
type outbound struct {
	link
	redialled bool
	greeted   time.Duration
}

// Attack sends penalty lines to starboard. Until starboard has greeted, they
// add up and wait.
func (r *Ring) Attack(lines int) {
	r.attack += lines
	r.sendAttack()
}

func (r *Ring) sendAttack() {
	for r.starboard.Linked && r.attack > 0 {
		lines := min(r.attack, proto.MaxPenalty)
		r.effects.Send(r.starboard.id, proto.Penalty(lines))
		r.attack -= lines
	}
}

func (r *Ring) dial(now time.Duration, seat int) {
	target := r.seats[seat]
	id := r.effects.Dial(target.Address.String(), proto.FromPeer)
	r.effects.Send(id, proto.Hello{Name: r.self})
	r.starboard = outbound{link: link{Neighbour: Neighbour{Name: target.Name}, id: id, seat: seat, heard: now}}
}

func (r *Ring) hearStarboard(now time.Duration, m proto.Message) {
	s := &r.starboard
	switch m := m.(type) {
	case proto.Greeting:
		if !r.seats[s.seat].claim(m.Name) {
			r.replaceStarboard(now, noHint)
		} else if !s.Linked {
			s.greeted = now
			r.open(now, &s.link)
			r.sendAttack()
		}
	case proto.Lost:
		hint := noHint
		if m.Side == proto.Starboard {
			hint = m.Successor
		}
		r.replaceStarboard(now, hint)
	}
}

// starboardEnded is rule 5: a link that worked is dialled again, unless it was
// itself a second try that did not last.
func (r *Ring) starboardEnded(now, lastWorked time.Duration) {
	s := &r.starboard
	if !s.Linked || s.redialled && lastWorked < s.greeted+minRedialLife {
		r.replaceStarboard(now, noHint)
		return
	}
	r.close(&s.link)
	r.dial(now, s.seat)
	s.redialled = true
}

var noHint netip.AddrPort

// replaceStarboard is the only place where a player is marked out (rule 3). It
// then dials the hint (rule 4), or else the first candidate still in (rule 2).
func (r *Ring) replaceStarboard(now time.Duration, hint netip.AddrPort) {
	r.seats[r.starboard.seat].out = true
	r.close(&r.starboard.link)
	next := r.seats.byAddress(hint)
	if next < 0 || r.seats[next].out {
		next = r.seats.firstIn()
	}
	if next >= 0 {
		r.dial(now, next)
	}
}
