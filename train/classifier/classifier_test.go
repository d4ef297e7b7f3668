package classifier

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/wordloom/wordloom/classify"
	"github.com/wordloom/wordloom/classify/linear"
	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/tensors"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/text/tokenize"
	"github.com/wordloom/wordloom/text/vocab"
	"github.com/wordloom/wordloom/train"
)

// noisy returns rows with two words of their label's among random ones, and a share of wrong labels.
func noisy(seed uint64, rows, labels int, wrong float64) (examples []Example) {
	r := rand.New(rand.NewPCG(seed, 0))
	for range rows {
		label := r.IntN(labels)
		text := fmt.Sprintf("%dx%d %dx%d", label, r.IntN(4), label, r.IntN(4))
		for range 3 {
			text += fmt.Sprint(" n", r.IntN(300))
		}
		if r.Float64() < wrong {
			label = (label + 1 + r.IntN(labels-1)) % labels
		}
		examples = append(examples, Example{text, []string{fmt.Sprint("L", label)}})
	}
	return examples
}

func corpusOf(t testing.TB, examples []Example) *corpus.Corpus {
	var text strings.Builder
	for _, e := range examples {
		text.WriteString(e.Text + "\n")
	}
	c := testenv.Must(corpus.Read(t.Context(), strings.NewReader(text.String()), corpus.Config{KeepRare: true}))(t)
	t.Cleanup(func() { c.Close() })
	return c
}

func fileOf(t testing.TB, examples []Example, cfg Config) ([]byte, classify.Report) {
	m, heldOut, err := Train(t.Context(), examples, corpusOf(t, examples), cfg)
	testenv.Check(t, err)
	var file bytes.Buffer
	testenv.Check(t, m.Write(&file))
	return file.Bytes(), heldOut
}

func open(t testing.TB, file []byte) *linear.Model {
	return testenv.Must(linear.Open(testenv.Must(embedding.Read(bytes.NewReader(file)))(t)))(t)
}

func score(t *testing.T, c classify.Classifier, examples []Example) classify.Report {
	tally, p := classify.NewTally(c.Labels()), make([]float32, len(c.Labels()))
	for _, e := range examples {
		testenv.Must(c.Probabilities(p, e.Text))(t)
		tally.Add(e.Labels, c.Labels()[classify.Best(p)], slices.Max(p))
	}
	return tally.Report()
}

// At the optimum the primal's gradient, w − name − 2·cost·Σ max(0, 1 − y·w·x)·y·x, is zero.
func TestTheSolverReachesTheOptimumOfThePrimal(t *testing.T) {
	const cost, block = 0.5, 1
	d := testenv.Must(newDataset(t.Context(), noisy(1, 150, 19, 0.2), &tokenize.Tokenizer{Kind: tokenize.Words}, Config{MinCount: 1}))(t)
	d.names[lanes] = d.rows[0].Bag
	taught := d.folds()[0].taught
	in, s := d.weigh(recipe{Weights: byRarity, Names: 2}, taught, 1), newSolver(d)
	s.start(in, block, 0)
	names := slices.Clone(s.weights.Data)
	for range 100 {
		s.epoch(cost, false)
	}
	for lane := range s.width() {
		gradient := make([]float64, len(d.keys))
		for id := range gradient {
			gradient[id] = float64(s.weights.Data[id*lanes+lane] - names[id*lanes+lane])
		}
		for _, i := range taught {
			y, score := -1.0, 0.0
			if d.rows[i].labels[0] == block*lanes+lane {
				y = 1
			}
			for k, id := range d.rows[i].IDs {
				score += float64(in.rows[i][k] * s.weights.Row(id)[lane])
			}
			for k, id := range d.rows[i].IDs {
				gradient[id] -= 2 * cost * max(0, 1-y*score) * y * float64(in.rows[i][k])
			}
		}
		length := 0.0
		for _, g := range gradient {
			length = math.Hypot(length, g)
		}
		if length > 0.5 { // it starts at over 100
			t.Errorf("the gradient of label %d has the length %v", lane, length)
		}
	}
}

func TestProbabilitiesAndHeldOutScoresTellTheTruth(t *testing.T) {
	for _, labels := range []int{2, 20} {
		file, heldOut := fileOf(t, noisy(1, 3000, labels, 0.2), Config{})
		fresh := score(t, open(t, file), noisy(2, 3000, labels, 0.2))
		if fresh.Precision < 0.77 || math.Abs(heldOut.Precision-fresh.Precision) > 0.035 || math.Abs(fresh.Confidence-fresh.Precision) > 0.035 {
			t.Errorf("of %d labels, held out %.3f; on new rows %.3f with confidence %.3f", labels, heldOut.Precision, fresh.Precision, fresh.Confidence)
		}
	}
}

func TestRepeatedRowsDoNotFlatterRandomLabels(t *testing.T) {
	_, heldOut := fileOf(t, slices.Repeat(noisy(1, 400, 2, 0.5), 3), Config{})
	if heldOut.Precision > 0.6 || heldOut.Confidence > 0.6 {
		t.Errorf("the precision is %v, and the confidence %v", heldOut.Precision, heldOut.Confidence)
	}
}

func TestRowsThatTellNothingGiveNoCertainty(t *testing.T) {
	examples := []Example{{"up", []string{"a"}}, {"up", []string{"b"}}, {"Up", []string{"a"}}}
	file, _ := fileOf(t, examples, Config{})
	if got := score(t, open(t, file), examples); got.Confidence > 0.8 {
		t.Errorf("the confidence is %v", got.Confidence)
	}
}

