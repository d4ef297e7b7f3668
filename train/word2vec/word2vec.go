// Package word2vec trains skip-gram and CBOW with negative sampling (Mikolov et
// al. 2013).
//
// It takes four consecutive positions, a quad, at a time. They share their
// context rows and their negatives, which turns many dot products into small
// matrix products. Skip-gram draws no window: it weighs each context by the
// chance that a drawn window would reach it. CBOW draws one for each quad, since
// the noise keeps it from overfitting.
package word2vec

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/sgd"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train"
)

// trainer is what the workers share. Word i has the input row i and the output
// row words + i.
type trainer struct {
	Config
	corpus *corpus.Corpus
	words  uint32
	span   int // the window, in tokens
	matrix *simd.Matrix

	batchSize   int64
	keep        []uint32 // see keepChances
	noise       random.Alias
	seen        int // negatives that a quad sees, at least
	fresh       int // how many of them the quad before did not see
	lossEvery   int // quads
	repeatReach int // see shareRepeats
	// bias is added to every score: −ln(negative) lets scores approach PMI, so
	// that the vectors need no common direction.
	bias float32
}

// Train returns the vectors of the corpus's words.
func Train(ctx context.Context, c *corpus.Corpus, cfg Config) (*embedding.Model, error) {
	if err := errors.Join(cfg.Validate(), simd.Err()); err != nil {
		return nil, err
	}
	chosen := cfg.Rate != 0
	cfg = cfg.or(defaultsFor(cfg.Kind, c))
	// The default rate is ours to get right: should some corpus not bear it,
	// start again more slowly.
	for tries := 1; ; tries++ {
		m, err := run(ctx, c, cfg)
		if chosen || tries == 4 || !errors.Is(err, train.ErrDiverged) {
			return m, err
		}
		cfg.Rate /= 3
	}
}

func run(ctx context.Context, c *corpus.Corpus, cfg Config) (*embedding.Model, error) {
	span := cfg.Window
	if span == train.WholeSentence {
		var err error
		if span, err = train.WholeWindow(ctx, c); err != nil {
			return nil, err
		}
	}
	t, job := newJob(c, cfg, span)
	if err := train.CheckMemory(job.Bytes(), c.Vocab.Len(), t.Dim); err != nil {
		return nil, err
	}
	machine.Release(job.Bytes())
	t.matrix = job.NewMatrix()
	job.Matrix = t.matrix
	random.New(t.Seed, initialStream).Fill(t.matrix, int(t.words), 4/float32(t.Dim), t.Threads) // outputs start at zero
	for w := range job.Workers {
		job.Crew = append(job.Crew, t.newWorker(job.ScratchRow(w)))
	}

	var losses []float64
	job.AfterRound = func(epoch, batches int, loss sgd.Loss) {
		done := job.Done(epoch, batches)
		t.Progress(train.Progress{
			Epoch: epoch + 1, Epochs: t.Epochs, EpochEnded: batches == job.Batches,
			Done: done, Tokens: int64(done * float64(t.Epochs) * float64(c.Stats.Tokens)), Loss: loss.Mean(),
		})
	}
	job.AfterEpoch = func(epoch int, loss sgd.Loss) error {
		losses = append(losses, loss.Mean())
		if !(loss.Mean() < 1.5*t.untrainedLoss()) {
			return train.Diverged(fmt.Sprintf("the loss of epoch %d is %.3g", epoch+1, loss.Mean()), t.Rate)
		}
		return nil
	}
	if err := job.Run(ctx); err != nil {
		return nil, err
	}
	if slices.Max(losses) == 0 {
		return nil, train.ErrNoPairs
	}
	return t.model(losses)
}

func newJob(c *corpus.Corpus, cfg Config, span int) (*trainer, *sgd.Job) {
	t := &trainer{
		Config: cfg, span: span, corpus: c, words: uint32(c.Vocab.Len()),
		keep: keepChances(c.Vocab, cfg.Sample), noise: newNoise(c.Vocab, *cfg.Exponent),
		bias: float32(-math.Log(float64(cfg.Negative))),
	}
	// With fewer negatives than these, each weighs so much that quality falls.
	t.seen, t.repeatReach = max(8, min(span+1, 2*heaviest)*cfg.Negative/3), min(span, 2*heaviest)+15
	if cfg.Kind == CBOW {
		t.seen, t.repeatReach = max(8, cfg.Negative*8/5), 3
	}
	t.fresh = (t.seen + 3) / 4
	t.lossEvery = int(max(8, c.Len()/(4*8192)))

	workers, size := sgd.Divide(c.Len(), cfg.Threads)
	t.batchSize = size
	positions := int(size) + 2*t.margin()
	return t, &sgd.Job{
		Layout: sgd.Layout{
			Rows: 2 * c.Vocab.Len(), Dim: cfg.Dim, Workers: workers,
			Touched: 2*positions + t.negativesFor(positions/4+1), Scratch: scratchRows,
		},
		Epochs: cfg.Epochs, Batches: int((c.Len() + size - 1) / size), Seed: cfg.Seed, Rate: cfg.Rate,
	}
}

// Keys of the random streams.
const (
	initialStream = iota
	subsampleStream
	negativeStream
	reachStream
)

// untrainedLoss is the loss when all scores are 0.
func (t *trainer) untrainedLoss() float64 {
	k := float64(t.Negative)
	return math.Log1p(k) + k*math.Log1p(1/k)
}

func (t *trainer) model(losses []float64) (*embedding.Model, error) {
	n := int(t.words)
	rows := t.matrix.Pack(2 * n)
	if sign := train.BlowUp(rows, t.Dim); sign != "" {
		return nil, train.Diverged(sign, t.Rate)
	}
	record := train.Record(string(t.Kind), t.corpus, t.Config)
	record.Loss = losses
	return embedding.New(embedding.Data{
		Vocab: t.corpus.Vocab, Dim: t.Dim, Vectors: rows[:n*t.Dim], Tokenizer: t.corpus.Tokenizer,
		Training: record,
		Arrays:   map[string]embedding.Array{embedding.OutputArray: embedding.ArrayOf(rows[n*t.Dim:], n, t.Dim)},
	})
}
