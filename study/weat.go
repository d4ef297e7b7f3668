package study

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/stats"
)

// Associations returns, for each target, its mean cosine with the vectors of a less that with those of b.
func Associations(targets, a, b [][]float32) []float64 {
	meanCosine := func(target []float32, attributes [][]float32) (sum float64) {
		for _, attribute := range attributes {
			sum += embedding.Cosine(target, attribute)
		}
		return sum / float64(len(attributes))
	}
	associations := make([]float64, len(targets))
	for i, target := range targets {
		associations[i] = meanCosine(target, a) - meanCosine(target, b)
	}
	return associations
}

// EffectSize is that of WEAT (Caliskan, Bryson and Narayanan 2017): the difference between
// the mean associations of two lists, over the sample standard deviation of both together.
func EffectSize(x, y []float64) (float64, error) {
	deviation := stats.Deviation(slices.Concat(x, y))
	if deviation < 1e-9 {
		return 0, errors.New("every target has the same association, so there is no effect size; choose attributes that differ")
	}
	return (stats.Mean(x) - stats.Mean(y)) / deviation, nil
}

// Up to exactSplits ways to split the targets are all tried, and of more, sampledSplits.
const exactSplits, sampledSplits = 200_000, 100_000

// PermutationTest returns the share of the splits of the targets, into lists of the sizes
// of x and y, whose first list sums to at least as much as x. The given split counts too.
func PermutationTest(ctx context.Context, x, y []float64, seed uint64) (p float64, exact bool, err error) {
	all := slices.Concat(x, y)
	observed := stats.Mean(x)*float64(len(x)) - 1e-12 // less the rounding of another order
	reached := 0
	count := func(chosen []int) {
		sum := 0.0
		for _, i := range chosen {
			sum += all[i]
		}
		if sum >= observed {
			reached++
		}
	}
	if combin.LogGeneralizedBinomial(float64(len(all)), float64(len(x))) <= math.Log(exactSplits) {
		splits, chosen := 0, make([]int, len(x))
		for each := combin.NewCombinationGenerator(len(all), len(x)); each.Next(); splits++ {
			count(each.Combination(chosen))
		}
		return float64(reached) / float64(splits), true, nil
	}
	r := rand.New(rand.NewPCG(seed, 0))
	order := r.Perm(len(all))
	for range sampledSplits {
		if err := ctx.Err(); err != nil {
			return 0, false, err
		}
		r.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		count(order[:len(x)])
	}
	return float64(reached+1) / (sampledSplits + 1), false, nil
}
