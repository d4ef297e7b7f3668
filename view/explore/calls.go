package explore

import (
	"cmp"
	"slices"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/display"
)

// work is a call whose parameters have been read.
type work func() (any, error)

// calls is the API. Each has the parameter model besides those listed.
var calls = map[string]struct {
	parameters string
	parse      func(*request) work
}{
	"similar": {"word minus n top method", func(r *request) work {
		return r.search(embedding.Query{Plus: r.words("word", 1), Minus: r.words("minus", 0)})
	}},
	"analogy": {"a b c n top method", func(r *request) work {
		return r.search(embedding.Analogy(r.word("a"), r.word("b"), r.word("c")))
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

// word also has a label if it cannot be shown as it is.
type word struct {
	display.Word
	Label string `json:"label,omitempty"`
}

func wordOf(text string) word {
	w := word{Word: display.NewWord(text)}
	if label := display.Printable(text); label != text {
		w.Label = label
	}
	return w
}

func wordsOf(texts []string) []word {
	words := make([]word, len(texts))
	for i, text := range texts {
		words[i] = wordOf(text)
	}
	return words
}

type scored struct {
	word
	Score float32 `json:"score"`
	display.Understood
}

func scoredOf(a embedding.Answer) []scored {
	list, how := make([]scored, len(a.Neighbors)), display.Explain(a.Terms...)
	for i, n := range a.Neighbors {
		list[i] = scored{wordOf(n.Word), n.Score, how}
	}
	return list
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
		items = append(items, item{m.Name, m.Len(), m.Dim(), m.mapped, m.Training()})
	}
	return items
}

func (r *request) search(q embedding.Query) work {
	how := method{r.number("n", 10, maxNeighbors), r.number("top", 0, 1<<30), embedding.Method(r.values.Get("method"))}
	return func() (any, error) {
		answer, err := r.searcher.search(r.ctx, q, how)
		return scoredOf(answer), err
	}
}

func (r *request) vectors() work {
	type item struct {
		word
		Vector []float32 `json:"vector"`
		display.Understood
	}
	words := r.words("word", 1)
	if len(words)*r.Dim() > 1<<22 {
		r.wrong("so many vectors of %d numbers are too large an answer; ask for fewer at a time", r.Dim())
	}
	return func() (any, error) {
		var items []item
		for _, text := range words {
			t, err := r.Embed(text)
			if err != nil {
				return nil, err
			}
			items = append(items, item{wordOf(text), t.Vector, display.Explain(t)})
		}
		return items, nil
	}
}

func (r *request) describe() work {
	var item struct {
		word
		Rank  int    `json:"rank,omitempty"`
		Count uint64 `json:"count,omitempty"`
		display.Understood
	}
	text := r.word("word")
	return func() (any, error) {
		t, err := r.Lookup(text)
		if err != nil {
			return nil, err
		}
		if item.word, item.Understood = wordOf(text), display.Explain(t); len(t.Parts) > 1 || len(t.Built) > 0 {
			return item, nil
		}
		err = r.View(func(d *embedding.Data) error {
			id, _ := d.Vocab.ID(t.Parts[0])
			item.word, item.Rank, item.Count = wordOf(t.Parts[0]), id+1, d.Vocab.Counts[id]
			return nil
		})
		return item, err
	}
}

func (r *request) similarity() work {
	a, b := r.word("a"), r.word("b")
	return func() (any, error) {
		x, err := r.Embed(a)
		y, otherErr := r.Embed(b)
		if err = cmp.Or(err, otherErr); err != nil {
			return nil, err
		}
		return struct {
			Score float64 `json:"score"`
			display.Understood
		}{embedding.Cosine(x.Vector, y.Vector), display.Explain(x, y)}, nil
	}
}

func (r *request) odd() work {
	words := r.words("word", 3)
	return func() (any, error) {
		answer, err := r.Odd(words...)
		return scoredOf(answer), err
	}
}

// axis places the given words, or else frequent ones that are near both ends.
func (r *request) axis() work {
	from, to, words := r.word("from"), r.word("to"), r.words("word", 0)
	return func() (any, error) {
		if len(words) == 0 {
			near, err := r.searcher.search(r.ctx, embedding.Like(from, to), method{n: 24, top: 20_000})
			if err != nil {
				return nil, err
			}
			for _, n := range near.Neighbors {
				words = append(words, n.Word)
			}
		}
		answer, err := r.Axis(from, to, slices.Concat([]string{from, to}, words)...)
		return scoredOf(answer), err
	}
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

func (r *request) senses() work {
	type item struct {
		Share  float32 `json:"share"`
		Words  []word  `json:"words"`
		Chosen bool    `json:"chosen,omitempty"`
	}
	text, sentence := r.word("word"), r.values.Get("sentence")
	return func() (any, error) {
		finder, err := r.finder()
		if err != nil {
			return nil, err
		}
		w, err := finder.Of(text)
		chosen := -1
		if err == nil && sentence != "" {
			chosen, _, err = w.Pick(sentence)
		}
		if err != nil {
			return nil, err
		}
		items := make([]item, len(w.Senses))
		for k, s := range w.Senses {
			items[k] = item{s.Share, wordsOf(s.Words), k == chosen}
		}
		return items, nil
	}
}
