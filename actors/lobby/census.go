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
	FailedSaves int // likewise
}

// Census visits every member, so it is for metrics and not for every event.
func (l *Lobby) Census() Census {
	census := l.census
	census.Rooms = l.rooms.open.len()
	for _, m := range l.names {
		switch {
		case m.kind == proto.Bot:
			census.Bots++
		case m.watching():
			census.Watchers++
		default:
			census.Players++
		}
	}
	return census
}
