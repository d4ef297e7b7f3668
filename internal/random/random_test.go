package random

import (
	"math"
	"testing"
)

func TestDrawAllIsDraw(t *testing.T) {
	a, all := newAlias([]float64{5, 0, 1, 2.5}), make([]uint32, 700)
	a.DrawAll(all, 10, 3)
	for i, got := range all {
		if want := 10 + a.Draw(Stream(3).At(uint64(i))); got != want {
			t.Fatalf("draw %d is %d, want %d", i, got, want)
		}
	}
}

func TestAliasDrawsInProportion(t *testing.T) {
	weights := []float64{50, 0, 1, 24, 25}
	table, counts, stream := newAlias(weights), make([]float64, len(weights)), New(1)
	const draws = 1_000_000
	for n := range uint64(draws) {
		counts[table.Draw(stream.At(n))]++
	}
	for i, w := range weights {
		if want := w / 100 * draws; math.Abs(counts[i]-want) > 4*math.Sqrt(want) {
			t.Errorf("outcome %d came %v times, want %v", i, counts[i], want)
		}
	}
}
