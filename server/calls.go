package server

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/wordloom/wordloom"
)

// calls lists what is under /api/. Each also takes the parameter model.
func calls() map[string]call {
	return map[string]call{
		"similar":    ranking("The nearest words", (*served).similar),
		"analogy":    ranking("a is to b as c is to what?", (*served).analogy),
		"recommend":  ranking("The likeliest items after a history", (*served).recommend),
		"vector":     each("The vectors of words or texts", (*served).vectors),
		"embed":      each("A vector for each text, or null if none of its words is known", (*served).embed),
		"search":     batched("The documents of an index that match a text", (*served).search),
		"predict":    each("A classifier's labels for a text", (*served).predict),
		"tokenize":   each("The tokens of a text", (*served).tokenize),
		"word":       each("A word's rank and count", (*served).lookup),
		"similarity": each("The cosine of two words or texts", (*served).similarity),
		"odd":        each("Words ranked by how little they belong", (*served).odd),
		"axis":       each("Words placed between two poles", (*served).axis),
		"bias":       each("An association test of word lists (WEAT)", (*served).bias),
		"senses":     each("The meanings of a word", (*served).senses),
		"contexts":   each("The strongest contexts in a sparse model", (*served).contexts),
		"next":       each("A language model's likeliest next words", (*served).next),
		"complete":   each("The words that start with a prefix", (*served).complete),
		"document":   each("The whole text of one of an index's documents", (*served).document),
		"changes":    each("Words ranked by their change of meaning since another model", (*served).changes),
		"map/change": each("The change of each of the map's words since another model", (*served).mapChange),
		"map/words":  each("The words of the map, and their clusters", (*served).mapWords),
		"map":        each("The places of the map's words", (*served).mapPoints),
		"map/column": each("One column of the labels of the map's words", (*served).mapColumn),
		"map/places": each("Which of the map's words are in a cluster or region, or meet conditions", (*served).mapSelection),
		"map.csv":    each("The map as a table", (*served).mapFile),
	}
}

func callNames() []string { return slices.Sorted(maps.Keys(calls())) }

// resultsSize returns the size of an answer of n words, which by default is 10.
func resultsSize(n int) int { return cmp.Or(n, 10) * resultSize }

// checkWords refuses too many terms in a query.
func checkWords(lists ...[]string) error {
	for _, words := range lists {
		if len(words) > maxWords {
			return tooLarge("a parameter has %d words, and the limit is %d", len(words), maxWords)
		}
	}
	return nil
}

type similarRequest struct {
	// Word is another name for Plus.
	Word []string `json:"word,omitzero"`
	wordloom.Query
}

func (r *similarRequest) size(*served) int { return resultsSize(r.N) }

func (r *similarRequest) check() error {
	if len(r.Word)+len(r.Plus)+len(r.Vector) == 0 {
		return badRequest("give the parameter word, or vector")
	}
	return checkWords(r.Word, r.Plus, r.Minus)
}

func (m *served) similar(ctx context.Context, requests []*similarRequest) []wordloom.Answer {
	queries := make([]wordloom.Query, len(requests))
	for i, r := range requests {
		queries[i] = r.Query
		queries[i].Plus = slices.Concat(r.Word, r.Plus)
	}
	return m.searcher.search(ctx, queries)
}

type analogyRequest struct {
	A string `json:"a"`
	B string `json:"b"`
	C string `json:"c"`
	wordloom.Query
}

func (r *analogyRequest) size(*served) int { return resultsSize(r.N) }

func (r *analogyRequest) check() error {
	return checkWords(r.Plus, r.Minus)
}

func (m *served) analogy(ctx context.Context, requests []*analogyRequest) []wordloom.Answer {
	queries := make([]wordloom.Query, len(requests))
	for i, r := range requests {
		queries[i] = r.Query
		queries[i].Plus = slices.Concat(r.Plus, []string{r.B, r.C})
		queries[i].Minus = slices.Concat(r.Minus, []string{r.A})
	}
	return m.searcher.search(ctx, queries)
}

type recommendRequest struct{ wordloom.History }

func (r *recommendRequest) size(*served) int { return resultsSize(r.N) }

func (m *served) recommend(ctx context.Context, requests []*recommendRequest) []wordloom.Answer {
	histories := make([]wordloom.History, len(requests))
	for i, r := range requests {
		histories[i] = r.History
	}
	return together(ctx, m.RecommendBatch, histories)
}

type wordRequest struct {
	Word string `json:"word"`
}

// lookedUp also says in words how the word was understood.
type lookedUp struct {
	wordloom.Entry
	Notes []string `json:"notes,omitempty"`
}

func (m *served) lookup(ctx context.Context, r *wordRequest) (lookedUp, error) {
	entry, err := m.Lookup(ctx, r.Word)
	return lookedUp{entry, entry.Notes()}, err
}

type oddRequest struct {
	Word []string `json:"word"`
}

func (r *oddRequest) size(*served) int { return resultsSize(len(r.Word)) }

func (r *oddRequest) check() error {
	return checkWords(r.Word)
}

func (m *served) odd(ctx context.Context, r *oddRequest) ([]wordloom.Neighbor, error) {
	return m.Odd(ctx, r.Word...)
}

type sensesRequest struct {
	Word     string `json:"word"`
	Sentence string `json:"sentence,omitzero"`
}

// sense gives the typical words as keys, which a page can follow.
type sense struct {
	wordloom.Sense
	Words []wordloom.Key `json:"words"`
}

func (m *served) senses(ctx context.Context, r *sensesRequest) ([]sense, error) {
	found, err := m.Senses(ctx, r.Word, r.Sentence)
	senses := make([]sense, len(found))
	for k, s := range found {
		senses[k] = sense{s, wordsOf(m.Model, s.Words)}
	}
	return senses, err
}

func wordsOf(m *wordloom.Model, texts []string) []wordloom.Key {
	keys := make([]wordloom.Key, len(texts))
	for i, text := range texts {
		keys[i] = m.Key(text)
	}
	return keys
}

// count is the parameter for how many results to give.
type count struct {
	N int `json:"n,omitzero"`
}

func (c *count) size(*served) int { return resultsSize(c.N) }

type contextsRequest struct {
	Word []string `json:"word"`
	count
}

func (m *served) contexts(ctx context.Context, r *contextsRequest) ([]wordloom.Neighbor, error) {
	return m.Contexts(ctx, cmp.Or(r.N, 10), r.Word...)
}

type nextRequest struct {
	Text string `json:"text,omitzero"`
	count
}

func (m *served) next(ctx context.Context, r *nextRequest) ([]wordloom.Neighbor, error) {
	return m.Next(ctx, r.Text, cmp.Or(r.N, 10))
}

type completeRequest struct {
	Prefix string `json:"prefix"`
	count
}

func (m *served) complete(_ context.Context, r *completeRequest) ([]wordloom.Key, error) {
	c, err := m.completer()
	if err != nil {
		return nil, err
	}
	return wordsOf(m.Model, c.complete(r.Prefix, cmp.Or(r.N, 10))), nil
}
