package wordloom_test

import (
	"strings"
	"testing"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/eval"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/text/events"
	"github.com/wordloom/wordloom/text/source"
	"github.com/wordloom/wordloom/text/tokenize"
	"github.com/wordloom/wordloom/thesaurus"
	"github.com/wordloom/wordloom/train"
	"github.com/wordloom/wordloom/train/count"
	"github.com/wordloom/wordloom/train/glove"
	"github.com/wordloom/wordloom/train/lm"
	"github.com/wordloom/wordloom/train/word2vec"
)

// These tests hold the quality that the docs claim, on public data.

func loadShared(t *testing.T, name string) *corpus.Corpus { return loadWith(t, name, corpus.Config{}) }

func loadWith(t *testing.T, name string, cfg corpus.Config) *corpus.Corpus {
	if testing.Short() {
		t.Skip("trains on millions of words")
	}
	c := testenv.Must(corpus.Load(t.Context(), []string{testenv.Shared(t, "data/corpora/"+name)}, cfg))(t)
	t.Cleanup(func() { testenv.Check(t, c.Close()) })
	return c
}

func meanScore(t *testing.T, m *embedding.Model, names ...string) (mean float64) {
	for _, name := range names {
		sets, _, err := eval.Read(t.Context(), []string{testenv.Shared(t, "data/eval/"+name)}, source.Options{})
		testenv.Check(t, err)
		mean += 100 * *testenv.Must(eval.Run(t.Context(), []*embedding.Model{m}, sets, eval.Options{}))(t)[0].Value / float64(len(names))
	}
	return mean
}

var englishSets = []string{"en/google-analogy.txt", "en/msr-analogy.txt", "en/wordsim353.csv", "en/simlex999.txt", "en/men.txt", "en/rare-words.txt"}

func TestEnglishQuality(t *testing.T) {
	c := loadShared(t, "en-wiki-17M.txt.xz")
	for kind, least := range map[word2vec.Kind]float64{word2vec.SkipGram: 45, word2vec.CBOW: 41} {
		m := testenv.Must(word2vec.Train(t.Context(), c, word2vec.Config{Kind: kind, Threads: 2}))(t)
		if got := meanScore(t, m, englishSets...); got < least || m.Len() != 68046 {
			t.Errorf("%s scores %.1f with %d words", kind, got, m.Len())
		}
		if kind == word2vec.SkipGram {
			t.Run("retrofit", func(t *testing.T) { checkRetrofit(t, m) })
		}
	}
	reduced := testenv.Must(count.SVD(t.Context(), testenv.Must(count.Contexts(t.Context(), c, count.ForSVD))(t), count.SVDConfig{}))(t)
	fitted := testenv.Must(glove.Train(t.Context(), testenv.Must(count.Contexts(t.Context(), c, glove.Counting))(t), glove.Config{}))(t)
	if svd, glove := meanScore(t, reduced, englishSets...), meanScore(t, fitted, englishSets...); svd < 45 || glove < 42 {
		t.Errorf("svd scores %.1f, and glove %.1f", svd, glove)
	}
}

func checkRetrofit(t *testing.T, m *embedding.Model) {
	wordnet, err := thesaurus.Open("")
	if err != nil {
		testenv.Missing(t, "WordNet's files")
	}
	fitted, _, err := thesaurus.Retrofit(t.Context(), m, wordnet, thesaurus.DefaultStrength)
	testenv.Check(t, err)
	gain := func(sets ...string) float64 { return meanScore(t, fitted, sets...) - meanScore(t, m, sets...) }
	if simLex, mean := gain("en/simlex999.txt"), gain(englishSets...); simLex < 5 || mean < 0 {
		t.Errorf("SimLex gains %.1f, and the mean %.1f", simLex, mean)
	}
}

func TestRecommendedOnAMillionWords(t *testing.T) {
	whole := loadShared(t, "en-wiki-17M.txt.xz")
	var text [2]strings.Builder // a million words, and 100,000 more
	ids := make([]uint32, 1_100_000)
	testenv.Check(t, whole.ReadAt(ids, 0))
	for i, id := range ids {
		if part := &text[i/1_000_000]; corpus.IsBreak(id) {
			part.WriteString("\n")
		} else if id != corpus.Rare {
			part.WriteString(whole.Vocab.Word(int(id)) + " ")
		}
	}
	var m *embedding.Model
	for i := range text { // going on must not undo what was learned
		reading := corpus.Config{FitMinCount: true}
		if m != nil {
			testenv.Check(t, train.Continuing(m, &reading))
		}
		c := testenv.Must(corpus.Read(t.Context(), strings.NewReader(text[i].String()), reading))(t)
		defer c.Close()
		m = testenv.Must(word2vec.Train(t.Context(), c, word2vec.Config{Recipe: word2vec.Recommended, Threads: 2, From: m}))(t)
		if got := meanScore(t, m, englishSets...); got < 48 {
			t.Errorf("run %d scores %.1f", i+1, got)
		}
	}
}

func TestPerplexityOnThePennTreebank(t *testing.T) {
	cfg := corpus.Config{Tokenizer: tokenize.Tokenizer{Kind: tokenize.Space}, MinCount: 1}
	m := testenv.Must(lm.Train(t.Context(), loadWith(t, "ptb/train.txt.gz", cfg), lm.Config{Kind: lm.RNNLM, Dim: 128, Epochs: 3}))(t)
	got := testenv.Must(testenv.Must(lm.NewPredictor(m, 0))(t).Perplexity(t.Context(), loadWith(t, "ptb/test.txt.gz", cfg)))(t)
	if got.Value > 155 || got.Tokens != 82430 {
		t.Errorf("got %+v", got)
	}
}

func TestKoreanQuality(t *testing.T) {
	m := testenv.Must(word2vec.Train(t.Context(), loadShared(t, "ko-wiki-10M.txt.xz"), word2vec.Config{Threads: 2}))(t)
	if similarity, stems := meanScore(t, m, "ko/wordsim353.csv"), meanScore(t, m, "ko/noun-stems.tsv"); similarity < 50 || stems < 88 {
		t.Errorf("WS353 is %.1f, and %.1f%% of the stems are right", similarity, stems)
	}
}

func TestItemsBeatPopularity(t *testing.T) {
	path := testenv.Shared(t, "data/corpora/movielens-ratings.csv.gz")
	log := testenv.Must(events.Load(t.Context(), []string{path}, events.Config{Item: "movieId", GroupBy: "userId", OrderBy: "timestamp"}))(t)
	c := testenv.Must(corpus.FromSentences(t.Context(), log.HeldOut(), corpus.Config{Items: true}))(t)
	defer c.Close()
	m := testenv.Must(word2vec.Train(t.Context(), c, word2vec.Config{Threads: 2}))(t)
	const gensim = 0.067
	if h := testenv.Must(eval.NextItem(t.Context(), m, log.Sequences(), 10))(t); h.Sequences != 671 || h.Model <= max(gensim, h.Popular) {
		t.Errorf("got %+v", h)
	}
}
