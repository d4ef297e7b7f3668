package wordloom

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/text/source"
)

// Among is a list of words to keep to: Words, and those in File, one a line. An
// empty list lets no word through. Its first use with a model prepares it, so
// share one among queries, and do not change it.
type Among struct {
	Words []string `json:"words,omitzero"`
	File  string   `json:"file,omitzero"`

	mu       sync.Mutex
	model    *Model // with nouns, what prepared is for
	nouns    bool
	prepared *embedding.Filter
}

func (a *Among) files() []string {
	if a == nil {
		return nil
	}
	return []string{a.File}
}

// filter returns the words that are among a list and, if asked, nouns. It is nil for all words.
func (m *Model) filter(ctx context.Context, among *Among, nouns bool) (*embedding.Filter, error) {
	switch {
	case among == nil && !nouns:
		return nil, nil
	case among == nil:
		return m.nouns.get(func() (*embedding.Filter, error) {
			words, err := m.vectors.Words(m.Len())
			if err != nil {
				return nil, err
			}
			return m.nounsOf(words)
		})
	}
	among.mu.Lock()
	defer among.mu.Unlock()
	if among.model == m && among.nouns == nouns {
		return among.prepared, nil
	}
	f, err := among.prepare(ctx, m)
	if err == nil && nouns {
		f, err = m.nounsOf(f.Words())
	}
	if err != nil {
		return nil, err
	}
	among.model, among.nouns, among.prepared = m, nouns, f
	return f, nil
}

func (a *Among) prepare(ctx context.Context, m *Model) (*embedding.Filter, error) {
	words, name := a.Words, "`among`"
	if a.File != "" {
		listed, notes, err := source.ReadList(ctx, a.File, source.Options{})
		if err != nil {
			return nil, err
		}
		noteAll(ctx, notes)
		words, name = slices.Concat(words, listed), a.File
	}
	f, err := m.vectors.Filter(words)
	if err != nil {
		return nil, err
	}
	switch unknown := f.Unknown(); {
	case a.File != "" && len(f.Words()) == 0:
		return nil, fmt.Errorf("%s: none of its words is in %s; list one word a line", a.File, Names(m)[0])
	case len(unknown) > 0:
		notef(ctx, "%s: not in the model: %s", name, abridge(unknown))
	}
	return f, nil
}

func (m *Model) nounsOf(words []string) (*embedding.Filter, error) {
	tokenizer, err := m.vectors.Tokenizer()
	if err != nil {
		return nil, err
	}
	nouns := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !tokenizer.IsNoun(word) })
	if len(nouns) == 0 && len(words) > 0 {
		return nil, m.named(errors.New("there is no noun; `nouns` needs a .wl file that was trained on Korean, with the default tokenizer"))
	}
	return m.vectors.Filter(nouns)
}
