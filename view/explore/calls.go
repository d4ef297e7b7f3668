package explore

import (
	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/embedding"
)

// work is a call whose parameters have been read.
type work func() (any, error)

// calls is the API. Each has the parameter model besides those listed.
var calls = map[string]struct {
	parameters string
	parse      func(*request) work
}{
	"similar": {"word minus n top method", func(r *request) work {
		return r.search(wordloom.Query{Plus: r.words("word", 1), Minus: r.words("minus", 0)})
	}},
	"analogy": {"a b c n top method", func(r *request) work {
		return r.search(wordloom.Query{Minus: []string{r.word("a")}, Plus: []string{r.word("b"), r.word("c")}})
	}},
	"vector":     {"word", (*request).vectors},
	"word":       {"word", (*request).describe},
	"similarity": {"a b", (*request).similarity},
	"odd":        {"word", (*request).odd},
	"axis":       {"from to word", (*request).axis},
	"senses":     {"word sentence", (*request).senses},
	"complete":   {"prefix n", (*request).complete},
	"map/words":  {"", (*request).mapWords},
	"map":        {"method", (*request).mapPoints},
	"map.csv":    {"method", (*request).mapFile},
}

func wordsOf(texts []string) []wordloom.Key {
	keys := make([]wordloom.Key, len(texts))
	for i, text := range texts {
		keys[i] = wordloom.KeyOf(text)
	}
	return keys
}

func (s *server) list() any {
	type item struct {
		Name   string `json:"name"`
		Words  int    `json:"words"`
		Dim    int    `json:"dim"`
		Mapped int    `json:"mapped"`
		embedding.Training
	}
	var items []item
	for _, m := range s.models {
		items = append(items, item{m.name, m.Len(), m.Dim(), m.mapped, m.Embedding().Training()})
	}
	return items
}

func (r *request) search(q wordloom.Query) work {
	q.N = r.number("n", 10, maxNeighbors)
	q.Top = r.number("top", 0, 1<<30)
	q.Method = r.values.Get("method")
	return func() (any, error) { return r.searcher.search(r.ctx, q) }
}

func (r *request) vectors() work {
	words := r.words("word", 1)
	if len(words)*r.Dim() > 1<<22 {
		r.wrong("so many vectors of %d numbers are too large an answer; ask for fewer at a time", r.Dim())
	}
	return func() (_ any, err error) {
		vectors := make([]wordloom.Vector, len(words))
		for i, text := range words {
			if vectors[i], err = r.Vector(r.ctx, text); err != nil {
				return nil, err
			}
		}
		return vectors, nil
	}
}

func (r *request) describe() work {
	word := r.word("word")
	return func() (any, error) { return r.Lookup(r.ctx, word) }
}

func (r *request) similarity() work {
	a, b := r.word("a"), r.word("b")
	return func() (any, error) { return r.Similarity(r.ctx, a, b) }
}

func (r *request) odd() work {
	words := r.words("word", 3)
	return func() (any, error) { return r.Odd(r.ctx, words...) }
}

func (r *request) axis() work {
	from, to, words := r.word("from"), r.word("to"), r.words("word", 0)
	return func() (any, error) { return r.Axis(r.ctx, from, to, words...) }
}

func (r *request) complete() work {
	prefix, n := r.word("prefix"), r.number("n", 10, maxNeighbors)
	return func() (any, error) {
		c, err := r.completer()
		if err != nil {
			return nil, err
		}
		return wordsOf(c.complete(prefix, n)), nil
	}
}

// senses gives the typical words as keys, which the page can follow.
func (r *request) senses() work {
	type item struct {
		wordloom.Sense
		Words []wordloom.Key `json:"words"`
	}
	word, sentence := r.word("word"), r.values.Get("sentence")
	return func() (any, error) {
		senses, err := r.Senses(r.ctx, word, sentence)
		items := make([]item, len(senses))
		for k, s := range senses {
			items[k] = item{s, wordsOf(s.Words)}
		}
		return items, err
	}
}
