package word2vec

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/internal/sgd"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train"
	"github.com/wordloom/wordloom/train/internal/check"
	"github.com/wordloom/wordloom/train/internal/loop"
	"github.com/wordloom/wordloom/train/internal/pairs"
	"github.com/wordloom/wordloom/train/internal/subwords"
)

// run takes a trainer through its epochs. It alone joins the trainer with the
// optional parts, which act on the matrix before, between and after its rounds.
type run struct {
	*trainer
	composer *subwords.Composer // nil without n-grams
	sharing  subwords.Sharing
	base     *base   // nil without From
	remote   *remote // nil on this machine alone

	rounds      int // in an epoch
	sweeps      int // over the whole vocabulary, in an epoch
	rateIsGiven bool
	finder      wordFinder
}

// newRun returns a run whose matrix is all zeros.
func newRun(ctx context.Context, c *corpus.Corpus, given Config, b *base) (*run, error) {
	cfg, err := given.settle(c, b)
	if err != nil {
		return nil, err
	}
	span, err := pairs.Span(ctx, c, cfg.Window)
	if err != nil {
		return nil, err
	}
	r := &run{base: b, rateIsGiven: given.Rate != 0}
	if b != nil {
		b.takeOutputs(cfg)
	}
	if c.Cluster == nil {
		r.trainer = newTrainer(c, cfg, span, 0)
		r.rounds = r.job.Rounds()
	} else {
		r.remote = newRemote(c, cfg, span, c.Partitions())
		r.trainer, r.rounds = r.remote.trainer, r.remote.rounds
	}
	r.sweeps = r.chooseSweeps()
	return r, r.allocateAll()
}

// allocateAll makes the matrix, with the composer's rows after the trainer's.
func (r *run) allocateAll() error {
	words := int(r.words)
	var inherited *embedding.Subwords
	var baseBytes uint64
	if r.base != nil {
		inherited, baseBytes = r.base.Subwords, r.base.mergeBytes(words)
	}
	if r.MaxN > 0 {
		// Before the n-grams are listed: two more rows for each word, and its part of the lists.
		if err := check.Memory(2*r.job.Bytes()+512*uint64(words), words, r.Dim); err != nil {
			return err
		}
		r.composer = subwords.New(r.corpus.Vocab, r.Scheme, inherited, r.Threads)
		r.job.Reserved = r.composer.Rows()
		r.sharing = subwords.Full
		if r.order != nil && isKorean(r.corpus.Vocab) { // most compounds would be little but their parts
			r.sharing = subwords.Slight
		}
	}
	if r.order != nil { // three views, the joined vectors, and the packed outputs
		baseBytes += 6 * 4 * uint64(words*r.Dim)
	}
	if err := r.allocate(baseBytes); err != nil {
		return err
	}
	if r.composer != nil {
		r.composer.Attach(r.matrix, uint32(r.job.Rows))
	}
	return nil
}

func (r *run) train(ctx context.Context) (*embedding.Model, error) {
	l := r.newLoop(ctx)
	resumed, err := l.Resume()
	if err != nil {
		return nil, err
	}
	if !resumed {
		r.start()
	}
	// The default rate is ours to get right: should some corpus not bear it, start again more slowly.
	slowest := r.Rate / 20
	for {
		m, err := r.finish(ctx, l)
		if !errors.Is(err, train.ErrDiverged) || r.rateIsGiven || r.Rate < slowest {
			return m, err
		}
		r.Rate /= 3
		l.Rewind()
		r.matrix.Clear(0, r.job.Rows+r.job.Reserved)
		r.start()
	}
}

// start gives the rows their first values.
func (r *run) start() {
	r.randomizeInputs()
	if r.base != nil {
		r.base.load(r.trainer)
	}
	switch {
	case r.composer == nil:
	case r.base == nil:
		r.composer.Start()
	default:
		r.composer.StartFrom(r.base.known, r.base.restore)
	}
}

// finish trains to the end, and returns the model if it is sound.
func (r *run) finish(ctx context.Context, l *loop.Loop) (*embedding.Model, error) {
	losses, err := l.Run(ctx)
	if err != nil {
		return nil, err
	}
	if slices.Max(losses) == 0 && r.words > 1 {
		return nil, fmt.Errorf("%w: subsampling left no two words in a sentence; raise `sample`", train.ErrNoPairs)
	}
	if err := check.Lengths(r.matrix.Slice(0, int(r.sink())).Dense(), r.Rate); err != nil {
		return nil, err
	}
	return r.export(ctx, losses)
}

func (r *run) newLoop(ctx context.Context) *loop.Loop {
	options := r.Config // before any retry changes the rate
	l := &loop.Loop{
		Control: r.Control, Epochs: r.Epochs, Steps: r.rounds, Tokens: r.corpus.Stats.Tokens,
		MaxLoss: 1.5*r.objective.UntrainedLoss() + 0.1, Rate: &r.Rate,
		Snapshot: func() (*embedding.Model, error) { return r.snapshot(ctx) },
		State:    [][]byte{raw.Bytes(r.matrix.Slice(0, r.job.Rows+r.job.Reserved).Data)},
		Identify: func() (loop.Identity, error) {
			return loop.Identify(r.record(options), map[string]loop.Hasher{ // checkpoints hold these names
				"the corpus":          r.corpus.Hash,
				"the model of --from": r.base.hashVectors,
				"what the model of --from has besides its vectors": r.base.hashRest,
			})
		},
	}
	l.Step = func(epoch, round int) (sgd.Loss, error) { return r.step(ctx, epoch, round, l.Done(epoch, round)) }
	if r.base != nil { // it may be sure of what the new text denies
		l.MaxLoss *= 100
	}
	return l
}

// step trains one round, when the share done of the run lies behind it.
func (r *run) step(ctx context.Context, epoch, round int, done float64) (loss sgd.Loss, err error) {
	rate := float32(r.Rate * max(1e-4, 1-done))
	if r.base != nil {
		r.frozen = r.base.frozenWords(r.Freeze, done)
	}
	if r.remote != nil {
		loss, err = r.remote.trainRound(ctx, epoch, round, rate)
	} else {
		loss, err = r.job.Round(epoch, round, rate)
	}
	if err != nil || !r.sweepsAfter(round) {
		return loss, err
	}
	return loss, r.sweep(epoch, round, rate)
}
