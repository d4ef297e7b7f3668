package count

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/format"
	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/internal/svd"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train/internal/pairs"
)

func load(t testenv.Fataler, text string, minCount int) *corpus.Corpus {
	return testenv.Must(corpus.Read(context.Background(), strings.NewReader(text), corpus.Config{MinCount: minCount, Memory: 8e6}))(t)
}

func rows(t testenv.Fataler, m *embedding.Model) (all [][]float32) {
	testenv.Check(t, m.View(func(d *embedding.Data) error {
		for id := range m.Len() {
			all = append(all, slices.Clone(d.Row(id)))
		}
		return nil
	}))
	return all
}

func assertRows(t testenv.Fataler, got, want [][]float32) {
	t.Helper()
	for i, row := range want {
		for k, x := range row {
			if math.Abs(float64(got[i][k]-x)) > 2e-6*(1+float64(x)) {
				t.Fatal(fmt.Sprintf("got %v, want %v", got, want))
			}
		}
	}
}

func TestGoldenCounts(t *testing.T) {
	c := load(t, "a x b a b", 2)
	defer c.Close()
	m := testenv.Must(Contexts(t.Context(), c, Config{Window: 3, KeepGaps: true}))(t)
	assertRows(t, rows(t, m), [][]float32{{2. / 3, 8. / 3}, {8. / 3, 4. / 3}})
}

func TestCountsFollowTheirDefinitionInAnyMemory(t *testing.T) {
	ctx := t.Context()
	rapid.Check(t, func(t *rapid.T) {
		text := "a a b b " + strings.Join(rapid.SliceOfN(rapid.SampledFrom(strings.Split("a a b b c d e f g \n", " ")), 0, 80).Draw(t, "text"), " ")
		cfg := Config{
			Window: rapid.IntRange(1, 9).Draw(t, "window"), Weights: rapid.SampledFrom([]Weights{Flat, Linear, Harmonic}).Draw(t, "weights"),
			KeepGaps: rapid.Bool().Draw(t, "gaps"), Sample: rapid.SampledFrom([]float64{1, 0.02}).Draw(t, "sample"),
		}
		c := load(t, text, 2)
		defer c.Close()
		want := make([][]float32, c.Vocab.Len())
		for i := range want {
			want[i] = make([]float32, len(want))
		}
		keep := func(id int) float64 {
			return pairs.KeepChance(cfg.Sample, float64(c.Vocab.Counts[id])/float64(c.Vocab.Total()))
		}
		for line := range strings.Lines(text) {
			var ids []int
			for word := range strings.FieldsSeq(line) {
				if id, known := c.Vocab.ID(word); known || cfg.KeepGaps {
					ids = append(ids, id)
				}
			}
			for i, a := range ids {
				for j, b := range ids {
					if d, w := math.Abs(float64(i-j)), float64(cfg.Window); a >= 0 && b >= 0 && d > 0 && d <= w {
						want[a][b] += float32(map[Weights]float64{Flat: 1, Linear: (w - d + 1) / w, Harmonic: 1 / d}[cfg.Weights] * keep(a) * keep(b))
					}
				}
			}
		}
		whole := rows(t, testenv.Must(Contexts(ctx, c, cfg))(t))
		assertRows(t, whole, want)
		c.Memory, cfg.Threads = 12*rapid.Int64Range(1, 30).Draw(t, "tokens in memory"), 1
		if spilled := rows(t, testenv.Must(Contexts(ctx, c, cfg))(t)); !reflect.DeepEqual(spilled, whole) {
			t.Fatalf("spilling gave %v, not %v", spilled, whole)
		}
	})
}

func sparse(dense ...[]float32) *matrix.Sparse {
	s := &matrix.Sparse{Width: len(dense[0])}
	for _, row := range dense {
		for k, x := range row {
			if x != 0 {
				s.Add(uint32(k), x)
			}
		}
		s.EndRow()
	}
	return s
}

// countsModel returns a model of three words with these counts.
func countsModel(t *testing.T, cells *matrix.Sparse) *embedding.Model {
	c := load(t, "a b c", 1)
	defer c.Close()
	return testenv.Must(sparseModel(embedding.Data{Vocab: c.Vocab, Tokenizer: c.Tokenizer, Training: embedding.Training{Kind: "counts"}}, cells))(t)
}

func TestGoldenPPMI(t *testing.T) {
	counts := countsModel(t, sparse([]float32{0, 2, 1}, []float32{2, 0, 3}, []float32{1, 3, 0}))
	for cfg, want := range map[PPMIConfig][][]float32{
		{Smoothing: 1}:              {{0, .470004, 0}, {.470004, 0, .587787}, {0, .587787, 0}},
		{Additive: 0.1}:             {{0, .296465, 0}, {.078740, 0, .322365}, {0, .414248, 0}},
		{Smoothing: 1, MinPMI: 0.5}: {{0, 0, 0}, {0, 0, .587787}, {0, .587787, 0}},
		{Smoothing: 1, Shift: 1.7}:  {{0, 0, 0}, {0, 0, .057158}, {0, .057158, 0}},
	} {
		assertRows(t, rows(t, testenv.Must(PPMI(counts, cfg))(t)), want)
	}
}

