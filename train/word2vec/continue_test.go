package word2vec

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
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

func TestResumingGivesTheSameBytes(t *testing.T) {
	c := load(t, testenv.Topics(8000), 5)
	base := testenv.Must(Train(t.Context(), c, Config{Dim: 8, Kind: CBOW}))(t)
	for _, cfg := range []Config{{}, {Recipe: FastText, Kind: CBOW}, {Objective: Hierarchical}, {Recipe: Recommended}, {From: base, Kind: SkipGram}} {
		cfg.Dim, cfg.Threads, cfg.Epochs = 8, 3, 3
		looptest.Resumes(t, func(ctx context.Context, control train.Control) (*embedding.Model, error) {
			cfg.Control = control
			return Train(ctx, c, cfg)
		})
	}
}

func TestResumingNoticesAChangeToAnyPartOfTheBase(t *testing.T) {
	c := load(t, testenv.Topics(3000), 5)
	for name, change := range map[string]func(*embedding.Data){
		"vectors": func(d *embedding.Data) { d.Vectors[0]++ }, "outputs": func(d *embedding.Data) { d.Outputs()[0]++ },
		"counts": func(d *embedding.Data) { d.Vocab = d.Vocab.Clone(); d.Vocab.Counts[0]++ }, "n-grams": func(d *embedding.Data) { d.Subwords.Vectors[0]++ },
	} {
		ctx, cancel := context.WithCancel(t.Context())
		cfg := Config{Recipe: FastText, Dim: 4, Epochs: 1}
		cfg.From = testenv.Must(Train(ctx, c, cfg))(t)
		cfg.Control = train.Control{Progress: func(train.Progress) { cancel() }, Checkpoint: train.Checkpoint{Path: filepath.Join(t.TempDir(), "c"), Resume: true}}
		_, stopped := Train(ctx, c, cfg)
		testenv.Check(t, cfg.From.View(func(d *embedding.Data) error { change(d); return nil }))
		if _, err := Train(t.Context(), c, cfg); !errors.Is(stopped, context.Canceled) || !strings.Contains(fmt.Sprint(err), "`from`") {
			t.Errorf("other %s: got %v, and then %v", name, stopped, err)
		}
	}
}

func TestResumingNoticesChanges(t *testing.T) {
	text := testenv.Topics(3000)
	ctx, cancel := context.WithCancel(t.Context())
	control := train.Control{Progress: func(train.Progress) { cancel() }, Checkpoint: train.Checkpoint{Path: filepath.Join(t.TempDir(), "c"), Resume: true}}
	if _, err := Train(ctx, load(t, text, 5), Config{Control: control}); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	first, rest, _ := strings.Cut(text, "\n")
	for want, run := range map[string]struct {
		text string
		cfg  Config
	}{
		"the corpus has changed":      {rest + first, Config{}},
		"`window` was 5 and is now 2": {text, Config{Window: 2}},
		"it is of skipgram, not cbow": {text, Config{Kind: CBOW}},
	} {
		run.cfg.Control = control
		if _, err := Train(t.Context(), load(t, run.text, 5), run.cfg); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// foreign returns a model as another tool would have it: tiny vectors, and nothing else.
func foreign(t *testing.T, m *embedding.Model) (bare *embedding.Model) {
	testenv.Check(t, m.View(func(d *embedding.Data) (err error) {
		vectors := make([]float32, len(d.Vectors))
		simd.Mix(vectors, d.Vectors, 0, 0.01)
		bare, err = embedding.New(embedding.Data{Vocab: d.Vocab, Dim: d.Dim, Vectors: vectors})
		return err
	}))
	return bare
}

func TestGoingOnKeepsOldWordsAndPlacesNewOnes(t *testing.T) {
	text := testenv.Topics(20_000)
	c := load(t, text, 5)
	plain, spelled := testenv.Must(Train(t.Context(), c, Config{Dim: 24}))(t), testenv.Must(Train(t.Context(), c, Config{Dim: 24, Recipe: FastText}))(t)
	polished := testenv.Must(Train(t.Context(), c, Config{Dim: 24, Recipe: Recommended, Epochs: 5}))(t)
	for name, cfg := range map[string]Config{
		"polished": {From: polished}, "ours": {From: plain}, "n-grams": {From: spelled}, "foreign": {From: foreign(t, plain)},
		"foreign, adding n-grams": {From: foreign(t, plain), Recipe: FastText}, "cbow": {From: plain, Kind: CBOW},
	} {
		reading := corpus.Config{}
		testenv.Check(t, train.Continuing(cfg.From, &reading))
		more := testenv.Must(corpus.Read(t.Context(), strings.NewReader(strings.ReplaceAll(text, "t3w1 ", "novel ")), reading))(t)
		defer more.Close()
		for _, cfg.Freeze = range []bool{false, true} {
			m := testenv.Must(Train(t.Context(), more, cfg))(t)
			same := func(word string) bool {
				return slices.Equal(testenv.Must(m.Vector(word))(t), testenv.Must(cfg.From.Vector(word))(t))
			}
			if m.Len() != plain.Len()+1 || !same("t3w1") || same("t3w2") != cfg.Freeze {
				t.Errorf("%s, freeze %v: %d words; the absent word is kept: %v; a present one: %v", name, cfg.Freeze, m.Len(), same("t3w1"), same("t3w2"))
			}
			if cfg.From == spelled && cfg.Freeze && !same("t3w1t") {
				t.Error("freezing changed the vector of an unknown word")
			}
			for _, word := range []string{"novel", "t3w1"} {
				if near := testenv.Must(m.Similar(embedding.Like(word), embedding.Search{N: 2}))(t).Neighbors; !testenv.SameTopic("t3w", near[0].Word) && !testenv.SameTopic("t3w", near[1].Word) {
					t.Errorf("%s, freeze %v: %s is near %v", name, cfg.Freeze, word, near)
				}
			}
		}
	}
	m := plain
	for _, cfg := range []Config{{Window: 2, Freeze: true}, {}} {
		cfg.From, cfg.Epochs = m, 1
		if m = testenv.Must(Train(t.Context(), c, cfg))(t); string(m.Training().Options["window"]) != "2" {
			t.Errorf("the options are %s", m.Training().Options)
		}
	}
	if _, err := Train(t.Context(), c, Config{From: plain, Dim: 25}); err == nil || !strings.Contains(err.Error(), "must be 24") {
		t.Errorf("another dimension gave %v", err)
	}
}
