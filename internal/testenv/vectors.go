package testenv

import (
	"fmt"
	"math/rand/v2"
)

// Royals returns 2,009 words with vectors of four numbers, in which man : king =
// woman : queen. Some words are hard to show, and the seed moves the rest.
func Royals(seed int) (words []string, vectors []float32) {
	r := rand.New(rand.NewPCG(uint64(seed), 0))
	words = []string{"man", "woman", "king", "queen", "사과", "삭제", "<script>alert(1)</script>", "caf\xe9", "=1+1"}
	vectors = []float32{1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 1, 1, 0}
	for i := range 2000 {
		words = append(words, fmt.Sprint("w", i))
	}
	for len(vectors) < 4*len(words) {
		vectors = append(vectors, r.Float32()-0.5, r.Float32()-0.5, r.Float32()-0.5, 1)
	}
	return words, vectors
}