func TestCountsNeedNotBeSymmetric(t *testing.T) {
	counts := countsModel(t, sparse([]float32{0, 3, 1}, []float32{1, 0, 0}, []float32{1, 1, 1}))
	ln := func(x float64) float32 { return float32(math.Log(x)) }
	assertRows(t, rows(t, testenv.Must(PPMI(counts, PPMIConfig{Smoothing: 1}))(t)), [][]float32{{0, ln(1.5), 0}, {ln(4), 0, 0}, {ln(4. / 3), 0, ln(4. / 3)}})
	m := testenv.Must(SVD(t.Context(), counts, SVDConfig{Matrix: RawCounts, Dim: 3}))(t)
	var exact mat.SVD
	exact.Factorize(mat.NewDense(3, 3, []float64{0, 3, 1, 1, 0, 0, 1, 1, 1}), mat.SVDNone)
	for k, got := range singularValues(t, m) {
		if want := exact.Values(nil)[k]; math.Abs(float64(got)/want-1) > 1e-3 {
			t.Errorf("singular value %d is %v, want %v", k, got, want)
		}
	}
}

func TestMemoryDoesNotChangeTheBytes(t *testing.T) {
	ctx, c := t.Context(), load(t, testenv.Topics(5000), 2)
	defer c.Close()
	counted := FromCorpus(c, ForSVD)
	saved := testenv.Must(counted.Model(ctx))(t)
	for kind, train := range map[string]func(Source) (*embedding.Model, error){
		"counts": func(s Source) (*embedding.Model, error) { return s.Model(ctx) },
		"ppmi":   func(s Source) (*embedding.Model, error) { return s.PPMI(PPMIConfig{}).Model(ctx) },
		"svd":    func(s Source) (*embedding.Model, error) { return s.SVD(ctx, SVDConfig{Dim: 8, Iterations: 1}) },
		"normalized": func(s Source) (*embedding.Model, error) {
			return s.SVD(ctx, SVDConfig{Dim: 8, Iterations: 1, Matrix: Normalized})
		},
		"lsa": func(Source) (*embedding.Model, error) { return LSA(ctx, c, LSAConfig{Dim: 8, Iterations: 1}) },
	} {
		files := map[string]bool{}
		for _, c.Memory = range []int64{1e9, 1e5} {
			for _, source := range []Source{counted, FromModel(saved, c.Memory, 1)} {
				var file strings.Builder
				testenv.Check(t, testenv.Must(train(source))(t).Write(&file))
				files[file.String()] = true
			}
		}
		if len(files) > 1 {
			t.Errorf("%s has %d results", kind, len(files))
		}
	}
}

func TestDocumentWeights(t *testing.T) {
	c := load(t, "a a a b c\nb c\nc c", 1) // the ids are c, a, b
	defer c.Close()
	first := func(weights TermWeights) [][]float32 {
		documents := testenv.Must(LSAConfig{Weights: weights, Documents: "lines"}.documents(t.Context(), c))(t)
		defer documents.Close()
		columns, values, err := documents.Reader().Row(0)
		testenv.Check(t, err)
		row := make([]float32, 3)
		for k, column := range columns {
			row[column] = values[k]
		}
		return [][]float32{row}
	}
	unit := func(v ...float64) []float32 {
		row := []float32{float32(v[0]), float32(v[1]), float32(v[2])}
		embedding.Normalize(row)
		return row
	}
	ln := math.Log
	assertRows(t, first(TFIDF), [][]float32{unit(0, 3*ln(3), ln(1.5))})
	assertRows(t, first(LogEntropy), [][]float32{unit(ln(2)*0.25, ln(4), ln(2)*0.5)})
}

func singularValues(t *testing.T, m *embedding.Model) (values []float32) {
	testenv.Check(t, m.View(func(d *embedding.Data) (err error) {
		values, err = embedding.ValuesOf[float32](d.Arrays[embedding.SingularArray])
		return err
	}))
	return values
}

func topicCounts(t *testing.T) *embedding.Model {
	c := load(t, testenv.Topics(5000), 2)
	defer c.Close()
	return testenv.Must(Contexts(t.Context(), c, Config{}))(t)
}

