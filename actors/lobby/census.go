package lobby

import "github.com/lolgrid/lolgrid/proto"

// Census counts what is in a lobby.
type Census struct {
	Players  int // people, seated or between rooms
	Watchers int
	Bots     int
	Rooms    int
	Games    int // running

	Finished    int // games, since the start
	FailedSaves int // games, since the start
}

// Census visits every member, so it is for metrics and not for every event.
func (l *Lobby) Census() Census {
	census := Census{Rooms: l.rooms.all.Len(), Games: l.runner.running, Finished: l.runner.finished, FailedSaves: l.runner.failedSaves}
	for m := range l.members.all.All() {
		switch {
		case m.phase != present && !m.HostBot:
		case m.Kind == proto.Bot:
			census.Bots++
		case m.watching():
			census.Watchers++
		default:
			census.Players++
		}
	}
	return census
}
