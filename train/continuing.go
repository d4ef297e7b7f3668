package train

import (
	"strings"
	"unicode"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/text/tokenize"
)

// Continuing sets cfg up to read text for a run that goes on from m: with m's
// tokenizer, and keeping m's words however rare they are. Another tool's vectors
// record no tokenizer, so cfg's stays, but keeps case if their words do.
func Continuing(m *embedding.Model, cfg *corpus.Config) error {
	return m.View(func(d *embedding.Data) error {
		if cfg.Known = d.Vocab.Clone(); !d.Tokenizer.IsAuto() {
			cfg.Tokenizer = d.Tokenizer.Clone()
			return nil
		}
		words, capitalised := min(d.Vocab.Len(), 10000), 0
		for id := range words {
			if strings.ContainsFunc(raw.String(d.Vocab.Bytes(id)), unicode.IsUpper) {
				capitalised++
			}
		}
		cfg.Tokenizer.KeepCase = cfg.Tokenizer.KeepCase || cfg.Tokenizer.Kind != tokenize.Space && capitalised > words/20
		return nil
	})
}
