package room

import (
	"cmp"
	"math/rand/v2"
	"net/netip"
	"slices"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/match"
	"github.com/lolgrid/lolgrid/proto"
)

// dealer seats the players of a game in a ring, and begins it.
type dealer struct {
	*state
	random *rand.Rand
}

// seat returns the order of the ring. Teams sit in turn; without teams, bots sit between
// people. A 2011 client expects the order in which the players are listed.
func (d dealer) seat(players []*member) []*member {
	if slices.ContainsFunc(players, func(m *member) bool { return m.Level == 0 }) {
		return players
	}
	d.random.Shuffle(len(players), func(i, j int) { players[i], players[j] = players[j], players[i] })
	var groups [][]*member
	for _, m := range players {
		at := slices.IndexFunc(groups, func(group []*member) bool {
			team := group[0].standing.Team
			return team == m.standing.Team && (team != 0 || group[0].IsPerson() == m.IsPerson())
		})
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], m)
	}
	// Each group is spread evenly round the ring, a little after the group before it.
	position := map[*member]float64{}
	for number, group := range groups {
		for i, m := range group {
			position[m] = (float64(i) + float64(number)/float64(len(groups))) / float64(len(group))
		}
	}
	slices.SortStableFunc(players, func(a, b *member) int { return cmp.Compare(position[a], position[b]) })
	return players
}

// begin starts a game. The ports, if any, were opened for its hosted players.
func (d dealer) begin(g *game, ring []*member, starter PlayerID, ports []uint16) error {
	g.mode, g.startedAt, g.attendedAt, g.endBy = d.settings.Mode, d.now, d.now, proto.Never
	seed := proto.Seed(1 + d.random.IntN(proto.MaxSeed))
	if err := d.dealSetups(g, seed); err != nil {
		return err
	}
	scoreboard{d.state}.begin(g)
	for _, m := range d.members.seats {
		m.entry = nil
	}
	started := Started{Starter: starter}
	for i, m := range ring {
		m.entry, m.presence, m.owesReturn, m.due = g.entries[i], proto.Here, true, d.now+AckTimeout
		m.entry.playing, m.Returning = true, false
		started.Players = append(started.Players, m.ID)
	}
	d.game, d.startAt, d.secondsLeft = g, proto.Never, 0
	d.tellPlayers(ring, seed, ports)
	d.emit(started)

	for m := range d.members.connected() {
		if m.entry == nil {
			broadcaster{d.state}.catchUp(m)
		}
	}
	for _, m := range ring {
		if m.Level == 0 {
			m.entry.playing = false
			d.remove(m)
		}
	}
	return nil
}

// dealSetups uses the wire's seed for the pieces if any player has only that.
func (d dealer) dealSetups(g *game, seed proto.Seed) (err error) {
	wireSeed := g.mode == engine.Classic || g.any(func(e *entry) bool { return !e.tracked() })
	config := match.Config{ID: string(g.id), Start: d.now + firstPieceDelay, FollowOnly: !g.refereed}
	for seat, setup := range match.Deal(g.mode, len(g.entries), d.random) {
		e := g.entries[seat]
		if wireSeed {
			setup.PieceSeed = int(seed)
		}
		setup.Handicap = e.setup.Handicap
		e.setup = setup
		config.Seats = append(config.Seats, match.Seat{
			Name: string(e.Name), Setup: setup, Team: e.team, Bot: !e.IsPerson(), Trusted: e.inProcess(), Untracked: !e.tracked(),
		})
	}
	g.tracks, err = match.New(config)
	return err
}

// tellPlayers gives each player their place in the ring. Every route is in place before
// the first player hears of a neighbour.
func (d dealer) tellPlayers(ring []*member, seed proto.Seed, ports []uint16) {
	g, book, size := d.game, addressBook{d.config.PublicHost, ring}, len(ring)
	rosters := make([]proto.Roster, size)
	for i, m := range ring {
		rosters[i] = book.roster(m, ports)
		switch {
		case g.refereed:
			d.emit(RouteToHost{
				Game: g.id, Player: m.Endpoint.Address, Announced: rosters[i][(i+1)%size].Address,
				Starboard: g.nextOpponent(m.entry, 1).Name,
			})
		case m.Endpoint.Hosted:
			d.emit(Route{g.id, m.Endpoint.Address, book.targets(rosters[i])})
		}
	}
	publisher{d.state}.sendViews(d.members.connected())
	d.unsent.view, d.unsent.roster = false, false
	broadcaster{d.state}.dealAll()
	for i, m := range ring {
		neighbour := func(step int) netip.AddrPort { return rosters[i][(i+size+step)%size].Address }
		d.send(m, rosters[i], proto.StartSoon, seed, proto.Neighbours{Starboard: neighbour(1), Larboard: neighbour(-1)})
	}
	d.tellUnrated()
}
