package word2vec

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/train"
)

// orderLoss is the order head's loss on the quad at p, written straight from the paper.
// It also returns how many contexts each position has.
func orderLoss(w *orderWorker, p int, rows [][]float64) (loss float64, contexts []int) {
	reach, k := drawReach(w.reaches, p, w.order.window), orderNegativeFactor*float64(w.Negative)
	noise, draws := random.ByCount(w.corpus.Vocab.Counts, *w.Exponent), random.New(w.Seed, orderNegativeStream, 0, 0)
	const negatives = 12 // of a quad, whose stretch of the draws starts a quarter of that further on
	for centre := p; centre < p+4; centre++ {
		hidden, n := make([]float64, w.Dim), 0
		for j := max(0, centre-reach); j <= centre+reach; j++ {
			if j != centre && w.sentence[j] == w.sentence[centre] {
				n++
				for c, weight := range rows[int(w.firstWeight())+w.order.window+j-centre] {
					hidden[c] += weight * rows[w.inputs[j]][c]
				}
			}
		}
		score := func(word uint32) (s float64) {
			for c, x := range rows[w.firstOrderOutput()+word] {
				s += x * hidden[c] / float64(n)
			}
			return s - math.Log(k)
		}
		loss += math.Log1p(math.Exp(-score(w.inputs[centre])))
		for i := range negatives {
			loss += k / negatives * math.Log1p(math.Exp(score(noise.Draw(draws.At(uint64((p-w.first)/4*negatives/4+i))))))
		}
		contexts = append(contexts, n)
	}
	return loss, contexts
}

// In a quad whose positions all have n contexts, the outputs follow the gradient, the
// inputs n·orderInputGain times it, and the weights weightGain times it.
func TestTheOrderHeadFollowsFiniteDifferences(t *testing.T) {
	const rate, h = 1e-3, 1e-5
	c := load(t, testenv.Spelled(testenv.Topics(3000)), 1)
	withWorker(t, c, Config{Recipe: Recommended, Dim: 19, Window: 2, Negative: 5, Sample: train.NoSubsampling}, func(first *worker) {
		w, r := first.second, rand.New(rand.NewPCG(1, 2))
		testenv.Must(first.Plan(0, 0))(t)
		p := w.first + 4
		for w.sentence[p-2] != w.sentence[p+5] || (p-w.first)/4%weightInterval != 0 {
			p += 4
		}
		rows := make([][]float64, w.sink())
		for i := range rows {
			for k := range w.Dim {
				x := float32(r.IntN(256)-128) / 256
				if i == int(w.firstWeight())+w.order.window {
					x = 0
				}
				w.matrix.Row(uint32(i))[k], rows[i] = x, append(rows[i], float64(x))
			}
		}
		_, contexts := orderLoss(w, p, rows)
		for j := range w.rateShares {
			w.rateShares[j] = 1
		}
		w.step(p, rate)

		for i, row := range rows {
			gain := []float64{float64(contexts[0]) * float64(orderInputGain), 0, 1, float64(weightGain)}[i/int(w.words)]
			for k, x := range slices.Clone(row)[:3] {
				row[k] = x + h
				above, _ := orderLoss(w, p, rows)
				row[k] = x - h
				below, _ := orderLoss(w, p, rows)
				row[k] = x
				got, want := (float64(w.matrix.Row(uint32(i))[k])-x)/rate, orderRateFactor*gain*(below-above)/(2*h)
				if math.Abs(got-want) > 4e-3+0.02*math.Abs(want) {
					t.Fatalf("row %d, coordinate %d moves by %g, want %g", i, k, got, want)
				}
			}
		}
	})
}
