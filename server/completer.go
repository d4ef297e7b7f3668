package server

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/internal/display"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/text/korean"
)

// completer finds words by the keys that start them. An input method shows 삭 on
// the way to 사과, and both start with the keys ㅅ, ㅏ, ㄱ.
type completer struct {
	words, keys []string
	labels      []string // the keys of each word's label, with a space before each of its words
}

func keysOf(text string) string {
	return korean.Keystrokes(norm.NFC.String(strings.ToLower(display.Printable(text))))
}

func newCompleter(m *wordloom.Model) (*completer, error) {
	words, err := m.Words(m.Len())
	c := &completer{words, make([]string, len(words)), make([]string, len(words))}
	parallel.Ranges(0, len(words), 4096, func(_, from, to int) {
		for i := from; i < to; i++ {
			c.keys[i] = keysOf(words[i])
			if cells := m.Embedding().LabelsOf(words[i]); cells != nil {
				c.labels[i] = " " + keysOf(cells[0])
			}
		}
	})
	return c, err
}

// complete returns at most n words: those that are complete, and then the most frequent.
// The prefix may also start any word of a label.
func (c *completer) complete(prefix string, n int) []string {
	var whole, longer []string
	prefix = keysOf(prefix)
	inLabel := " " + prefix
	for i, keys := range c.keys {
		if keys == prefix || c.labels[i] == inLabel {
			whole = append(whole, c.words[i])
		} else if len(longer) < n && (strings.HasPrefix(keys, prefix) || strings.Contains(c.labels[i], inLabel)) {
			longer = append(longer, c.words[i])
		}
	}
	whole = append(whole, longer...)
	return whole[:min(n, len(whole))]
}
