package wordloom_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/wordloom/wordloom"
)

// Give a large model an approximate index, which its queries then use.
func ExampleConvert_approximate() {
	ctx := context.Background()
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)

	random := rand.New(rand.NewPCG(1, 2))
	words, vectors := make([]string, 5000), make([]float32, 5000*16)
	for i := range words {
		words[i] = fmt.Sprint("item", i)
	}
	for i := range vectors {
		vectors[i] = float32(random.NormFloat64())
	}
	plain, _ := wordloom.New(words, vectors, nil)

	path := filepath.Join(dir, "fast.wl")
	wrote, err := wordloom.Convert(ctx, plain, wordloom.Conversion{Approximate: true}, wordloom.Output{Path: path})
	if err != nil {
		panic(err)
	}
	fmt.Println("recall above 0.94:", wrote.Recall > 0.94)

	m, _ := wordloom.Open(ctx, path)
	defer m.Close()
	fast, _ := m.Nearest(ctx, "item7", 10)
	exact, _ := m.Similar(ctx, wordloom.Query{Plus: []string{"item7"}, Exact: true})
	fmt.Println(fast[0].Approximate, exact[0].Approximate, fast[0].Word == exact[0].Word)
	// Output:
	// recall above 0.94: true
	// true false true
}
