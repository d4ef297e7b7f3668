// Package word2vec trains skip-gram and CBOW (Mikolov et al. 2013), with or
// without fastText's character n-grams (Bojanowski et al. 2017).
//
// It takes four consecutive positions, a quad, at a time. They share their
// context rows and their negatives, which turns many dot products into small
// matrix products. Skip-gram weighs each context by the chance that a drawn
// window would reach it, instead of drawing one.
package word2vec

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/internal/sgd"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train"
	"github.com/wordloom/wordloom/train/internal/check"
	"github.com/wordloom/wordloom/train/internal/loop"
)

// trainer is what the workers share. Word i has the input row i and the output
// row words + i. Then comes the sink, and then the composer's rows.
type trainer struct {
	Config
	corpus *corpus.Corpus
	words  uint32
	span   int // the window, in tokens
	job    sgd.Job
	matrix *simd.Matrix

	objective objective
	composer  *composer // nil without n-grams
	base      *base     // nil without From
	// frozen marks the words whose steps go to the sink for now, or is nil.
	frozen []bool

	partitions  int
	rounds      int // in an epoch
	sweeps      int // over the whole vocabulary, in an epoch
	batchSize   int64
	keep        []uint32 // see keepChances
	lossEvery   int      // quads
	repeatReach int      // see shareRepeats
}

// Keys of the random streams.
const (
	initialStream = iota
	subsampleStream
	negativeStream
	reachStream
)

// Train returns the vectors of the corpus's words.
func Train(ctx context.Context, c *corpus.Corpus, cfg Config) (m *embedding.Model, err error) {
	if err := errors.Join(cfg.Validate(), simd.Err()); err != nil {
		return nil, err
	}
	if cfg.Rounds > 0 && c.Cluster == nil {
		return nil, &train.OptionError{Option: "rounds", Value: cfg.Rounds, Want: "left out without --spark"}
	}
	if err := check.Pairs(ctx, c); err != nil {
		return nil, err
	}
	err = withTrainer(ctx, c, cfg, func(t *trainer) error {
		l := t.newLoop(ctx)
		resumed, err := l.Resume()
		if err != nil {
			return err
		}
		// The default rate is ours to get right: should some corpus not bear it,
		// start again more slowly.
		for slowest := t.Rate / 20; ; t.Rate /= 3 {
			if !resumed {
				t.start()
			}
			if m, err = t.run(ctx, l); cfg.Rate != 0 || t.Rate < slowest || !errors.Is(err, train.ErrDiverged) {
				return err
			}
			l.Rewind()
			t.matrix.Clear(0, t.job.Rows+t.job.Reserved)
			resumed = false
		}
	})
	return m, err
}

// withTrainer lends use a trainer whose matrix is all zeros.
func withTrainer(ctx context.Context, c *corpus.Corpus, cfg Config, use func(*trainer) error) error {
	return withBase(cfg.From, c.Vocab, func(b *base) (err error) {
		cfg = cfg.or(b.options(cfg))
		if cfg = cfg.or(cfg.fitted(c)); cfg.MaxN == NoSubwords {
			if err := cfg.validateSubwords(); err != nil {
				return err
			}
		}
		b.takeOutputs(cfg)
		span := cfg.Window
		if span == train.WholeSentence {
			if span, err = train.WholeWindow(ctx, c); err != nil {
				return err
			}
		}
		partitions := 0
		if c.Cluster != nil {
			partitions = c.Partitions()
		}
		t := newTrainer(c, cfg, span, partitions)
		t.base = b
		if cfg.MaxN > 0 {
			// Before the n-grams are listed: two more rows for each word, and its part of the lists.
			if err := check.Memory(2*t.job.Bytes()+512*uint64(t.words), int(t.words), t.Dim); err != nil {
				return err
			}
			t.composer = newComposer(t)
			t.job.Reserved = t.composer.rows()
		}
		if err := t.allocate(); err != nil {
			return err
		}
		return use(t)
	})
}

// newTrainer takes 0 partitions for a run on this machine alone.
func newTrainer(c *corpus.Corpus, cfg Config, span, partitions int) *trainer {
	t := &trainer{
		Config: cfg, span: span, partitions: partitions, corpus: c, words: uint32(c.Vocab.Len()),
		keep: keepChances(c.Vocab, cfg.Sample), lossEvery: int(max(8, c.Len()/(4*8192))), repeatReach: min(span, 2*heaviest) + 15,
	}
	if cfg.Kind == CBOW {
		t.repeatReach = 3
	}
	t.objective = newObjective(t)
	workers, size := sgd.Divide(c.Len(), cfg.Threads)
	if cfg.Objective == Softmax { // so that a round does not take seconds
		size = max(16, min(size, 1<<32/int64(cfg.Dim)/int64(t.words)/4))
	}
	if partitions > 0 { // each worker gets a few batches in each round
		t.rounds = max(1, cfg.Rounds/cfg.Epochs)
		size = max(64, min(size, c.Len()/int64(4*t.rounds*partitions*workers)))
	}
	t.batchSize = size
	positions := int(size) + 2*t.margin()
	t.job = sgd.Job{
		Layout: sgd.Layout{
			Rows: int(t.sink()) + 1, Dim: cfg.Dim, Workers: workers,
			Touched: positions + 1 + t.objective.touched(positions), Scratch: scratchRows,
		},
		Batches: int((c.Len() + size - 1) / size), Seed: cfg.Seed,
	}
	t.rounds = min(t.job.Rounds(), cmp.Or(t.rounds, math.MaxInt))
	// A sweep costs about as much as training on tokensPerWord tokens for each word.
	const tokensPerWord, fewestSweeps = 8, 100
	t.sweeps = min(t.rounds, max(int(c.Len()/tokensPerWord/int64(t.words)), (fewestSweeps+t.Epochs-1)/t.Epochs))
	return t
}

