package lobby

import "github.com/lolgrid/lolgrid/proto"

// Census counts what is in a lobby.
type Census struct {
	Players  int // people, seated or between rooms
	Watchers int
	Bots     int
	Proxies  int  // people of other hosts who are in rooms here
	Hosts    int  // that are linked
	Lapsed   bool // the host's lease has run out
	Rooms    int
	Games    int // running

	Unsaved     int // games that wait for the database
	Finished    int // games, since the start
	FailedSaves int // games, since the start
}

// Census visits every member, so it is for metrics and not for every event.
func (l *Lobby) Census() Census {
	census := Census{Rooms: l.rooms.all.Len(), Games: l.runner.running, Finished: l.results.finished, FailedSaves: l.results.failedSaves}
	census.Hosts, census.Lapsed, census.Unsaved = len(l.env.peers.hosts), l.env.lapsed, l.results.unsaved
	for m := range l.members.all.All() {
		switch {
		case m.phase != present && !m.HostBot:
		case m.isProxy() && m.room != nil:
			census.Proxies++
		case m.isProxy():
		case m.Kind == proto.Bot:
			census.Bots++
		case m.seat().Intent == proto.Watch:
			census.Watchers++
		default:
			census.Players++
		}
	}
	return census
}
