package lm

import (
	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/sgd"
	"github.com/wordloom/wordloom/internal/simd"
)

// negatives is how many random words each true one is ranked against.
const negatives = 4

// ranking is Collobert and Weston's loss, max(0, 1 − s(true) + s(random)), where
// s(word) = output·tanh(top + word·middle). Each row brings one random word, and
// borrows those of the next rows.
type ranking struct {
	*learner
	noise random.Alias
	draws random.Stream
	dense *dense
	// Row 2i of these is for the target of row i, and 2i + 1 for its random word.
	words                []uint32
	vectors, sums, dSums *simd.Matrix
	dOutput              *simd.Matrix // for each shard
}

func newRanking(l *learner, counts []uint64) *ranking {
	rows := 2 * len(l.targets)
	return &ranking{
		learner: l, noise: random.ByCount(counts, 0.5), dense: newDense(l.middle), words: make([]uint32, rows),
		vectors: simd.NewMatrix(rows, l.Dim), sums: simd.NewMatrix(rows, l.width()), dSums: simd.NewMatrix(rows, l.width()),
		dOutput: simd.NewMatrix(l.shards, l.width()),
	}
}

func (r *ranking) prepare(draws random.Stream) {
	r.draws = draws
	r.dense.prepare(r.Threads)
}

func (r *ranking) backward(shard int) (loss sgd.Loss) {
	from, to := r.rows(shard)
	for i := from; i < to; i++ {
		r.words[2*i] = min(r.targets[i], r.end()) // any valid row serves for noTarget
		r.words[2*i+1] = r.noise.Draw(r.draws.At(uint64(i)))
	}
	for i := 2 * from; i < 2*to; i++ {
		copy(r.vectors.Line(i), r.input.Line(int(r.words[i])))
	}
	sums, dSums := r.sums.Slice(2*from, 2*to), r.dSums.Slice(2*from, 2*to)
	clear(sums.Data)
	clear(dSums.Data)
	clear(r.slopes.Slice(from, to).Data)
	clear(r.dOutput.Line(shard))
	simd.MulAdd(sums, r.vectors.Slice(2*from, 2*to).Dense(), r.middle.Matrix)
	scratch := simd.NewMatrix(3, r.width())
	for i := from; i < to; i++ {
		if r.targets[i] != noTarget {
			loss.Add(sgd.Loss{Sum: float64(r.rank(shard, i, scratch)), Weight: 1})
		}
	}
	r.dense.backward(r.inputSlopes.Slice(len(r.inputs)+2*from, len(r.inputs)+2*to), dSums)
	return loss
}

// rank returns the mean loss of row i against its negatives, and adds up its slopes.
func (r *ranking) rank(shard, i int, scratch *simd.Matrix) (loss float32) {
	own, other, slope := scratch.Line(0), scratch.Line(1), scratch.Line(2)
	score := func(hidden []float32, word int) float32 {
		copy(hidden, r.top.Line(i))
		simd.Mix(hidden, r.sums.Line(word), 1, 1)
		simd.Tanh(hidden)
		return simd.Dot(hidden, r.output.Data)
	}
	addSlopes := func(hidden []float32, word int, by float32) {
		simd.Mix(r.dOutput.Line(shard), hidden, 1, by)
		copy(slope, r.output.Data)
		simd.TanhSlope(slope, hidden)
		simd.Mix(r.slopes.Line(i), slope, 1, by)
		simd.Mix(r.dSums.Line(word), slope, 1, by)
	}
	from, to := r.rows(shard)
	ownScore := score(own, 2*i)
	var violated float32 // the share of the negatives within the margin
	for k := range negatives {
		lender := from + (i+k-from)%(to-from)
		negative := 2*lender + 1
		if miss := 1 - ownScore + score(other, negative); miss > 0 {
			loss += miss / negatives
			violated += 1.0 / negatives
			addSlopes(other, negative, 1.0/negatives)
		}
	}
	if violated > 0 {
		addSlopes(own, 2*i, -violated)
	}
	return loss
}

func (r *ranking) apply(move optimiser) {
	r.dense.apply(r.Threads, r.vectors, r.dSums, move)
	move(r.output, 0, sumRows(make([]float32, len(r.output.Data)), r.dOutput))
	for i, word := range r.words {
		r.inputGradient.add(word, len(r.inputs)+i, 1, 0)
	}
}
