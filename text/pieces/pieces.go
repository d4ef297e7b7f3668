// Package pieces cuts text into the pieces of a pretrained model, as the tokenizer.json
// of Hugging Face's tokenizers library describes: added tokens are taken out, the rest is
// normalised and cut into words, and a WordPiece, Unigram or WordLevel model cuts those.
package pieces

import (
	"errors"
	"fmt"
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
	cut                     func(ids []int, word string) []int
	// unknown is the id of the piece that stands for what the model lacks, or noPiece.
	unknown int
	// isBERT says that ASCII white space parts the text before any other step, and lowers that ASCII is lowered.
	isBERT, lowers bool

	caches sync.Pool
}

const noPiece = -1

// New returns the tokenizer of some settings and their pieces. It does not copy those.
func New(s Settings, pieces *vocab.Vocabulary) (t *Tokenizer, err error) {
	t = &Tokenizer{pieces: pieces, unknown: noPiece}
	t.caches.New = func() any { return &cache{} }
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
		t.lowers = n.Lowercase
	}
	return t, nil
}

func unsupported(step, kind string) error {
	return fmt.Errorf("its tokenizer has a %s of the type %q, and %w", step, kind, errUnsupported)
}

var errUnsupported = errors.New("wordloom reads only the WordPiece, Unigram and WordLevel tokenizers of BERT, XLM-R and their like")

// AppendIDs appends the ids of a text's pieces, but for unknown ones. It reads at most so many
// characters and pieces, where 0 is no limit, and reports whether that left anything out.
func (t *Tokenizer) AppendIDs(ids []int, text string, maxCharacters, maxPieces int) (_ []int, truncated bool) {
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
func (t *Tokenizer) appendSection(ids []int, text string, isFirst bool, c *cache) []int {
	for text = t.normalize(text); text != ""; isFirst = false {
		before, id, after := t.normalTokens.cut(text)
		t.split(before, isFirst, func(word string) {
			ids = c.appendIDs(ids, word, t.cut)
		})
		if id != noPiece {
			ids = append(ids, id)
		}
		text = after
	}
	return ids
}

// appendBERT is appendSection, for a tokenizer that treats each chunk by itself. Most
// chunks are a piece as they stand, and the others are remembered.
func (t *Tokenizer) appendBERT(ids []int, text string, c *cache) []int {
	for start := 0; start < len(text); {
		end, kinds := start, byte(0)
		for ; end < len(text) && byteKinds[text[end]] != spaceByte; end++ {
			kinds |= byteKinds[text[end]]
		}
		chunk := text[start:end]
		start = end + 1
		if chunk == "" {
			continue
		}
		if isPlain := kinds == 0 || kinds == upperByte && !t.lowers; isPlain && len(chunk) < shortWord {
			if id, ok := t.pieces.ID(chunk); ok {
				ids = append(ids, id)
				continue
			}
		}
		ids = c.appendIDs(ids, chunk, func(ids []int, chunk string) []int { return t.appendSection(ids, chunk, false, nil) })
	}
	return ids
}

// The kinds of byte. A small ASCII letter or a digit is of none.
const (
	upperByte = 1 << iota
	spaceByte
	otherByte
)

var byteKinds = func() (kinds [256]byte) {
	for c := range kinds {
		switch {
		case c == ' ', c == '\t', c == '\n', c == '\r':
			kinds[c] = spaceByte
		case 'A' <= c && c <= 'Z':
			kinds[c] = upperByte
		case !('a' <= c && c <= 'z' || '0' <= c && c <= '9'):
			kinds[c] = otherByte
		}
	}
	return kinds
}()

// shortWord bounds the bytes of the words that are remembered.
const shortWord = 64

// cache remembers the ids of words. Those of word i are ids[ends[i]:ends[i+1]]. A nil cache remembers nothing.
type cache struct {
	words     vocab.Vocabulary
	ids, ends []int
}

func (c *cache) appendIDs(ids []int, word string, appendNew func([]int, string) []int) []int {
	const mostWords = 1 << 17
	if c == nil || len(word) >= shortWord {
		return appendNew(ids, word)
	}
	i, ok := c.words.ID(word)
	if !ok {
		if c.words.Len()%mostWords == 0 {
			c.words.Reset()
			c.ids, c.ends = c.ids[:0], append(c.ends[:0], 0)
		}
		i = c.words.Add(word, 0)
		c.ids = appendNew(c.ids, word)
		c.ends = append(c.ends, len(c.ids))
	}
	return append(ids, c.ids[c.ends[i]:c.ends[i+1]]...)
}
