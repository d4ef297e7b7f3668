package search

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/wordloom/wordloom/internal/machine"
)

// termLists holds the distinct terms of some texts, at two or three bytes each. A text is the
// number of its terms, and then for each 2·(the step from the term before) + 1 if its count follows.
type termLists []byte

// add adds a text's terms, which it sorts.
func (l *termLists) add(ids []uint32) {
	slices.Sort(ids)
	distinct := 0
	for i, id := range ids {
		if i == 0 || id != ids[i-1] {
			distinct++
		}
	}
	packed, before := binary.AppendUvarint(*l, uint64(distinct)), uint32(0)
	for len(ids) > 0 {
		count := 1
		for count < len(ids) && ids[count] == ids[0] {
			count++
		}
		if step := 2 * uint64(ids[0]-before); count == 1 {
			packed = binary.AppendUvarint(packed, step)
		} else {
			packed = append(binary.AppendUvarint(packed, step+1), uint8(min(count, math.MaxUint8)))
		}
		before, ids = ids[0], ids[count:]
	}
	*l = packed
}

// eachTerm visits the terms of all texts, which are numbered through the blocks.
func eachTerm(blocks []termLists, visit func(text int, id uint32, count uint8)) {
	text := 0
	for _, packed := range blocks {
		next := func() uint64 {
			x, size := binary.Uvarint(packed)
			packed = packed[size:]
			return x
		}
		for ; len(packed) > 0; text++ {
			id := uint32(0)
			for range next() {
				step, count := next(), uint8(1)
				if id += uint32(step / 2); step%2 == 1 {
					count, packed = packed[0], packed[1:]
				}
				visit(text, id, count)
			}
		}
	}
}

// invert lists the texts that have each term t, as texts[starts[t]:starts[t+1]], with their impacts unless impact is nil.
func invert(blocks []termLists, terms int, impact func(text int, count uint8) uint8) (starts []uint64, texts []uint32, impacts []uint8, err error) {
	starts = make([]uint64, terms+1)
	eachTerm(blocks, func(_ int, id uint32, _ uint8) { starts[id+1]++ })
	for id := range terms {
		starts[id+1] += starts[id]
	}
	machine.Release(5 * starts[terms])
	if err := machine.Need(5*starts[terms], "the index of terms", tooManyDocuments); err != nil {
		return nil, nil, nil, err
	}
	texts = make([]uint32, starts[terms])
	if impact != nil {
		impacts = make([]uint8, len(texts))
	}
	next := slices.Clone(starts)
	eachTerm(blocks, func(text int, id uint32, count uint8) {
		texts[next[id]] = uint32(text)
		if impact != nil {
			impacts[next[id]] = impact(text, count)
		}
		next[id]++
	})
	return starts, texts, impacts, nil
}
