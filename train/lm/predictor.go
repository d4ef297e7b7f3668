package lm

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/topk"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/text/tokenize"
	"github.com/wordloom/wordloom/text/vocab"
)

// The names of the two symbols that are not words.
const (
	SentenceEnd = "</s>"
	UnknownWord = "<unknown>"
)

// Predictor gives the probabilities of an NNLM, RNNLM or HLBL model. They add up
// to 1 over the words, the end of a sentence, and "any other word". It is safe
// for concurrent use, and outlives the model.
type Predictor struct {
	// Tokenizer is the model's.
	Tokenizer tokenize.Tokenizer
	words     *vocab.Vocabulary
	mu        sync.Mutex
	scorer    *scorer
}

// NewPredictor returns the predictor of a model. threads limits its cores, unless it is 0.
func NewPredictor(m *embedding.Model, threads int) (p *Predictor, err error) {
	err = m.View(func(d *embedding.Data) error {
		n, err := load(d)
		if err != nil {
			return err
		}
		n.Threads = threads
		p = &Predictor{Tokenizer: d.Tokenizer.Clone(), words: d.Vocab.Clone(), scorer: n.newScorer()}
		return nil
	})
	return p, err
}

// Perplexity is how well a text was predicted.
type Perplexity struct {
	// Value is e to the mean negative log-probability of Tokens.
	Value float64 `json:"perplexity"`
	// Tokens counts the known words and the sentence ends.
	Tokens int64 `json:"tokens"`
	// Unknown counts the other words. They serve as context, but are not scored.
	Unknown int64 `json:"unknown"`
}

// Perplexity scores a corpus that was read with the predictor's Tokenizer and a
// MinCount of 1. Context and state carry on across sentences.
func (p *Predictor) Perplexity(ctx context.Context, c *corpus.Corpus) (Perplexity, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	t := newText(c, p.words)
	if !t.hasKnownWord() {
		return Perplexity{}, errNoKnownWord
	}
	loss, err := p.scorer.loss(ctx, t, span{0, c.Len()})
	return Perplexity{math.Exp(loss.Mean()), int64(loss.Weight), c.Len() - int64(loss.Weight)}, err
}

var errNoKnownWord = errors.New("noTarget of the text's words is in the model; give text of the kind that it is trained on")

// Next returns the n likeliest symbols after the start of a sentence, with their
// probabilities as scores. Its term lists the tokens that the model does not know.
func (p *Predictor) Next(prefix string, n int) embedding.Answer {
	p.mu.Lock()
	defer p.mu.Unlock()
	s, term := p.scorer, embedding.Term{Text: prefix}
	symbols := slices.Repeat([]uint32{s.end()}, s.Window)
	for _, token := range p.Tokenizer.Tokens(prefix) {
		symbol := symbolOf(p.words, token)
		symbols = append(symbols, symbol)
		if symbol == s.unknown() {
			term.Unknown = append(term.Unknown, token)
		}
	}
	length, states := len(symbols)-s.Window, simd.NewMatrix(1, s.Dim)
	symbols = append(symbols, make([]uint32, s.depth+s.Window)...)
	for from := 0; from <= length; from += s.depth {
		s.place(0, 0, symbols[from:], s.depth)
		s.forward(0, states)
	}
	row, best := length%s.depth, topk.New(max(1, n))
	logSum := s.logSums(row, row+1)[0]
	for symbol := range s.symbols() {
		best.Add(topk.Item{ID: symbol, Score: float32(math.Exp(s.logWeight(row, uint32(symbol)) - logSum))})
	}
	answer := embedding.Answer{Terms: []embedding.Term{term}}
	for _, item := range best.Sorted() {
		answer.Neighbors = append(answer.Neighbors, embedding.Neighbor{Word: p.name(item.ID), Score: item.Score})
	}
	return answer
}

func (p *Predictor) name(symbol int) string {
	if beyond := symbol - p.words.Len(); beyond >= 0 {
		return []string{SentenceEnd, UnknownWord}[beyond]
	}
	return p.words.Word(symbol)
}
