package parallel

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestBinsKeepTheOrder(t *testing.T) {
	for _, n := range []int{0, 1, 999, 20_000} {
		var want, shuffled Binned[int]
		deal := func(out *Binned[int], from, to int) {
			for i := from; i < to; i++ {
				out.Add(uint(i*i/3), i)
			}
		}
		deal(&want, 0, n)
		Shuffle(n, 100, deal, func(bin int, items []int) { shuffled[bin] = append(shuffled[bin], items...) })
		grouped := Group(n, 100, deal)
		for bin := range Bins {
			if !slices.Equal(shuffled[bin], want[bin]) || !slices.Equal(grouped(bin), want[bin]) {
				t.Fatalf("bin %d of %d items differs from a plain loop's", bin, n)
			}
		}
	}
}

func TestSortFunc(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, distinct := range []int{1, 10, 1 << 30} {
		got := make([]int, 30_001)
		for i := range got {
			got[i] = random.IntN(distinct)
		}
		want := slices.Sorted(slices.Values(got))
		if SortFunc(got, cmp.Compare); !slices.Equal(got, want) {
			t.Errorf("%d distinct values are not sorted", distinct)
		}
	}
}
