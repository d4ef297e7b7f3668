// Package pieces cuts text into the pieces of a pretrained model, as the tokenizer.json
// of Hugging Face's tokenizers library describes: added tokens are taken out, the rest is
// normalised and cut into words, and a WordPiece, Unigram or WordLevel model cuts those.
package pieces

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/wordloom/wordloom/text/vocab"
)

// Tokenizer is safe for concurrent use.
type Tokenizer struct {
	pieces *vocab.Vocabulary
	// rawTokens are the added tokens that are found before normalising, and normalTokens those found after.
	rawTokens, normalTokens addedTokens
	normalize               func(text string) string
	split                   splitter
	cut                     func(ids []uint32, word string) []uint32
	// unknown is the id of the piece that stands for what the model lacks, or noPiece.
	unknown uint32
	// isBERT says that spaces part the text, whatever the other steps do.
	isBERT bool

	caches sync.Pool
}

const noPiece = ^uint32(0)

// New returns the tokenizer of some settings and their pieces. It does not copy those.
func New(s Settings, pieces *vocab.Vocabulary) (t *Tokenizer, err error) {
	t = &Tokenizer{pieces: pieces, unknown: noPiece}
	t.caches.New = func() any { return newCache() }
	if t.normalize, err = s.Normalizer.normalizer(); err != nil {
		return nil, err
	}
	if t.split, err = s.PreTokenizer.splitter(); err != nil {
		return nil, err
	}
	if err := t.setModel(s); err != nil {
		return nil, err
	}
	for _, token := range s.AddedTokens {
		if token.ID < 0 || token.ID >= pieces.Len() {
			return nil, fmt.Errorf("the added token %q has no vector", token.Content)
		}
		if token.Normalized {
			t.normalTokens.add(t.normalize(token.Content), token)
		} else {
			t.rawTokens.add(token.Content, token)
		}
	}
	if n := s.Normalizer; n != nil && s.PreTokenizer != nil && t.normalTokens.starts == "" {
		t.isBERT = n.Type == "BertNormalizer" && s.PreTokenizer.Type == "BertPreTokenizer"
	}
	return t, nil
}

func unsupported(step, kind string) error {
	return fmt.Errorf("its tokenizer has a %s of the type %q, and %w", step, kind, errUnsupported)
}

var errUnsupported = errors.New("wordloom reads only the WordPiece, Unigram and WordLevel tokenizers of BERT, XLM-R and their like")

// AppendIDs appends the ids of a text's pieces, but for unknown ones. It reads at most so many
// characters and pieces, where 0 is no limit, and reports whether that left anything out.
func (t *Tokenizer) AppendIDs(ids []uint32, text string, maxCharacters, maxPieces int) (_ []uint32, truncated bool) {
	if maxCharacters > 0 && len(text) > maxCharacters {
		end := 0
		for range maxCharacters {
			_, size := utf8.DecodeRuneInString(text[end:])
			end += size
		}
		text, truncated = text[:end], end < len(text)
	}
	c := t.caches.Get().(*cache)
	defer t.caches.Put(c)
	start := len(ids)
	for isFirst := true; text != ""; isFirst = false {
		before, id, after := t.rawTokens.cut(text)
		if t.isBERT {
			ids = t.appendBERT(ids, before, c)
		} else {
			ids = t.appendSection(ids, before, isFirst, c)
		}
		if id != noPiece {
			ids = append(ids, id)
		}
		text = after
	}
	if maxPieces > 0 && len(ids)-start > maxPieces {
		ids, truncated = ids[:start+maxPieces], true
	}
	known := ids[:start]
	for _, id := range ids[start:] {
		if id != t.unknown {
			known = append(known, id)
		}
	}
	return known, truncated
}

// appendSection takes text without raw tokens through all other steps.
func (t *Tokenizer) appendSection(ids []uint32, text string, isFirst bool, c *cache) []uint32 {
	for text = t.normalize(text); text != ""; isFirst = false {
		before, id, after := t.normalTokens.cut(text)
		t.split(before, isFirst, func(word string) {
			ids = c.place(word).appendIDs(ids, word, t.cut)
		})
		if id != noPiece {
			ids = append(ids, id)
		}
		text = after
	}
	return ids
}

// appendBERT is appendSection for a tokenizer that treats each chunk by itself, so that whole chunks can be remembered.
func (t *Tokenizer) appendBERT(ids []uint32, text string, c *cache) []uint32 {
	appendNew := func(ids []uint32, chunk string) []uint32 { return t.appendSection(ids, chunk, false, nil) }
	var (
		chunks  [16]string
		entries [len(chunks)]*entry
	)
	for text != "" {
		n := 0
		for ; n < len(chunks) && text != ""; n++ {
			chunks[n], text, _ = strings.Cut(text, " ")
			entries[n] = c.place(chunks[n])
		}
		for _, e := range entries[:n] { // so that the waits for memory overlap
			c.touched += e.length
		}
		for i, e := range entries[:n] {
			ids = e.appendIDs(ids, chunks[i], appendNew)
		}
	}
	return ids
}
