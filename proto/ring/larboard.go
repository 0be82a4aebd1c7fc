package ring

import (
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/proto"
)

// linksPerCaller bounds the inbound links under one name, so that a flood cannot keep
// other players out. An honest caller has one, and at times an old one that is still closing.
const linksPerCaller = 4

// Call takes an accepted link that said HOHAI. A player of this game is greeted
// (rule 6) or forwarded (rule 9); anybody else is closed with no answer.
func (r *Ring) Call(now time.Duration, id proto.LinkID, name proto.Name) {
	seat := r.seats.byCaller(name)
	if seat < 0 || r.linksFrom(seat) == linksPerCaller || r.outcome == Won || r.outcome == Frozen {
		r.effects.Close(id)
		return
	}
	r.effects.Send(id, proto.Greeting{Name: r.self})
	if r.outcome != Playing {
		r.effects.Send(id, r.lost(proto.Starboard, &r.starboard.link))
		r.effects.Close(id)
		return
	}
	r.called = true
	r.callers = append(r.callers, link{id: id, seat: seat})
	r.open(now, r.newestCaller())
}

func (r *Ring) linksFrom(seat int) (count int) {
	for i := range r.callers {
		if r.callers[i].seat == seat {
			count++
		}
	}
	return count
}

func (r *Ring) hearCaller(l *link, m proto.Message) (penalty int, from proto.Name) {
	switch m := m.(type) {
	case proto.Penalty:
		if m > 0 {
			return int(m), l.Name
		}
	case proto.Lost:
		r.seats[l.seat].saidLost = true
		r.dropCaller(l)
	}
	return 0, ""
}

func (r *Ring) dropCaller(l *link) {
	r.close(l)
	r.larboard = *l
	r.callers = slices.DeleteFunc(r.callers, func(l link) bool { return l.id == 0 })
}

func (r *Ring) newestCaller() *link {
	if len(r.callers) == 0 {
		return &r.larboard
	}
	return &r.callers[len(r.callers)-1]
}
