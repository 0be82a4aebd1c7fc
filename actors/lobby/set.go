package lobby

import (
	"container/list"
	"iter"
)

// set keeps things in the order they were added, at constant cost. A map alone
// would make each run of a seeded simulation different.
type set[T comparable] struct {
	order  list.List
	places map[T]*list.Element
}

func (s *set[T]) len() int { return len(s.places) }

func (s *set[T]) has(item T) bool { return s.places[item] != nil }

func (s *set[T]) add(item T) {
	if s.places == nil {
		s.places = map[T]*list.Element{}
	}
	if !s.has(item) {
		s.places[item] = s.order.PushBack(item)
	}
}

func (s *set[T]) remove(item T) {
	if s.has(item) {
		s.order.Remove(s.places[item])
		delete(s.places, item)
	}
}

// keep adds the item or removes it.
func (s *set[T]) keep(item T, wanted bool) {
	if wanted {
		s.add(item)
	} else {
		s.remove(item)
	}
}

// first is the oldest item, or the zero T.
func (s *set[T]) first() (item T) {
	if front := s.order.Front(); front != nil {
		item, _ = front.Value.(T)
	}
	return item
}

// all lists the oldest first. The item in hand may be removed meanwhile.
func (s *set[T]) all() iter.Seq[T] {
	return func(yield func(T) bool) {
		for place := s.order.Front(); place != nil; {
			item, _ := place.Value.(T)
			if place = place.Next(); !yield(item) {
				return
			}
		}
	}
}
