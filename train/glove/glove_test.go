package glove

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train"
	"github.com/wordloom/wordloom/train/count"
	"github.com/wordloom/wordloom/train/internal/derive"
	"github.com/wordloom/wordloom/train/internal/looptest"
)

func TestStepsFollowFiniteDifferences(t *testing.T) {
	const n, rate, h = 80, 1e-3, 1e-5
	counts := &matrix.Sparse{Width: n}
	for column, x := range []float32{3, 40, 0.5, 7, 1} { // all in one block
		counts.Add(uint32(16*column), x)
	}
	for range n {
		counts.EndRow()
	}
	f := &fit{Config: Config{Dim: 7, Rate: rate, XMax: 10}.withDefaults()}
	f.allocate(n)
	testenv.Check(t, f.cut(t.Context(), derive.Table{Cells: counts.Stream(derive.Budget(1e6), 1)}))
	defer f.spool.Close()
	random.New(1).Fill(f.matrix, len(f.states), 0.5, 1)
	read := func() (rows [][]float64) { // each ends with its bias
		for row, state := range f.states {
			rows = append(rows, nil)
			for _, x := range append(slices.Clone(f.matrix.Row(uint32(row))), state.bias) {
				rows[row] = append(rows[row], float64(x))
			}
		}
		return rows
	}
	for row := range f.states { // with sums this large, a step is the rate times the gradient
		f.states[row] = state{bias: float32(row%5) / 10, biasSquares: 1e6, squares: 1e6}
	}
	f.Rate *= 1e3
	rows := read()
	objective := func() (sum float64) {
		for k, x := range counts.Values {
			w, c := rows[f.wordRow(0)], rows[f.contextRow(int(counts.Columns[k]))]
			miss := w[7] + c[7] - math.Log(float64(x))
			for d := range 7 {
				miss += w[d] * c[d]
			}
			sum += min(1, math.Pow(float64(x)/10, 0.75)) * miss * miss
		}
		return sum
	}
	if got, want := f.workers[0].train(testenv.Must(f.workers[0].load(0, 0))(t)).Sum, objective(); math.Abs(got/want-1) > 0.01 {
		t.Errorf("the loss is %v, want %v", got, want)
	}
	for i, after := range read() {
		for k, x := range rows[i] {
			rows[i][k] = x + h
			above := objective()
			rows[i][k] = x - h
			want := (objective() - above) / (2 * h) / 2
			if rows[i][k] = x; math.Abs((after[k]-x)/rate-want) > 0.02 {
				t.Fatalf("row %d, coordinate %d moves by %g, want %g", i, k, (after[k]-x)/rate, want)
			}
		}
	}
}

func TestTraining(t *testing.T) {
	c := testenv.Must(corpus.Read(t.Context(), strings.NewReader(testenv.Topics(8000)), corpus.Config{}))(t)
	defer c.Close()
	counts := testenv.Must(count.Contexts(t.Context(), c, Counting))(t)
	for _, cfg := range []Config{{Dim: 20}, {Dim: 20, Matrix: count.PPMIMatrix, Vectors: count.WordVectors}} {
		var files [2]bytes.Buffer
		var m *embedding.Model
		for i := range files {
			cfg.Threads = i + 1
			m = testenv.Must(Train(t.Context(), counts, cfg))(t)
			testenv.Check(t, m.Write(&files[i]))
		}
		if loss := m.Training().Loss; !bytes.Equal(files[0].Bytes(), files[1].Bytes()) || loss[len(loss)-1] > 0.8*loss[0] {
			t.Errorf("%+v: the threads change the result, or the loss does not fall: %v", cfg, loss)
		}
		testenv.Check(t, m.EachSimilar(t.Context(), testenv.Must(m.Words(60))(t)[3:], embedding.Search{N: 1}, func(word string, a embedding.Answer) error {
			if !testenv.SameTopic(word, a.Neighbors[0].Word) {
				return fmt.Errorf("%+v: %s is near %v", cfg, word, a.Neighbors)
			}
			return nil
		}))
	}
	if _, err := Train(t.Context(), counts, Config{Rate: 1e4}); !errors.Is(err, train.ErrDiverged) {
		t.Errorf("a huge rate gave %v", err)
	}
}

func TestMemoryDoesNotChangeTheBytes(t *testing.T) {
	c := testenv.Must(corpus.Read(t.Context(), strings.NewReader(testenv.Topics(3000)), corpus.Config{}))(t)
	defer c.Close()
	for _, cfg := range []Config{{Dim: 9}, {Dim: 9, Matrix: count.PPMIMatrix}} {
		var files [2]bytes.Buffer
		for i, memory := range []int64{1e9, 1e5} {
			c.Memory = memory
			testenv.Check(t, testenv.Must(Fit(t.Context(), count.FromCorpus(c, Counting), cfg))(t).Write(&files[i]))
		}
		if !bytes.Equal(files[0].Bytes(), files[1].Bytes()) {
			t.Errorf("%+v: the memory changes the result", cfg)
		}
	}
}

func TestResumingGivesTheSameBytes(t *testing.T) {
	c := testenv.Must(corpus.Read(t.Context(), strings.NewReader(testenv.Topics(3000)), corpus.Config{}))(t)
	defer c.Close()
	counts := testenv.Must(count.Contexts(t.Context(), c, Counting))(t)
	looptest.Resumes(t, func(ctx context.Context, control train.Control) (*embedding.Model, error) {
		return Train(ctx, counts, Config{Dim: 9, Control: control})
	})
}
