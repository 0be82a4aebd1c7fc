package lobby

import (
	"github.com/lolgrid/lolgrid/proto"
)

// looksOn reports whether a member of a room is one who gets its boards.
func (m *member) looksOn() bool { return m.kind == proto.Person && m.entry == nil }

// show takes a player's own board, or one that it relays for a 2011 client.
func (l *Lobby) show(m *member, show proto.PlayerBoard) {
	if m.entry == nil {
		return
	}
	r, e := m.room, m.entry
	if show.Name != m.name {
		if e = r.game.entryOf(show.Name.Key()); e == nil || e.Kind != proto.Classic2011 {
			return
		}
	}
	e.board = show.Board
	for viewer := range r.members() {
		if viewer.looksOn() {
			e.fresh = true
			l.showSoon(r)
			return
		}
	}
}

// recount reports watchers with the boards, or a crowd's arrival would cost its square.
func (l *Lobby) recount(r *room) {
	r.recounted = true
	l.showSoon(r)
	l.unsettled.add(r)
}

func (l *Lobby) showSoon(r *room) {
	if !l.showing.has(r) {
		r.showAt = l.now + proto.BoardInterval
		l.showing.add(r)
	}
}

func (l *Lobby) showNews(r *room) {
	l.showing.remove(r)
	if r.recounted {
		r.recounted = false
		l.change(r)
	}
	if r.game == nil {
		return
	}
	boards := r.game.boards(true)
	if len(boards) == 0 {
		return
	}
	for _, e := range r.game.entries {
		e.fresh = false
	}
	for m := range r.members() {
		if m.looksOn() {
			l.fx.Send(m.link, boards)
		}
	}
}

func (g *game) boards(onlyFresh bool) (boards proto.Boards) {
	for _, e := range g.entries {
		if e.fresh || !onlyFresh {
			boards = append(boards, proto.PlayerBoard{Name: e.Name, Board: e.board})
		}
	}
	return boards
}
