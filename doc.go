// Package wordloom turns text and logs into vectors, to find related words, search,
// classify and recommend.
//
//	m, err := wordloom.Train(ctx, wordloom.Files("reviews.csv"), wordloom.Options{})
//	err = m.Save(ctx, "reviews.wl")
//	m, err = wordloom.Open(ctx, "glove.6B.100d.txt")
//	near, err := m.Nearest(ctx, "cat", 10) // near[0].Word, near[0].Score
//
// It does all that the wordloom command does, with the same defaults and the same
// bytes. Requests and results are plain data: their JSON is what the command
// prints and the server sends. A zero field takes its default, and one that an
// operation would ignore is an [OptionError]. A context cancels, and a [Monitor]
// in it hears of progress and of what was skipped or assumed.
//
// Tokenizers that need a dictionary are linked only on request:
//
//	import _ "github.com/wordloom/wordloom/text/tokenize/dictionary"
//
// The packages below this one are its parts, which docs/architecture.md lists.
package wordloom
