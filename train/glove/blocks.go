package glove

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/train/count"
)

// fit is one run. Word i belongs to band i mod bands, so that all bands have
// words of every frequency, and a band's rows lie together in the matrix.
type fit struct {
	Config
	bands    int // a power of two
	bandRows int
	blocks   []block // bands × bands
	matrix   *simd.Matrix
	states   []state // by row
	workers  []*worker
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

const maxRunCells = 24

type cell struct {
	row            uint32 // of the context
	target, weight float32
}

// state is the rest of a row's parameters.
type state struct {
	bias float32
	// AdaGrad's sums of squared gradients: the bias's, and the mean over the vector.
	biasSquares, squares float32
}

func (f *fit) wordRow(id int) uint32    { return uint32(id%f.bands*f.bandRows + id/f.bands) }
func (f *fit) contextRow(id int) uint32 { return uint32(f.bands*f.bandRows) + f.wordRow(id) }

func (f *fit) block(wordBand, contextBand int) *block { return &f.blocks[wordBand*f.bands+contextBand] }

func newFit(cells *matrix.Sparse, cfg Config) *fit {
	const bandBytes = 1 << 20 // about a core's cache
	n := cells.Rows()
	f := &fit{Config: cfg, bands: 16}
	for f.bands < 256 && n*4*cfg.Dim/f.bands > bandBytes {
		f.bands *= 2
	}
	f.bandRows = (n + f.bands - 1) / f.bands
	rows, cores := 2*f.bands*f.bandRows, parallel.Cores(cfg.Threads)
	f.matrix = simd.NewMatrix(rows+cores*scratchRows, cfg.Dim)
	f.states = make([]state, rows)
	random.New(cfg.Seed).Fill(f.matrix, rows, 0.5/float32(cfg.Dim), cfg.Threads)
	for row := range f.states {
		f.states[row] = state{biasSquares: 1, squares: 1}
	}
	for core := range cores {
		f.workers = append(f.workers, newWorker(f, uint32(rows+core*scratchRows)))
	}
	f.blocks = make([]block, f.bands*f.bands)
	parallel.For(cfg.Threads, f.bands, func(_, band int) { f.cut(cells, band) })
	return f
}

// cut fills the blocks of one band of words.
func (f *fit) cut(cells *matrix.Sparse, band int) {
	blocks := f.blocks[band*f.bands:][:f.bands]
	// A column's band is column & mask, and its place in the band column >> shift.
	mask := uint32(f.bands - 1)
	shift := bits.Len32(mask)
	sizes := make([]int, f.bands)
	for id := band; id < cells.Rows(); id += f.bands {
		columns, _ := cells.Row(id)
		for _, column := range columns {
			sizes[column&mask]++
		}
	}
	for i, size := range sizes {
		blocks[i] = block{first: uint32((f.bands + i) * f.bandRows), cells: make([]cell, 0, size)}
	}

	// Most counts are small and recur, so what is worked out for them is cached.
	var cache [1 << 10]struct{ x, target, weight float32 }
	logXMax := math.Log(f.XMax)
	for id := band; id < cells.Rows(); id += f.bands {
		columns, values := cells.Row(id)
		for k, column := range columns {
			x := values[k]
			cached := &cache[math.Float32bits(x)*0x9e3779b1>>22] // Fibonacci hashing
			if cached.x != x {
				logX := float64(x) // PPMI is a logarithm already
				if f.Matrix == count.RawCounts {
					logX = math.Log(logX)
				}
				cached.x, cached.target = x, float32(logX)
				cached.weight = float32(math.Exp(0.75 * min(0, logX-logXMax)))
			}
			b := &blocks[column&mask]
			b.cells = append(b.cells, cell{b.first + column>>shift, cached.target, cached.weight})
		}
		for i := range blocks {
			blocks[i].endWord(f.wordRow(id))
		}
	}

	r := rand.New(rand.NewPCG(f.Seed, uint64(band)))
	var scratch []cell
	for i := range blocks {
		scratch = blocks[i].shuffle(r, scratch[:0])
	}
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

// shuffle shuffles the runs, and moves their cells so that training reads them in order.
func (b *block) shuffle(r *rand.Rand, scratch []cell) []cell {
	r.Shuffle(len(b.runs), func(i, j int) { b.runs[i], b.runs[j] = b.runs[j], b.runs[i] })
	for k, old := range b.runs {
		from := len(scratch)
		scratch = append(scratch, b.cells[old.from:old.to]...)
		b.runs[k] = run{old.row, uint32(from), uint32(len(scratch))}
	}
	copy(b.cells, scratch)
	return scratch
}
