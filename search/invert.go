package search

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/parallel"
)

// termLists holds the distinct terms of some texts, at two or three bytes each. A text is the
// number of its terms, and then for each 2·(the step from the term before) + 1 if its count follows.
type termLists struct {
	packed []byte
	texts  int
}

// add adds a text's terms, which it sorts.
func (l *termLists) add(ids []uint32) {
	slices.Sort(ids)
	distinct := 0
	for i, id := range ids {
		if i == 0 || id != ids[i-1] {
			distinct++
		}
	}
	packed, before := binary.AppendUvarint(l.packed, uint64(distinct)), uint32(0)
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
	l.packed = packed
	l.texts++
}

// eachTerm visits the terms of all texts, which are numbered through the blocks from text on.
func eachTerm(blocks []termLists, text int, visit func(text int, id uint32, count uint8)) {
	for _, block := range blocks {
		packed := block.packed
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
	groups := groupBlocks(blocks, terms)
	parallel.For(0, len(groups), func(_, i int) {
		counts := make([]uint32, terms)
		eachTerm(groups[i].blocks, 0, func(_ int, id uint32, _ uint8) { counts[id]++ })
		groups[i].next = counts
	})
	starts = make([]uint64, terms+1)
	parallel.Ranges(0, terms, 4096, func(_, from, to int) {
		for _, g := range groups {
			for id := from; id < to; id++ {
				g.next[id], starts[id+1] = uint32(starts[id+1]), starts[id+1]+uint64(g.next[id])
			}
		}
	})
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
	parallel.For(0, len(groups), func(_, i int) {
		g := groups[i]
		eachTerm(g.blocks, g.firstText, func(text int, id uint32, count uint8) {
			place := starts[id] + uint64(g.next[id])
			texts[place] = uint32(text)
			if impact != nil {
				impacts[place] = impact(text, count)
			}
			g.next[id]++
		})
	})
	return starts, texts, impacts, nil
}

// group is the blocks that one core inverts.
type group struct {
	blocks    []termLists
	firstText int
	next      []uint32 // its next place in each term's list
}

// groupBlocks makes groups of about even size, and so few that their places take less memory than the lists.
func groupBlocks(blocks []termLists, terms int) (groups []group) {
	total := 0
	for _, block := range blocks {
		total += len(block.packed)
	}
	size := max(1, terms, total/parallel.Cores(0))
	done, text := 0, 0
	for _, block := range blocks {
		if done >= len(groups)*size {
			groups = append(groups, group{firstText: text})
		}
		last := &groups[len(groups)-1]
		last.blocks = append(last.blocks, block)
		done, text = done+len(block.packed), text+block.texts
	}
	return groups
}
