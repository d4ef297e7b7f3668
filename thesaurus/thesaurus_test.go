package thesaurus

import (
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/vocab"
)

func installed(t *testing.T) *WordNet {
	w, err := Open("")
	if err != nil {
		testenv.Missing(t, "WordNet's files")
	}
	return w
}

type description struct{ Words, Antonyms, Hyponyms, Chains []string }

func describe(t *testing.T, w *WordNet, s *Synset) description {
	d := description{s.Words, []string{}, []string{}, nil}
	for _, pair := range testenv.Must(w.Antonyms(s))(t) {
		d.Antonyms = append(d.Antonyms, pair.Opposite)
	}
	for _, hyponym := range testenv.Must(w.Hyponyms(s))(t) {
		d.Hyponyms = append(d.Hyponyms, hyponym.Name)
	}
	for _, chain := range testenv.Must(w.Chains(s))(t) {
		var words []string
		for _, above := range chain {
			words = append(words, above.Words[0])
		}
		d.Chains = append(d.Chains, strings.Join(words, " "))
	}
	slices.Sort(d.Antonyms)
	slices.Sort(d.Hyponyms)
	slices.Sort(d.Chains)
	return d
}

func TestAgreesWithNLTK(t *testing.T) {
	w := installed(t)
	words := strings.Fields("Dogs cat geese bank ran walking better happiest quickly person Paris axes hot_dog leaves 'hood zyrian xyzzy men was go")
	var want struct {
		Senses       [][]description
		Similarities []Similarity
	}
	out := testenv.Python(t, "nltk", append([]string{"testdata/ask_nltk.py", w.dir, t.TempDir()}, words...)...)
	testenv.Check(t, json.Unmarshal([]byte(out), &want))
	var before []*Synset
	for i, word := range words {
		senses, got := testenv.Must(w.Senses(word))(t), []description{}
		for _, s := range senses {
			got = append(got, describe(t, w, s))
			if named := testenv.Must(w.Senses(s.Name))(t); len(named) != 1 || named[0].offset != s.offset {
				t.Errorf("%s names %v", s.Name, named)
			}
		}
		if !reflect.DeepEqual(got, want.Senses[i]) {
			t.Fatalf("%s: got\n%v, want\n%v", word, got, want.Senses[i])
		}
		for _, a := range before {
			for _, b := range senses {
				if got := testenv.Must(w.Similarity(a, b))(t); got != want.Similarities[0] {
					t.Errorf("%s and %s: got %v, want %v", a.Name, b.Name, got, want.Similarities[0])
				}
				want.Similarities = want.Similarities[1:]
			}
		}
		before = senses
	}
}

func TestRetrofitReachesItsFixedPoint(t *testing.T) {
	m := testenv.Must(embedding.New(embedding.Data{Vocab: vocab.Of("sofa", "couch", "tree"), Dim: 2, Vectors: []float32{2, 0, 0, 1, 3, 4}}))(t)
	list := List{}
	list.Add("Sofa", "couch", "settee")
	fitted, moved, err := Retrofit(t.Context(), m, list, 1)
	testenv.Check(t, err)
	// a = (x + b)/2 and b = (y + a)/2 give a = (2x + y)/3.
	sofa, tree := testenv.Must(fitted.Vector("sofa"))(t), testenv.Must(fitted.Vector("tree"))(t)
	if moved != 2 || math.Hypot(float64(sofa[0])-4/math.Sqrt(5), float64(sofa[1])-2/math.Sqrt(5)) > 0.01 || !slices.Equal(tree, []float32{3, 4}) {
		t.Errorf("%d moved, to %v and %v", moved, sofa, tree)
	}
	if _, _, err := Retrofit(t.Context(), m, List{}, 1); err == nil {
		t.Error("a lexicon without the model's words was accepted")
	}
}

func FuzzFiles(f *testing.F) {
	f.Add("a n 1 1 @ 1 0 00000000\n", "00000000 03 n 01 a 0 002 @ 00000000 n 0000 ! 00000000 n 0101 | gloss\n")
	f.Fuzz(func(t *testing.T, index, data string) {
		defer testenv.Frugal(t)()
		w := open("", func(path string) ([]byte, error) {
			return []byte(map[string]string{"index.noun": index, "data.noun": data}[path]), nil
		})
		senses, _ := w.Senses("as")
		for _, s := range senses {
			_, _ = w.Antonyms(s)
			if got, err := w.Similarity(s, s); err == nil && got.Path != 1 {
				t.Errorf("a sense has %v with itself", got)
			}
		}
	})
}
