package eval

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/wordloom/wordloom/embedding"
)

// pair is two folded words and the similarity that people gave them.
type pair struct {
	a, b   string
	rating float64
}

type pairs []pair

func (set pairs) score(_ context.Context, s *subject) ([]Score, error) {
	items := make([]item, len(set))
	for i, p := range set {
		v, err := s.vectors(p.a, p.b)
		if err != nil {
			return nil, err
		}
		if v != nil {
			items[i] = item{answered: true, value: embedding.Cosine(v[0], v[1]), rating: p.rating}
		}
	}
	return []Score{correlate(items)}, nil
}

// correlate scores the answers to rated pairs.
func correlate(items []item) Score {
	var cosines, ratings []float64
	for _, it := range items {
		if it.answered {
			cosines, ratings = append(cosines, it.value), append(ratings, it.rating)
		}
	}
	score := Score{Metric: Spearman, Answered: len(cosines), Total: len(items), sheet: sheet{items, true}}
	if rho, ok := spearman(cosines, ratings); ok {
		score.Value = &rho
		score.Interval = interval(rho, len(cosines))
	}
	return score
}

// spearman returns the correlation of ranks. There is none if either list is constant.
func spearman(x, y []float64) (rho float64, ok bool) {
	x, y = centredRanks(x), centredRanks(y)
	var xy, xx, yy float64
	for i := range x {
		xy += x[i] * y[i]
		xx += x[i] * x[i]
		yy += y[i] * y[i]
	}
	if xx == 0 || yy == 0 {
		return 0, false
	}
	return max(-1, min(1, xy/math.Sqrt(xx*yy))), true
}

// centredRanks returns ranks less their mean. Equal values share their mean rank.
func centredRanks(values []float64) []float64 {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(values[a], values[b]) })
	ranks := make([]float64, len(values))
	for from := 0; from < len(order); {
		to := from + 1
		for to < len(order) && values[order[to]] == values[order[from]] {
			to++
		}
		for _, i := range order[from:to] {
			ranks[i] = float64(from+to-len(order)) / 2 // (from + to − 1)/2 less (n − 1)/2
		}
		from = to
	}
	return ranks
}

// interval is the 95% interval by Fisher's transform, with the variance
// (1 + ρ²/2)/(n − 3) of Bonett and Wright (2000).
func interval(rho float64, n int) []float64 {
	if n <= 3 {
		return []float64{-1, 1}
	}
	const normalQuantile = 1.959964 // at 97.5%
	z := math.Atanh(rho)
	margin := normalQuantile * math.Sqrt((1+rho*rho/2)/float64(n-3))
	return []float64{math.Tanh(z - margin), math.Tanh(z + margin)}
}
