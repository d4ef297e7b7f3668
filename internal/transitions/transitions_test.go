package transitions

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/wordloom/wordloom/internal/testenv"
)

const items = 70

func randomStream(seed uint64) (stream []uint32, sequences [][]int) {
	r := rand.New(rand.NewPCG(seed, 0))
	for range 60 {
		sequence := make([]int, 1+r.IntN(30))
		for i := range sequence {
			sequence[i] = r.IntN(1 + r.IntN(items))
			stream = append(stream, uint32(sequence[i]))
		}
		stream = append(stream, Break)
		sequences = append(sequences, sequence)
	}
	return stream, sequences
}

func TestGuessesFollowTheFormula(t *testing.T) {
	stream, sequences := randomStream(1)
	var counts [items][items]float64
	for _, s := range sequences {
		for i := range s {
			for d := 1; d <= 10 && i+d < len(s); d++ {
				counts[s[i]][s[i+d]] += math.Pow(0.8, float64(d))
				counts[s[i+d]][s[i]] += 0.5 * math.Pow(0.8, float64(d))
			}
		}
	}
	table, sums := testenv.Must(Count(t.Context(), stream, Config{Items: items, Keep: items}))(t), NewSums(items)
	for _, history := range sequences {
		table.Guess(sums, history, history)
		for item, got := range sums.Of {
			want := 0.0
			for k := 0; k < min(20, len(history)) && !slices.Contains(history, item); k++ {
				row, total := counts[history[len(history)-1-k]], 10.0
				for _, count := range row {
					total += count
				}
				want += math.Pow(0.7, float64(k)) * row[item] / total
			}
			if math.Abs(float64(got)-want) > 1e-5 {
				t.Fatalf("after %v item %d scores %v, want %v", history, item, got, want)
			}
		}
	}
}

func TestRowsKeepTheirHighestCounts(t *testing.T) {
	stream, _ := randomStream(2)
	all := testenv.Must(Count(t.Context(), stream, Config{Items: items, Keep: items}))(t)
	cut := testenv.Must(Count(t.Context(), stream, Config{Items: items, Keep: 5, Threads: 1}))(t)
	testenv.Check(t, cut.Counts.Validate())
	highest := func(table Table, item int) []float32 {
		_, counts := table.Counts.Row(item)
		return slices.Sorted(slices.Values(counts))[max(0, len(counts)-5):]
	}
	for item := range items {
		if kept, _ := cut.Counts.Row(item); len(kept) > 5 || !slices.Equal(highest(cut, item), highest(all, item)) {
			t.Errorf("item %d keeps %v of %v", item, highest(cut, item), highest(all, item))
		}
	}
	if !reflect.DeepEqual(cut.Totals, all.Totals) {
		t.Error("the totals are not those of whole rows")
	}
}

func TestCountsAddToEarlierOnes(t *testing.T) {
	first, _ := randomStream(3)
	second, _ := randomStream(4)
	cfg := Config{Items: items, Keep: items}
	whole := testenv.Must(Count(t.Context(), slices.Concat(first, second), cfg))(t)
	cfg.Earlier = testenv.Must(Count(t.Context(), first, cfg))(t)
	added := testenv.Must(Count(t.Context(), second, cfg))(t)
	near := func(a, b float32) bool { return math.Abs(float64(a/b-1)) < 1e-4 || a == b }
	if !slices.Equal(added.Counts.Columns, whole.Counts.Columns) || !slices.EqualFunc(added.Counts.Values, whole.Counts.Values, near) ||
		!slices.EqualFunc(added.Totals, whole.Totals, near) {
		t.Error("counting in two parts differs from counting the whole")
	}
}
