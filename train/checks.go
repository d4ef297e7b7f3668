package train

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/text/corpus"
)

// CheckMemory refuses a step of training that needs more bytes than are left.
func CheckMemory(bytes uint64, words, dim int) error {
	return machine.Need(bytes, fmt.Sprintf("training %s words of dimension %d", humanize.Comma(int64(words)), dim), "raise --min-count or lower --dim")
}

// BlowUp describes the sign that vectors have diverged, or returns "". Sound
// vectors have lengths of about 1 to 20, since a score of 20 means certainty.
func BlowUp(rows simd.Dense) string {
	const longest, longestMedian = 1000, 100
	squares := make([]float32, rows.Rows)
	parallel.Ranges(0, rows.Rows, 4096, func(_, from, to int) { simd.SquaredNorms(squares[from:to], rows.Slice(from, to)) })
	long := 0
	for _, square := range squares {
		if square > longestMedian*longestMedian {
			long++
		}
	}
	switch {
	case !(slices.Max(squares) <= longest*longest):
		return fmt.Sprintf("a vector is longer than %d", longest)
	case long > len(squares)/4:
		return fmt.Sprintf("many vectors are longer than %d", longestMedian)
	}
	return ""
}

// Record describes a run on a corpus. Each of options is a trainer's Config.
func Record(kind string, c *corpus.Corpus, options ...any) embedding.Training {
	record := embedding.Training{Tokens: c.Stats.Tokens, Dropped: c.Stats.Dropped}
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

// KeepChance is word2vec's subsampling: a word with the share f of the corpus
// is kept with the chance √(sample/f) + sample/f, if that is below 1.
func KeepChance(sample, f float64) float64 { return min(1, math.Sqrt(sample/f)+sample/f) }

// FitSample raises a default for subsampling until it is worth 100 tokens, so
// that a small corpus keeps enough of itself.
func FitSample(sample float64, tokens uint64) float64 {
	return min(NoSubsampling, max(sample, 100/float64(tokens)))
}

// WholeWindow returns the window that [WholeSentence] stands for in a corpus.
func WholeWindow(ctx context.Context, c *corpus.Corpus) (int, error) {
	longest, err := c.LongestSentence(ctx)
	return max(1, min(MaxWindow, longest-1)), err
}
