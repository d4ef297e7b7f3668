package search

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/vocab"
)

// indexOf indexes texts under their numbers, with vectors in which car and automobile are alike.
func indexOf(t testing.TB, texts ...string) (*embedding.Model, *Searcher) {
	words := testenv.Must(embedding.New(embedding.Data{
		Vocab: vocab.Of("car", "automobile", "bread"), Dim: 2, Vectors: []float32{1, 0, 1, 0.1, 0, 1},
	}))(t)
	var d Documents
	for i, text := range texts {
		testenv.Check(t, d.Add(fmt.Sprint(i), text))
	}
	m, _, err := d.Build(t.Context(), words, func(float64) {})
	testenv.Check(t, err)
	return m, testenv.Must(New(m))(t)
}

func find(t testing.TB, s *Searcher, text string, n int) []Hit {
	return testenv.Must(s.Search(t.Context(), []string{text}, n, false))(t)[0]
}

func TestEachQueryFindsItsDocument(t *testing.T) {
	_, s := indexOf(t, "", "Fresh bread", "A red car", "Connecting the cables", "See https://example.org/x200-manual", "Café Zürich",
		"서울에서 열린 회의", "東京タワーに行った", "To be or not to be", "ผมชอบกินข้าวผัด", "nice 🎉", "물을 마신다")
	for query, want := range map[string]string{
		"automobile": "2", "how is a cable connected": "3", "X200": "4", "cafe zurich": "5", "서울의 회의는": "6", "\u1109\u1165\u110b\u116e\u11af": "6",
		"東京": "7", "not to be": "8", "ข้าว": "9", "🎉": "10", "물": "11", "ＢＲＥＡＤ": "1",
	} {
		if hits := find(t, s, query, 3); len(hits) == 0 || hits[0].ID != want {
			t.Errorf("%q finds %v, want %s first", query, hits, want)
		}
	}
	for _, query := range []string{"", "?!", "zebra"} {
		if hits := find(t, s, query, 3); len(hits) > 0 {
			t.Errorf("%q finds %v", query, hits)
		}
	}
}

// randomTexts returns texts of the words n0 to n59, each of which is one term that counts twice.
func randomTexts(n int) (texts []string) {
	r := rand.New(rand.NewPCG(1, 2))
	for range n {
		text := []string{"car", "bread", "automobile"}[r.IntN(3)]
		for range 1 + r.IntN(12) {
			text += fmt.Sprint(" n", r.IntN(1+r.IntN(60)))
		}
		texts = append(texts, text)
	}
	return texts
}

func TestBM25FollowsItsFormula(t *testing.T) {
	texts := randomTexts(2*blockDocuments + 5)
	_, s := indexOf(t, texts...)
	count := func(text, word string) float64 { return float64(2 * strings.Count(text+" ", word+" ")) }
	length := func(text string) float64 { return float64(2 * len(strings.Fields(text))) }
	n, want := float64(len(texts)), make([]float64, len(texts))
	for _, word := range []string{"n3", "n50"} {
		var df, cf, meanLength float64
		for _, text := range texts {
			df += min(1, count(text, word))
			cf += count(text, word)
			meanLength += length(text) / n
		}
		weight := 2 * math.Log(1+(n-df+0.5)/(df+0.5)) * math.Sqrt((cf+1)/(df+1))
		for doc, text := range texts {
			tf := count(text, word)
			want[doc] += weight * tf / (tf + 1.2*(0.25+0.75*length(text)/meanLength))
		}
	}
	terms, ranked := s.postings.weigh("n3 n50"), slices.Sorted(slices.Values(want))
	best := s.postings.best(terms, 50)
	for rank, item := range best {
		got := float64(item.Score)
		if math.Abs(got/want[item.ID]-1) > 0.005 || math.Abs(got/ranked[len(ranked)-1-rank]-1) > 0.005 || bm25(terms, item.ID) != item.Score {
			t.Errorf("rank %d: document %d scores %v, want %v", rank, item.ID, got, want[item.ID])
		}
	}
	if len(best) != 50 {
		t.Errorf("found %d", len(best))
	}
}

func TestHitsAreTheSameHoweverTheyAreAsked(t *testing.T) {
	texts := randomTexts(400)
	m, s := indexOf(t, texts...)
	var file bytes.Buffer
	testenv.Check(t, m.Write(&file))
	opened := testenv.Must(embedding.Read(&file))(t)
	batch := testenv.Must(testenv.Must(New(opened))(t).Search(t.Context(), texts[:40], 50, false))(t)
	for i, hits := range batch {
		if alone := find(t, s, texts[i], 5); !reflect.DeepEqual(alone, hits[:5]) {
			t.Errorf("%q finds %v alone, and %v in a batch from the file", texts[i], alone, hits[:5])
		}
	}
	testenv.Check(t, opened.Close())
	if _, err := New(opened); !errors.Is(err, embedding.ErrClosed) {
		t.Errorf("got %v", err)
	}
}

func TestTheMatchingSentenceIsShown(t *testing.T) {
	filler := strings.Repeat("Nothing happened on that day. ", 500)
	_, s := indexOf(t, filler+"Then a comet\nappeared. "+filler, "bread")
	if got := find(t, s, "comets", 1)[0].Text; !strings.HasPrefix(got, "… Then a comet appeared. Nothing") || !strings.HasSuffix(got, "day. …") || len(got) > 200 {
		t.Errorf("got %q", got)
	}
}

func TestIndexedSentencesGiveWhatReadingThemDoes(t *testing.T) {
	var texts []string
	for some := range slices.Chunk(randomTexts(3000), 400) {
		texts = append(texts, strings.Join(some, ". "), some[0])
	}
	m, indexed := indexOf(t, texts...)
	reading := testenv.Must(New(m))(t)
	reading.sentences = sentenceIndex{}
	for _, query := range append(randomTexts(30), "automobile", "n59 n58") {
		if got, want := find(t, indexed, query, 20), find(t, reading, query, 20); !reflect.DeepEqual(got, want) || len(indexed.sentences.places) != 3000 {
			t.Fatalf("%q finds %v, want %v", query, got, want)
		}
	}
}

func FuzzSearch(f *testing.F) {
	f.Add("A car. 서울\xff ー\u0301 ™", "\u0301car ﷺ ㈜")
	f.Add(strings.Repeat("é", 1000), "e")
	f.Add(strings.Repeat("A car. ", 400), "car")
	f.Fuzz(func(t *testing.T, text, query string) {
		_, s := indexOf(t, text, "bread")
		for _, hit := range find(t, s, query, 2) {
			if !(hit.Score > 0 && hit.Score <= 1) || utf8.RuneCountInString(hit.Text) > longestSentence+shortSnippet+4 {
				t.Errorf("got %v", hit)
			}
		}
	})
}
