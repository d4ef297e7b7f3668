// Package embedding holds word vectors: the [Model], its file, and its queries.
// Every trainer and every file format ends in a Model.
package embedding

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
)

// MaxDim is the largest dimension of a dense model.
const MaxDim = 1 << 16

// ErrClosed is returned by a model that has been closed.
var ErrClosed = errors.New("the model is closed")

// Model is a set of word vectors that never changes. Any number of goroutines
// may query it, and any may close it meanwhile: queries under way finish, and
// later ones return [ErrClosed]. Results are copies, and outlive the model.
type Model struct {
	data Data
	file *file // nil for a model made in memory

	// users counts running queries, plus one until Close. The last frees the file.
	users  atomic.Int64
	closed atomic.Bool

	prepareOnce sync.Once
	prepareErr  error
	scales      []float32 // 1/|vector|, or 0 for a zero vector

	loneQueries atomic.Int64
	sketch      atomic.Pointer[sketch]
	inverted    func() *Sparse
}

// New returns a model of d, whose arrays must not change afterwards.
func New(d Data) (*Model, error) {
	m, err := newModel(d, nil)
	if err != nil {
		return nil, err
	}
	if err := m.prepare(); err != nil {
		return nil, err
	}
	return m, nil
}

func newModel(d Data, f *file) (*Model, error) {
	switch {
	case d.Vocab == nil || d.Vocab.Len() == 0:
		return nil, errors.New("a model needs at least one word")
	case d.Sparse != nil:
		if n := d.Vocab.Len(); d.Sparse.Rows() != n || d.Sparse.Width != n || d.Dim != n || d.Vectors != nil || d.Subwords != nil {
			return nil, fmt.Errorf("a sparse model of %d words needs as many rows and columns", n)
		}
		if cmp.Or(d.Precision, Float32) != Float32 {
			return nil, fmt.Errorf("a sparse model cannot be stored as %s; train svd on it first", d.Precision)
		}
	case d.Dim < 1 || d.Dim > MaxDim:
		return nil, fmt.Errorf("the dimension is %d, but must be from 1 to %d", d.Dim, MaxDim)
	case len(d.Vectors)%d.Dim != 0 || len(d.Vectors)/d.Dim != d.Vocab.Len():
		return nil, fmt.Errorf("%d numbers are not %d words of dimension %d", len(d.Vectors), d.Vocab.Len(), d.Dim)
	}
	if err := errors.Join(d.Vocab.Validate(), d.Tokenizer.Validate(), d.Subwords.validate(d.Dim)); err != nil {
		return nil, err
	}
	m := &Model{data: d, file: f}
	m.users.Store(1)
	m.inverted = sync.OnceValue(m.invert)
	return m, nil
}

// Len returns the number of words.
func (m *Model) Len() int { return m.data.Vocab.Len() }

// Dim returns the length of each vector.
func (m *Model) Dim() int { return m.data.Dim }

// Training returns the record of how the model was made. Do not change it.
func (m *Model) Training() Training { return m.data.Training }

// Words returns the first n words, which in a trained model are the most
// frequent, or all if there are fewer.
func (m *Model) Words(n int) (words []string, err error) {
	err = m.use(func() error {
		words = make([]string, max(0, min(n, m.Len())))
		for id := range words {
			words[id] = m.data.Vocab.Word(id)
		}
		return nil
	})
	return words, err
}

// View verifies the whole model and lends its content to read, without
// copying. read must not change the content, nor keep any part of it.
func (m *Model) View(read func(*Data) error) error {
	return m.use(func() error {
		if err := m.prepare(); err != nil {
			return err
		}
		return read(&m.data)
	})
}

// Close frees the model's file as soon as no query is using it.
func (m *Model) Close() error {
	if m.closed.Swap(true) {
		return nil
	}
	return m.release()
}

// use runs do while the model's memory is sure to stay. If another program
// cuts the mapped file short meanwhile, the fault becomes an error.
func (m *Model) use(do func() error) (err error) {
	for {
		users := m.users.Load()
		if users == 0 || m.closed.Load() {
			return ErrClosed
		}
		if m.users.CompareAndSwap(users, users+1) {
			break
		}
	}
	defer m.release() //nolint:errcheck // unmapping a read-only file loses nothing
	if m.file == nil {
		return do()
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer m.file.recoverFault(&err)
	if err = do(); m.file.changed(100 * time.Microsecond) { // what do read was no longer what had been verified
		return m.file.named(ErrChanged)
	}
	return err
}

func (m *Model) release() error {
	if m.users.Add(-1) > 0 || m.file == nil {
		return nil
	}
	return m.file.unmap()
}

// prepare does, once, what any use of all the vectors needs: it verifies the
// file and measures the vectors.
func (m *Model) prepare() error {
	m.prepareOnce.Do(func() {
		m.prepareErr = ErrChanged // stays if reading faults
		if err := m.file.verifyAll(); err != nil {
			m.prepareErr = err
			return
		}
		if m.data.Sparse != nil {
			if err := m.data.Sparse.Validate(); err != nil {
				m.prepareErr = m.file.damaged(err)
				return
			}
		}
		m.scales = make([]float32, m.Len())
		const piece = 4096
		m.prepareErr = parallel.Try(0, (m.Len()+piece-1)/piece, func(_, task int) error {
			return m.measure(task*piece, min(m.Len(), (task+1)*piece))
		})
	})
	return m.prepareErr
}

func (m *Model) measure(from, to int) error {
	if m.data.Sparse == nil {
		simd.SquaredNorms(m.scales[from:to], simd.Packed(m.data.Vectors, m.data.Dim).Slice(from, to))
	}
	for id := from; id < to; id++ {
		length := math.Sqrt(float64(m.scales[id]))
		if m.data.Sparse != nil {
			_, values := m.data.Sparse.Row(id)
			length = norm(values)
		} else if !(length > 1e-15 && length < 1e15) { // float32 may have run out of range
			length = norm(m.data.Row(id))
		}
		switch {
		case !(length < math.MaxFloat32):
			return fmt.Errorf("the vector of %q has no finite length", m.data.Vocab.Word(id))
		case length < 1/math.MaxFloat32:
			m.scales[id] = 0
		default:
			m.scales[id] = float32(1 / length)
		}
	}
	return nil
}
