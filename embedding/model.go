// Package embedding holds vectors with their keys: the [Model], its file, and its
// queries. Every trainer and every file format ends in a Model.
//
// A model has four parts. Its keys give each word an id. Its store holds a row for
// each id. Its encoder turns any text into a vector. Its index, of package index,
// finds the rows that are nearest to a vector.
package embedding

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/wordloom/wordloom/index"
	"github.com/wordloom/wordloom/text/vocab"
)

// MaxDim is the largest dimension of a dense model.
const MaxDim = 1 << 16

// ErrClosed is returned by a model that has been closed.
var ErrClosed = errors.New("the model is closed")

// Model is a set of word vectors that never changes. Any number of goroutines
// may query it, and any may close it meanwhile: queries under way finish, and
// later ones return [ErrClosed]. Results are copies, and outlive the model.
type Model struct {
	keys    *vocab.Vocabulary
	store   store
	encoder encoder
	// index returns the index. Its first call verifies the whole file and measures the rows.
	index func() (*index.Index, error)
	// pooler returns what makes the vectors of texts. Its first call fits that to the words.
	pooler func() (*pooler, error)
	// inner returns the word model within a model of documents, and only in that is documentBytes set:
	// the mean length of the documents.
	inner         func() (*Model, error)
	documentBytes uint64
	// runs returns the models of the runs. Its first call makes them.
	runs func() ([]*Model, error)
	// approximation may be nil. It is not in data, lest it be copied beside other vectors.
	approximation *index.Approximation

	// data is what the parts were made from. It lacks vectors that are stored as float16 or int8.
	data Data
	file *file // nil for a model made in memory
	// lender, if set, is the model that frees the file. This one is among its users.
	lender *Model

	// users counts running queries, plus one until Close. The last frees the file.
	users  atomic.Int64
	closed atomic.Bool
}

// New returns a model of d, whose arrays must not change afterwards.
func New(d Data) (*Model, error) {
	words := index.Store{Dim: d.Dim, Float32: d.Vectors, Sparse: d.Sparse}
	ngrams := index.Store{Dim: d.Dim}
	if d.Subwords != nil {
		ngrams.Float32 = d.Subwords.Vectors
	}
	if s := d.Subwords; s != nil && s.Compact && d.Dim > 0 && len(s.Vectors) > 0 {
		ngrams = roundToInt8(s.Vectors, d.Dim)
		d.Subwords = new(*s)
		d.Subwords.Vectors = nil
	}
	m, err := assemble(d, words, ngrams, nil)
	if err != nil {
		return nil, err
	}
	if _, err := m.index(); err != nil {
		return nil, err
	}
	return m, nil
}

// assemble makes a model of d and the stores of its words' and n-grams' vectors.
func assemble(d Data, words, ngrams index.Store, f *file) (*Model, error) {
	if err := validate(&d, &words, &ngrams); err != nil {
		return nil, f.damaged(err)
	}
	if _, err := d.Tokenizer.Splits(); err != nil { // its dictionary is not part of the program
		return nil, f.named(err)
	}
	m := &Model{keys: d.Vocab, store: store{words, f}, data: d, file: f}
	m.encoder = encoder{keys: m.keys, tokenizer: &m.data.Tokenizer, words: &m.store, subwords: d.Subwords, ngrams: &store{ngrams, f}}
	m.encoder.items = d.Training.Items
	if d.Labels != nil {
		m.encoder.names = sync.OnceValue(d.Labels.names)
	}
	m.index = sync.OnceValues(m.newIndex)
	m.pooler = sync.OnceValues(m.newPooler)
	m.inner = sync.OnceValues(m.openInner)
	m.runs = sync.OnceValues(m.newRuns)
	m.users.Store(1)
	var err error
	if m.encoder.static, err = staticOf(&d, f); err != nil {
		return nil, err
	}
	return m, nil
}

