// Package nextitem trains vectors of items to predict the next one from a recent
// history, by a sampled softmax (Jean et al. 2015), and counts their transitions.
// Package recommend uses both.
package nextitem

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/zeebo/xxh3"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/index"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/internal/sgd"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/transitions"
	"github.com/wordloom/wordloom/recommend"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/text/vocab"
	"github.com/wordloom/wordloom/train/internal/check"
	"github.com/wordloom/wordloom/train/internal/loop"
	"github.com/wordloom/wordloom/train/internal/pairs"
	"github.com/wordloom/wordloom/train/internal/provenance"
)

// Kind is that of the models, in their record of training.
const Kind = "nextitem"

const (
	// keptCounts is how many transition counts the model keeps for each item.
	keptCounts = 128
	// squarePerEvent is about what one event adds to AdaGrad's sum over a whole run.
	squarePerEvent = 200
)

// Train returns a model of the corpus's items. Each sentence is a sequence.
func Train(ctx context.Context, c *corpus.Corpus, cfg Config) (m *embedding.Model, err error) {
	if err := errors.Join(cfg.Validate(), simd.Err()); err != nil {
		return nil, err
	}
	if err := pairs.Check(ctx, c); err != nil {
		return nil, err
	}
	train := func(base *embedding.Data) error {
		r, err := newRun(ctx, c, cfg, base)
		if err == nil {
			m, err = r.train(ctx)
		}
		return err
	}
	if cfg.From == nil {
		err = train(&embedding.Data{Vocab: &vocab.Vocabulary{}})
	} else {
		err = cfg.From.View(train)
	}
	return m, err
}

// run takes a trainer through its epochs.
type run struct {
	*trainer
	corpus *corpus.Corpus
	base   *embedding.Data // has no items without From
	items  *vocab.Vocabulary
}

func newRun(ctx context.Context, c *corpus.Corpus, cfg Config, base *embedding.Data) (*run, error) {
	r := &run{corpus: c, base: base, items: base.Vocab.Clone()}
	ids := make([]uint32, c.Vocab.Len()) // of the corpus's words among the items
	for word, count := range c.Vocab.Counts {
		ids[word] = uint32(r.items.Add(c.Vocab.Word(word), count))
	}
	if cfg.From != nil && r.items.Len() == base.Vocab.Len()+len(ids) {
		return nil, errors.New("the log has no item of the model in `from`, so nothing would tie the new items to the old; leave out `from`")
	}
	inherited := Config{Dim: base.Dim}
	if base.NextItem != nil {
		if err := base.NextItem.Validate(); err != nil {
			return nil, fmt.Errorf("the model of `from`: %w: %w", embedding.ErrDamaged, err)
		}
		inherited.Window = min(maxWindow, base.NextItem.Window)
	}
	cfg = cfg.or(inherited).or(fitted(int(c.Vocab.Total()), len(ids)))
	if err := r.checkSize(cfg); err != nil {
		return nil, err
	}
	stream, err := readStream(ctx, c, ids)
	if err != nil {
		return nil, err
	}
	counts, bias := make([]uint64, r.items.Len()), make([]float32, r.items.Len())
	for word, item := range ids {
		counts[item] = c.Vocab.Counts[word]
	}
	for item, count := range r.items.Counts {
		bias[item] = recommend.Bias(count)
	}
	r.trainer = newTrainer(cfg, stream, counts, bias)
	r.holdBackRareItems()
	r.loadBase()
	return r, nil
}

func (r *run) checkSize(cfg Config) error {
	length, items := uint64(r.corpus.Len()), uint64(r.items.Len())
	if length > transitions.MaxEvents {
		return fmt.Errorf("the events and sequences are past the limit of %d together; give fewer, or train skipgram", uint64(transitions.MaxEvents))
	}
	cells := min(items*keptCounts, 20*length)
	if err := machine.Need(8*length, "the sequences", "give fewer events, or train skipgram, which streams them"); err != nil {
		return err
	}
	return check.Memory(8*length+16*cells+items*uint64(64+4*simd.Stride(cfg.Dim))+cfg.workingBytes(), int(items), cfg.Dim)
}

