package word2vec

import (
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/sgd"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train/internal/bag"
	"github.com/wordloom/wordloom/train/internal/check"
)

// trainer is plain skip-gram or CBOW: its workers turn the corpus into examples
// for package bag. Word i has the input row i and the output row words + i.
type trainer struct {
	Config
	corpus         *corpus.Corpus
	words          uint32
	span           int // the window, in tokens
	batchSize      int64
	keep           []uint32  // see keepChances
	contextWeights []float32 // by distance

	objective bag.Objective
	order     *orderHead // nil without an OrderWindow
	job       sgd.Job
	matrix    *simd.Matrix
	// frozen marks the words whose input rows must not move for now, or is nil.
	frozen []bool
}

// Keys of the random streams.
const (
	initialStream = iota
	subsampleStream
	negativeStream
	reachStream
	orderNegativeStream
	topicStream
)

// newTrainer plans the batches and the matrix. shares is how many tasks of a
// cluster share each epoch, or 0.
func newTrainer(c *corpus.Corpus, cfg Config, span, shares int) *trainer {
	t := &trainer{Config: cfg, corpus: c, words: uint32(c.Vocab.Len()), span: span, keep: keepChances(c.Vocab, cfg.Sample)}
	t.contextWeights = t.weighDistances()
	t.objective = t.newObjective()
	if cfg.OrderWindow > 0 {
		t.order = t.newOrderHead()
	}
	workers, size := sgd.Divide(c.Len(), t.maxRound(), cfg.Threads)
	if cfg.Objective == Softmax { // so that a round does not take seconds
		const productsPerBatch = 1 << 30
		size = max(16, min(size, productsPerBatch/int64(cfg.Dim)/int64(t.words)))
	}
	if shares > 0 {
		const batchesPerWorker = 4 // in a task
		size = max(64, min(size, c.Len()/int64(batchesPerWorker*shares*workers)))
	}
	t.batchSize = size
	positions := int(size) + 2*t.margin()
	touched := positions + 1 + t.objective.Touched(positions, positions) // inputs, the sink, and outputs
	if t.order != nil {
		touched += t.order.weights() + t.order.objective.Touched(positions, positions)
	}
	t.job = sgd.Job{
		Layout: sgd.Layout{
			Rows: int(t.sink()) + 1, Dim: cfg.Dim, Workers: workers, Scratch: bag.ScratchRows, Touched: touched,
		},
		Batches: int((c.Len() + size - 1) / size), Seed: cfg.Seed,
	}
	return t
}

// maxRound returns the most tokens in a round. Long rounds would starve the top of a
// tree, which every label passes.
func (t *trainer) maxRound() int64 {
	if t.Objective != NegativeSampling || t.Checkpoint.IsFirstVersion() {
		return sgd.ShortRound
	}
	return sgd.LongRound(t.corpus.Len(), t.Epochs, t.Threads)
}

func (t *trainer) newObjective() bag.Objective {
	counts := t.corpus.Vocab.Counts
	switch t.Objective {
	case Hierarchical:
		return bag.Hierarchical(counts)
	case Softmax:
		return bag.Softmax(len(counts))
	default:
		return bag.NegativeSampling(random.ByCount(counts, *t.Exponent), t.Negative, t.negativesPerQuad())
	}
}

// negativesPerQuad is as low as can be: with fewer, each weighs so much that quality falls.
func (t *trainer) negativesPerQuad() int {
	if t.Kind == CBOW {
		return max(8, t.Negative*8/5)
	}
	return max(8, min(t.span+1, 2*maxContextWeight)*t.Negative/3)
}

// allocate makes the matrix and the workers, if they fit beside so many more bytes.
func (t *trainer) allocate(beside uint64) error {
	if err := check.Memory(t.job.Bytes()+beside, int(t.words), t.Dim); err != nil {
		return err
	}
	machine.Release(t.job.Bytes())
	t.matrix = t.job.NewMatrix()
	t.job.Start(t.matrix, func(scratch uint32) sgd.Worker { return t.newWorker(scratch) })
	return nil
}

// randomizeInputs gives the input rows, and any weights, their first values. Outputs start at zero.
func (t *trainer) randomizeInputs() {
	random.New(t.Seed, initialStream).Fill(t.matrix, int(t.words), 4/float32(t.Dim), t.Threads)
	if t.order != nil {
		t.startWeights()
	}
}

func (t *trainer) input(word uint32) []float32  { return t.matrix.Row(word) }
func (t *trainer) output(word uint32) []float32 { return t.matrix.Row(t.words + word) }

// table returns a row for each word, from first on.
func (t *trainer) table(first uint32) simd.Dense {
	return t.matrix.Dense().Slice(int(first), int(first+t.words))
}
func (t *trainer) outputs() simd.Dense { return t.table(t.words) }

// eachRow visits some rows on all cores.
func (t *trainer) eachRow(rows simd.Dense, visit func(i int, row []float32)) {
	parallel.Ranges(t.Threads, rows.Rows, 1024, func(_, from, to int) {
		for i := from; i < to; i++ {
			visit(i, rows.Row(i))
		}
	})
}

// sink is the spare row after all others, which takes the steps of frozen words.
func (t *trainer) sink() uint32 {
	if t.order != nil {
		return t.firstWeight() + uint32(t.order.weights())
	}
	return 2 * t.words
}

func (t *trainer) isFrozen(word uint32) bool { return t.frozen != nil && t.frozen[word] }

// inputUse is the [sgd.Use.Weight] of a word's input row at one position.
func (t *trainer) inputUse() float32 {
	const unit = 6 // the weight of skip-gram's contexts in a window of 5
	use := min(float32(t.span+1), maxContextWeight) / unit
	if t.Kind == CBOW {
		return use / 2
	}
	return use
}

const cbowOutputUse = 0.2

// outputUse is that of its output row.
func (t *trainer) outputUse() float32 {
	if t.Kind == CBOW {
		return cbowOutputUse
	}
	return t.inputUse() / 2
}

// mergeCaution scales both uses for the merge rule. CBOW's workers overshoot less than their steps suggest.
func (t *trainer) mergeCaution() float32 {
	if t.Kind == CBOW {
		return 0.5
	}
	return 1
}