func TestARareLabelGetsItsShareOfProbability(t *testing.T) {
	unbalanced := func(seed uint64) []Example {
		examples := noisy(seed, 3000, 10, 0.4)
		for i, e := range examples {
			examples[i].Labels = []string{fmt.Sprint(e.Labels[0] == "L0")}
		}
		return examples
	}
	file, _ := fileOf(t, unbalanced(1), Config{})
	if fresh := score(t, open(t, file), unbalanced(2)); fresh.Calibration > 0.03 {
		t.Errorf("the calibration error is %v", fresh.Calibration)
	}
}

func TestEachOfSeveralLabelsHasItsOwnProbability(t *testing.T) {
	examples := noisy(1, 600, 20, 0)
	for i, other := range noisy(2, 300, 20, 0) {
		if other.Labels[0] != examples[i].Labels[0] {
			examples[i] = Example{examples[i].Text + " " + other.Text, append(other.Labels, examples[i].Labels...)}
		}
	}
	file, _ := fileOf(t, examples, Config{})
	c, p := open(t, file), make([]float32, 20)
	testenv.Must(c.Probabilities(p, "3x1 3x2 n5 17x0 17x3"))(t)
	for label, name := range c.Labels() {
		if p[label] > 0.5 != (name == "L3" || name == "L17") {
			t.Errorf("%s has the probability %v", name, p[label])
		}
	}
}

func TestThreadsDoNotChangeTheFile(t *testing.T) {
	examples := noisy(1, 400, 40, 0.1)
	one, _ := fileOf(t, examples, Config{Threads: 1})
	if many, _ := fileOf(t, examples, Config{Threads: 4}); !bytes.Equal(one, many) {
		t.Error("the files differ")
	}
}

// animals returns vectors in which the words of each kind lie together, and rows with a few of them.
func animals(t testing.TB) (*embedding.Model, []Example) {
	words := strings.Fields("wren lark crow dove hawk tern cod eel pike carp sole tuna")
	d := embedding.Data{Vocab: vocab.Of(words...), Dim: 2}
	var examples []Example
	for i, word := range words {
		d.Vectors = append(d.Vectors, 1, float32(i/6*2-1)+float32(i)/50)
		if i%6 > 0 {
			examples = append(examples, Example{"a " + word, []string{[]string{"bird", "fish"}[i/6]}})
		}
	}
	return testenv.Must(embedding.New(d))(t), examples
}

func TestVectorsCarryLabelsToWordsInNoExample(t *testing.T) {
	vectors, examples := animals(t)
	file, _ := fileOf(t, examples, Config{From: vectors})
	c := open(t, file)
	if got := score(t, c, []Example{{"a wren", []string{"bird"}}, {"a cod", []string{"fish"}}}); got.Precision < 1 || got.Confidence < 0.8 {
		t.Errorf("got %+v", got)
	}
	if words := classify.Strongest(testenv.Must(c.Evidence("a cod", 1))(t), 1); words[0].Word != "cod" {
		t.Errorf("the evidence is %v", words)
	}
}

// The words' weights and the bias make up the log-odds, so two texts differ by as much in both.
func TestEvidenceAddsUpToTheLogOdds(t *testing.T) {
	file, _ := fileOf(t, append(noisy(1, 300, 2, 0.2), Example{"재미 있다!?", []string{"L0"}}), Config{})
	c, p := open(t, file), make([]float32, 2)
	var biases []float64
	for _, text := range []string{"0x1 n3 n3 1x2 0x1", "1x0, 재미 있다!?"} {
		testenv.Must(c.Probabilities(p, text))(t)
		bias := math.Log(float64(p[0] / p[1]))
		for _, e := range testenv.Must(c.Evidence(text, 0))(t) {
			bias -= float64(e.Weight)
		}
		biases = append(biases, bias)
	}
	if math.Abs(biases[0]-biases[1]) > 1e-4 {
		t.Errorf("what is left of the log-odds is %v", biases)
	}
}

func TestCancellingEndsTraining(t *testing.T) {
	examples := noisy(1, 100, 2, 0)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, _, err := Train(ctx, examples, corpusOf(t, examples), Config{Progress: func(train.Progress) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// Whatever a classifier's arrays hold behind good checksums, it is refused or gives probabilities.
func FuzzClassifierFiles(f *testing.F) {
	vectors, examples := animals(f)
	file, _ := fileOf(f, examples, Config{From: vectors})
	arrays := strings.Fields("settings centre labels.ends features.keys features.scales weights.starts weights.labels weights.values")
	for i := range arrays {
		f.Add(uint8(i), uint16(2), []byte{0xff, 0x7f})
	}
	f.Fuzz(func(t *testing.T, array uint8, at uint16, patch []byte) {
		parsed := testenv.Must(tensors.Parse(slices.Clone(file)))(t)
		target := parsed.Tensors["classifier."+arrays[int(array)%len(arrays)]].Bytes
		copy(target[int(at)%len(target):], patch)
		var changed bytes.Buffer
		testenv.Check(t, tensors.Write(&changed, parsed.Metadata, parsed.Tensors))
		c, err := linear.Open(testenv.Must(embedding.Read(&changed))(t))
		if err != nil {
			return
		}
		p := make([]float32, len(c.Labels()))
		testenv.Must(c.Probabilities(p, "a lark"))(t)
		testenv.Must(c.Evidence("a lark", 0))(t)
		if slices.ContainsFunc(p, func(p float32) bool { return !(p >= 0 && p <= 1) }) {
			t.Errorf("the probabilities are %v", p)
		}
	})
}
