package count

import (
	"cmp"
	"context"
	"fmt"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/index"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train"
	"github.com/wordloom/wordloom/train/internal/derive"
	"github.com/wordloom/wordloom/train/internal/pairs"
	"github.com/wordloom/wordloom/train/internal/provenance"
)

// Source says where a matrix of words by contexts comes from. It is made anew for
// each use, and streamed from scratch files as far as it outgrows the memory
// budget. All work on its cells takes its threads. Neither they nor the budget change a result.
type Source opaque

// opaque has no exported field, and a Source none of its methods.
type opaque = derive.Source

// FromCorpus is the counts of the words around each word, within the corpus's memory budget.
func FromCorpus(c *corpus.Corpus, cfg Config) Source {
	return Source(derive.NewSource(func(ctx context.Context, use func(derive.Table) error) error {
		if err := cfg.Validate(); err != nil {
			return err
		}
		if err := pairs.Check(ctx, c); err != nil {
			return err
		}
		cfg := cfg.withDefaults()
		cells, err := countContexts(ctx, c, cfg)
		if err != nil {
			return err
		}
		defer cells.Close()
		if cells.Cells() == 0 {
			return fmt.Errorf("%w: rare words fill every window; leave out `keep_gaps`, or raise `window`", train.ErrNoPairs)
		}
		d := embedding.Data{Vocab: c.Vocab, Tokenizer: c.Tokenizer, Training: provenance.Record(derive.CountsKind, c, cfg)}
		return use(derive.Table{Data: d, Cells: cells, Symmetric: true, Memory: c.Memory})
	}))
}

// FromModel is the cells of a model of counts. The budget in bytes and the threads
// are for the work on them, and take their defaults if 0.
func FromModel(counts *embedding.Model, memory int64, threads int) Source {
	return Source(derive.FromModel(counts, cmp.Or(memory, machine.Budget(parallel.Cores(threads))), threads))
}

// Model returns the matrix as a sparse model, of 8 bytes a cell. One that is above
// the budget is mapped from a scratch file, whose room is freed once the model is garbage.
func (s Source) Model(ctx context.Context) (m *embedding.Model, err error) {
	err = derive.Source(s).Lend(ctx, func(t derive.Table) error {
		cells, err := t.Cells.Gather(ctx, t.Memory, &machine.Use{What: "the matrix of " + t.Data.Training.Kind, Remedy: "raise `min_count` or lower `window`"})
		if err != nil {
			return err
		}
		m, err = sparseModel(t.Data, cells)
		return err
	})
	return m, err
}

// sparseModel returns the model of d with cells as its vectors.
func sparseModel(d embedding.Data, cells *matrix.Sparse) (*embedding.Model, error) {
	d.Dim, d.Sparse = cells.Width, (*index.Sparse)(cells)
	return embedding.New(d)
}
