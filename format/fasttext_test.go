package format

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/text/tokenize"
	"github.com/wordloom/wordloom/train/word2vec"
)

// agree checks that m gives every word of want its vector, as far as five digits go.
func agree(t *testing.T, m, want *embedding.Model) {
	t.Helper()
	words, vectors := content(t, want)
	for i, word := range words {
		for k, x := range testenv.Must(m.Vector(word))(t) {
			if y := vectors[i*m.Dim()+k]; math.Abs(float64(x-y)) > 1e-4*max(0.1, math.Abs(float64(y))) {
				t.Fatalf("%q has %v at %d, want %v", word, x, k, y)
			}
		}
	}
}

// askFastText returns the vectors that the fasttext program gives some words.
func askFastText(t *testing.T, path, words string) *embedding.Model {
	testenv.Need(t, "fasttext")
	out := testenv.Run(t, "sh", "-c", `echo "$2" | fasttext print-word-vectors "$1"`, "sh", path, words)
	return testenv.Must(Read(t.Context(), strings.NewReader(out)))(t).Model
}

func TestEveryGenerationOfFastText(t *testing.T) {
	open := func(name string) *embedding.Model {
		return testenv.Must(Open(t.Context(), testenv.Shared(t, "data/vector-files/"+name)))(t).Model
	}
	for _, name := range []string{"lee_fasttext", "crime-and-punishment", "pang_lee_polarity_fasttext", "toy-model"} {
		agree(t, open(name+".bin"), open(name+".vec"))
	}
	for name, words := range map[string]string{"lid.176.ftz": "</s> in und", "crime-and-punishment.bin": "хозяйка landlady landladies", "lee_fasttext_new.bin": "the Governmental Government Australia australia Night"} {
		agree(t, open(name), askFastText(t, testenv.Shared(t, "data/vector-files/"+name), words))
	}
}

func smallFastText(t testing.TB, jamo bool) *embedding.Model {
	text := strings.NewReader(strings.Repeat("사과를 먹는 학생 café running </s> 학교에서 runner\n", 50))
	c := testenv.Must(corpus.Read(t.Context(), text, corpus.Config{Tokenizer: tokenize.Tokenizer{Kind: tokenize.Space}}))(t)
	defer c.Close()
	cfg := word2vec.Config{Recipe: word2vec.FastText, Dim: 4, MinN: 1, MaxN: 4, Buckets: 300, Jamo: jamo}
	return testenv.Must(word2vec.Train(t.Context(), c, cfg))(t)
}

func fastTextFile(t testing.TB, m *embedding.Model) (path string, data []byte) {
	path = filepath.Join(t.TempDir(), "m.bin")
	testenv.Check(t, Save(t.Context(), m, path, Options{Format: FastText}))
	return path, testenv.Must(os.ReadFile(path))(t)
}

func TestFastTextLoadsWhatIsWritten(t *testing.T) {
	m := smallFastText(t, false)
	path, data := fastTextFile(t, m)
	back := testenv.Must(Read(t.Context(), bytes.NewReader(data)))(t).Model
	agree(t, back, m)
	for end := 56; end < len(data); end += 37 {
		if _, err := Read(t.Context(), bytes.NewReader(data[:end])); err == nil || !strings.Contains(err.Error(), "ends within") {
			t.Fatalf("the first %d bytes gave %v", end, err)
		}
	}
	if err := Save(t.Context(), smallFastText(t, true), path, Options{Format: FastText}); err == nil || !strings.Contains(err.Error(), "jamo") {
		t.Errorf("jamo gave %v", err)
	}
	theirs := askFastText(t, path, "학생 사과를 café </s> 사과는 학교 runs cafés")
	agree(t, m, theirs)
	agree(t, back, theirs)
}

func FuzzFastText(f *testing.F) {
	_, data := fastTextFile(f, smallFastText(f, false))
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		defer testenv.Frugal(t)()
		if m, err := Read(t.Context(), bytes.NewReader(data)); err == nil {
			_, _ = m.Vector("runs")
			content(t, m.Model)
		}
	})
}
