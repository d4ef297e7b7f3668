package word2vec

import (
	"context"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/train/internal/provenance"
)

// record describes the run, under the name that users give its kind.
func (r *run) record(options Config) embedding.Training {
	kind := string(r.Kind)
	if r.composer != nil {
		kind = string(FastText)
	}
	if r.remote != nil {
		return provenance.Record(kind, r.corpus, options, map[string]int{"partitions": r.remote.partitions})
	}
	return provenance.Record(kind, r.corpus, options)
}

// snapshot returns a copy of the word vectors so far.
func (r *run) snapshot(ctx context.Context) (_ *embedding.Model, err error) {
	d := embedding.Data{Vocab: r.corpus.Vocab, Dim: r.Dim, Tokenizer: r.corpus.Tokenizer}
	if r.order == nil {
		d.Vectors = r.packed(r.table(0))
		r.polishIfDue(&d, r.outputs())
	} else if d.Vectors, _, err = r.joinViews(ctx); err != nil {
		return nil, err
	}
	if r.base != nil {
		r.base.mergeInto(&d, r.Freeze)
	}
	return embedding.New(d)
}

// export turns the matrix into the model. The run must not be used afterwards.
func (r *run) export(ctx context.Context, losses []float64) (*embedding.Model, error) {
	d := embedding.Data{Vocab: r.corpus.Vocab, Dim: r.Dim, Tokenizer: r.corpus.Tokenizer}
	options := r.Config
	if r.composer == nil {
		options.Kind, options.MaxN = "", 0 // the record's kind says both
	}
	d.Training = r.record(options)
	d.Training.Loss = losses

	if r.order == nil {
		r.exportPlain(&d)
	} else if err := r.exportJoined(ctx, &d); err != nil {
		return nil, err
	}
	if r.base != nil {
		r.base.mergeInto(&d, r.Freeze)
	}
	provenance.KeepPending(&d, r.corpus.Pending)
	if r.order != nil { // noise far below that of training
		d.Compact(embedding.OutputArray, orderOutputArray)
		machine.Release(4 * uint64(len(d.Vectors))) // their float32 copies
	}
	return embedding.New(d)
}

// exportPlain gives d the input rows as its vectors, packed in place.
func (r *run) exportPlain(d *embedding.Data) {
	if r.composer != nil {
		d.Subwords = r.composer.Export()
	}
	words := int(r.words)
	rows := r.matrix.Pack(2 * words)
	inputs, outputs := rows[:words*r.Dim], rows[words*r.Dim:]
	d.Vectors = inputs
	if r.Objective != Hierarchical { // the rows of a tree's nodes are of no use with other counts
		d.Arrays = map[string]embedding.Array{embedding.OutputArray: embedding.ArrayOf(outputs, words, r.Dim)}
	}
	r.polishIfDue(d, simd.Packed(outputs, r.Dim))
}

func (r *run) polishIfDue(d *embedding.Data, outputs simd.Dense) {
	switch {
	case r.base == nil:
		if r.Recipe == Recommended && !r.corpus.Items && r.Objective != Hierarchical && r.words >= minCentredWords {
			r.polish(d, outputs, nil)
		}
	case r.base.centre != nil: // the words that this corpus lacks were centred on it
		r.polish(d, outputs, r.base.centre)
	}
}

// packed returns a copy of some rows without padding.
func (t *trainer) packed(rows simd.Dense) []float32 {
	values := make([]float32, rows.Rows*rows.Cols)
	t.eachRow(rows, func(i int, row []float32) { copy(values[i*rows.Cols:], row) })
	return values
}
