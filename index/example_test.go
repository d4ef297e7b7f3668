package index_test

import (
	"context"
	"fmt"

	"github.com/wordloom/wordloom/index"
)

func ExampleIndex_Search() {
	x, err := index.New(index.Store{Dim: 2, Float32: []float32{5, 0, 3, 4, 0, 2}})
	if err != nil {
		panic(err)
	}
	inStock := x.NewFilter([]int{1, 2})
	queries := []index.Query{{Vector: []float32{1, 0}}}
	hits, err := x.Search(context.Background(), queries, index.Options{N: 1, Filter: inStock})
	if err != nil {
		panic(err)
	}
	fmt.Printf("row %d, cosine %.1f\n", hits[0][0].ID, hits[0][0].Score)
	// Output: row 1, cosine 0.6
}
