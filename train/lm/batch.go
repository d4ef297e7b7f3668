package lm

import (
	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/simd"
)

// noTarget is the target of a row that only fills a batch.
const noTarget = ^uint32(0)

// batch is the positions of one step, a row for each, in shards that cores take
// one at a time. A shard reads some lanes of text side by side, so position t of
// its lane l is its row t·lanes + l.
type batch struct {
	*network
	shards, lanes, depth int
	offsets              []int

	inputs, targets []uint32     // the symbols of each row: one for each offset, and one
	embedded        *simd.Matrix // a row for each of inputs
	x, hidden       *simd.Matrix // see network
	// top is hidden after dropout. Some rows follow it for the head's use.
	top    *simd.Matrix
	states *simd.Matrix // RNNLM's, for each lane

	// masks is a long random list of 0 and 1/(1 − dropout), or nil.
	masks []float32
	draws random.Stream
}

func (n *network) newBatch(shards, lanes, depth, spare int) *batch {
	rows := shards * lanes * depth
	b := &batch{network: n, shards: shards, lanes: lanes, depth: depth, offsets: n.offsets(), targets: make([]uint32, rows)}
	b.inputs = make([]uint32, rows*len(b.offsets))
	b.embedded = simd.NewMatrix(len(b.inputs), n.Dim)
	b.hidden = simd.NewMatrix(rows, n.width())
	b.top = simd.NewMatrix(rows+spare, n.width())
	if n.Kind == RNNLM {
		b.x = simd.NewMatrix(rows, n.Dim)
		b.states = simd.NewMatrix(shards*lanes, n.Dim)
	} else {
		b.x = b.embedded.Joined(len(b.offsets))
	}
	return b
}

// rows returns the rows of a shard.
func (b *batch) rows(shard int) (from, to int) {
	return shard * b.lanes * b.depth, (shard + 1) * b.lanes * b.depth
}

// fill reads one lane of a shard, as far as s goes.
func (b *batch) fill(shard, lane int, t *text, s span) error {
	around := make([]uint32, b.depth+2*b.Window)
	if err := t.read(around, s.from-int64(b.Window)); err != nil {
		return err
	}
	b.place(shard, lane, around, int(min(int64(b.depth), s.to-s.from)))
	return nil
}

// place takes a lane's symbols with a window's length more on either side.
func (b *batch) place(shard, lane int, around []uint32, length int) {
	first, _ := b.rows(shard)
	for t := range b.depth {
		row := first + t*b.lanes + lane
		b.targets[row] = around[b.Window+t]
		if t >= length {
			b.targets[row] = noTarget
		}
		for k, offset := range b.offsets {
			b.inputs[row*len(b.offsets)+k] = around[b.Window+t+offset]
		}
	}
}

// maskPlaces is the number of places in masks at which a line's mask can start.
const maskPlaces = 1 << 13

func newMasks(dropout float64, seed uint64) []float32 {
	if dropout == 0 {
		return nil
	}
	masks, draws := make([]float32, maskPlaces+maxSize), random.New(seed, maskStream)
	for i := range masks {
		uniform := float64(draws.At(uint64(i))>>11) / (1 << 53)
		if uniform >= dropout {
			masks[i] = float32(1 / (1 - dropout))
		}
	}
	return masks
}

// drop applies dropout to the line with this key, the same way throughout a step.
func (b *batch) drop(line []float32, key int) {
	if b.masks != nil {
		simd.Times(line, b.masks[b.draws.At(uint64(key))%maskPlaces:])
	}
}

func (b *batch) dropInput(line []float32, input int) { b.drop(line, input) }
func (b *batch) dropHidden(line []float32, row int)  { b.drop(line, -1-row) }

// forward works out a shard's top. For RNNLM it goes on from states, and updates them.
func (b *batch) forward(shard int, states *simd.Matrix) {
	from, to := b.rows(shard)
	for i := from * len(b.offsets); i < to*len(b.offsets); i++ {
		copy(b.embedded.Line(i), b.input.Line(int(b.inputs[i])))
		b.dropInput(b.embedded.Line(i), i)
	}
	for i := from; i < to; i++ {
		copy(b.hidden.Line(i), b.bias.Data)
	}
	hidden := b.hidden.Slice(from, to)
	if b.Kind == RNNLM {
		simd.Mix(hidden.Data, b.embedded.Slice(from, to).Data, 1, 1)
		b.recurrentForward(from, to, states)
	} else {
		simd.MulAdd(hidden, b.x.Slice(from, to).Dense(), b.weights.Matrix)
	}
	if b.Kind == NNLM {
		simd.Tanh(hidden.Data)
	}
	for i := from; i < to; i++ {
		copy(b.top.Line(i), b.hidden.Line(i))
		b.dropHidden(b.top.Line(i), i)
	}
}

// recurrentForward sets hidden = tanh(hidden + state·weights), one position of all lanes at a time.
func (b *batch) recurrentForward(from, to int, states *simd.Matrix) {
	units := simd.Range(b.Dim)
	for ; from < to; from += b.lanes {
		x, hidden := b.x.Slice(from, from+b.lanes), b.hidden.Slice(from, from+b.lanes)
		copy(x.Data, states.Data)
		if b.lanes == 1 { // too few rows for MulAdd to pay
			b.weights.Combine(states, 0, units, x.Data, nil)
			simd.Mix(hidden.Data, states.Data, 1, 1)
		} else {
			simd.MulAdd(hidden, x.Dense(), b.weights.Matrix)
		}
		simd.Tanh(hidden.Data)
		copy(states.Data, hidden.Data)
	}
}

func (b *batch) statesOf(shard int) *simd.Matrix {
	if b.states == nil {
		return nil
	}
	return b.states.Slice(shard*b.lanes, (shard+1)*b.lanes)
}
