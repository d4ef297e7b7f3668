package wordloom

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"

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

// filter returns the words that a query's Among, Nouns and Where leave. It is nil for all words.
func (m *Model) filter(ctx context.Context, q Query) (*embedding.Filter, error) {
	listed, err := m.listed(ctx, q.Among, q.Nouns)
	if err != nil {
		return nil, err
	}
	return m.where(ctx, listed, q.Where)
}

// listed returns the words that are among a list and, if asked, nouns. It is nil for all words.
func (m *Model) listed(ctx context.Context, among *Among, nouns bool) (*embedding.Filter, error) {
	switch {
	case among == nil && !nouns:
		return nil, nil
	case among == nil:
		return m.nouns.Get(func() (*embedding.Filter, error) {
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
	// Python and HTTP send their list anew with each query, so the model keeps the last one.
	sum, repeatable := among.checksum()
	list := m.lastList.Load()
	if list == nil || !repeatable || list.sum != sum || list.nouns != nouns {
		list = &preparedList{sum: sum, nouns: nouns}
		if err := list.prepare(ctx, m, among); err != nil {
			return nil, err
		}
		if repeatable {
			m.lastList.Store(list)
		}
	}
	noteAll(ctx, list.notes)
	among.model, among.nouns, among.prepared = m, nouns, list.filter
	return list.filter, nil
}

// checksum identifies a list by its content, unless its file cannot be read twice.
func (a *Among) checksum() (sum xxh3.Uint128, ok bool) {
	h := xxh3.New()
	text := fmt.Appendf(nil, "%q %d", a.File, len(a.Words))
	for some := range slices.Chunk(a.Words, 1024) {
		for _, word := range some {
			text = append(binary.AppendUvarint(text, uint64(len(word))), word...)
		}
		_, _ = h.Write(text)
		text = text[:0]
	}
	_, _ = h.Write(text)
	if a.File != "" {
		if info, err := os.Stat(a.File); err != nil || !info.Mode().IsRegular() {
			return sum, false
		}
		f, err := os.Open(a.File)
		if err != nil {
			return sum, false
		}
		defer f.Close()
		if _, err := io.Copy(h, f); err != nil {
			return sum, false
		}
	}
	return h.Sum128(), true
}

// preparedList is an [Among] as one model searches it.
type preparedList struct {
	sum    xxh3.Uint128
	nouns  bool
	filter *embedding.Filter
	notes  []string
}

func (l *preparedList) prepare(ctx context.Context, m *Model, a *Among) (err error) {
	words, name := a.Words, "`among`"
	if a.File != "" {
		if words, l.notes, err = source.ReadList(ctx, a.File, source.Options{}); err != nil {
			return err
		}
		words, name = slices.Insert(words, 0, a.Words...), a.File
	}
	if l.filter, err = m.vectors.Filter(words); err != nil {
		return err
	}
	switch unknown := l.filter.Unknown(); {
	case a.File != "" && l.filter.Len() == 0:
		return fmt.Errorf("%s: none of its words is in %s; list one word a line", a.File, Names(m)[0])
	case len(unknown) > 0:
		l.notes = append(l.notes, fmt.Sprintf("%s: not in the model: %s", name, abridge(unknown)))
	}
	if !l.nouns {
		return nil
	}
	if words, err = l.filter.Words(); err == nil {
		l.filter, err = m.nounsOf(words)
	}
	return err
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
