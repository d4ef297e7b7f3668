// Package lm trains neural language models, and predicts with them.
//
// All kinds share one body, from a window of words or a recurrent state to a
// hidden layer, and differ in their head. A step takes several hundred positions
// at once, as matrix products. The result does not depend on the number of threads.
package lm

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/huffman"
	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/internal/sgd"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train/internal/check"
	"github.com/wordloom/wordloom/train/internal/loop"
	"github.com/wordloom/wordloom/train/internal/pairs"
	"github.com/wordloom/wordloom/train/internal/provenance"
)

// Keys of the random streams.
const (
	initialStream = iota
	maskStream
	stepStream
	validationStream
)

type trainer struct {
	*learner
	text   *text
	counts []uint64
	// Each lane trains on its span of the text, from start to end in each epoch.
	spans     []span
	steps     int
	validator *validator
}

// Train returns the model, whose vectors are the network's inputs.
func Train(ctx context.Context, c *corpus.Corpus, cfg Config) (*embedding.Model, error) {
	if err := errors.Join(cfg.Validate(), simd.Err()); err != nil {
		return nil, err
	}
	if err := pairs.Check(ctx, c); err != nil {
		return nil, err
	}
	t, err := newTrainer(c, cfg.fitted(c.Len()))
	if err != nil {
		return nil, err
	}
	l := t.newLoop(ctx)
	resumed, err := l.Resume()
	switch {
	case err != nil:
		return nil, err
	case !resumed:
		t.start(t.counts)
	case t.parents != nil:
		t.tree = huffman.FromParents(t.parents)
	}
	losses, err := l.Run(ctx)
	if err != nil {
		return nil, err
	}
	return t.model(losses)
}

func newTrainer(c *corpus.Corpus, cfg Config) (*trainer, error) {
	shards := shardsFor(c.Len())
	batchRows := uint64(shards * simd.BlockRows * max(16, cfg.Window))
	batchNumbers := batchRows * uint64(2*cfg.inputSize()+4*cfg.width()+sampledSymbols)
	// Four copies of the parameters: those that train, the best so far, a scorer's and the model's.
	if err := check.Memory(4*(4*cfg.parameters(c.Vocab.Len())+batchNumbers), c.Vocab.Len(), cfg.Dim); err != nil {
		return nil, err
	}
	t := &trainer{text: newText(c, c.Vocab)}
	t.counts = t.text.counts()
	t.learner = newNetwork(cfg, c.Vocab.Len()).newLearner(shards, t.counts)
	t.spans = divide(c.Len(), int64(shards*t.lanes))
	var err error
	if t.validator, err = t.newValidator(); err != nil {
		return nil, err
	}
	t.steps = stepsOf(t.spans, t.depth)
	return t, nil
}

// shardsFor makes a step a small part of the corpus, but large enough to keep the cores busy.
func shardsFor(tokens int64) int {
	ofSmall := min(8, float64(tokens)/50_000)
	ofLarge := min(64, math.Sqrt(float64(tokens))/256)
	return int(max(1, ofSmall, ofLarge))
}

func stepsOf(spans []span, depth int) (steps int) {
	for _, s := range spans {
		steps = max(steps, (int(s.to-s.from)+depth-1)/depth)
	}
	return steps
}

// fillStep returns what reads a step's part of each lane's span.
func (b *batch) fillStep(t *text, spans []span, step int) func(shard int) error {
	return func(shard int) error {
		for lane, s := range spans[shard*b.lanes:][:b.lanes] {
			if err := b.fill(shard, lane, t, span{s.from + int64(step*b.depth), s.to}); err != nil {
				return err
			}
		}
		return nil
	}
}

func (t *trainer) newLoop(ctx context.Context) *loop.Loop {
	l := &loop.Loop{
		Control: t.Control, Epochs: t.Epochs, Steps: t.steps, Tokens: t.text.Stats.Tokens,
		MaxLoss: 3 * math.Log(float64(t.symbols())), Rate: &t.Rate, Extra: &t.validator.validationHistory,
		State:    slices.Concat(t.memory(), t.validator.best),
		Snapshot: func() (*embedding.Model, error) { return t.model(nil) },
		Identify: func() (loop.Identity, error) {
			return loop.Identify(t.record(), map[string]loop.Hasher{"the corpus": t.text.Hash, "the validation text": t.validator.text.Hash})
		},
	}
	for _, layer := range t.layers() {
		l.State = append(l.State, raw.Memory(layer.history))
	}
	if t.states != nil {
		l.State = append(l.State, raw.Bytes(t.states.Data))
	}
	l.Step = func(epoch, step int) (sgd.Loss, error) {
		draws := random.New(t.Seed, stepStream, uint64(epoch), uint64(step))
		loss, err := t.gradients(draws, t.fillStep(t.text, t.spans, step))
		if err != nil {
			return loss, err
		}
		rate := t.Rate * (1 - l.Done(epoch, step)) * t.validator.rateFactor()
		t.apply(rmsProp(uint32(epoch*t.steps+step+1), float32(rate)))
		return loss, nil
	}
	// Once begun this must finish, or a checkpoint would lack the epoch's validation.
	l.EndEpoch = func(epoch int) (float64, error) { return t.endEpoch(context.WithoutCancel(ctx), epoch) }
	return l
}

func (t *trainer) endEpoch(ctx context.Context, epoch int) (validation float64, err error) {
	if validation, err = t.validate(ctx); err != nil {
		return 0, err
	}
	// HLBL learns its tree from the first epoch, or in a long run from the first two.
	if t.Kind == HLBL && t.Epochs > 1 && epoch == min(1, t.Epochs/10) {
		t.validator.startAgain(validation)
		return validation, t.rebuildTree(ctx)
	}
	return validation, t.validator.keepOrUndo(validation)
}

// memory returns the parameters' memory.
func (n *network) memory() (memory [][]byte) {
	for _, l := range n.layers() {
		memory = append(memory, raw.Bytes(l.Data))
	}
	return append(memory, raw.Bytes(n.parents))
}

// rebuildTree builds HLBL's tree from the mean top before each symbol.
func (t *trainer) rebuildTree(ctx context.Context) error {
	s := t.newScorer()
	contexts, seen := simd.NewMatrix(t.symbols(), t.width()), make([]float32, t.symbols())
	sample := max(1e6, 100*t.symbols()) // positions
	for _, part := range t.spans {
		part.to = min(part.to, part.from+int64(sample/len(t.spans)))
		err := s.each(ctx, t.text, part, func(shards int) {
			for row, target := range s.targets[:shards*s.depth] {
				if target != noTarget {
					seen[target]++
					simd.Mix(contexts.Line(int(target)), s.top.Line(row), 1-1/seen[target], 1/seen[target])
				}
			}
		})
		if err != nil {
			return err
		}
	}
	t.setTree(buildTree(contexts, t.counts), t.counts)
	return nil
}

func (t *trainer) record() embedding.Training {
	return provenance.Record(string(t.Kind), t.text.Corpus, t.Config)
}

func (t *trainer) model(losses []float64) (*embedding.Model, error) {
	if err := check.Lengths(t.input.Dense(), t.Rate); err != nil {
		return nil, err
	}
	d := embedding.Data{Vocab: t.text.Vocab, Tokenizer: t.text.Tokenizer, Training: t.record()}
	d.Training.Loss = losses
	d.Training.Validation = slices.Clone(t.validator.Losses)
	d.Training.HeldOut = t.validator.heldOut
	t.export(&d)
	return embedding.New(d)
}
