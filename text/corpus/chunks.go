package corpus

import (
	"encoding/binary"
	"math/bits"

	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/tokenize"
)

// This file is the hot loop of reading. A chunk is loaded as three 64-bit words, and only
// one that is not in the cache is tokenized. Most of the time would go on waiting
// for memory, so chunks are taken a group at a time, whose waits overlap.

const (
	keySize   = 24 // bytes
	noToken   = Rare
	groupSize = 128
)

// key is a short chunk. Text holds no NUL, so it is just padded with zeros.
type key struct{ k0, k1, k2 uint64 }

// differsFrom is not 0 if two keys differ. Unlike == it takes no branch.
func (k *key) differsFrom(other *key) uint64 {
	return (k.k0 ^ other.k0) | (k.k1 ^ other.k1) | (k.k2 ^ other.k2)
}

// keyMasks[n] keeps the first n bytes of a key.
var keyMasks = func() (masks [keySize + 1][keySize / 8]uint64) {
	for n := range masks {
		for i := range n {
			masks[n][i/8] |= 0xff << (i % 8 * 8)
		}
	}
	return masks
}()

// cachedChunk is a short chunk with the ids of its tokens.
type cachedChunk struct {
	key
	ids [2]uint32 // padded with noToken
}

// chunk is a stretch of a block: white space, or what lies between.
type chunk struct {
	key      // zero for white space, and for a chunk that is too long or holds a control character
	from, to int
	slot     *cachedChunk
}

// group is the scratch space for some chunks.
type group struct {
	chunks   [groupSize]chunk
	misses   [groupSize]uint8 // indexes of chunks
	words    [groupSize]string
	prefetch [groupSize]uint32
}

// addText encodes text, which ends between chunks and is followed in its array by blockPadding spaces.
func (e *encoder) addText(text []byte, layout Layout) {
	for at := 0; at < len(text); {
		var chunks []chunk
		chunks, at = e.scan(text, at)
		e.prefetch(text, chunks)
		e.addChunks(text, chunks, layout)
	}
}

// scan finds a group of chunks from text[at] on, and returns where it ends. It leaves out lone spaces.
func (e *encoder) scan(text []byte, at int) ([]chunk, int) {
	end, cache := len(text), e.cache
	text = text[:end+blockPadding]
	shift := uint(bits.LeadingZeros64(uint64(len(cache) - 1))) // leaves as many bits of a hash as index the cache
	n := 0
	for ; n < groupSize && at < end; n++ {
		c := &e.group.chunks[n]
		window := (*[blockPadding]byte)(text[at:])
		k0 := binary.LittleEndian.Uint64(window[0:])
		k1 := binary.LittleEndian.Uint64(window[8:])
		k2 := binary.LittleEndian.Uint64(window[16:])
		length := firstControl(k0)
		if length == 8 {
			length += firstControl(k1)
			if length == 16 {
				length += firstControl(k2)
			}
		}
		after := window[length]
		if length == 0 || after != ' ' && !tokenize.IsSpace(after) {
			*c = chunk{from: at, to: at, slot: &cache[0]}
			for isSpace := tokenize.IsSpace(window[0]); c.to < end && tokenize.IsSpace(text[c.to]) == isSpace; {
				c.to++
			}
			at = c.to
			continue
		}
		mask := &keyMasks[length]
		k0, k1, k2 = k0&mask[0], k1&mask[1], k2&mask[2]
		hash := k0*0x9e3779b97f4a7c15 + k1*0xbf58476d1ce4e5b9 + k2*0x94d049bb133111eb
		c.key, c.from, c.to, c.slot = key{k0, k1, k2}, at, at+length, &cache[hash>>(shift&63)]
		at += length
		if after == ' ' && window[length+1] != ' ' { // a lone space makes no mark
			at++
		}
	}
	return e.group.chunks[:n], at
}

// firstControl returns the index of the first byte of x that is a space or a
// control character, or 8. Subtracting 0x21 borrows from exactly those.
func firstControl(x uint64) int {
	const ones = 0x0101010101010101
	return bits.TrailingZeros64((x-0x21*ones)&^x&(0x80*ones)) >> 3
}

// prefetch loads the chunks' slots, and the table's places for those that are not there, since most are their own token.
func (e *encoder) prefetch(text []byte, chunks []chunk) {
	g, misses := &e.group, 0
	for i := range chunks {
		g.prefetch[i] = chunks[i].slot.ids[0]
	}
	for i := range chunks {
		g.misses[misses] = uint8(i)
		if chunks[i].differsFrom(&chunks[i].slot.key) != 0 {
			misses++
		}
	}
	for j, i := range g.misses[:misses] {
		g.words[j] = raw.String(text[chunks[i].from:chunks[i].to])
	}
	e.table.Prefetch(g.words[:misses], g.prefetch[:misses])
}

func (e *encoder) addChunks(text []byte, chunks []chunk, layout Layout) {
	ids := e.ids
	for i := range chunks {
		switch c, slot := &chunks[i], chunks[i].slot; {
		case c.k0 == 0 && tokenize.IsSpace(text[c.from]):
			ids = e.appendSpace(ids, text[c.from:c.to], layout)
		case c.k0 == 0:
			ids = e.appendChunk(ids, text[c.from:c.to])
		case c.differsFrom(&slot.key) != 0: // another chunk is there
			before := len(ids)
			ids = e.appendChunk(ids, text[c.from:c.to])
			// A break at the start may have merged with the one before, and so be missing.
			startsWithBreak := len(e.tokens) > 0 && e.tokens[0] == tokenize.SentenceEnd
			if len(ids)-before <= len(slot.ids) && !startsWithBreak {
				*slot = cachedChunk{c.key, [2]uint32{noToken, noToken}}
				copy(slot.ids[:], ids[before:])
			}
		case slot.ids[1] != noToken:
			ids = append(ids, slot.ids[0], slot.ids[1])
		case slot.ids[0] != noToken:
			ids = append(ids, slot.ids[0])
		}
	}
	e.ids = ids
}