// readStream returns the sequences that have two items or more, with a break after each.
func readStream(ctx context.Context, c *corpus.Corpus, ids []uint32) ([]uint32, error) {
	stream, start := make([]uint32, 0, c.Len()), 0
	err := c.Sentences(ctx, func(words []uint32) error {
		for _, word := range words {
			switch {
			case word == corpus.Rare:
			case !corpus.IsBreak(word):
				stream = append(stream, ids[word])
			case len(stream)-start < 2:
				stream = stream[:start]
			default:
				stream = append(stream, transitions.Break)
				start = len(stream)
			}
		}
		return nil
	})
	return stream, err
}

// holdBackRareItems starts their AdaGrad sums high, so that their vectors stay partly
// random. Otherwise an item that was seen once ends up nearer to the one before it than
// any of that item's true neighbours.
func (r *run) holdBackRareItems() {
	const rareCount, squarePerEpoch = 5, 4000
	for item, count := range r.items.Counts {
		if count < rareCount {
			r.squares[r.slot(uint32(item))] = squarePerEpoch * float32(r.Epochs) / float32(max(1, count*count))
		}
	}
}

// loadBase starts from the base's vectors. AdaGrad counts their past events as
// if it had trained on them, so that a few new ones do not undo many old ones.
func (r *run) loadBase() {
	for item, count := range r.base.Vocab.Counts {
		if vector := r.base.Row(item); simd.Norm(vector) > 0 {
			copy(r.vectors.Row(uint32(item)), vector)
			simd.Normalize(r.vectors.Row(uint32(item)))
		}
		if r.base.NextItem != nil { // other vectors have yet to fit this objective
			r.squares[r.slot(uint32(item))] += squarePerEvent * float32(count)
		}
	}
	if r.Freeze {
		r.frozen = uint32(r.base.Vocab.Len())
	}
}

func (r *run) train(ctx context.Context) (*embedding.Model, error) {
	l := &loop.Loop{
		Control: r.Control, Epochs: r.Epochs, Steps: r.steps(), Tokens: r.corpus.Stats.Tokens,
		MaxLoss: math.MaxFloat64, Rate: &r.Rate, // unit vectors cannot blow up
		State: [][]byte{raw.Bytes(r.vectors.Data), raw.Bytes(r.squares)},
		Identify: func() (loop.Identity, error) {
			return loop.Identify(r.record(), map[string]loop.Hasher{"the corpus": r.corpus.Hash, "the model of `from`": r.hashBase})
		},
		Snapshot: func() (*embedding.Model, error) {
			vectors := simd.NewMatrix(r.items.Len(), r.Dim)
			copy(vectors.Data, r.vectors.Data)
			return embedding.New(r.data(vectors))
		},
	}
	l.Step = func(epoch, step int) (sgd.Loss, error) {
		return r.step(epoch, step, float32(1-l.Done(epoch, step))), nil
	}
	if _, err := l.Resume(); err != nil {
		return nil, err
	}
	losses, err := l.Run(ctx)
	if err != nil {
		return nil, err
	}
	d := r.data(r.vectors)
	d.Training.Loss = losses
	if d.NextItem, err = r.countTransitions(ctx); err != nil {
		return nil, err
	}
	return embedding.New(d)
}

func (r *run) record() embedding.Training {
	record := provenance.Record(Kind, r.corpus, r.Config)
	record.Items = true
	return record
}

func (r *run) hashBase() (uint64, error) {
	return xxh3.HashSeed(raw.Bytes(r.base.Vocab.Counts), xxh3.HashSeed(raw.Bytes(r.base.Vectors), r.base.Vocab.Hash())), nil
}

// data uses up the matrix of vectors.
func (r *run) data(vectors *simd.Matrix) embedding.Data {
	d := embedding.Data{Vocab: r.items, Dim: r.Dim, Vectors: vectors.Pack(r.items.Len()), Tokenizer: r.corpus.Tokenizer, Training: r.record()}
	if r.Freeze {
		copy(d.Vectors, r.base.Vectors)
	}
	return d
}

func (r *run) countTransitions(ctx context.Context) (*embedding.NextItem, error) {
	cfg := transitions.Config{Items: r.items.Len(), Keep: keptCounts, Threads: r.Threads}
	if old := r.base.NextItem; old != nil {
		cfg.Earlier = transitions.Table{Counts: matrix.Sparse(old.Counts), Totals: old.Totals}
	}
	table, err := transitions.Count(ctx, r.stream, cfg)
	return &embedding.NextItem{Window: r.Window, Counts: index.Sparse(table.Counts), Totals: table.Totals}, err
}
