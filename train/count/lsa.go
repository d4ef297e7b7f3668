package count

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train/internal/provenance"
)

// TermWeights says how a word's count tf in one of N documents is weighted.
// Each document is then scaled to length 1.
type TermWeights string

const (
	// LogEntropy is ln(1 + tf)·(1 + Σ p·ln p / ln(N + 1)), where p is the share
	// of the word's occurrences that each document has.
	LogEntropy TermWeights = "log-entropy"
	// TFIDF is tf·ln(N/df), where df documents have the word.
	TFIDF TermWeights = "tfidf"
)

// LSAConfig holds the options of [LSA]. A zero field takes its default.
type LSAConfig struct {
	Factors
	Weights   TermWeights      `json:"weights"`
	Documents corpus.Documents `json:"documents"`
}

// Validate reports the first option that is out of range.
func (c LSAConfig) Validate() error {
	return cmp.Or(c.Factors.Validate(), c.Documents.Validate(), option.OneOf("weights", cmp.Or(c.Weights, LogEntropy), LogEntropy, TFIDF))
}

// LSA returns the truncated SVD of the word × document matrix (Deerwester et al. 1990).
func LSA(ctx context.Context, c *corpus.Corpus, cfg LSAConfig) (*embedding.Model, error) {
	if err := cfg.Validate(); err != nil {
		return nil, err
	}
	cfg.Weights = cmp.Or(cfg.Weights, LogEntropy)
	var err error
	// Too few documents cannot give the dimension, so a choice left open avoids them.
	if cfg.Documents, err = c.ChooseDocuments(ctx, cfg.Documents, 2*cmp.Or(cfg.Dim, DefaultDim)); err != nil {
		return nil, err
	}
	documents, err := countDocuments(ctx, c, cfg.Documents.End())
	if err != nil {
		return nil, err
	}
	d := embedding.Data{Vocab: c.Vocab, Tokenizer: c.Tokenizer}
	if err := cfg.factorize(ctx, cfg.weigh(documents).Transpose(cfg.Threads), WordVectors, &d); err != nil {
		return nil, fmt.Errorf("with %d documents (`documents=%s`): %w", documents.Rows(), cfg.Documents, err)
	}
	d.Training = provenance.Record("lsa", c, cfg)
	return embedding.New(d)
}

// countDocuments returns a row of word counts for each document that has a word.
func countDocuments(ctx context.Context, c *corpus.Corpus, end uint32) (*matrix.Sparse, error) {
	documents := &matrix.Sparse{Width: c.Vocab.Len(), Starts: []uint64{0}}
	sum := newRowSum(c.Vocab.Len())
	endDocument := func() {
		before := len(documents.Values)
		for word, count := range sum.drain {
			documents.Add(word, float32(count))
		}
		if len(documents.Values) > before {
			documents.EndRow()
		}
	}
	read := 0
	growth := machine.Use{
		What: "the matrix of documents", Remedy: "raise `min_count`, or give less text",
		Done: func() float64 { return float64(read) / float64(c.Len()) },
	}
	err := c.Sentences(ctx, func(ids []uint32) error {
		read += len(ids)
		for _, id := range ids {
			if id < corpus.FileEnd { // a word
				sum.add(id, 1)
			} else if id <= end {
				endDocument()
			}
		}
		return growth.Grown(2 * documents.Bytes()) // it is weighed into a copy
	})
	return documents, err
}

// globalWeights returns the factor of each word that all documents share; see [TermWeights].
func (c LSAConfig) globalWeights(documents *matrix.Sparse) []float64 {
	words := make([]struct{ df, count, tfLogTF float64 }, documents.Width)
	for k, word := range documents.Columns {
		w, tf := &words[word], float64(documents.Values[k])
		w.df++
		w.count += tf
		if tf > 1 {
			w.tfLogTF += tf * math.Log(tf)
		}
	}
	global, n := make([]float64, len(words)), float64(documents.Rows())
	for i, w := range words {
		if c.Weights == LogEntropy {
			pLogP := w.tfLogTF/w.count - math.Log(w.count)
			global[i] = 1 + pLogP/math.Log(n+1)
		} else {
			global[i] = math.Log(n / w.df)
		}
	}
	return global
}

func (c LSAConfig) weigh(documents *matrix.Sparse) *matrix.Sparse {
	global := c.globalWeights(documents)
	return unitRows(documents.Map(c.Threads, func(_ int, word uint32, tf float32) (float32, bool) {
		local := float64(tf)
		if c.Weights == LogEntropy {
			local = math.Log1p(local)
		}
		return float32(local * global[word]), global[word] > 0
	}), c.Threads)
}
