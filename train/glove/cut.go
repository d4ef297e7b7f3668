package glove

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/spool"
	"github.com/wordloom/wordloom/train/count"
	"github.com/wordloom/wordloom/train/internal/derive"
)

// cut fills the blocks, a band of words at a time on each core that memory has room for.
func (f *fit) cut(ctx context.Context, t derive.Table) error {
	const cellBytes = 16 // with its share of a run, and room to spare
	f.blocks, f.spool = make([]storedBlock, f.bands*f.bands), spool.New(t.Cells.Budget)
	bandCells := int64(t.Cells.Cells()) / int64(f.bands)
	cores := min(parallel.Cores(f.Threads), max(1, int(t.Memory/2/(cellBytes*bandCells+1))))
	cutters := make([]*cutter, cores)
	return parallel.InOrder(ctx, cores, f.bands, func(core, band int) error {
		if cutters[core] == nil {
			cutters[core] = &cutter{fit: f, rows: t.Cells.Reader(), band: make([]block, f.bands)}
			for i := range f.bands {
				cutters[core].band[i].cells = make([]cell, 0, bandCells/int64(f.bands)*9/8)
			}
		}
		if err := cutters[core].read(band, t.Cells.Rows()); err != nil {
			return err
		}
		return cutters[core].store(band)
	})
}

// cutter makes the blocks of one band of words after another.
type cutter struct {
	*fit
	rows     *matrix.Reader
	band     []block // by band of contexts
	shuffled []cell
}

// read sorts the cells of a band of the n words into its blocks.
func (c *cutter) read(band, n int) error {
	// A column's band is column & mask, and its place in the band column >> shift.
	mask := uint32(c.bands - 1)
	shift, bandRows := bits.Len32(mask), uint32(c.bandRows)
	// Most counts are small and recur, so what is worked out for them is cached.
	var cache [1 << 10]struct{ x, target, weight float32 }
	blocks, logXMax := c.band, math.Log(c.XMax)
	for id := band; id < n; id += c.bands {
		columns, values, err := c.rows.Row(id)
		if err != nil {
			return err
		}
		for k, column := range columns {
			x := values[k]
			cached := &cache[math.Float32bits(x)*0x9e3779b1>>22] // Fibonacci hashing
			if cached.x != x {
				logX := float64(x) // PPMI is a logarithm already
				if c.Matrix == count.RawCounts {
					logX = math.Log(logX)
				}
				cached.x, cached.target = x, float32(logX)
				cached.weight = float32(math.Exp(0.75 * min(0, logX-logXMax)))
			}
			b, row := &blocks[column&mask], (mask+1+column&mask)*bandRows+column>>shift // contextRow, without its divisions
			b.cells = append(b.cells, cell{row, cached.target, cached.weight})
		}
		row := c.wordRow(id)
		for i := range blocks {
			blocks[i].endWord(row)
		}
	}
	return nil
}

// store shuffles the blocks of a band, and moves them to the spool.
func (c *cutter) store(band int) (err error) {
	r := rand.New(rand.NewPCG(c.Seed, uint64(band)))
	for i, b := range c.band {
		stored := &c.blocks[band*c.bands+i]
		c.shuffled = b.shuffle(r, c.shuffled[:0])
		if stored.runs, err = spool.Put(c.spool, b.runs); err != nil {
			return err
		}
		if stored.cells, err = spool.Put(c.spool, c.shuffled); err != nil {
			return err
		}
		c.band[i] = block{b.runs[:0], b.cells[:0]}
	}
	return nil
}

// endWord makes runs of the cells that are in none yet.
func (b *block) endWord(row uint32) {
	var from uint32
	if len(b.runs) > 0 {
		from = b.runs[len(b.runs)-1].to
	}
	for end := uint32(len(b.cells)); from < end; from += maxRunCells {
		b.runs = append(b.runs, run{row, from, min(end, from+maxRunCells)})
	}
}

// shuffle shuffles the runs, and appends their cells to shuffled, where training reads them in order.
func (b *block) shuffle(r *rand.Rand, shuffled []cell) []cell {
	r.Shuffle(len(b.runs), func(i, j int) { b.runs[i], b.runs[j] = b.runs[j], b.runs[i] })
	for k, old := range b.runs {
		from := len(shuffled)
		shuffled = append(shuffled, b.cells[old.from:old.to]...)
		b.runs[k] = run{old.row, uint32(from), uint32(len(shuffled))}
	}
	return shuffled
}
