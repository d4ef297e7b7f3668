package nextitem

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/sgd"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/recommend"
)

const (
	// A run is so many consecutive places of the stream, a batch so many runs
	// that share their negatives, and a step up to so many batches.
	runLength      = 24
	runsPerBatch   = 12
	mostPerStep    = 16
	fewestPerEpoch = 512 // steps, if each has more than two batches

	// stepsAhead is how many steps are planned at once.
	stepsAhead = 16

	// shards is the number of groups of items that can be updated at once.
	shards = 16

	// Negatives are drawn by their count to this power.
	noiseExponent = 0.5
)

// trainer holds the parameters. In a step, batches first work out their gradients
// and change nothing. Then each item takes its own in the order of the batches.
// So the result does not depend on the number of threads.
type trainer struct {
	Config
	stream []uint32

	vectors *simd.Matrix // of length 1
	// squares holds AdaGrad's sum of each item's squared gradients, at its slot.
	squares []float32
	// The first frozen items do not change.
	frozen uint32

	weights []float32 // of the places in a full history, the oldest first
	bias    []float32
	// Negatives are drawn from noise. A draw's score gets the item's offset: its
	// bias, less the logarithm of the draws that it can expect in a batch.
	noise   random.Alias
	offsets []float32
	masks   []float32 // dropout's zeros and ones

	batches  []*batch
	parts    int         // into which each batch is cut, to keep all cores busy
	products []*products // of each core, or if batches are cut of each batch
	scratch  []*scratch  // of each core

	order      []int // of the runs in orderEpoch
	orderEpoch int
	plans      []*plan // of the batches from firstPlan on, in orderEpoch
	firstPlan  int
}

// newTrainer takes how often each item occurs in the stream, and its bias.
func newTrainer(cfg Config, stream []uint32, counts []uint64, bias []float32) *trainer {
	items := len(counts)
	t := &trainer{
		Config: cfg, stream: stream, bias: bias, orderEpoch: -1,
		vectors: simd.NewMatrix(items, cfg.Dim), squares: make([]float32, (items/shards+1)*shards),
		scratch: make([]*scratch, parallel.Cores(cfg.Threads)),
	}
	for back := cfg.Window; back > 0; back-- {
		t.weights = append(t.weights, recommend.Weight(back))
	}
	t.prepareNoise(counts)
	t.prepareMasks()
	for range max(2, min(mostPerStep, t.runs()/runsPerBatch/fewestPerEpoch)) {
		t.batches = append(t.batches, newBatch(t))
	}
	t.parts = partsFor(len(t.batches), len(t.scratch))
	t.products = make([]*products, len(t.batches))
	for range stepsAhead * len(t.batches) {
		t.plans = append(t.plans, newPlan(t))
	}
	random.New(cfg.Seed, 0).Fill(t.vectors, items, 1, cfg.Threads)
	for item := range uint32(items) {
		simd.Normalize(t.vectors.Row(item))
	}
	return t
}

// partsFor returns the fewest parts of a batch that give each core the same number, unless whole batches come near that.
func partsFor(batches, cores int) int {
	const mostParts = mostExamples / simd.BlockRows
	parts := 1
	for batches*parts%cores != 0 && batches*parts < 4*cores && parts < mostParts {
		parts++
	}
	return parts
}

func (t *trainer) prepareNoise(counts []uint64) {
	t.noise = random.ByCount(counts, noiseExponent)
	total := 0.0
	for _, count := range counts {
		total += math.Pow(float64(count), noiseExponent)
	}
	t.offsets = make([]float32, len(counts))
	for item, count := range counts {
		expected := float64(t.Negative) * math.Pow(float64(max(1, count)), noiseExponent) / total
		t.offsets[item] = t.bias[item] - float32(math.Log(expected))
	}
}

const maskStarts = 1 << 12

func (t *trainer) prepareMasks() {
	r := rand.New(rand.NewPCG(t.Seed, 1))
	t.masks = make([]float32, maskStarts+simd.Stride(t.Dim))
	for i := range t.masks {
		if r.Float64() >= *t.Dropout {
			t.masks[i] = 1
		}
	}
}