func (t *trainer) allocate() error {
	if err := check.Memory(t.job.Bytes()+t.base.bytes(int(t.words)), int(t.words), t.Dim); err != nil {
		return err
	}
	machine.Release(t.job.Bytes())
	t.matrix = t.job.NewMatrix()
	t.job.Matrix = t.matrix
	for w := range t.job.Workers {
		t.job.Crew = append(t.job.Crew, t.newWorker(t.job.ScratchRow(w)))
	}
	return nil
}

// sink is the row that takes the steps of frozen words.
func (t *trainer) sink() uint32 { return 2 * t.words }

// start gives the rows their first values. Outputs start at zero.
func (t *trainer) start() {
	random.New(t.Seed, initialStream).Fill(t.matrix, int(t.words), 4/float32(t.Dim), t.Threads)
	if t.base != nil {
		t.base.load(t)
	}
	if t.composer != nil {
		t.composer.start()
	}
}

func (t *trainer) newLoop(ctx context.Context) *loop.Loop {
	options := t.Config // before any retry changes the rate
	l := &loop.Loop{
		Control: t.Control, Epochs: t.Epochs, Steps: t.rounds, Tokens: t.corpus.Stats.Tokens,
		Ceiling: 1.5*t.objective.untrainedLoss() + 0.1, Rate: &t.Rate, Snapshot: t.snapshot,
		State: [][]byte{raw.Bytes(t.matrix.Slice(0, t.job.Rows+t.job.Reserved).Data)},
		Identify: func() (loop.Identity, error) {
			return loop.Identify(t.record(options), map[string]loop.Hasher{
				"the corpus": t.corpus.Hash, "the model of --from": t.base.hash, "what the model of --from has besides its vectors": t.base.hashRest,
			})
		},
	}
	if t.base != nil { // it may be sure of what the new text denies
		l.Ceiling *= 100
	}
	trainRound := t.job.Round
	if t.partitions > 0 {
		l.Checkpoint.Every = cmp.Or(l.Checkpoint.Every, time.Nanosecond) // after each round
		trainRound = func(epoch, round int, rate float32) (sgd.Loss, error) {
			return t.roundOnCluster(ctx, epoch, round, rate)
		}
	}
	l.Step = func(epoch, round int) (sgd.Loss, error) {
		done := l.Done(epoch, round)
		rate := float32(t.Rate * max(1e-4, 1-done))
		t.frozen = t.base.frozen(t.Freeze, done)
		loss, err := trainRound(epoch, round, rate)
		if err == nil && t.sweepsAfter(round) {
			err = t.sweep(epoch, round, rate)
		}
		return loss, err
	}
	return l
}

// sweepsAfter is true at even intervals, and at an epoch's end.
func (t *trainer) sweepsAfter(round int) bool {
	return (round+1)*t.sweeps/t.rounds > round*t.sweeps/t.rounds
}

func (t *trainer) sweep(epoch, round int, rate float32) error {
	if t.base != nil {
		t.base.rehearse(t, rate)
	}
	if t.composer == nil {
		return nil
	}
	var coming []int // the batches up to the next sweep, unless all words are needed
	for next := round + 1; next < t.rounds && t.base == nil && t.partitions == 0; next++ {
		if coming = append(coming, t.job.BatchesOf(epoch, next)...); t.sweepsAfter(next) {
			break
		}
	}
	return t.composer.sweep(rate, coming)
}

// reach returns the share of its way that a word goes between two sweeps, if it
// is trained so many times an epoch.
func (t *trainer) reach(uses, rate float32) float32 {
	return sgd.Reach(uses*t.inputWeight()/float32(t.sweeps), rate)
}

func (t *trainer) run(ctx context.Context, l *loop.Loop) (*embedding.Model, error) {
	losses, err := l.Run(ctx)
	if err != nil {
		return nil, err
	}
	if slices.Max(losses) == 0 && t.words > 1 {
		return nil, fmt.Errorf("%w: subsampling left no two words in a sentence; raise --sample", train.ErrNoPairs)
	}
	if sign := check.BlowUp(t.matrix.Slice(0, int(t.sink())).Dense()); sign != "" {
		return nil, check.Diverged(sign, t.Rate)
	}
	return t.export(losses)
}
