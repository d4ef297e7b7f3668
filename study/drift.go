package study

import (
	"context"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/index"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
)

// driftNeighbors is the number of neighbours that drift is measured on.
const driftNeighbors = 20

// drifts returns how far each of some words has moved:
//
//	drift = mean over its neighbours in A of (cos in A − cos in B) + the same from B to A
//
// A word that merely trades one near neighbour for another so stays near 0, though its lists
// may not overlap. It also returns n or more neighbours of each, as places in common.
func drifts(ctx context.Context, models [2]*embedding.Model, words, common []pair, n int) (drifts []float64, neighbors [2][][]int, err error) {
	for side, m := range models {
		if neighbors[side], err = neighborsAmong(ctx, m, side, words, common, max(n, driftNeighbors)); err != nil {
			return nil, neighbors, err
		}
	}
	drifts = make([]float64, len(words))
	for side, m := range models {
		err := m.ViewIndex(func(_ *embedding.Data, x *index.Index) error {
			cosine := cosinesIn(x.Store(), side, words, common)
			meanCosine := func(i int, places []int) (mean float64) {
				places = places[:min(driftNeighbors, len(places))]
				for _, place := range places {
					mean += cosine(words[i][side], common[place][side]) / float64(len(places))
				}
				return mean
			}
			parallel.Ranges(0, len(words), 256, func(_, from, to int) {
				for i := from; i < to; i++ {
					drifts[i] += meanCosine(i, neighbors[side][i]) - meanCosine(i, neighbors[1-side][i])
				}
			})
			return ctx.Err()
		})
		if err != nil {
			return nil, neighbors, err
		}
	}
	return drifts, neighbors, nil
}

// neighborsAmong returns the places in common of each word's n nearest, in the model on one side of the pairs.
func neighborsAmong(ctx context.Context, m *embedding.Model, side int, words, common []pair, n int) (lists [][]int, err error) {
	var asked, among []string
	err = m.ViewIndex(func(d *embedding.Data, _ *index.Index) error {
		for _, p := range words {
			asked = append(asked, d.Vocab.Word(p[side]))
		}
		for _, p := range common {
			among = append(among, d.Vocab.Word(p[side]))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	filter, err := m.Filter(among)
	if err != nil {
		return nil, err
	}
	placeOf := make(map[string]int, len(among))
	for place, word := range among {
		placeOf[word] = place
	}
	err = m.EachSimilar(ctx, asked, embedding.Search{N: n, Filter: filter}, func(_ string, answer embedding.Answer) error {
		places := make([]int, len(answer.Neighbors))
		for k, neighbor := range answer.Neighbors {
			places[k] = placeOf[neighbor.Word]
		}
		lists = append(lists, places)
		return nil
	})
	return lists, err
}

// cosinesIn returns the cosine between any two of the given words, by their ids. Dense vectors
// are first centred on the common words, since what all share varies from model to model.
func cosinesIn(s *index.Store, side int, words, common []pair) func(i, j int) float64 {
	if s.Sparse != nil {
		return func(i, j int) float64 { return sparseCosine(s.Sparse, i, j) }
	}
	rows := make(map[int][]float32, len(common))
	for _, pairs := range [][]pair{common, words} {
		for _, p := range pairs {
			if id := p[side]; rows[id] == nil {
				rows[id] = make([]float32, s.Dim)
				s.Read(rows[id], id)
				embedding.Normalize(rows[id])
			}
		}
	}
	centre := make([]float32, s.Dim)
	for _, p := range common {
		simd.Mix(centre, rows[p[side]], 1, 1/float32(len(common)))
	}
	for _, row := range rows {
		simd.Mix(row, centre, 1, -1)
		embedding.Normalize(row)
	}
	return func(i, j int) float64 { return simd.PreciseDot(rows[i], rows[j]) }
}

func sparseCosine(s *index.Sparse, i, j int) float64 {
	columnsI, valuesI := s.Row(i)
	columnsJ, valuesJ := s.Row(j)
	dot := 0.0
	for a, b := 0, 0; a < len(columnsI) && b < len(columnsJ); {
		switch {
		case columnsI[a] < columnsJ[b]:
			a++
		case columnsI[a] > columnsJ[b]:
			b++
		default:
			dot += float64(valuesI[a]) * float64(valuesJ[b])
			a, b = a+1, b+1
		}
	}
	if dot == 0 {
		return 0
	}
	return dot / (simd.Norm(valuesI) * simd.Norm(valuesJ))
}
