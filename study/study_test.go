package study

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/source"
	"github.com/wordloom/wordloom/text/vocab"
)

func randomRows(seed uint64, n, dim int) [][]float32 {
	r := rand.New(rand.NewPCG(seed, 0))
	rows := make([][]float32, n)
	for i := range rows {
		for range dim {
			rows[i] = append(rows[i], float32(r.NormFloat64()))
		}
	}
	return rows
}

// disturbed returns the rows in another space, with noise that grows with the rank.
func disturbed(rows [][]float32, noise float32) [][]float32 {
	out := randomRows(99, len(rows), len(rows[0]))
	for i, row := range rows {
		for k := range row {
			out[i][k] = out[i][k]*noise*(1+3*float32(i)/float32(len(rows))) - row[(k+1)%len(row)]
		}
	}
	return out
}

func modelOf(t *testing.T, prefix string, rows [][]float32) *embedding.Model {
	words := vocab.Of()
	for i := range rows {
		words.Add(fmt.Sprint(prefix, i), 0)
	}
	return testenv.Must(embedding.New(embedding.Data{Vocab: words, Dim: len(rows[0]), Vectors: slices.Concat(rows...)}))(t)
}

// numpy runs a program on some matrices, named m, and returns the numbers that it leaves in result.
func numpy(t *testing.T, program string, matrices ...[][]float32) (result []float64) {
	path := testenv.WriteFile(t, t.TempDir(), "m.json", string(testenv.Must(json.Marshal(matrices))(t)))
	out := testenv.Python(t, "numpy", "-c", `import itertools, json, sys, numpy as np
m = [np.array(x) for x in json.load(open(sys.argv[1]))]
unit = lambda x: x / np.linalg.norm(x, axis=1, keepdims=True)
`+program+"\nprint(np.ravel(result).tolist())", path)
	testenv.Check(t, json.Unmarshal([]byte(out), &result))
	return result
}

func TestProcrustesAgreesWithNumPy(t *testing.T) {
	a, b := randomRows(1, 1500, 7), randomRows(2, 1500, 9)
	want := numpy(t, "u, _, vt = np.linalg.svd(unit(m[0]).T @ unit(m[1]), full_matrices=False)\nresult = m[0][:20] @ u @ vt", a, b)
	aligned, _, err := Align(t.Context(), modelOf(t, "w", a), modelOf(t, "W", b), Alignment{})
	testenv.Check(t, err)
	for i, x := range want {
		if got := testenv.Must(aligned.Vector(fmt.Sprint("w", i/9)))(t)[i%9]; math.Abs(float64(got)-x) > 1e-3 {
			t.Fatalf("number %d is %v, and NumPy's %v", i, got, x)
		}
	}
}

func TestWEATAgreesWithNumPy(t *testing.T) {
	x, y, a, b := randomRows(1, 5, 6), randomRows(2, 7, 6), randomRows(3, 4, 6), randomRows(4, 3, 6)
	want := numpy(t, `x, y, a, b = map(unit, m)
w = np.vstack([x, y])
s = (w @ a.T).mean(1) - (w @ b.T).mean(1)
statistic = lambda chosen: 2 * s[list(chosen)].sum() - s.sum()
p = np.mean([statistic(c) >= statistic(range(5)) for c in itertools.combinations(range(12), 5)])
result = [(s[:5].mean() - s[5:].mean()) / s.std(ddof=1), p]`, x, y, a, b)
	first, second := Associations(x, a, b), Associations(y, a, b)
	size := testenv.Must(EffectSize(first, second))(t)
	p, exact, err := PermutationTest(t.Context(), first, second, 0)
	if math.Abs(size-want[0]) > 1e-6 || math.Abs(p-want[1]) > 1e-9 || !exact || err != nil {
		t.Errorf("effect %v, p %v (%v, %v), and NumPy's %v", size, p, exact, err, want)
	}
}

func TestSampledPermutationsMatchTheCount(t *testing.T) {
	// Of 30 targets, two are 1. Both fall in the first 15 in 15·14/(30·29) of the splits.
	x, y := make([]float64, 15), make([]float64, 15)
	x[0], x[1] = 1, 1
	if p, exact, _ := PermutationTest(t.Context(), x, y, 0); exact || math.Abs(p-15.0*14/(30*29)) > 0.005 {
		t.Errorf("p is %v (exact: %v)", p, exact)
	}
}

func TestOnlyHeldOutPairsAreMeasured(t *testing.T) {
	rows := randomRows(1, 200, 24)
	a := modelOf(t, "a", rows)
	pairs := [][2]string{{"a1", "none"}}
	for i := range 100 {
		pairs = append(pairs, [2]string{fmt.Sprint("a", i), fmt.Sprint("b", i)})
	}
	for _, refine := range []bool{false, true} {
		_, alike, err := Align(t.Context(), a, modelOf(t, "b", disturbed(rows, 0.05)), Alignment{Pairs: pairs, Refine: refine})
		if err != nil || alike.Pairs != 100 || alike.Unknown != 1 || alike.HeldOut != 10 || *alike.Precision != 1 {
			t.Errorf("alike: %+v, %v", alike, err)
		}
		// So few pairs can be fitted to any vectors.
		_, unrelated, err := Align(t.Context(), a, modelOf(t, "b", randomRows(2, 200, 24)), Alignment{Pairs: pairs[:21], Test: pairs[11:21], Refine: refine})
		if err != nil || unrelated.Pairs != 10 || *unrelated.Precision > 0.2 {
			t.Errorf("unrelated: %+v, %v", unrelated, err)
		}
	}
}

