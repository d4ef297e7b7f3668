package count

import (
	"slices"

	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/corpus"
)

// piece is a part of the corpus in memory, with the positions of each word in it.
type piece struct {
	ids       []uint32 // with a window's worth on either side
	starts    []uint32 // word i is at positions[starts[i]:starts[i+1]]
	positions []uint32
}

// load fills p with the positions [from, to) of the corpus.
func (k *counter) load(p *piece, from, to int64) error {
	before, err := k.margin(from, -1)
	if err != nil {
		return err
	}
	after, err := k.margin(to, 1)
	if err != nil {
		return err
	}
	p.ids = append(raw.Grow(p.ids[:0], int(to-from)+4*k.Window), before...)
	if p.ids, err = k.read(p.ids, from, to); err != nil {
		return err
	}
	p.sortPositions(len(before), k.corpus.Vocab.Len())
	p.ids = append(p.ids, after...)
	return nil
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

// read appends the positions [from, to) of the corpus to ids.
func (k *counter) read(ids []uint32, from, to int64) ([]uint32, error) {
	have := len(ids)
	ids = slices.Grow(ids, int(to-from))[:have+int(to-from)]
	if err := k.corpus.ReadAt(ids[have:], from); err != nil || k.KeepGaps {
		return ids, err
	}
	return slices.DeleteFunc(ids, func(id uint32) bool { return id == corpus.Rare }), nil
}

// sortPositions sorts the positions from first on by their word. It is a counting sort
// in which starts[i+1] is the next place of word i, and so ends as the start of word i + 1.
func (p *piece) sortPositions(first, words int) {
	ids := p.ids[first:]
	p.starts = append(p.starts[:0], make([]uint32, words+2)...)
	p.positions = raw.Grow(p.positions[:0], cap(ids))[:len(ids)]
	starts, positions := p.starts, p.positions
	for _, id := range ids {
		if uint(id) < uint(words) {
			starts[id+2]++
		}
	}
	for i := range words {
		starts[i+2] += starts[i+1]
	}
	for i, id := range ids {
		if uint(id) < uint(words) {
			positions[starts[id+1]] = uint32(first + i)
			starts[id+1]++
		}
	}
}

// addRow adds the contexts of each occurrence of a word, with the weights of the distances from 1.
func (p *piece) addRow(sum *rowSum, word int, weights []uint64) {
	ids := p.ids
	for group := range slices.Chunk(p.positions[p.starts[word]:p.starts[word+1]], 32) {
		for _, at := range group { // reading ahead overlaps the cache misses
			sum.sink += ids[max(0, int(at)-len(weights))] + ids[min(len(ids)-1, int(at)+len(weights))]
		}
		for _, at := range group {
			sum.addSide(ids, int(at), -1, weights)
			sum.addSide(ids, int(at), 1, weights)
		}
	}
}
