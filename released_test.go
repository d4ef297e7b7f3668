package wordloom_test

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train"
	"github.com/wordloom/wordloom/train/lm"
	"github.com/wordloom/wordloom/train/word2vec"
)

// Each model in testdata/v1 was trained on its corpus.txt. answers.json has what
// "wordloom vector" and "wordloom perplexity" said of it then.
func TestReleasedModelsStillOpen(t *testing.T) {
	var answers map[string]struct {
		Word       string
		Vector     []float32
		Perplexity float64
	}
	testenv.Check(t, json.Unmarshal(testenv.Must(os.ReadFile("testdata/v1/answers.json"))(t), &answers))
	paths := testenv.Must(filepath.Glob("testdata/v1/*.wl"))(t)
	if len(paths) != len(answers) || len(paths) < 15 {
		t.Fatalf("%d models have %d answers", len(paths), len(answers))
	}
	for _, path := range paths {
		m, want := testenv.Must(embedding.Open(path))(t), answers[filepath.Base(path)]
		got := testenv.Must(m.Embed(want.Word))(t).Vector
		if !slices.EqualFunc(got, want.Vector, func(a, b float32) bool { return math.Abs(float64(a-b)) <= 1e-5*max(1, math.Abs(float64(b))) }) {
			t.Errorf("%s gives %v, want %v", path, got, want.Vector)
		}
		if want.Perplexity == 0 {
			continue
		}
		p := testenv.Must(lm.NewPredictor(m, 0))(t)
		if got := testenv.Must(p.Perplexity(t.Context(), releasedCorpus(t, corpus.Config{Tokenizer: p.Tokenizer, MinCount: 1})))(t).Value; math.Abs(got/want.Perplexity-1) > 1e-4 {
			t.Errorf("%s has the perplexity %v, want %v", path, got, want.Perplexity)
		}
	}
}

func releasedCorpus(t testing.TB, cfg corpus.Config) *corpus.Corpus {
	c := testenv.Must(corpus.Load(t.Context(), []string{"testdata/v1/corpus.txt"}, cfg))(t)
	t.Cleanup(func() { testenv.Check(t, c.Close()) })
	return c
}

func TestAReleasedCheckpointStillResumes(t *testing.T) {
	path := testenv.WriteFile(t, t.TempDir(), "checkpoint", string(testenv.Must(os.ReadFile("testdata/v1/fasttext.checkpoint"))(t)))
	resumed := 0.0
	cfg := word2vec.Config{Recipe: word2vec.FastText, Dim: 4, Epochs: 200, Threads: 1,
		Checkpoint: train.Checkpoint{Path: path, Resume: true}, Progress: func(p train.Progress) { resumed = p.Resumed }}
	if m := testenv.Must(word2vec.Train(t.Context(), releasedCorpus(t, corpus.Config{}), cfg))(t); resumed == 0 || len(m.Training().Loss) != 200 {
		t.Errorf("the run went on from %v, and has %d epochs", resumed, len(m.Training().Loss))
	}
}

// testdata/v1/korean has generated text, which the first rules split otherwise
// than the current ones, and checkpoints of runs with these options.
func TestAReleasedCheckpointOfKoreanResumes(t *testing.T) {
	for name, o := range map[string]wordloom.Options{"auto": {}, "nouns": {Nouns: true}} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			testenv.WriteFile(t, dir, "m.wl.checkpoint", string(testenv.Must(os.ReadFile("testdata/v1/korean/"+name+".checkpoint"))(t)))
			o.Output, o.Resume = filepath.Join(dir, "m.wl"), true
			o.Dim, o.Epochs, o.Threads = 4, 200, 1
			resumed := false
			watching := wordloom.WithMonitor(t.Context(), wordloom.Monitor{Progress: func(p wordloom.Progress) { resumed = resumed || p.Resumed > 0 }})
			testenv.Must(wordloom.Train(watching, wordloom.Files("testdata/v1/korean/corpus.txt"), o))(t)
			if !resumed {
				t.Error("the run started again")
			}
		})
	}
}
