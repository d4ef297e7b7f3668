// Package derive lends a matrix of counts to the trainers that make models of it.
package derive

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/internal/spool"
)

// CountsKind is the kind of a model of counts.
const CountsKind = "counts"

// Table is a matrix with a row and a column for each word.
type Table struct {
	// Data has the words and the record so far, but no vectors. It outlives the loan.
	Data  embedding.Data
	Cells *matrix.Stream
	// Symmetric is set if the cells are known to be their own transpose.
	Symmetric bool
	// Memory is the bytes that the work on it may take.
	Memory int64
}

// Budget returns the part of memory in which matrices may stay. The rest is for making and reading them.
func Budget(memory int64) *spool.Budget { return spool.NewBudget(memory / 4) }

// Transpose returns the transpose of the cells, to be closed.
func (t Table) Transpose(ctx context.Context) (*matrix.Stream, error) {
	if t.Symmetric {
		return t.Cells.View(), nil
	}
	return t.Cells.Transpose(ctx)
}

// Source makes or opens a table for as long as it is used.
type Source struct {
	lend func(ctx context.Context, use func(Table) error) error
}

// NewSource returns the source whose [Source.Lend] is lend.
func NewSource(lend func(ctx context.Context, use func(Table) error) error) Source {
	return Source{lend}
}

// Lend lends use the table.
func (s Source) Lend(ctx context.Context, use func(Table) error) error { return s.lend(ctx, use) }

// LendCounts is [Source.Lend] for a table that must be of counts.
func (s Source) LendCounts(ctx context.Context, use func(Table) error) error {
	return s.lend(ctx, func(t Table) error {
		if t.Data.Training.Kind != CountsKind {
			return notCounts(t.Data.Training.Kind)
		}
		return use(t)
	})
}

func notCounts(kind string) error {
	return fmt.Errorf("this is a model of kind %q, not counts; train one of the kind counts first", kind)
}

// Source returns the source of a table that is open already.
func (t Table) Source() Source {
	return Source{func(_ context.Context, use func(Table) error) error { return use(t) }}
}

// FromModel returns the source of the cells of a model of counts.
func FromModel(counts *embedding.Model, memory int64, threads int) Source {
	return Source{func(ctx context.Context, use func(Table) error) error {
		return counts.View(func(d *embedding.Data) error {
			if d.Sparse == nil || d.Training.Kind != CountsKind {
				return notCounts(d.Training.Kind)
			}
			cells := (*matrix.Sparse)(d.Sparse).Stream(Budget(memory), threads)
			if err := checkPositive(ctx, cells); err != nil {
				return err
			}
			symmetric, err := cells.IsSymmetric(ctx)
			if err != nil {
				return err
			}
			return use(Table{embedding.Data{Vocab: d.Vocab.Clone(), Tokenizer: d.Tokenizer.Clone(), Training: d.Training}, cells, symmetric, memory})
		})
	}}
}

func checkPositive(ctx context.Context, cells *matrix.Stream) error {
	var damaged atomic.Bool
	err := cells.EachRow(ctx, func(_ int, _ []uint32, values []float32) {
		if slices.ContainsFunc(values, func(x float32) bool { return x <= 0 }) {
			damaged.Store(true)
		}
	})
	if damaged.Load() {
		return errors.New("the counts are damaged: not all are above zero")
	}
	return err
}
