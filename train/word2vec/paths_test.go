package word2vec

import (
	"math"
	"strings"
	"testing"

	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/train"
)

func TestDrawnContextsWeighAsTheWindowDoes(t *testing.T) {
	const window, draws = 5, 2000
	c := load(t, "a the b c the the d e f the g h the i\nj the\nk\n"+strings.Repeat("the\n", frequentCount), 1)
	withWorker(t, c, Config{Objective: Hierarchical, Window: window, Sample: train.NoSubsampling}, func(w *worker) {
		testenv.Must(w.Plan(0, 0))(t)
		if w.paths.frequent != 1 {
			t.Fatalf("%d words are frequent", w.paths.frequent)
		}
		for p := range 18 {
			got := make([]float64, 24)
			for seed := range uint64(draws) {
				picks, _ := w.paths.drawContexts(p, random.New(seed))
				for _, pick := range picks {
					got[pick.position] += float64(pick.weight) / draws
				}
			}
			for j := range got {
				want := 0.0
				if d := max(j-p, p-j); d > 0 && d <= window && w.sentence[j] == w.sentence[p] {
					want = float64(window-d+1) / window
				}
				if math.Abs(got[j]-want) > 0.08 {
					t.Errorf("for position %d, %d weighs %.2f, want %.2f", p, j, got[j], want)
				}
			}
		}
	})
}
