package lobby

import (
	"net/netip"
	"slices"

	"github.com/lolgrid/lolgrid/actors/lobby/peer"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
)

// doAtHome has a hosted player's own host do some work on their ring links. It returns
// that host, or 0 for this one.
func (rn *runner) doAtHome(player netip.AddrPort, work peer.Ring) (home record.HostID) {
	if home := peer.HomeOf(player.Addr()); rn.clustered() && home != rn.config.Host {
		rn.toHost(home, work)
		return home
	}
	rn.doRingWork(work)
	return 0
}

// addRoute is doAtHome for a new route. It notes the host, which must release the route later.
func (rn *runner) addRoute(r *openRoom, game record.GameID, player netip.AddrPort, work peer.Ring) {
	if rn.rings[game] == nil {
		rn.rings[game] = &ring{room: r}
	}
	ring := rn.rings[game]
	if home := rn.doAtHome(player, work); home != 0 && !slices.Contains(ring.hosts, home) {
		ring.hosts = append(ring.hosts, home)
	}
}

// doOnEveryHost does some work here, and on each other host where a game has routes.
func (rn *runner) doOnEveryHost(game record.GameID, work peer.Ring) {
	rn.doRingWork(work)
	if ring := rn.rings[game]; ring != nil {
		for _, host := range ring.hosts {
			rn.toHost(host, work)
		}
	}
}

// hearRing notes which games of a host have routes here, to end them if it is lost.
func (rn *runner) hearRing(from *peerHost, work peer.Ring) {
	switch {
	case work.Route != nil:
		from.games[work.Route.Game] = true
	case work.RouteToHost != nil:
		from.games[work.RouteToHost.Game] = true
	case work.Release != nil:
		delete(from.games, work.Release.Game)
	}
	rn.doRingWork(work)
}

func (rn *runner) doRingWork(work peer.Ring) {
	switch {
	case work.Route != nil:
		rn.emit(Route(*work.Route))
	case work.RouteToHost != nil:
		rn.emit(RouteToHost(*work.RouteToHost))
	case work.Call != nil:
		rn.emit(Call(*work.Call))
	case work.Penalty != nil:
		rn.emit(Penalty(*work.Penalty))
	case work.CutLinks != nil:
		rn.emit(CutLinks(*work.CutLinks))
	case work.Release != nil:
		rn.emit(Release(*work.Release))
	}
}