// validate checks that the parts of a model fit together, without reading its vectors.
func validate(d *Data, words, ngrams *index.Store) error {
	if d.Vocab == nil || d.Vocab.Len() == 0 {
		return errors.New("a model needs at least one word")
	}
	n := d.Vocab.Len()
	switch {
	case d.Sparse != nil:
		if words.Len() != n || d.Sparse.Width != n || d.Dim != n || d.Vectors != nil || d.Subwords != nil {
			return fmt.Errorf("a sparse model of %d words needs as many rows and columns", n)
		}
		if cmp.Or(d.Precision, Float32) != Float32 {
			return fmt.Errorf("a sparse model cannot be stored as %s; train svd on it first", d.Precision)
		}
	case d.Dim < 1 || d.Dim > MaxDim:
		return fmt.Errorf("the dimension is %d, but must be from 1 to %d", d.Dim, MaxDim)
	case words.Len() != n || len(d.Vectors)%d.Dim != 0:
		return fmt.Errorf("the vectors are not those of %d words of dimension %d", n, d.Dim)
	case d.Subwords != nil && ngrams.Dim != d.Dim:
		return fmt.Errorf("the n-grams have dimension %d, and the words %d", ngrams.Dim, d.Dim)
	}
	return errors.Join(d.Vocab.Validate(), d.Tokenizer.Validate(), d.Subwords.validate(ngrams), validateItems(d))
}

func (m *Model) newIndex() (*index.Index, error) {
	if err := m.file.verifyAll(); err != nil {
		return nil, err
	}
	x, err := index.New(m.store.Store)
	if row, ok := errors.AsType[*index.RowError](err); ok {
		return nil, fmt.Errorf("the vector of %q has no finite length", m.keys.Word(row.ID))
	}
	if err == nil && m.approximation != nil {
		x, err = x.With(m.approximation)
	}
	return x, m.file.damaged(err)
}

// Len returns the number of words.
func (m *Model) Len() int { return m.keys.Len() }

// Dim returns the length of each vector.
func (m *Model) Dim() int { return m.store.Dim }

// Training returns the record of how the model was made. Do not change it.
func (m *Model) Training() Training { return m.data.Training }

// Words returns the first n words, which in a trained model are the most
// frequent, or all if there are fewer.
func (m *Model) Words(n int) (words []string, err error) {
	err = m.use(func() error {
		words = make([]string, max(0, min(n, m.Len())))
		for id := range words {
			words[id] = m.keys.Word(id)
		}
		return nil
	})
	return words, err
}

// View verifies the whole model and lends its content to read, which must not
// change it, nor keep any part of it. Nothing is copied, except that vectors stored
// as float16 or int8 are widened to float32 for the call.
func (m *Model) View(read func(*Data) error) error {
	return m.ViewIndex(func(d *Data, _ *index.Index) error {
		if !m.store.isNarrow() && !m.encoder.ngrams.isNarrow() {
			return read(d)
		}
		wide, err := m.widen()
		if err != nil {
			return m.file.named(err)
		}
		return read(wide)
	})
}

// ViewIndex is [Model.View] without the widening, so d may lack its vectors.
// The store of the index has them, under the ids of d.Vocab.
func (m *Model) ViewIndex(read func(d *Data, x *index.Index) error) error {
	return m.use(func() error {
		x, err := m.index()
		if err != nil {
			return err
		}
		return read(&m.data, x)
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
// overwrites the mapped file, what do read cannot be trusted, and use returns [ErrChanged].
func (m *Model) use(do func() error) (err error) {
	if !m.acquire() {
		return ErrClosed
	}
	defer m.release() //nolint:errcheck // unmapping a read-only file loses nothing
	if m.file == nil {
		return do()
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer m.file.recoverFault(&err)
	err = do()
	if m.file.changed(statInterval) {
		return m.file.named(ErrChanged)
	}
	return err
}

// acquire adds a user, unless the model is closed.
func (m *Model) acquire() bool {
	for {
		users := m.users.Load()
		if users == 0 || m.closed.Load() {
			return false
		}
		if m.users.CompareAndSwap(users, users+1) {
			return true
		}
	}
}

func (m *Model) release() error {
	if m.users.Add(-1) > 0 || m.file == nil {
		return nil
	}
	if m.lender != nil {
		return m.lender.release()
	}
	return m.file.unmap()
}
