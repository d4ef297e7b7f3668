package lm

import (
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/sgd"
	"github.com/wordloom/wordloom/internal/simd"
)

// head is the part of a network from the top of a batch to its loss.
type head interface {
	prepare(draws random.Stream)
	// backward returns a shard's loss, and sets its rows of slopes.
	backward(shard int) sgd.Loss
	// apply moves the head's parameters. It comes before that of the inputs.
	apply(move optimiser)
}

// rowHead is a head that does most of its work row by row, before backward. Cores can so share a shard.
type rowHead interface {
	scoreRows(from, to int)
}

// learner is a batch with its gradients. Every sum in it has a fixed order, so
// nothing depends on the cores.
type learner struct {
	*batch
	head  head
	dense *dense
	// slopes are those of the loss by the top, and then by the hidden layer's
	// sums. inputSlopes are by the rows of embedded, with room for two more for each row.
	slopes, xSlopes, inputSlopes *simd.Matrix
	inputGradient                *sparseGradient
}

func (n *network) newLearner(shards int, counts []uint64) *learner {
	depth := 16
	if n.Kind == RNNLM {
		depth = n.Window
	}
	l := &learner{batch: n.newBatch(shards, simd.BlockRows, depth, sampledSymbols), dense: newDense(n.weights)}
	rows := len(l.targets)
	l.masks = newMasks(*n.Dropout, n.Seed)
	l.slopes = simd.NewMatrix(rows, n.width())
	l.inputSlopes = simd.NewMatrix(len(l.inputs)+2*rows, n.Dim)
	l.xSlopes = l.inputSlopes.Joined(len(l.offsets))
	l.inputGradient = newSparseGradient(n.input, nil, l.inputSlopes)
	switch n.Kind {
	case CW:
		l.head = newRanking(l, counts)
	case HLBL:
		l.head = newHierarchicalSoftmax(l)
	default:
		l.head = newSampledSoftmax(l, counts)
	}
	return l
}

// gradients works out those of one step, whose shards fill reads, and returns its loss.
func (l *learner) gradients(draws random.Stream, fill func(shard int) error) (sgd.Loss, error) {
	l.draws = draws
	l.dense.prepare(l.Threads)
	l.head.prepare(random.New(uint64(draws)))
	losses := make([]sgd.Loss, l.shards)
	up := func(_, shard int) error {
		err := fill(shard)
		if err == nil {
			l.forward(shard, l.statesOf(shard))
		}
		return err
	}
	down := func(_, shard int) {
		losses[shard] = l.head.backward(shard)
		l.backward(shard)
	}
	byRow, isByRow := l.head.(rowHead)
	cores := parallel.Cores(l.Threads)
	if !isByRow || cores <= l.shards { // a shard then stays in one core's cache
		err := parallel.Try(l.Threads, l.shards, func(core, shard int) error {
			if err := up(core, shard); err != nil {
				return err
			}
			if isByRow {
				byRow.scoreRows(l.rows(shard))
			}
			down(core, shard)
			return nil
		})
		return totalOf(losses), err
	}
	if err := parallel.Try(l.Threads, l.shards, up); err != nil {
		return sgd.Loss{}, err
	}
	blocksPerCore := (len(l.targets)/simd.BlockRows + cores - 1) / cores
	parallel.Ranges(l.Threads, len(l.targets), simd.BlockRows*blocksPerCore, func(_, from, to int) { byRow.scoreRows(from, to) })
	parallel.For(l.Threads, l.shards, down)
	return totalOf(losses), nil
}

func totalOf(losses []sgd.Loss) (total sgd.Loss) {
	for _, loss := range losses {
		total.Add(loss)
	}
	return total
}

// backward takes a shard's slopes from the top down to the inputs.
func (l *learner) backward(shard int) {
	from, to := l.rows(shard)
	for i := from; i < to; i++ {
		l.dropHidden(l.slopes.Line(i), i)
	}
	slopes, xSlopes := l.slopes.Slice(from, to), l.xSlopes.Slice(from, to)
	switch l.Kind {
	case RNNLM:
		for at := to - l.lanes; at >= from; at -= l.lanes {
			now := l.slopes.Slice(at, at+l.lanes)
			simd.TanhSlope(now.Data, l.hidden.Slice(at, to).Data)
			if at > from { // back through time
				simd.MulAdd(l.slopes.Slice(at-l.lanes, at), now.Dense(), l.dense.transposed)
			}
		}
		copy(xSlopes.Data, slopes.Data)
	case NNLM:
		simd.TanhSlope(slopes.Data, l.hidden.Slice(from, to).Data)
		l.dense.backward(xSlopes, slopes)
	default:
		l.dense.backward(xSlopes, slopes)
	}
	for i := from * len(l.offsets); i < to*len(l.offsets); i++ {
		l.dropInput(l.inputSlopes.Line(i), i)
	}
}

// apply moves all parameters by the last gradients.
func (l *learner) apply(move optimiser) {
	l.head.apply(move)
	l.dense.apply(l.Threads, l.x, l.slopes, move)
	move(l.bias, 0, sumRows(make([]float32, len(l.bias.Data)), l.slopes))
	for i, symbol := range l.inputs {
		l.inputGradient.add(symbol, i, 1, 0)
	}
	l.inputGradient.apply(l.Threads, move)
}
