package pieces

import (
	"github.com/zeebo/xxh3"

	"github.com/wordloom/wordloom/internal/raw"
)

// cache remembers the ids of short words. A word has one place, by its hash, and takes it
// over from any other. So finding it reads one line of memory. A nil cache remembers nothing.
type cache struct {
	entries *[cacheEntries]entry
	touched uint8 // keeps the compiler from dropping reads that only fetch an entry
}

const cacheEntries = 1 << 16

type entry struct {
	word          [30]byte
	length, count uint8
	ids           [8]uint32
}

func newCache() *cache { return &cache{entries: (*[cacheEntries]entry)(raw.Make[entry](cacheEntries))} }

func (c *cache) place(word string) *entry {
	if c == nil {
		return nil
	}
	return &c.entries[xxh3.HashString(word)%cacheEntries]
}

// appendIDs appends the ids of a word from its place, or else by appendNew.
func (e *entry) appendIDs(ids []uint32, word string, appendNew func([]uint32, string) []uint32) []uint32 {
	if e == nil || len(word) > len(e.word) {
		return appendNew(ids, word)
	}
	if string(e.word[:e.length]) == word {
		for _, id := range e.ids[:e.count] { //nolint:staticcheck // faster than a copy, for so few
			ids = append(ids, id)
		}
		return ids
	}
	before := len(ids)
	if ids = appendNew(ids, word); len(ids)-before <= len(e.ids) {
		e.length = uint8(copy(e.word[:], word))
		e.count = uint8(copy(e.ids[:], ids[before:]))
	}
	return ids
}
