package eval

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/format"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/source"
	"github.com/wordloom/wordloom/text/vocab"
)

func parse(t *testing.T, text string) (scorer, error) {
	sets, _, err := Read(t.Context(), []string{testenv.WriteFile(t, t.TempDir(), "set.txt", text)}, source.Options{})
	if err != nil {
		return nil, err
	}
	return sets[0].items, nil
}

func TestPairsAsPeopleSaveThem(t *testing.T) {
	want := pairs{{"cat", "dog", 7.5}, {"new york", "city", 3}, {"sun", "fig", -1}}
	for _, text := range []string{
		"cat,dog,7.5\nnew york,city,3\nsun,fig,-1",
		"Word 1,Word 2,Human (mean)\nCat, DOG, 7.5\n\"new york\",city,3\n\n,,\nsun,fig,-1,,\n",
		"My ratings\n\nw1;w2;score\ncat;dog;7,5\nnew york;city;3\nsun;fig;-1",
		"# comment\ncat\tdog\tN\t7.5\t1\nnew york\tcity\tN\t3\t2\nsun\tfig\tN\t-1\t3",
		",a,b,rating\n0,cat,dog,7.5\n1,new york,city,3\n2,sun,fig,-1",
		"a,b,rating,note\ncat,dog,7.5,x\nnew york,city,3,y\nsun,fig,-1,z",
		"rating,a,b\n7.5,cat,dog\n3,new york,city\n-1,sun,fig",
		"pos,w1,w2,score\nn,cat,dog,7.5\nn,new york,city,3\nn,sun,fig,-1",
		"id,a,b,r\n17,cat,dog,7.5\n23,new york,city,3\n40,sun,fig,-1",
		"a,b,rating_sd,n,rating_mean\ncat,dog,1.5,9,7.5\nnew york,city,0.5,8,3\nsun,fig,2,9,-1",
		"cat\tdog\tV\t7.5\tSAME\nnew york\tcity\tV\t3\tPART\nsun\tfig\tV\t-1\tNONE",
		"sep=;\ncat;dog;7,5\nnew york;city;3\nsun;fig;-1",
		",cat,dog,\"7,5\"\n,new york,city,3\n,sun,fig,-1",
	} {
		if got, err := parse(t, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	if got, err := parse(t, "10,20,0.5\n30,40,1"); !reflect.DeepEqual(got, pairs{{"10", "20", 0.5}, {"30", "40", 1}}) {
		t.Errorf("item ids: got %v, %v", got, err)
	}
}

func TestBadSetsNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"a,b,1\nc,d,high\ne,f,2":            "line 2",
		"x,y,z\na,b,\nc,d,1\ne,f,2":         "line 2",
		"a,b,1..5\nc,d,1\ne,f,2":            "line 1",
		"a,b,#DIV/0!\nc,d,1\ne,f,2":         "line 1",
		"a,b,n,rating_sd\nc,d,9,1\ne,f,8,3": "the rating could be in any",
		"noun,a1,b1,1\nverb,c1,d1,5":        "the words could be in any",
		": s\na b c d\na b c\na b c d":      "line 3",
		"just\nsome\nwords\nin a\nlist":     "not a test set",
	} {
		if _, err := parse(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzParseSet(f *testing.F) {
	f.Add(": s\na b c d\n")
	f.Add("x;y;z\na;b;1,5\n\"c\";d;2")
	f.Fuzz(func(t *testing.T, text string) {
		defer testenv.Frugal(t)()
		if set, err := parse(t, text); err == nil && reflect.ValueOf(set).Len() == 0 {
			t.Fatal("an empty set was accepted")
		}
	})
}

func TestSpearmanWithTies(t *testing.T) {
	// The ranks are 1, 2.5, 2.5, 4 and 1, 3, 2, 4.
	if rho, _ := spearman([]float64{1, 5, 5, 9}, []float64{0, 7, 3, 8}); math.Abs(rho-4.5/math.Sqrt(4.5*5)) > 1e-12 {
		t.Errorf("got %v", rho)
	}
	if _, ok := spearman([]float64{1, 1}, []float64{1, 2}); ok {
		t.Error("a constant list has a correlation")
	}
	if got := interval(0.5, 103); math.Abs(got[0]-0.3287) > 1e-3 || math.Abs(got[1]-0.6394) > 1e-3 {
		t.Errorf("the interval is %v", got)
	}
}

func TestCoverageCaseAndCommonVocabulary(t *testing.T) {
	open := func(text string) *embedding.Model {
		return testenv.Must(format.Read(t.Context(), strings.NewReader(text)))(t).Model
	}
	lower := open("man 1 0 0\nwoman 0 1 0\nking 1 0 1\nqueen 0 1 1\nfig -1 0 0\n")
	// Here KING must be passed over as the question's own word, and the word
	// that beats Queen is not in the other model.
	cased := open("Man 1 0 0\nWoman 0 1 0\nKing 1 0 1\nQueen 0 1 1\nKING -0.3 1 0.7\nempress -0.3 1 0.8\n")
	set := testenv.Must(parse(t, ": family\nMAN king woman queen\n: other\nman king boy prince"))(t)
	results := testenv.Must(Run(t.Context(), []*embedding.Model{lower, cased}, []Set{{"s", set}}, Options{}))(t)
	for i, want := range [][3]float64{{1, 0.5, 1}, {0, 0, 1}} {
		r := results[i]
		if got := [3]float64{*r.Value, *r.OfAll, *r.Common.Value}; got != want || r.Answered != 1 || r.Total != 2 || len(r.Sections) != 3 {
			t.Errorf("model %d: got %v, %+v", i, got, r)
		}
	}
}

func TestSemEvalBaselines(t *testing.T) {
	dir := testenv.Shared(t, "data/eval/en/semeval2012")
	set := testenv.Must(loadSemEval(dir))(t)
	for baseline, want := range map[string][2]float64{"PMI": {0.112, 0.339}, "Random": {0.018, 0.312}} {
		scores := testenv.Must(set.scoreRatings(func(r relation) (map[string]float64, error) {
			if len(r.prototypes) < 2 {
				t.Errorf("relation %s has the prototypes %q", r.name, r.prototypes)
			}
			paths, _ := filepath.Glob(filepath.Join(dir, "SemEval-2012-Baselines", baseline, "Testing", "*-"+r.name+".txt"))
			return readRatings(paths[0])
		}))(t)
		for k, s := range scores {
			if math.Abs(*s.Value-want[k]) > 0.0005 || len(s.Sections) != 69 {
				t.Errorf("%s %s is %.4f over %d relations, want %v", baseline, s.Metric, *s.Value, len(s.Sections), want[k])
			}
		}
	}
}

// The model has random vectors for the sets' words, nudged so that scores are not near 0.
func TestAgreesWithTheIndependentScorer(t *testing.T) {
	names := map[string]string{
		"google-analogy.txt": "google", "msr-analogy.txt": "msr", "wordsim353.csv": "ws353",
		"simlex999.txt": "simlex", "men.txt": "men", "rare-words.txt": "rw",
	}
	sets, _, err := Read(t.Context(), []string{testenv.Shared(t, "data/eval/en")}, source.Options{})
	testenv.Check(t, err)
	r := rand.New(rand.NewPCG(1, 2))
	d := embedding.Data{Vocab: &vocab.Vocabulary{}, Dim: 24}
	add := func(word, near string) {
		if _, known := d.Vocab.ID(word); known || len(word)%7 == 0 {
			return
		}
		d.Vocab.Add(word, 1)
		other, follows := d.Vocab.ID(near)
		for k := range d.Dim {
			x := float32(r.NormFloat64())
			if follows && near != word {
				x = x/2 + d.Row(other)[k]
			}
			d.Vectors = append(d.Vectors, x)
		}
	}
	for _, set := range sets {
		switch items := set.items.(type) {
		case analogies:
			for _, q := range items {
				add(q.words[0], "")
				add(q.words[1], q.words[0])
			}
		case pairs:
			for _, p := range items {
				add(p.a, "")
				add(p.b, p.a)
			}
		}
	}
	m, path := testenv.Must(embedding.New(d))(t), filepath.Join(t.TempDir(), "m.bin")
	testenv.Check(t, format.Save(t.Context(), m, path, format.Options{}))
	theirs := testenv.Python(t, "numpy,scipy", testenv.Shared(t, "tools/score.py"), path)
	for _, result := range testenv.Must(Run(t.Context(), []*embedding.Model{m}, sets, Options{}))(t) {
		if name, ok := names[result.Set]; ok {
			delete(names, result.Set)
			want, _ := strconv.ParseFloat(regexp.MustCompile(" " + name + `=(\S+)`).FindStringSubmatch(theirs)[1], 64)
			if math.Abs(100**result.Value-want) > 0.1 {
				t.Errorf("%s: got %.2f, want %v", name, 100**result.Value, want)
			}
		}
	}
	if len(names) > 0 {
		t.Errorf("not scored: %v", names)
	}
}

func FuzzSemEval(f *testing.F) {
	f.Add("1.5 \"a:b\"\n-2 \"c:d\"", "Consider these:\na:b\nWhat is", "a:b\tc:d\ta:c\tb:d\ta:b\tc:d")
	m := testenv.Must(embedding.New(embedding.Data{Vocab: vocab.Of("a", "b", "c", "d"), Dim: 2, Vectors: []float32{1, 0, 0, 1, 1, 1, 0, 0}}))(f)
	f.Fuzz(func(t *testing.T, gold, prototypes, answers string) {
		dir := t.TempDir()
		testenv.WriteFile(t, dir, semEvalGold+"/Testing/GoldRatings-1a.txt", gold)
		testenv.WriteFile(t, dir, semEvalData+"/Testing/Phase1Questions/Phase1Questions-1a.txt", prototypes)
		testenv.WriteFile(t, dir, semEvalData+"/Testing/Phase2Answers/Phase2Answers-1a.txt", answers)
		if sets, _, err := Read(t.Context(), []string{dir}, source.Options{}); err == nil {
			testenv.Must(json.Marshal(testenv.Must(Run(t.Context(), []*embedding.Model{m}, sets, Options{}))(t)))(t)
		}
	})
}
