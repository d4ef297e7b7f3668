package train

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/text/corpus"
)

// CheckMemory refuses a model that needs more bytes than the machine has.
func CheckMemory(bytes uint64, words, dim int) error {
	if have := machine.Memory(); bytes > have {
		return fmt.Errorf("training %s words of dimension %d needs %s of memory, and there are %s; raise --min-count or lower --dim",
			humanize.Comma(int64(words)), dim, humanize.IBytes(bytes), humanize.IBytes(have))
	}
	return nil
}

// BlowUp describes the sign that vectors have diverged, or returns "". Sound
// vectors have lengths of about 1 to 20, since a score of 20 means certainty.
func BlowUp(vectors []float32, dim int) string {
	const longest, longestMedian = 1000, 100
	rows := simd.Packed(vectors, dim)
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

// Record describes a run for the model to keep. options is a trainer's Config.
func Record(kind string, options any, c *corpus.Corpus, loss []float64) embedding.Training {
	record := embedding.Training{Kind: kind, Tokens: c.Stats.Tokens, Dropped: c.Stats.Dropped, Loss: loss}
	text, _ := json.Marshal(options) // validated options are finite
	_ = json.Unmarshal(text, &record.Options)
	record.Options["min_count"], _ = json.Marshal(c.Stats.MinCount)
	return record
}
