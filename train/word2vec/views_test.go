package word2vec

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train"
	"github.com/wordloom/wordloom/train/internal/looptest"
)

func isJoined(m *embedding.Model) bool { return m.Training().Options["order_window"] != nil }

// checkTopics fails unless each word's nearest is of its topic.
func checkTopics(t *testing.T, m *embedding.Model, words ...string) {
	t.Helper()
	testenv.Check(t, m.EachSimilar(t.Context(), words, embedding.Search{N: 1}, func(word string, a embedding.Answer) error {
		if !testenv.SameTopic(word, a.Neighbors[0].Word) {
			return fmt.Errorf("%s is near %v", word, a.Neighbors)
		}
		return nil
	}))
}

// goOn trains on more text from a model that has been through its file.
func goOn(t *testing.T, from *embedding.Model, text string, reading corpus.Config, cfg Config) *embedding.Model {
	cfg.From = testenv.Must(embedding.Read(bytes.NewReader(fileOf(t, from))))(t)
	testenv.Check(t, train.Continuing(cfg.From, &reading))
	more := testenv.Must(corpus.Read(t.Context(), strings.NewReader(text), reading))(t)
	defer more.Close()
	return testenv.Must(Train(t.Context(), more, cfg))(t)
}

func TestTheRecommendedModelJoinsViewsOfWordsInOrder(t *testing.T) {
	ids := testenv.Topics(6000)
	c := load(t, testenv.Spelled(ids), 5)
	for _, cfg := range []Config{{}, {MaxN: NoSubwords, Threads: 8}, {Window: 1, Dim: 7}} {
		cfg.Recipe, cfg.Epochs = Recommended, 5
		m := testenv.Must(Train(t.Context(), c, cfg))(t)
		if !isJoined(m) {
			t.Errorf("%+v has no order head", cfg)
		}
		checkTopics(t, m, testenv.Must(m.Words(150))(t)[3:]...)
	}
	for name, run := range map[string]struct {
		*corpus.Corpus
		Config
	}{
		"ids": {load(t, ids, 5), Config{}}, "no order": {c, Config{Window: train.WholeSentence}}, "no negatives": {c, Config{Objective: Hierarchical}},
	} {
		run.Recipe, run.Epochs, run.Dim = Recommended, 1, 8
		if isJoined(testenv.Must(Train(t.Context(), run.Corpus, run.Config))(t)) {
			t.Errorf("%s has an order head", name)
		}
	}
}

func TestAJoinedModelRepeatsAndResumes(t *testing.T) {
	c := load(t, testenv.Spelled(testenv.Topics(3000)), 5)
	cfg := Config{Recipe: Recommended, Dim: 8, Epochs: 2, Threads: 3}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	m := testenv.Must(Train(t.Context(), c, cfg))(t)
	runtime.GOMAXPROCS(3)
	if !bytes.Equal(fileOf(t, m), fileOf(t, testenv.Must(Train(t.Context(), c, cfg))(t))) {
		t.Error("the bytes depend on the cores")
	}
	for _, cfg.From = range []*embedding.Model{nil, m} {
		looptest.Resumes(t, func(ctx context.Context, control train.Control) (*embedding.Model, error) {
			cfg.Control = control
			return Train(ctx, c, cfg)
		})
	}
}

func TestACheckpointWithoutAnOrderHeadResumesWithoutOne(t *testing.T) {
	c := load(t, testenv.Spelled(testenv.Topics(3000)), 5)
	ctx, cancel := context.WithCancel(t.Context())
	cfg := Config{Recipe: Recommended, Dim: 8, Epochs: 2, Checkpoint: train.Checkpoint{Path: filepath.Join(t.TempDir(), "c"), Resume: true}}
	plain := cfg.or(cfg.fitted(c))
	plain.Recipe, plain.Progress = FastText, func(train.Progress) { cancel() }
	if _, err := Train(ctx, c, plain); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	if isJoined(testenv.Must(Train(t.Context(), c, cfg))(t)) {
		t.Error("the run began again")
	}
}

func TestAJoinedModelIsTheSameFromItsSmallFile(t *testing.T) {
	m := testenv.Must(Train(t.Context(), load(t, testenv.Spelled(testenv.Topics(3000)), 5), Config{Recipe: Recommended, Dim: 32, Epochs: 5}))(t)
	file := fileOf(t, m)
	opened := testenv.Must(embedding.Read(bytes.NewReader(file)))(t)
	for _, word := range []string{"tdwb", "tdwbz"} {
		if !slices.Equal(testenv.Must(m.Vector(word))(t), testenv.Must(opened.Vector(word))(t)) {
			t.Errorf("%s has another vector in the file", word)
		}
	}
	checkTopics(t, opened, "tdwbz")
	if !bytes.Equal(file, fileOf(t, opened)) || bytes.Count(file[:4096], []byte(`"I8"`)) != 3 {
		t.Error("the n-grams and both outputs must be int8, and stay so")
	}
}

func TestGoingOnFromAJoinedModel(t *testing.T) {
	text := testenv.Spelled(testenv.Topics(6000))
	base := testenv.Must(Train(t.Context(), load(t, text, 5), Config{Recipe: Recommended, Dim: 24, Epochs: 5}))(t)
	for _, freeze := range []bool{false, true} {
		m := goOn(t, base, strings.ReplaceAll(text[:len(text)/4], "tdwb ", "novel "), corpus.Config{}, Config{Recipe: Recommended, Epochs: 5, Freeze: freeze})
		vectors := func(word string) (_, _ []float32) {
			return testenv.Must(m.Vector(word))(t), testenv.Must(base.Vector(word))(t)
		}
		if !isJoined(m) || !slices.Equal(vectors("tdwb")) || slices.Equal(vectors("tdwc")) != freeze {
			t.Errorf("freeze %v: an absent word must stay, and a present one unless it is frozen must move", freeze)
		}
		if now, was := vectors("tdwc"); simd.PreciseDot(now, was) < 0.9*simd.Norm(now)*simd.Norm(was) {
			t.Errorf("freeze %v: an old word has moved far", freeze)
		}
		if near := testenv.Must(m.Similar(embedding.Like("novel"), embedding.Search{N: 1}))(t).Neighbors; !testenv.SameTopic("tdw", near[0].Word) {
			t.Errorf("freeze %v: the new word is near %v", freeze, near)
		}
	}
}

func TestCountsAddUpOverSeveralRuns(t *testing.T) {
	text := testenv.Spelled(testenv.Topics(3000))
	for _, reading := range []corpus.Config{{MinCount: 3}, {MinCount: 3, Phrases: 1}} {
		m := testenv.Must(Train(t.Context(), load(t, text, 5), Config{Recipe: Recommended, Dim: 8, Epochs: 2}))(t)
		for day, line := range []string{"tdwa novel tdwb", "tdwa novel tdwb", "tdwa tdwb", "tdwa novel tdwb"} {
			m = goOn(t, m, text[:2000]+"\n"+line, reading, Config{Recipe: Recommended, Epochs: 1})
			if known := slices.Contains(testenv.Must(m.Words(m.Len()))(t), "novel"); known != (day == 3) {
				t.Errorf("%+v: after day %d the word is known: %v", reading, day, known)
			}
		}
	}
}
