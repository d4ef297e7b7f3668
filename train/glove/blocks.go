package glove

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/train/count"
)

// fit is one run. Word i belongs to band i mod side, so that all bands have
// words of every frequency, and a band's rows lie together in the matrix.
type fit struct {
	Config
	side, band int     // the number of bands, and the rows of each
	blocks     []block // side × side
	matrix     *simd.Matrix
	states     []state // by row
	workers    []*worker
}

// block is the cells where one band of words meets one band of contexts.
type block struct {
	first uint32 // the row where its band of contexts starts
	runs  []run
	cells []cell
}

// run is some cells of a block that have one word. Runs are short and shuffled:
// many steps in a row for one word would drag all its contexts the same way.
type run struct{ row, from, to uint32 }

const longestRun = 24

type cell struct {
	row            uint32 // of the context
	target, weight float32
}

// state is the rest of a row's parameters.
type state struct {
	bias float32
	// AdaGrad's sums of squared gradients: the bias's, and the mean over the vector.
	biasSum, sum float32
}

func (f *fit) wordRow(id int) uint32    { return uint32(id%f.side*f.band + id/f.side) }
func (f *fit) contextRow(id int) uint32 { return uint32(f.side*f.band) + f.wordRow(id) }

func newFit(cells *embedding.Sparse, cfg Config) *fit {
	const bandBytes = 1 << 20 // about a core's cache
	n := cells.Rows()
	f := &fit{Config: cfg, side: 16}
	for f.side < 256 && n*4*cfg.Dim/f.side > bandBytes {
		f.side *= 2
	}
	f.band = (n + f.side - 1) / f.side
	rows, cores := 2*f.side*f.band, parallel.Cores(cfg.Threads)
	f.matrix, f.states = simd.NewMatrix(rows+cores*scratchRows, cfg.Dim), make([]state, rows)
	random.New(cfg.Seed).Fill(f.matrix, rows, 0.5/float32(cfg.Dim), cfg.Threads)
	for row := range f.states {
		f.states[row] = state{biasSum: 1, sum: 1}
	}
	for core := range cores {
		f.workers = append(f.workers, newWorker(f, uint32(rows+core*scratchRows)))
	}
	f.blocks = make([]block, f.side*f.side)
	parallel.For(cfg.Threads, f.side, func(_, band int) { f.cut(cells, band) })
	return f
}

// cut fills the blocks of one band of words.
func (f *fit) cut(cells *embedding.Sparse, band int) {
	blocks, mask := f.blocks[band*f.side:][:f.side], uint32(f.side-1)
	sizes := make([]int, f.side)
	for id := band; id < cells.Rows(); id += f.side {
		columns, _ := cells.Row(id)
		for _, column := range columns {
			sizes[column&mask]++
		}
	}
	for i, size := range sizes {
		blocks[i], sizes[i] = block{first: uint32((f.side + i) * f.band), cells: make([]cell, 0, size)}, 0
	}
	logMax, shift := math.Log(f.XMax), bits.Len32(mask)
	// Most counts are small and recur, so their logarithms are remembered.
	var memo [1 << 10]struct{ x, target, weight float32 }
	for id := band; id < cells.Rows(); id += f.side {
		columns, values := cells.Row(id)
		for k, column := range columns {
			m := &memo[math.Float32bits(values[k])*0x9e3779b1>>22]
			if m.x != values[k] {
				target := float64(values[k])
				if f.Matrix == count.RawCounts {
					target = math.Log(target)
				}
				m.x, m.target, m.weight = values[k], float32(target), float32(math.Exp(0.75*min(0, target-logMax)))
			}
			b := &blocks[column&mask]
			b.cells = append(b.cells, cell{b.first + column>>shift, m.target, m.weight})
		}
		for i := range blocks {
			for b := &blocks[i]; sizes[i] < len(b.cells); {
				end := min(len(b.cells), sizes[i]+longestRun)
				b.runs, sizes[i] = append(b.runs, run{f.wordRow(id), uint32(sizes[i]), uint32(end)}), end
			}
		}
	}
	r := rand.New(rand.NewPCG(f.Seed, uint64(band)))
	var shuffled []cell
	for i := range blocks {
		b := &blocks[i]
		r.Shuffle(len(b.runs), func(i, j int) { b.runs[i], b.runs[j] = b.runs[j], b.runs[i] })
		shuffled = shuffled[:0]
		for k, old := range b.runs { // so that training reads the cells in order
			shuffled = append(shuffled, b.cells[old.from:old.to]...)
			b.runs[k].from, b.runs[k].to = uint32(len(shuffled))-(old.to-old.from), uint32(len(shuffled))
		}
		copy(b.cells, shuffled)
	}
}