// slot keeps each shard's squares apart from the others'.
func (t *trainer) slot(item uint32) int {
	return int(item%shards)*(len(t.squares)/shards) + int(item/shards)
}

func (t *trainer) runs() int { return (len(t.stream) + runLength - 1) / runLength }

func (t *trainer) steps() int {
	perStep := runsPerBatch * len(t.batches)
	return (t.runs() + perStep - 1) / perStep
}

// step trains on one step's runs, at the given share of the rate.
func (t *trainer) step(epoch, step int, share float32) (loss sgd.Loss) {
	for i, p := range t.plansOf(epoch, step) {
		t.batches[i].plan, t.batches[i].loss = p, sgd.Loss{}
	}
	t.learn(slices.DeleteFunc(slices.Clone(t.batches), func(b *batch) bool { return len(b.examples) == 0 }))
	parallel.For(t.Threads, shards, func(core, shard int) {
		for _, b := range t.batches {
			t.update(&t.scratchOf(core).Reducer, b.gradients, &b.changes[shard], share*float32(t.Rate))
		}
	})
	for _, b := range t.batches {
		loss.Add(b.loss)
	}
	return loss
}

// plansOf returns the plans of a step's batches.
func (t *trainer) plansOf(epoch, step int) []*plan {
	first := step * len(t.batches)
	planned := t.orderEpoch == epoch && t.firstPlan <= first && first < t.firstPlan+len(t.plans)
	if t.orderEpoch != epoch {
		t.order, t.orderEpoch = rand.New(rand.NewPCG(t.Seed, uint64(2+epoch))).Perm(t.runs()), epoch
	}
	if !planned {
		t.firstPlan = first
		parallel.For(t.Threads, len(t.plans), func(core, i int) {
			from := min(len(t.order), (first+i)*runsPerBatch)
			runs := t.order[from:min(len(t.order), from+runsPerBatch)]
			t.plans[i].prepare(t.scratchOf(core), runs, random.New(t.Seed, 1, uint64(epoch), uint64(from)))
		})
	}
	return t.plans[first-t.firstPlan:][:len(t.batches)]
}

// learn takes some batches through their phases.
func (t *trainer) learn(batches []*batch) {
	if t.parts == 1 { // the products then stay in a core's cache
		parallel.For(t.Threads, len(batches), func(core, i int) {
			batches[i].products = t.productsOf(core)
			for _, phase := range phases {
				phase(batches[i], t.scratchOf(core), part{0, 1})
			}
		})
		return
	}
	for i, b := range batches {
		b.products = t.productsOf(i)
	}
	for _, phase := range phases {
		parallel.For(t.Threads, len(batches)*t.parts, func(core, task int) {
			phase(batches[task/t.parts], t.scratchOf(core), part{task % t.parts, t.parts})
		})
	}
}

func (t *trainer) productsOf(i int) *products {
	if t.products[i] == nil {
		t.products[i] = newProducts(t)
	}
	return t.products[i]
}

func (t *trainer) scratchOf(core int) *scratch {
	if t.scratch[core] == nil {
		t.scratch[core] = newScratch(t)
	}
	return t.scratch[core]
}

// update moves each item against its gradient along the unit sphere, by AdaGrad
// with one sum for the whole vector.
func (t *trainer) update(r *simd.Reducer, gradients *simd.Matrix, c *changes, rate float32) {
	t.vectors.Acquire(c.items)
	gradients.Prefetch(c.rows)
	for i, item := range c.items {
		vector, gradient := t.vectors.Line(int(item)), gradients.Line(int(c.rows[i]))
		along := r.Dot(gradient, vector)
		square := max(0, r.Dot(gradient, gradient)-along*along) // of the part at right angles
		sum := &t.squares[t.slot(item)]
		*sum += square
		step := rate / sqrt(*sum+1)
		shrink := 1 / sqrt(1+step*step*square)
		simd.Mix(vector, gradient, shrink*(1+step*along), -shrink*step)
	}
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }
