package glove

import (
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/spool"
)

// fit is one run. Word i belongs to band i mod bands, so that all bands have
// words of every frequency, and a band's rows lie together in the matrix.
type fit struct {
	Config
	bands    int // a power of two
	bandRows int
	blocks   []storedBlock // bands × bands
	spool    *spool.Spool
	matrix   *simd.Matrix
	states   []state // by row
	workers  []*worker
}

// block is the cells where one band of words meets one band of contexts.
type block struct {
	runs  []run
	cells []cell
}

// storedBlock is a block in the spool.
type storedBlock struct {
	runs  spool.Array[run]
	cells spool.Array[cell]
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

// load returns a block, which is valid until the worker loads the next.
func (w *worker) load(wordBand, contextBand int) (b block, err error) {
	stored := &w.blocks[wordBand*w.bands+contextBand]
	if b.runs, err = stored.runs.Load(&w.buffer.runs); err != nil {
		return b, err
	}
	b.cells, err = stored.cells.Load(&w.buffer.cells)
	return b, err
}

// allocate makes the bands, the parameters and the workers for n words.
func (f *fit) allocate(n int) {
	const bandBytes = 1 << 20 // about a core's cache
	f.bands = 16
	for f.bands < 256 && n*4*f.Dim/f.bands > bandBytes {
		f.bands *= 2
	}
	f.bandRows = (n + f.bands - 1) / f.bands
	rows, cores := 2*f.bands*f.bandRows, parallel.Cores(f.Threads)
	f.matrix = simd.NewMatrix(rows+cores*scratchRows, f.Dim)
	f.states = make([]state, rows)
	random.New(f.Seed).Fill(f.matrix, rows, 0.5/float32(f.Dim), f.Threads)
	for row := range f.states {
		f.states[row] = state{biasSquares: 1, squares: 1}
	}
	for core := range cores {
		f.workers = append(f.workers, newWorker(f, uint32(rows+core*scratchRows)))
	}
}
