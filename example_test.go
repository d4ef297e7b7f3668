package wordloom_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wordloom/wordloom"
)

var ctx = context.Background()

// pets is a corpus in which cats are like dogs, and cars like buses.
func pets() wordloom.Source {
	texts := []string{"My cat eats fish.", "My dog eats fish.", "The bus needs fuel.", "The car needs fuel."}
	return wordloom.Texts(slices.Values(slices.Repeat(texts, 500)))
}

// royals is a model small enough to check by hand.
func royals() *wordloom.Model {
	return must(wordloom.New([]string{"man", "woman", "king", "queen", "fig"}, []float32{
		1, 0, 0,
		0, 1, 0,
		1, 0, 1,
		0, 1, 1,
		-1, 0, 0,
	}, nil))
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// scratch returns a path in a new folder, and a function that removes the folder.
func scratch(name string) (path string, remove func()) {
	dir := must(os.MkdirTemp("", "example"))
	return filepath.Join(dir, name), func() { check(os.RemoveAll(dir)) }
}

// Train, save, open and ask. wordloom.Files("reviews.csv") reads a file instead.
func Example() {
	path, remove := scratch("pets.wl")
	defer remove()

	trained := must(wordloom.Train(ctx, pets(), wordloom.Options{}))
	check(trained.Save(ctx, path))
	m := must(wordloom.Open(ctx, path))
	defer m.Close()
	fmt.Println(must(m.Nearest(ctx, "cat", 1))[0].Word)
	// Output: dog
}

func ExampleTrain() {
	m := must(wordloom.Train(ctx, pets(), wordloom.Options{Kind: "skipgram", Dim: 16, Epochs: 20}))
	fmt.Println(m.Len(), "words of", m.Dim(), "numbers, from", m.Summary().Tokens, "tokens")
	// Output: 10 words of 16 numbers, from 8000 tokens
}

func ExampleOpen() {
	path, remove := scratch("glove.txt")
	defer remove()
	check(os.WriteFile(path, []byte("cat 1 0\ndog 1 1\n"), 0o644))

	m := must(wordloom.Open(ctx, path))
	defer m.Close()
	fmt.Println(must(m.Words(10)))
	// Output: [cat dog]
}

func ExampleModel_Save() {
	path, remove := scratch("royals.vec")
	defer remove()
	check(royals().Save(ctx, path))
	fmt.Println(strings.Split(string(must(os.ReadFile(path))), "\n")[:2])
	// Output: [5 3 man 1 0 0]
}

func ExampleConvert() {
	path, remove := scratch("small.wl")
	defer remove()
	written := must(wordloom.Convert(ctx, royals(), wordloom.Conversion{Top: 4, Dim: 2, Precision: "int8"}, wordloom.Output{Path: path}))
	fmt.Println(written.Words, written.Dim)
	// Output: 4 2
}

func ExampleModel_Info() {
	m := must(wordloom.Train(ctx, pets(), wordloom.Options{Kind: "svd", Dim: 4}))
	info := must(m.Info(ctx))
	fmt.Println(info.Kind, info.Words, info.Dim)
	// Output: svd 10 4
}

func ExampleWithMonitor() {
	path, remove := scratch("stock.txt")
	defer remove()
	check(os.WriteFile(path, []byte("queen\nknave\n"), 0o644))

	ctx := wordloom.WithMonitor(ctx, wordloom.Monitor{Note: func(note string) { fmt.Println(strings.TrimPrefix(note, path+": ")) }})
	must(royals().Similar(ctx, wordloom.Query{Plus: []string{"king"}, Among: &wordloom.Among{File: path}}))
	// Output: not in the model: knave
}

func ExampleTokenize() {
	texts := wordloom.Texts(slices.Values([]string{"Don't panic!", "", "Two cats."}))
	for passage, err := range wordloom.Tokenize(ctx, texts, wordloom.Options{}) {
		check(err)
		fmt.Println(passage.ID, passage.Tokens)
	}
	// Output:
	// 1 [don't panic]
	// 2 []
	// 3 [two cats]
}

func ExampleRetrofit() {
	path, remove := scratch("synonyms.csv")
	defer remove()
	check(os.WriteFile(path, []byte("king,queen\n"), 0o644))

	fitted, moved, err := wordloom.Retrofit(ctx, royals(), wordloom.Synonyms{Lexicon: path})
	check(err)
	fmt.Println(moved, "moved, and the nearest to king is", must(fitted.Nearest(ctx, "king", 1))[0].Word)
	// Output: 2 moved, and the nearest to king is queen
}

func ExampleModel_Perplexity() {
	m := must(wordloom.Train(ctx, pets(), wordloom.Options{Kind: "nnlm", Dim: 8}))
	fmt.Println(must(m.Perplexity(ctx, pets(), wordloom.Options{})).Value < 2)
	// Output: true
}

func ExampleModel_Next() {
	m := must(wordloom.Train(ctx, pets(), wordloom.Options{Kind: "nnlm", Dim: 8}))
	fmt.Println(must(m.Next(ctx, "the bus needs", 1))[0].Word)
	// Output: fuel
}
