package word2vec

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/wordloom/wordloom/internal/huffman"
	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/testenv"
)

// pairLoss is the loss of x predicting the word at a position, written straight
// from the papers. rows holds the parameters in float64.
func pairLoss(w *worker, p int, rows [][]float64, x []float64, position int) (loss float64) {
	dot := func(output uint32) float64 { return floats.Dot(x, rows[output]) }
	minusLogSigmoid := func(score float64) float64 { return math.Log1p(math.Exp(-score)) }
	output := w.words + w.inputs[position]
	switch w.Objective {
	case NegativeSampling:
		// The quads take overlapping stretches of the batch's draws, which round their rows up to 4.
		perQuad, labels, offset := w.negativesPerQuad(), len(w.windowAt(p).weights), math.Log(float64(w.Negative))
		if w.Kind == CBOW {
			labels = 4
		}
		first, negatives := (p-w.first)/4*((perQuad+3)/4), (labels+perQuad+3)/4*4-labels
		noise, draws := random.ByCount(w.corpus.Vocab.Counts, *w.Exponent), random.New(w.Seed, negativeStream, 0, 0)
		for i := range negatives {
			negative := w.words + noise.Draw(draws.At(uint64(first+i)))
			loss += float64(w.Negative) / float64(negatives) * minusLogSigmoid(offset-dot(negative))
		}
		return loss + minusLogSigmoid(dot(output)-offset)
	case Hierarchical:
		nodes, signs := huffman.New(w.corpus.Vocab.Counts).Path(w.inputs[position])
		for k, node := range nodes {
			loss += minusLogSigmoid(float64(signs[k]) * dot(w.words+node))
		}
		return loss
	}
	for word := range w.words {
		loss += math.Exp(dot(w.words + word))
	}
	return math.Log(loss) - dot(output)
}

// quadLoss is the loss of the quad at p.
func quadLoss(w *worker, p int, rows [][]float64) float64 {
	window := w.windowAt(p)
	loss := 0.0
	for centre := p; centre < min(p+4, w.end); centre++ {
		if w.paths != nil {
			picks, _ := w.paths.drawContexts(centre, w.reaches)
			for _, pick := range picks {
				loss += float64(pick.weight) * pairLoss(w, p, rows, rows[w.inputs[pick.position]], centre)
			}
			continue
		}
		mean, contexts := make([]float64, w.Dim), 0.0
		for j := range w.inputs {
			d := max(j-centre, centre-j)
			switch {
			case d == 0 || d > int(window.reach) || w.sentence[j] != w.sentence[centre]:
			case w.Kind == SkipGram:
				loss += float64(w.Window-d+1) / float64(w.Window) * pairLoss(w, p, rows, rows[w.inputs[centre]], j)
			default:
				contexts++
				for k := range mean {
					mean[k] += (rows[w.inputs[j]][k] - mean[k]) / contexts
				}
			}
		}
		if contexts > 0 {
			// CBOW gives each context the mean's whole gradient. That is the true
			// gradient of a mean that moves contexts times as far.
			for k := range mean {
				mean[k] += (contexts - 1) * (mean[k] - frozenSum(w, centre, int(window.reach), k)/contexts)
			}
			loss += pairLoss(w, p, rows, mean, centre)
		}
	}
	return loss
}

// frozenSum sums coordinate k of a position's contexts as the matrix has them.
func frozenSum(w *worker, centre, reach, k int) (sum float64) {
	for j := max(0, centre-reach); j <= min(len(w.inputs)-1, centre+reach); j++ {
		if j != centre && w.sentence[j] == w.sentence[centre] {
			sum += float64(w.matrix.Row(w.inputs[j])[k])
		}
	}
	return sum
}

func TestStepsFollowFiniteDifferences(t *testing.T) {
	c := load(t, "a b c d e f g a h i j\nk\nb c\nd e f\ng h i j k l a b\nc d m", 1)
	defer simd.Use("") //nolint:errcheck // "" is always there
	for _, kernels := range simd.Names() {
		testenv.Check(t, simd.Use(kernels))
		for _, cfg := range everyModel() {
			cfg.Dim, cfg.Window = 19, 3
			withWorker(t, c, cfg, func(w *worker) {
				testenv.Must(w.Plan(0, 0))(t)
				for p := w.first; p < w.end; p += 4 {
					t.Run(fmt.Sprint(kernels, "/", cfg.Kind, "/", cfg.Objective, "/", p), func(t *testing.T) { checkStep(t, w, p) })
				}
			})
		}
	}
}

func checkStep(t *testing.T, w *worker, p int) {
	const rate, h = 1e-3, 1e-5
	r := rand.New(rand.NewPCG(1, uint64(p)))
	rows := make([][]float64, 2*w.words)
	for i := range rows {
		for k := range w.Dim {
			x := float32(r.IntN(256)-128) / 256 // which the rough kernels take whole
			w.matrix.Row(uint32(i))[k], rows[i] = x, append(rows[i], float64(x))
		}
	}
	loss := quadLoss(w, p, rows)
	want := make([][]float64, len(rows))
	for i, row := range rows {
		for k, x := range slices.Clone(row) {
			row[k] = x + h
			above := quadLoss(w, p, rows)
			row[k] = x - h
			want[i] = append(want[i], (quadLoss(w, p, rows)-above)/(2*h))
			row[k] = x
		}
	}
	// They still cut CBOW's means, and the slopes.
	rough := map[bool]float64{true: 1. / 128}[simd.Name() == "avx512bf16"]
	for i := range w.rateShares {
		w.rateShares[i] = 1
	}
	if got := w.step(p, 0).Sum; math.Abs(got-loss) > 2e-4+rough {
		t.Errorf("the loss is %g, want %g", got, loss)
	}
	w.step(p, rate)
	for i, row := range rows {
		for k, x := range row {
			if got := (float64(w.matrix.Row(uint32(i))[k]) - x) / rate; math.Abs(got-want[i][k]) > 3e-3+rough*(1+math.Abs(want[i][k])) {
				t.Fatalf("row %d, coordinate %d moves by %g, want %g", i, k, got, want[i][k])
			}
		}
	}
}