func TestSVDMatchesADenseOne(t *testing.T) {
	counts := topicCounts(t)
	for kind, source := range map[Matrix]*embedding.Model{RawCounts: counts, PPMIMatrix: testenv.Must(PPMI(counts, PPMIConfig{}))(t)} {
		a := mat.NewDense(counts.Len(), counts.Len(), nil)
		for i, row := range rows(t, source) {
			for k, x := range row {
				a.Set(i, k, float64(x))
			}
		}
		var (
			exact mat.SVD
			u     mat.Dense
		)
		exact.Factorize(a, mat.SVDThin)
		exact.UTo(&u)
		m := testenv.Must(SVD(t.Context(), counts, SVDConfig{Matrix: kind, PPMI: PPMIConfig{Shift: 1}, DampRare: 1, Dim: 40, Exponent: new(1.0)}))(t)
		got, want := singularValues(t, m), exact.Values(nil)
		for k := range got {
			if math.Abs(float64(got[k])/want[k]-1) > 1e-3 {
				t.Errorf("%s: singular value %d is %v, want %v", kind, k, got[k], want[k])
			}
		}
		for i, row := range rows(t, m) {
			if x := math.Abs(u.At(i, 0) * want[0]); math.Abs(math.Abs(float64(row[0]))-x) > 1e-4*want[0] {
				t.Fatalf("%s: word %d starts with %v, want ±%v", kind, i, row[0], x)
			}
		}
		one := testenv.Must(SVD(t.Context(), counts, SVDConfig{Matrix: kind, PPMI: PPMIConfig{Shift: 1}, DampRare: 1, Dim: 40, Exponent: new(1.0), Threads: 1}))(t)
		if !reflect.DeepEqual(rows(t, one), rows(t, m)) {
			t.Errorf("%s: the threads change the result", kind)
		}
	}
}

func TestSingularValuesMatchSciPy(t *testing.T) {
	counts, path := topicCounts(t), filepath.Join(t.TempDir(), "ppmi.mtx")
	testenv.Check(t, format.Save(t.Context(), testenv.Must(PPMI(counts, PPMIConfig{}))(t), path, format.Options{}))
	theirs := strings.Fields(testenv.Python(t, "scipy", "-c", `
import sys, scipy.io, scipy.sparse.linalg
print(*sorted(scipy.sparse.linalg.svds(scipy.io.mmread(sys.argv[1]), 30)[1], reverse=True))`, path))
	for k, got := range singularValues(t, testenv.Must(SVD(t.Context(), counts, SVDConfig{PPMI: PPMIConfig{Shift: 1}, DampRare: 1, Dim: 30}))(t)) {
		if want, _ := strconv.ParseFloat(theirs[k], 64); math.Abs(float64(got)/want-1) > 1e-3 {
			t.Errorf("singular value %d is %v, want %v", k, got, want)
		}
	}
}

func TestADimensionAboveTheRank(t *testing.T) {
	var text strings.Builder
	for i := range 600 { // every word has the one context "hub", so the rank is 2
		fmt.Fprintf(&text, "hub w%d\n", i%60)
	}
	c := load(t, text.String(), 1)
	defer c.Close()
	counts := testenv.Must(Contexts(t.Context(), c, Config{}))(t)
	for dim, rank := range map[int]int{2: 0, 3: 2, 40: 2, 100: 61} {
		_, err := SVD(t.Context(), counts, SVDConfig{Dim: dim})
		if e, _ := errors.AsType[*svd.RankError](err); (e == nil) != (rank == 0) || e != nil && e.Rank != rank {
			t.Errorf("dimension %d: %v", dim, err)
		}
	}
}

func TestEveryKindFindsTheTopics(t *testing.T) {
	c := load(t, testenv.Topics(8000), 20)
	defer c.Close()
	counts := testenv.Must(Contexts(t.Context(), c, Config{Sample: 1e-3}))(t)
	for name, m := range map[string]*embedding.Model{
		"counts":     counts,
		"ppmi":       testenv.Must(PPMI(counts, PPMIConfig{}))(t),
		"svd":        testenv.Must(testenv.Must(SVD(t.Context(), counts, SVDConfig{Vectors: SumVectors}))(t).Truncate(12))(t),
		"normalized": testenv.Must(SVD(t.Context(), counts, SVDConfig{Matrix: Normalized, Dim: 12}))(t),
		"lsa":        testenv.Must(LSA(t.Context(), c, LSAConfig{Dim: 12}))(t),
	} {
		words := testenv.Must(m.Words(100))(t)[3:]
		testenv.Check(t, m.EachSimilar(t.Context(), words, embedding.Search{N: 1}, func(word string, a embedding.Answer) error {
			best := a.Neighbors[0]
			if cosine := testenv.Must(m.Similarity(word, best.Word))(t); !testenv.SameTopic(word, best.Word) || math.Abs(cosine-float64(best.Score)) > 1e-5 {
				return fmt.Errorf("%s: %s is near %v, at %v", name, word, best, cosine)
			}
			return nil
		}))
	}
}
