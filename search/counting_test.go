package search

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/vocab"
)

func TestPostingsOnAnyCoresAreThoseOfAPlainCount(t *testing.T) {
	r, choices := rand.New(rand.NewPCG(1, 2)), strings.Fields("the of Running runs runner café 42 x86 검색 검색기 東京 cat cats .")
	var (
		texts = make([]string, 300)
		terms vocab.Vocabulary
		docs  = map[int][]uint32{}
	)
	for doc := range texts {
		for range r.IntN(9) {
			texts[doc] += choices[r.IntN(min(len(choices), 1+doc/15))] + " "
		}
		for word := range words(texts[doc]) {
			for _, term := range termsOf(word) {
				id := terms.Add(term, 1)
				docs[id] = slices.Compact(append(docs[id], uint32(doc)))
			}
		}
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 5} {
		runtime.GOMAXPROCS(cores)
		var c termCounts
		c.add(texts[:100])
		c.add(texts[100:200])
		c.forgetWords()
		c.add(texts[200:])
		p := testenv.Must(c.postings())(t)
		if string(p.terms.Text) != string(terms.Text) || !slices.Equal(p.terms.Counts, terms.Counts) {
			t.Fatalf("%d cores count %q as %v, want %q as %v", cores, p.terms.Text, p.terms.Counts, terms.Text, terms.Counts)
		}
		for id, want := range docs {
			if got := p.docs[p.starts[id]:p.starts[id+1]]; !slices.Equal(got, want) {
				t.Errorf("%d cores find %q in %v, want %v", cores, terms.Word(id), got, want)
			}
		}
	}
}
