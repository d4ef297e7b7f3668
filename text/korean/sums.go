package korean

import "github.com/wordloom/wordloom/internal/parallel"

// term is what is added to one of many sums, for each class.
type term struct {
	sum    uint32
	shares [classes]float32
}

// sums holds many sums by class. Those of a bin lie together, apart from other cores'.
type sums struct {
	values [][classes]float32
	perBin uint32
}

func newSums(n int) sums {
	const padding = 8
	perBin := n/parallel.Bins + 1 + padding
	return sums{make([][classes]float32, perBin*parallel.Bins), uint32(perBin)}
}

func (s sums) at(sum uint32) *[classes]float32 {
	return &s.values[sum%parallel.Bins*s.perBin+sum/parallel.Bins]
}

func (s sums) add(_ int, terms []term) {
	for _, t := range terms {
		sum := s.at(t.sum)
		sum[noun] += t.shares[noun]
		sum[verb] += t.shares[verb]
	}
}
