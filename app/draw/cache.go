package draw

import (
	"hash/maphash"
	"slices"
)

// Cache keeps the blocks that Lip Gloss laid out for the last frame, because
// laying one out costs more than drawing all the rest. The zero value is empty.
type Cache struct{ last, current []block }

type block struct {
	key  uint64 // a hash of all that the text depends on
	text string
}

var hashSeed = maphash.MakeSeed()

// NextFrame forgets the blocks that the last frame did not use.
func (c *Cache) NextFrame() {
	clear(c.last)
	c.last, c.current = c.current, c.last[:0]
}

func (c *Cache) get(key uint64, layOut func() string) string {
	found := block{key: key}
	if at := slices.IndexFunc(c.last, func(b block) bool { return b.key == key }); at >= 0 {
		found = c.last[at]
	} else {
		found.text = layOut()
	}
	c.current = append(c.current, found)
	return found.text
}

// cacheKey starts the key of a kind of block with some numbers.
func cacheKey(kind string, numbers ...int) uint64 {
	key := maphash.String(hashSeed, kind)
	for _, number := range numbers {
		key = addToKey(key, number)
	}
	return key
}

// addToKey adds a value to a key.
func addToKey[T comparable](key uint64, value T) uint64 {
	return maphash.Comparable(hashSeed, [2]uint64{key, maphash.Comparable(hashSeed, value)})
}
