package wordloom_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/format"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train/word2vec"
)

// Train on sentences from an iterator, save the model, open it and query it.
// corpus.Load reads files and folders instead.
func Example_train() {
	ctx := context.Background()
	sentences := func(yield func([]string) bool) {
		for range 500 {
			for _, s := range []string{"my cat eats fish", "my dog eats fish", "the bus needs fuel", "the car needs fuel"} {
				if !yield(strings.Fields(s)) {
					return
				}
			}
		}
	}
	c, err := corpus.FromSentences(ctx, sentences, corpus.Config{})
	if err != nil {
		panic(err)
	}
	defer c.Close()
	trained, err := word2vec.Train(ctx, c, word2vec.Config{Dim: 16, Epochs: 20})
	if err != nil {
		panic(err)
	}

	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "pets.wl")
	if err := trained.Save(ctx, path); err != nil {
		panic(err)
	}
	m, err := embedding.Open(path)
	if err != nil {
		panic(err)
	}
	defer m.Close()
	answer, err := m.Similar(embedding.Like("cat"), embedding.Search{N: 1})
	if err != nil {
		panic(err)
	}
	fmt.Println(answer.Neighbors[0].Word)
	// Output: dog
}

// Query another tool's vectors. format.Open takes a path instead.
func Example_query() {
	m, err := format.Read(context.Background(), strings.NewReader("man 1 0 0\nwoman 0 1 0\nking 1 0 1\nqueen 0 1 1\nfig -1 0 0\n"))
	if err != nil {
		panic(err)
	}
	defer m.Close()

	answer, _ := m.Similar(embedding.Analogy("man", "King", "woman"), embedding.Search{N: 1})
	fmt.Println(answer.Neighbors[0].Word)

	odd, _ := m.Odd("king", "queen", "fig")
	fmt.Println(odd.Neighbors[0].Word)

	_, err = m.Vector("quen")
	if unknown, ok := errors.AsType[*embedding.UnknownWordError](err); ok {
		near, _ := m.Suggest(unknown.Word, 3)
		fmt.Println(err, near)
	}
	// Output:
	// queen
	// fig
	// "quen" is not in the model [queen]
}