func TestAHubIsNotEveryWordsAnswer(t *testing.T) {
	// b0 is nearest to each word of a, and b1 only a little further from a0.
	from := modelOf(t, "a", [][]float32{{1, 1, 0}, {1, -1, 0}, {1, 0, 1}, {1, 0, -1}})
	to := modelOf(t, "b", [][]float32{{1, 0, 0}, {-0.05, 1, 0}})
	answers := testenv.Must(Across(t.Context(), from, to, []embedding.Query{embedding.Like("a0"), embedding.Like("zz")}, embedding.Search{N: 1}))(t)
	if near := answers[0].Neighbors; len(near) != 1 || near[0].Word != "b1" || answers[1].Err == nil {
		t.Errorf("%+v", answers)
	}
}

func TestSwappedWordsLeadThoughRareOnesMoveMore(t *testing.T) {
	rows := randomRows(1, 1500, 16)
	later := disturbed(rows, 0.25)
	later[3], later[40] = later[40], later[3]
	c := testenv.Must(Compare(modelOf(t, "w", rows), modelOf(t, "w", later), 1400))(t)
	all := testenv.Must(c.Differences(t.Context(), 10))(t)
	if first := all[0].Word + " " + all[1].Word; first != "w3 w40" && first != "w40 w3" || !all[1].Changed || all[10].Changed {
		t.Errorf("the first are %+v", all[:11])
	}
	if d := all[700]; len(d.Gained) != len(d.Lost) || math.Abs(d.Overlap+float64(len(d.Lost))/10-1) > 1e-9 || slices.Contains(d.Neighbors[0], d.Gained[0]) {
		t.Errorf("%+v", d)
	}
	some := testenv.Must(c.Shifts(t.Context(), all[0].Word, all[700].Word, all[1399].Word, "w1499", "zz"))(t)
	for k, i := range []int{0, 700, 1399} {
		if math.Abs(some[k].Change-all[i].Change) > 1e-6 {
			t.Errorf("by name the change is %v, and in the list %v", some[k].Change, all[i].Change)
		}
	}
	if rare := some[3]; rare == nil || rare.Changed || some[4] != nil {
		t.Errorf("a word beyond the top has %+v, and an unknown one %+v", rare, some[4])
	}
}

func TestAGreatChangeIsNotLostInItsOwnNoise(t *testing.T) {
	// Three runs of a word that was swapped in one of two copies of a corpus, and of one that moved by chance.
	if ends := changeInterval(33.3, []float64{82.7, 62.5, 64.7}); ends[0] < changedFrom || ends[1] < 33.3 {
		t.Errorf("the swap has the interval %v", ends)
	}
	if ends := changeInterval(5, []float64{0.4, 6, 1.5}); ends[0] > 0 {
		t.Errorf("chance has the interval %v", ends)
	}
}

func TestListsAreReadInEachForm(t *testing.T) {
	want := [][4]List{{{"x", []string{"new york", "b"}}, {"y", []string{"c"}}, {"a", []string{"d", "e"}}, {"b", []string{"f"}}}}
	for name, text := range map[string]string{
		"lines.txt": "# a test\nx: new york, b\ny: c\n\na: d e\nb: f\n",
		"table.csv": "x,y,a,b\nnew york,c,d,f\nb,,e,\n",
		"title.csv": "A test,,,\n,,,\nx,y,a,b\nnew york,c,d,f\nb,,e,\n",
		"web.txt":   "x:\u00a0new york, b\ny: c\na: d\u00a0e\nb: f\n",
		"flat.json": `{"x": ["new york", "b"], "y": ["c"], "a": ["d", "e"], "b": {"category": "b", "examples": ["f"]}}`,
	} {
		if got, err := ReadTests(t.Context(), testenv.WriteFile(t, t.TempDir(), name, text), source.Options{}); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %v, %v", name, got, err)
		}
	}
}

func TestPairsAreReadInEachForm(t *testing.T) {
	want := [][2]string{{"바다", "sea"}, {"산", "mountain"}}
	for name, text := range map[string]string{
		"a.txt": "바다 sea\n산 mountain\n", "title.csv": "My words,\n,\nfrom,to\n바다,sea\n산,mountain\n",
		"b.csv": "from,to\n바다,sea\n산,mountain\n", "c.tsv": "바다\tsea\n산\tmountain\n",
	} {
		if got, err := ReadPairs(t.Context(), testenv.WriteFile(t, t.TempDir(), name, text), source.Options{}); !slices.Equal(got, want) {
			t.Errorf("%s: %v, %v", name, got, err)
		}
	}
	if _, err := ReadPairs(t.Context(), testenv.WriteFile(t, t.TempDir(), "d.txt", "a b\nc\n"), source.Options{}); err == nil || !strings.Contains(err.Error(), "2 has 1 words") {
		t.Errorf("a lone word: %v", err)
	}
}

func FuzzReaders(f *testing.F) {
	f.Add("x: a, b\ny: c\na: d\nb: e\n")
	f.Add("from,to\na,b\n,\n")
	f.Fuzz(func(t *testing.T, text string) {
		path := testenv.WriteFile(t, t.TempDir(), "list.txt", text)
		if tests, err := ReadTests(t.Context(), path, source.Options{}); err == nil && len(tests) == 0 {
			t.Error("no test and no error")
		}
		if pairs, err := ReadPairs(t.Context(), path, source.Options{}); err == nil && len(pairs) == 0 {
			t.Error("no pair and no error")
		}
	})
}
