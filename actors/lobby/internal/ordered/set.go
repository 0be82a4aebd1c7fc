// Package ordered has a set that remembers the order of insertion. Ranging over a
// map would make each run of a seeded simulation different.
package ordered

import (
	"container/list"
	"iter"
)

// Set adds, finds and removes an item in constant time. The zero Set is empty.
type Set[T comparable] struct {
	order    list.List
	elements map[T]*list.Element
}

// Len returns the number of items.
func (s *Set[T]) Len() int { return len(s.elements) }

// Has reports whether the item is in the set.
func (s *Set[T]) Has(item T) bool { return s.elements[item] != nil }

// Add puts a new item last. One that is already there keeps its place.
func (s *Set[T]) Add(item T) {
	if s.elements == nil {
		s.elements = map[T]*list.Element{}
	}
	if !s.Has(item) {
		s.elements[item] = s.order.PushBack(item)
	}
}

// Remove takes the item out, if it is there.
func (s *Set[T]) Remove(item T) {
	if s.Has(item) {
		s.order.Remove(s.elements[item])
		delete(s.elements, item)
	}
}

// Include adds the item if it is wanted, and removes it if not.
func (s *Set[T]) Include(item T, wanted bool) {
	if wanted {
		s.Add(item)
	} else {
		s.Remove(item)
	}
}

// First returns the oldest item, or the zero T.
func (s *Set[T]) First() (item T) {
	if front := s.order.Front(); front != nil {
		item, _ = front.Value.(T)
	}
	return item
}

// All lists the oldest item first. The loop may remove the current item.
func (s *Set[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		for element := s.order.Front(); element != nil; {
			item, _ := element.Value.(T)
			element = element.Next()
			if !yield(item) {
				return
			}
		}
	}
}
