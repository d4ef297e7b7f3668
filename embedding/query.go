package embedding

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/parallel"
)

// Neighbor is a word with its score.
type Neighbor struct {
	Word  string  `json:"word"`
	Score float32 `json:"score"`
}

// Query asks for the words that are like Plus and Vector, and unlike Minus.
// Each of them is scaled to unit length. Its own words are never answers.
type Query struct {
	Plus, Minus []string
	Vector      []float32
	// Exclude lists more of the model's words that must not be answers.
	Exclude []string
}

// Like is the query for the neighbours of some words.
func Like(words ...string) Query { return Query{Plus: words} }

// Analogy is the query "a is to b as c is to ?".
func Analogy(a, b, c string) Query { return Query{Plus: []string{b, c}, Minus: []string{a}} }

// Method is a way to score a word against the terms of a query.
type Method string

const (
	// CosAdd (3CosAdd) is the cosine with the signed sum of the terms.
	CosAdd Method = "add"
	// CosMul (3CosMul, Levy and Goldberg 2014) is Π s(plus) / (Π s(minus) + 1e-6)
	// with s = (1 + cosine)/2.
	CosMul Method = "mul"
)

// Search says where to look and what to return. The zero value asks for ten
// neighbours by CosAdd among all words.
type Search struct {
	N      int
	Method Method
	// Top, if set, searches only so many of the first, most frequent words.
	Top int
	// Filter, if not nil, searches only the words that it lets through.
	Filter *Filter
}

// Answer is the result of one query.
type Answer struct {
	// Neighbors are the best first, and in the model's order where equal.
	Neighbors []Neighbor
	// Terms says how the words of Plus and then Minus were understood,
	// without their vectors.
	Terms []Term
	// Err is set if this query of a batch failed.
	Err error
}

// Similar answers one query by an exact search.
func (m *Model) Similar(q Query, s Search) (Answer, error) {
	answers, err := m.SimilarBatch(context.Background(), []Query{q}, s)
	if err != nil {
		return Answer{}, err
	}
	return answers[0], answers[0].Err
}

// SimilarBatch answers many queries, several times faster than one by one.
func (m *Model) SimilarBatch(ctx context.Context, queries []Query, s Search) ([]Answer, error) {
	s.N, s.Method = cmp.Or(s.N, 10), cmp.Or(s.Method, CosAdd)
	if s.N < 0 || s.Top < 0 {
		return nil, errors.New("the N and Top of a search cannot be negative")
	}
	if s.Method != CosAdd && s.Method != CosMul {
		return nil, fmt.Errorf("there is no method %q; choose %s or %s", s.Method, CosAdd, CosMul)
	}
	answers := make([]Answer, len(queries))
	err := m.View(func(d *Data) error {
		space, err := m.space(s)
		if err != nil {
			return err
		}
		step := max(panelColumns, 1<<23/d.Dim) // bounds the memory of long vectors
		if d.Sparse != nil {
			step = max(step, manyProbes)
			panels := parallel.Cores(0) * min(panelColumns, len(queries))
			if err := machine.Need(uint64(4*d.Dim*panels), "searching a sparse model", "train svd on it first"); err != nil {
				return err
			}
		}
		for from := 0; from < len(queries); from += step {
			if err := ctx.Err(); err != nil {
				return err
			}
			probes := make([]*probe, min(step, len(queries)-from))
			parallel.Ranges(0, len(probes), 16, func(_, first, end int) {
				for i := first; i < end; i++ {
					probes[i] = &probe{answer: &answers[from+i], multiply: s.Method == CosMul}
					probes[i].answer.Err = m.aim(probes[i], queries[from+i])
				}
			})
			m.search(space, slices.DeleteFunc(probes, func(p *probe) bool { return p.answer.Err != nil }), s.N)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return answers, nil
}

// EachSimilar visits the neighbours of each word in turn, searching in batches.
// A word with a zero vector has none.
func (m *Model) EachSimilar(ctx context.Context, words []string, s Search, visit func(word string, a Answer) error) error {
	for batch := range slices.Chunk(words, max(64, min(4096, 1<<20/max(1, s.N)))) {
		queries := make([]Query, len(batch))
		for i := range batch {
			queries[i].Plus = batch[i : i+1]
		}
		answers, err := m.SimilarBatch(ctx, queries, s)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		for i, a := range answers {
			if a.Err != nil && !errors.Is(a.Err, errZero) {
				return a.Err
			}
			if err := visit(batch[i], a); err != nil {
				return err
			}
		}
	}
	return nil
}

var errZero = errors.New("the query adds up to zero, so no word is nearer than another")

// aim fills a probe from a query.
func (m *Model) aim(p *probe, q Query) error {
	var plus, minus [][]float32
	if q.Vector != nil {
		if len(q.Vector) != m.Dim() {
			return fmt.Errorf("the query vector has %d numbers, and the model's have %d", len(q.Vector), m.Dim())
		}
		if length := norm(q.Vector); length == 0 || math.IsInf(length, 0) || math.IsNaN(length) {
			return errors.New("the query vector must be finite and not all zeros")
		}
		plus = append(plus, q.Vector)
	}
	for _, word := range slices.Concat(q.Plus, q.Minus) {
		t, err := m.whole(word)
		if err != nil {
			return err
		}
		p.answer.Terms, p.exclude = append(p.answer.Terms, t), append(p.exclude, t.ids...)
	}
	if m.Sparse() && q.Vector == nil {
		p.support = supportOf(m.data.Sparse, p.exclude)
	}
	for i, t := range p.answer.Terms {
		v, err := m.mean(t, p.support)
		switch {
		case err != nil:
			return err
		case i < len(q.Plus):
			plus = append(plus, v)
		default:
			minus = append(minus, v)
		}
	}
	if len(plus)+len(minus) == 0 {
		return errors.New("the query is empty")
	}
	for _, word := range q.Exclude {
		if id, ok := m.data.Vocab.ID(word); ok {
			p.exclude = append(p.exclude, id)
		}
	}

	unit := func(v []float32) []float32 { return addUnit(make([]float32, len(v)), v, 1) }
	if p.multiply {
		for _, v := range slices.Concat(plus, minus) {
			p.columns = append(p.columns, unit(v))
		}
		p.plus = len(plus)
		return nil
	}
	sum := make([]float32, p.support.dim(&m.data))
	for _, v := range plus {
		addUnit(sum, v, 1)
	}
	for _, v := range minus {
		addUnit(sum, v, -1)
	}
	if norm(sum) < 1e-5 {
		return errZero
	}
	p.columns = [][]float32{unit(sum)}
	return nil
}
