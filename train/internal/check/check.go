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

// Limits on the options of all trainers.
const (
	MaxDim    = 16384
	MaxEpochs = 1000000
)

// Memory refuses a step of training that needs more bytes than are left.
func Memory(bytes uint64, words, dim int) error {
	return machine.Need(bytes, fmt.Sprintf("training %s words of dimension %d", humanize.Comma(int64(words)), dim), "raise `min_count` or lower `dim`")
}

// Lengths returns [Diverged] if vectors have blown up at this rate. Sound
// vectors have lengths of about 1 to 20, since a score of 20 means certainty.
func Lengths(rows simd.Dense, rate float64) error {
	const maxLength, maxUsualLength = 1000, 100
	squares := make([]float32, rows.Rows)
	parallel.Ranges(0, rows.Rows, 4096, func(_, from, to int) { simd.SquaredNorms(squares[from:to], rows.Slice(from, to)) })
	long := 0
	for _, square := range squares {
		if square > maxUsualLength*maxUsualLength {
			long++
		}
	}
	switch {
	case !(slices.Max(squares) <= maxLength*maxLength): // or is NaN
		return Diverged(fmt.Sprintf("a vector is longer than %d", maxLength), rate)
	case long > len(squares)/4:
		return Diverged(fmt.Sprintf("many vectors are longer than %d", maxUsualLength), rate)
	}
	return nil
}

// Diverged returns [train.ErrDiverged] with the sign of it and the remedy.
func Diverged(sign string, rate float64) error {
	return fmt.Errorf("%w: %s; try a `rate` below %.3g", train.ErrDiverged, sign, rate)
}
