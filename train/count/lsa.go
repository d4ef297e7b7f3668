package count

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/internal/svd"
	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train/internal/derive"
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
	var a svd.Streams
	defer a.Close()
	if a.Columns, err = cfg.documents(ctx, c); err != nil {
		return nil, err
	}
	if a.Rows, err = a.Columns.Transpose(ctx); err != nil {
		return nil, err
	}
	d := embedding.Data{Vocab: c.Vocab, Tokenizer: c.Tokenizer}
	if err := cfg.factorize(ctx, a, WordVectors, &d); err != nil {
		return nil, fmt.Errorf("with %d documents (`documents=%s`): %w", a.Columns.Rows(), cfg.Documents, err)
	}
	d.Training = provenance.Record("lsa", c, cfg)
	return embedding.New(d)
}

// documents returns a weighted row for each document that has a word.
func (c LSAConfig) documents(ctx context.Context, text *corpus.Corpus) (*matrix.Stream, error) {
	counts := matrix.NewStream(text.Vocab.Len(), []int{0}, derive.Budget(text.Memory), c.Threads)
	defer counts.Close()
	terms, err := countDocuments(ctx, text, c.Documents.End(), counts)
	if err != nil {
		return nil, err
	}
	global := make([]float64, len(terms))
	for word, t := range terms {
		global[word] = c.Weights.global(t, float64(counts.Rows()))
	}
	return counts.Map(ctx, func(_ int, words []uint32, values []float32) {
		for k, word := range words {
			values[k] = float32(c.Weights.local(float64(values[k])) * max(0, global[word]))
		}
		if length := lengthOf(values); length > 0 {
			divide(values, length)
		}
	})
}

// countDocuments appends a row of word counts for each document that has a word, and returns each word's term.
func countDocuments(ctx context.Context, c *corpus.Corpus, end uint32, documents *matrix.Stream) ([]term, error) {
	const spanCells = 1 << 16
	terms, sum := make([]term, c.Vocab.Len()), newRowSum(c.Vocab.Len())
	var span matrix.Sparse
	endDocument := func() error {
		before := len(span.Values)
		for word, count := range sum.drain {
			span.Add(word, float32(count))
			terms[word].add(float64(float32(count)))
		}
		if len(span.Values) > before {
			span.EndRow()
		}
		if len(span.Values) < spanCells {
			return nil
		}
		defer span.Reset()
		return documents.Append(&span)
	}
	err := c.Sentences(ctx, func(ids []uint32) error {
		for _, id := range ids {
			if id < corpus.FileEnd { // a word
				sum.add(id, 1)
			} else if id <= end {
				if err := endDocument(); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err != nil || span.Rows() == 0 {
		return terms, err
	}
	return terms, documents.Append(&span)
}

// term has the sums of 1, tf and tf·ln tf over the documents that have a word.
type term struct{ df, count, tfLogTF float64 }

func (t *term) add(tf float64) {
	t.df++
	t.count += tf
	if tf > 1 {
		t.tfLogTF += tf * math.Log(tf)
	}
}

// global returns the factor of a word that all n documents share.
func (w TermWeights) global(t term, n float64) float64 {
	if w == TFIDF {
		return math.Log(n / t.df)
	}
	pLogP := t.tfLogTF/t.count - math.Log(t.count)
	return 1 + pLogP/math.Log(n+1)
}

// local returns the factor of a word's count in one document.
func (w TermWeights) local(tf float64) float64 {
	if w == TFIDF {
		return tf
	}
	return math.Log1p(tf)
}
