// Package check stops a run that cannot end well.
package check

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/train"
)

// Memory refuses a step of training that needs more bytes than are left.
func Memory(bytes uint64, words, dim int) error {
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

// Diverged returns [train.ErrDiverged] with the sign of it and the remedy.
func Diverged(sign string, rate float64) error {
	return fmt.Errorf("%w: %s; try a --rate below %.3g", train.ErrDiverged, sign, rate)
}
