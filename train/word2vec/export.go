package word2vec

import (
	"github.com/wordloom/wordloom/embedding"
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
func (r *run) snapshot() (*embedding.Model, error) {
	d := embedding.Data{Vocab: r.corpus.Vocab, Dim: r.Dim, Tokenizer: r.corpus.Tokenizer}
	d.Vectors = make([]float32, 0, int(r.words)*r.Dim)
	for word := range r.words {
		d.Vectors = append(d.Vectors, r.input(word)...)
	}
	return r.toModel(d, r.matrix.Dense().Slice(int(r.words), int(r.sink())))
}

// export turns the matrix into the model, in place.
func (r *run) export(losses []float64) (*embedding.Model, error) {
	d := embedding.Data{Vocab: r.corpus.Vocab, Dim: r.Dim, Tokenizer: r.corpus.Tokenizer}
	options := r.Config
	if r.composer != nil {
		d.Subwords = r.composer.Export()
	} else {
		options.Kind, options.MaxN = "", 0 // the record's kind says both
	}
	d.Training = r.record(options)
	d.Training.Loss = losses

	words := int(r.words)
	rows := r.matrix.Pack(2 * words)
	inputs, outputs := rows[:words*r.Dim], rows[words*r.Dim:]
	d.Vectors = inputs
	if r.Objective != Hierarchical { // the rows of a tree's nodes are of no use with other counts
		d.Arrays = map[string]embedding.Array{embedding.OutputArray: embedding.ArrayOf(outputs, words, r.Dim)}
	}
	return r.toModel(d, simd.Packed(outputs, r.Dim))
}

// toModel polishes the trained vectors if that is due, and adds the rest of any base.
func (r *run) toModel(d embedding.Data, outputs simd.Dense) (*embedding.Model, error) {
	if r.base != nil {
		if r.base.centre != nil { // the words that this corpus lacks were centred on it
			polish(&d, outputs, r.base.centre)
		}
		r.base.mergeInto(&d, r.Freeze)
	} else if r.Recipe == Recommended && !r.corpus.Items && r.Objective != Hierarchical && r.words >= minPolishedWords {
		polish(&d, outputs, nil)
	}
	return embedding.New(d)
}
