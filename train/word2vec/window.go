package word2vec

import (
	"slices"

	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/train"
	"github.com/wordloom/wordloom/train/internal/bag"
)

// maxContextWeight is the total weight of contexts that a step takes at the full
// rate. They all pull at once, so a wider window would overshoot.
const maxContextWeight = 12

// damping returns the share of the rate for contexts of a total weight.
func damping(total float32) float32 { return maxContextWeight / max(maxContextWeight, total) }

// shape is all about the sentences around a quad that its weights depend on.
type shape struct {
	reach       uint16 // the greatest distance of a context
	left, right uint16 // contexts before the first position and after the last
	breaks      uint8  // bit i: a sentence ends after position i
	positions   uint8  // to train; fewer than 4 only at a batch's end
}

// window holds the weights of the quads that have one shape.
type window struct {
	shape
	// weights[j][i] is the weight of context j for position i, for left + 4 + right
	// contexts. CBOW's shares are the same divided by the position's total.
	weights, shares []simd.Quad
	targets         bag.Targets
	damping         float32 // for the greatest total
}

// newWindowCache returns room for a power of two of windows, fewer if they are large.
func (t *trainer) newWindowCache() []window {
	const maxWindows, maxQuads = 2048, 1 << 17
	quadsEach := 2*t.span + 8*t.Negative + 8
	windows := maxWindows
	for windows > 1 && windows*quadsEach > maxQuads {
		windows /= 2
	}
	return make([]window, windows)
}

// drawsReach reports whether each quad gets a random reach, instead of weights
// by distance. The noise keeps CBOW from overfitting.
func (t *trainer) drawsReach() bool { return t.Kind == CBOW && t.Window != train.WholeSentence }

// drawReach returns the reach of the quad at p, from 1 to span.
func drawReach(draws random.Stream, p, span int) int {
	return 1 + int(draws.At(uint64(p))>>32*uint64(span)>>32)
}

// weighDistances returns how much a context within reach counts, for each distance up to the span.
func (t *trainer) weighDistances() []float32 {
	weights := make([]float32, t.span+1) // a word is not its own context
	for distance := 1; distance <= t.span; distance++ {
		weights[distance] = 1
		if !t.drawsReach() && t.Window != train.WholeSentence {
			weights[distance] = float32(t.Window-distance+1) / float32(t.Window)
		}
	}
	return weights
}

// windowAt returns the weights of the quad at p. Few shapes are common, so they are cached.
func (w *worker) windowAt(p int) *window {
	reach := w.span
	if w.drawsReach() {
		reach = drawReach(w.reaches, p, reach)
	}
	s := w.sentence
	left, right := min(reach, p), min(reach, len(s)-p-4)
	breaks := 0
	if s[p-left] != s[p+3+right] { // keep to the sentences of the first and the last position
		first, last := s[p], s[p+3]
		if reach > 16 { // too far to walk
			start, _ := slices.BinarySearch(s[p-left:p], first)
			end, _ := slices.BinarySearch(s[p+4:p+4+right], last+1)
			left, right = left-start, end
		}
		for s[p-left] != first {
			left--
		}
		for s[p+3+right] != last {
			right--
		}
		breaks = toInt(s[p] != s[p+1]) | toInt(s[p+1] != s[p+2])<<1 | toInt(s[p+2] != s[p+3])<<2
	}
	want := shape{uint16(reach), uint16(left), uint16(right), uint8(breaks), uint8(min(4, w.end-p))}
	hash := ((reach*7+left)*7+right)*8 + breaks
	cached := &w.windows[hash&(len(w.windows)-1)]
	// Field by field, since comparing whole structs would wait for want to reach memory.
	if cached.reach != want.reach || cached.left != want.left || cached.right != want.right ||
		cached.breaks != want.breaks || cached.positions != want.positions {
		w.fill(cached, want)
	}
	return cached
}

func (w *worker) fill(window *window, s shape) {
	window.shape = s
	totals := w.weighContexts(window)
	window.damping = damping(max(totals[0], totals[1], totals[2], totals[3]))
	if w.Kind == SkipGram {
		w.learner.SetTargets(&window.targets, window.weights, totals)
		return
	}
	// In CBOW position i predicts only its own word, label i, and only if it has a context.
	var (
		labels    [4]simd.Quad
		predicted simd.Quad
	)
	window.shares = resize(window.shares, len(window.weights))
	for i, total := range totals {
		predicted[i] = min(total, 1)
		labels[i][i] = predicted[i]
		share := 1 / max(total, 1)
		for j, weights := range window.weights {
			window.shares[j][i] = weights[i] * share
		}
	}
	w.learner.SetTargets(&window.targets, labels[:], predicted)
}

// weighContexts sets a window's weights from its shape, and returns each position's total.
func (t *trainer) weighContexts(w *window) (totals simd.Quad) {
	left, right := int(w.left), int(w.right)
	w.weights = resize(w.weights, left+4+right)
	clear(w.weights)
	for i := range int(w.positions) {
		for _, direction := range []int{-1, 1} {
			for distance := 1; distance <= int(w.reach); distance++ {
				j := i + direction*distance // counted from the quad's first position
				if j < -left || j >= 4+right || w.breaksAfter(min(j, j-direction)) {
					break
				}
				weight := t.contextWeights[distance]
				w.weights[left+j][i] = weight
				totals[i] += weight
			}
		}
	}
	return totals
}

func (s *shape) breaksAfter(position int) bool { return position >= 0 && s.breaks>>position&1 == 1 }
