package tokenize

import "strings"

// Cache remembers how one tokenizer split the words that it met last, for one goroutine.
// The zero value is empty.
type Cache struct{ parts map[string][]string }

// Tokens is [Tokenizer.Tokens], but faster where splitting is slow, as it is in Korean.
func (c *Cache) Tokens(t *Tokenizer, text string) []string {
	const mostWords, longestWord = 1 << 17, 64
	return t.tokens(text, func(t *Tokenizer, parts []string, word string) []string {
		if len(word) > longestWord || !t.CanSplit(word) {
			return t.AppendParts(parts, word)
		}
		known, ok := c.parts[word]
		if !ok {
			if c.parts == nil || len(c.parts) == mostWords {
				c.parts = map[string][]string{}
			}
			word = strings.Clone(word) // or it would keep the whole text
			known = t.AppendParts(nil, word)
			c.parts[word] = known
		}
		return append(parts, known...)
	})
}
