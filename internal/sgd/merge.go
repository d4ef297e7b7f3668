package sgd

import (
	"slices"

	"github.com/wordloom/wordloom/internal/simd"
)

// A round's merging is cut into blocks of rows. They depend on the round, but the
// result does not depend on them: each row takes its copies in the order of the workers.
const (
	copiesPerBlock = 1024
	// maxSpan is how many rows are tallied at a time.
	maxSpan = 1 << 13
)

// merger is one core's scratch space for merging.
type merger struct {
	tallies [maxSpan]tally
	blends  []simd.Blend
}

// cutBlocks returns the first row of each block, and then the number of rows.
// Workers copy much the same rows, so the first one's copies show where the work lies.
func (t *table) cutBlocks() []uint32 {
	t.cuts = append(t.cuts[:0], 0)
	originals, each := t.views[0].originals, max(4, copiesPerBlock/len(t.views))
	for i := each; i < len(originals); i += each {
		t.cuts = append(t.cuts, originals[i])
	}
	t.cuts = append(t.cuts, t.rows)
	return t.cuts
}

// merge folds the copies of the rows [from, to) into them.
func (t *table) merge(m *merger, from, to uint32) {
	m.blends = m.blends[:0]
	for ; from < to; from += maxSpan {
		m.list(t.views, from, min(to, from+maxSpan))
	}
	t.matrix.Blend(m.blends)
}

// list adds the blends for at most maxSpan rows.
func (m *merger) list(views []view, from, to uint32) {
	start := len(m.blends)
	for w := range views {
		v := &views[w]
		first, end := v.copiesBefore(from), v.copiesBefore(to)
		listed := len(m.blends)
		m.blends = slices.Grow(m.blends, int(end-first))[:listed+int(end-first)]
		blends, convergences := m.blends[listed:], v.convergences[first:end]
		for i, row := range v.originals[first:end] {
			m.tallies[row%maxSpan].add(convergences[i])
			blends[i].To, blends[i].From = row, v.first+first+uint32(i)
		}
	}
	blends := m.blends[start:]
	for i := range blends {
		b := &blends[i]
		b.Keep, b.Scale = m.tallies[b.To%maxSpan].next()
	}
	for i := range blends {
		m.tallies[blends[i].To%maxSpan] = tally{}
	}
}
