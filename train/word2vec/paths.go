package word2vec

import (
	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/sgd"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/train/internal/bag"
)

// With a hierarchical softmax a label is a path of a dozen rows, and most of a quad's
// products with the labels around it would have no weight. So skip-gram takes the same
// pairs the other way round: four contexts predict the word between them.
//
// The four are a weighted sample of the window. A frequent word, whose row gets steps
// enough, is drawn less often and weighs more, so that the expected step is the same.
const (
	frequentCount  = 2000
	frequentChance = 0.45
)

// pathWorker is a worker's part in that.
type pathWorker struct {
	*worker
	frequent uint32    // the words below it
	chances  []float32 // for each position

	// For the current position.
	cumulative []float32
	picks      []pick
	rows, sums [4]uint32
	weights    [1]simd.Quad
	targets    bag.Targets
}

// pick is a context that was drawn.
type pick struct {
	position int
	weight   float32
}

func newPathWorker(w *worker) *pathWorker {
	p := &pathWorker{worker: w, cumulative: make([]float32, 2*w.span+1)}
	for counts := w.corpus.Vocab.Counts; p.frequent < w.words && counts[p.frequent] >= frequentCount; {
		p.frequent++
	}
	return p
}

// plan is its part of [worker.Plan].
func (w *pathWorker) plan() {
	w.chances = resize(w.chances, len(w.inputs))
	chances := [2]float32{1, frequentChance}
	for p, word := range w.inputs {
		w.chances[p] = chances[toInt(word < w.frequent)]
	}
}

// step is [worker.step] for the positions of the quad at p, one after another.
func (w *pathWorker) step(p int, rate float32) (loss sgd.Loss) {
	q := &w.quad
	q.Targets = &w.targets
	w.prefetch(p, w.inputs, w.inputs)
	for label := p; label < min(p+4, w.end); label++ {
		q.FirstLabel = label
		picks, total := w.drawContexts(label, w.reaches)
		damped := rate * damping(total)
		for ; len(picks) > 0; picks = picks[4:] {
			for i, pick := range (*[4]pick)(picks) {
				w.rows[i], w.sums[i] = w.inputs[pick.position], w.moved[pick.position]
				w.weights[0][i], q.Rates[i] = pick.weight, damped*w.rateShares[pick.position]
			}
			w.learner.SetTargets(&w.targets, w.weights[:], w.weights[0])
			w.learner.StepRows(q, &w.rows, &w.sums)
			loss.Add(w.lossAt(rate))
		}
	}
	return loss
}

// drawContexts returns a multiple of four contexts of a position, and the total weight of all.
// It lays their masses, weight × chance, end to end and takes evenly spaced points.
func (w *pathWorker) drawContexts(p int, draws random.Stream) (picks []pick, total float32) {
	from, to := w.contextsOf(p, w.span)
	var mass float32
	cumulative := w.cumulative[:to-from]
	for i, chance := range w.chances[from:to] {
		weight := w.contextWeights[max(from+i-p, p-from-i)]
		total += weight
		mass += weight * chance
		cumulative[i] = mass
	}
	if mass == 0 {
		return nil, 0
	}
	count := 4 * max(1, int(mass/4+0.6))
	picks = resize(w.picks, count+1)
	w.picks = picks
	clear(picks)
	// Without branches, which would be mispredicted: the first point past a context lies in a later one.
	perMass, offset := float64(count)/float64(mass), (float64(draws.At(uint64(p))>>40)+0.5)/(1<<24)
	for i, end := range cumulative {
		picks[int(float64(end)*perMass+offset)].position = from + i + 1
	}
	position, spacing := from, mass/float32(count)
	for k := range picks[:count] {
		position = max(position, picks[k].position)
		picks[k] = pick{position, spacing / w.chances[position]}
	}
	return picks[:count], total
}
