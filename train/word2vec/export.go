package word2vec

import (
	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/train/internal/provenance"
)

// kind names the model as the command line does.
func (t *trainer) kind() string {
	if t.composer != nil {
		return string(FastText)
	}
	return string(t.Kind)
}

func (t *trainer) record(options Config) embedding.Training {
	if t.partitions > 0 {
		return provenance.Record(t.kind(), t.corpus, options, map[string]int{"partitions": t.partitions})
	}
	return provenance.Record(t.kind(), t.corpus, options)
}

// snapshot returns a copy of the word vectors so far.
func (t *trainer) snapshot() (*embedding.Model, error) {
	d := embedding.Data{Vocab: t.corpus.Vocab, Dim: t.Dim, Tokenizer: t.corpus.Tokenizer, Vectors: make([]float32, 0, int(t.words)*t.Dim)}
	for word := range t.words {
		d.Vectors = append(d.Vectors, t.matrix.Row(word)...)
	}
	if t.polishes() {
		t.polish(&d, t.matrix.Dense().Slice(int(t.words), int(t.sink())))
	}
	t.base.complete(&d, t.Freeze)
	return embedding.New(d)
}

// export turns the matrix into the model, in place.
func (t *trainer) export(losses []float64) (*embedding.Model, error) {
	recorded := t.Config
	if t.composer == nil {
		recorded.Kind, recorded.MaxN = "", 0
	}
	d := embedding.Data{Vocab: t.corpus.Vocab, Dim: t.Dim, Tokenizer: t.corpus.Tokenizer, Training: t.record(recorded)}
	d.Training.Loss = losses
	n := int(t.words)
	if t.composer != nil {
		d.Subwords = t.composer.export()
	}
	rows := t.matrix.Pack(2 * n)
	d.Vectors = rows[:n*t.Dim]
	if t.Objective != Hierarchical { // the rows of a tree's nodes are of no use with other counts
		d.Arrays = map[string]embedding.Array{embedding.OutputArray: embedding.ArrayOf(rows[n*t.Dim:], n, t.Dim)}
	}
	if t.polishes() {
		t.polish(&d, simd.Packed(rows[n*t.Dim:], t.Dim))
	}
	t.base.complete(&d, t.Freeze)
	return embedding.New(d)
}
