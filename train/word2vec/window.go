package word2vec

import (
	"slices"

	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/train"
)

// heaviest is the total weight of contexts that one step can bear. They all
// pull at once, so a wider window overshoots unless it goes more slowly.
const heaviest = 12

// outline is all about the sentences around a quad that its weights depend on.
type outline struct {
	reach       uint16 // the greatest distance of a context
	left, right uint16 // contexts before the first position and after the last
	breaks      uint8  // bit i: a sentence ends after position i
	live        uint8  // positions to train; fewer than 4 only at a batch's end
}

// window holds the weights of the quads that have one outline.
type window struct {
	outline
	contexts int // left + 4 + right
	// weights[j][i] is the weight of context j for position i, and shares is
	// the same divided by the position's total.
	weights, shares []simd.Quad
	// targets are the weights of the predicted words. With negative sampling those
	// of the negatives follow, signed as for [simd.Logistic].
	targets   []simd.Quad
	predicted int
	totals    simd.Quad // of the predicted words' weights
	positive  float64   // and their sum
	// damping scales the rate down where a position's contexts weigh over heaviest.
	damping float32
}

// drawsWindow reports whether each quad gets a random reach, instead of weights
// by distance. The noise keeps CBOW from overfitting, and it spares a
// hierarchical softmax a third of its many rows.
func (t *trainer) drawsWindow() bool {
	return (t.Kind == CBOW || t.Objective == Hierarchical) && t.Window != train.WholeSentence
}

// windowAt returns the weights of the quad at p. Few outlines are common, so
// they are cached.
func (w *worker) windowAt(p int) *window {
	reach := w.span
	if w.drawsWindow() {
		reach = 1 + int(w.reaches.At(uint64(p))>>32*uint64(reach)>>32)
	}
	s := w.sentence
	left, right := min(reach, p), min(reach, len(s)-p-4)
	breaks := 0
	if s[p-left] != s[p+3+right] {
		first, last := s[p], s[p+3]
		if reach > 16 {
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
	o := outline{uint16(reach), uint16(left), uint16(right), uint8(breaks), uint8(min(4, w.end-p))}
	cached := &w.windows[(((reach*7+left)*7+right)*8+breaks)&(len(w.windows)-1)]
	if cached.reach != o.reach || cached.left != o.left || cached.right != o.right || cached.breaks != o.breaks || cached.live != o.live {
		w.fill(cached, o)
	}
	return cached
}

func (t *trainer) fill(w *window, o outline) {
	left := int(o.left)
	w.outline, w.contexts = o, left+4+int(o.right)
	w.weights = resize(w.weights, w.contexts)
	clear(w.weights)
	var total simd.Quad
	for i := range int(o.live) {
		for _, step := range []int{-1, 1} {
			for d, j := 1, i+step; d <= int(o.reach) && j >= -left && j < w.contexts-left; d, j = d+1, j+step {
				if gap := min(j, j-step); gap >= 0 && o.breaks>>gap&1 == 1 {
					break
				}
				weight := float32(1)
				if !t.drawsWindow() && t.Window != train.WholeSentence {
					weight = float32(t.Window-d+1) / float32(t.Window)
				}
				w.weights[left+j][i] = weight
				total[i] += weight
			}
		}
	}

	w.damping = heaviest / max(heaviest, total[0], total[1], total[2], total[3])
	w.targets = w.targets[:0]
	positive := total
	if t.Kind == SkipGram {
		w.targets = append(w.targets, w.weights...)
	} else {
		w.shares = resize(w.shares, w.contexts)
		for i := range positive {
			positive[i] = min(total[i], 1)
			var own simd.Quad
			own[i] = positive[i]
			w.targets = append(w.targets, own)
			share := 1 / max(total[i], 1)
			for j := range w.shares {
				w.shares[j][i] = w.weights[j][i] * share
			}
		}
	}
	w.positive = float64(positive[0] + positive[1] + positive[2] + positive[3])
	w.predicted, w.totals = len(w.targets), positive
	if n, sampling := t.objective.(*noise); sampling {
		n.addTargets(w)
	}
}
