// Package provenance writes down how a model was made.
package provenance

import (
	"encoding/json"
	"maps"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/text/corpus"
)

// Record describes a run on a corpus. Each of options is a trainer's Config.
func Record(kind string, c *corpus.Corpus, options ...any) embedding.Training {
	record := embedding.Training{Items: c.Items, Tokens: c.Stats.Tokens, Dropped: c.Stats.Dropped}
	return Extend(record, kind, append(options, map[string]int{"min_count": c.Stats.MinCount})...)
}

// Extend describes a run that builds on the result of another.
func Extend(record embedding.Training, kind string, options ...any) embedding.Training {
	record.Kind, record.Options, record.Loss = kind, maps.Clone(record.Options), nil
	for _, o := range options {
		text, _ := json.Marshal(o) // validated options are finite
		_ = json.Unmarshal(text, &record.Options)
	}
	return record
}
