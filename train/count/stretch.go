package count

import (
	"slices"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/corpus"
)

// stretch is a part of the corpus in memory, with the positions of each word in it.
type stretch struct {
	ids       []uint32 // with a window's worth on either side
	starts    []uint32 // word i is at positions[starts[i]:starts[i+1]]
	positions []uint32
}

// read appends the positions [from, to) of the corpus to ids.
func (k *counter) read(ids []uint32, from, to int64) ([]uint32, error) {
	const pieceSize = 1 << 16
	have, n := len(ids), int(to-from)
	ids = slices.Grow(ids, n)
	pieces := slices.Collect(slices.Chunk(ids[have:have+n], pieceSize))
	err := parallel.Try(k.Threads, len(pieces), func(_, i int) error {
		err := k.corpus.ReadAt(pieces[i], from+int64(i)*pieceSize)
		if !k.KeepGaps {
			pieces[i] = slices.DeleteFunc(pieces[i], func(id uint32) bool { return id == corpus.Rare })
		}
		return err
	})
	for _, piece := range pieces {
		ids = append(ids, piece...)
	}
	return ids, err
}

// margin returns a window's worth of ids before or after a position, as far as there are any.
func (k *counter) margin(at, direction int64) (ids []uint32, err error) {
	for reach := int64(k.Window); ; reach *= 2 {
		far := max(0, min(k.corpus.Len(), at+direction*reach))
		ids, err = k.read(nil, min(at, far), max(at, far)) // without the rare words there may be too few
		atCorpusEnd := far != at+direction*reach
		if err != nil || len(ids) >= k.Window || atCorpusEnd {
			return ids, err
		}
	}
}

// sortPositions sorts the positions [first, end) by their word. It is a counting
// sort in which each core takes a part, as long as their tables cost at most a byte a position.
func (s *stretch) sortPositions(first, end, words, threads int) {
	parts := max(1, min(parallel.Cores(threads), (end-first)/(4*words)))
	bound := func(part int) int { return first + (end-first)*part/parts }
	next := make([][]uint32, parts) // by part and word: its count, and then its next place
	parallel.For(threads, parts, func(_, part int) {
		counts := make([]uint32, words)
		for _, id := range s.ids[bound(part):bound(part+1)] {
			if int(id) < len(counts) {
				counts[id]++
			}
		}
		next[part] = counts
	})
	s.starts = append(s.starts[:0], 0)
	var place uint32
	for word := range words {
		for _, counts := range next {
			counts[word], place = place, place+counts[word]
		}
		s.starts = append(s.starts, place)
	}
	s.positions = raw.Grow(s.positions[:0], end-first)[:end-first]
	parallel.For(threads, parts, func(_, part int) {
		places, from := next[part], bound(part)
		for i, id := range s.ids[from:bound(part+1)] {
			if int(id) < len(places) {
				s.positions[places[id]] = uint32(from + i)
				places[id]++
			}
		}
	})
}

// addRow adds the contexts of each occurrence of a word, with the weights by distance.
func (s *stretch) addRow(sum *rowSum, word int, weights []uint64) {
	ids := s.ids
	for group := range slices.Chunk(s.positions[s.starts[word]:s.starts[word+1]], 32) {
		for _, p := range group { // reading ahead overlaps the cache misses
			sum.sink += ids[max(0, int(p)-len(weights)+1)] + ids[min(len(ids), int(p)+len(weights))-1]
		}
		for _, p := range group {
			sum.addSide(ids, int(p), -1, weights[1:])
			sum.addSide(ids, int(p), 1, weights[1:])
		}
	}
}
