package train

import (
	"strings"
	"unicode"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/text/tokenize"
	"github.com/wordloom/wordloom/text/vocab"
	"github.com/wordloom/wordloom/train/internal/provenance"
)

// Continuing sets cfg up to read text for a run that goes on from m: with m's
// tokenizer, keeping m's words however rare they are, and adding to the counts of
// those that it has met too seldom so far. Another tool's vectors
// record no tokenizer, so cfg's stays, but keeps case if their words do.
func Continuing(m *embedding.Model, cfg *corpus.Config) error {
	return m.View(func(d *embedding.Data) error {
		cfg.Known = d.Vocab.Clone()
		cfg.Pending = provenance.Pending(d)
		switch {
		case !d.Tokenizer.IsAuto():
			cfg.Tokenizer = d.Tokenizer.Clone()
		case cfg.Tokenizer.Kind != tokenize.Space && keepsCase(d.Vocab):
			cfg.Tokenizer.KeepCase = true
		}
		return nil
	})
}

// Resuming sets a tokenizer up to read text as the run that c resumes did.
func Resuming(c Checkpoint, t *tokenize.Tokenizer) {
	if c.IsFirstVersion() {
		t.UseFirstRules()
	}
}

// keepsCase reports whether over a twentieth of the first words have a capital.
func keepsCase(words *vocab.Vocabulary) bool {
	first, capitalised := min(words.Len(), 10000), 0
	for id := range first {
		if strings.ContainsFunc(raw.String(words.Bytes(id)), unicode.IsUpper) {
			capitalised++
		}
	}
	return capitalised > first/20
}
