package lobby

import (
	"container/heap"
	"time"

	"github.com/lolgrid/lolgrid/proto"
)

// schedule is a heap of the rooms that have a deadline, the soonest first.
type schedule struct {
	items  []*scheduled
	byRoom map[*openRoom]*scheduled
}

type scheduled struct {
	room  *openRoom
	due   time.Duration
	index int
}

// set gives a room its deadline, or with proto.Never takes it out.
func (s *schedule) set(r *openRoom, due time.Duration) {
	switch item := s.byRoom[r]; {
	case item == nil && due != proto.Never:
		heap.Push(s, &scheduled{room: r, due: due})
	case item == nil || item.due == due:
	case due == proto.Never:
		heap.Remove(s, item.index)
	default:
		item.due = due
		heap.Fix(s, item.index)
	}
}

// first returns the soonest deadline, or proto.Never.
func (s *schedule) first() time.Duration {
	if len(s.items) == 0 {
		return proto.Never
	}
	return s.items[0].due
}

// take removes the room that is due first.
func (s *schedule) take() *openRoom {
	r := s.items[0].room
	heap.Pop(s)
	return r
}

func (s *schedule) Len() int           { return len(s.items) }
func (s *schedule) Less(i, j int) bool { return s.items[i].due < s.items[j].due }

func (s *schedule) Swap(i, j int) {
	s.items[i], s.items[j] = s.items[j], s.items[i]
	s.items[i].index, s.items[j].index = i, j
}

func (s *schedule) Push(value any) {
	item, _ := value.(*scheduled)
	if s.byRoom == nil {
		s.byRoom = map[*openRoom]*scheduled{}
	}
	item.index = len(s.items)
	s.items, s.byRoom[item.room] = append(s.items, item), item
}

func (s *schedule) Pop() any {
	last := len(s.items) - 1
	item := s.items[last]
	s.items[last], s.items = nil, s.items[:last]
	delete(s.byRoom, item.room)
	return item
}
