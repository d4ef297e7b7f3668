package wordloom_test

import (
	"fmt"

	"github.com/wordloom/wordloom"
)

// german is royals in another language, and another space.
func german() *wordloom.Model {
	return must(wordloom.New([]string{"mann", "frau", "könig", "königin"}, []float32{0, 0, 1, 1, 0, 0, 0, 1, 1, 1, 1, 0}, nil))
}

var dictionary = [][2]string{{"mann", "man"}, {"frau", "woman"}, {"könig", "king"}}

func ExampleAlign() {
	aligned, match, err := wordloom.Align(ctx, german(), royals(), wordloom.Alignment{Pair: dictionary, Method: "procrustes"})
	check(err)
	fmt.Printf("%d pairs, %.0f\n", match.Pairs, must(aligned.Lookup(ctx, "königin")).Vector[1:])
	// Output: 3 pairs, [1 1]
}

func ExampleModel_SimilarIn() {
	aligned, _, err := wordloom.Align(ctx, german(), royals(), wordloom.Alignment{Pair: dictionary})
	check(err)
	answers := must(aligned.SimilarIn(ctx, royals(), wordloom.Query{Plus: []string{"könig"}}))
	fmt.Println(answers[0].Neighbors[0].Word)
	// Output: king
}

func ExampleModel_Bias() {
	results := must(royals().Bias(ctx, wordloom.BiasTest{X: []string{"king", "duke"}, Y: []string{"queen"}, A: []string{"man"}, B: []string{"woman"}}))
	fmt.Printf("effect %.2f, p %.1f, without %v\n", results[0].EffectSize, results[0].P, results[0].Missing)
	// Output: effect 1.41, p 0.5, without [duke]
}

func ExamplePlotPath() {
	path, remove := scratch("path.svg")
	defer remove()
	what := wordloom.Map{Word: []string{"queen"}, N: new(1)}
	fmt.Println(must(wordloom.PlotPath(ctx, []*wordloom.Model{royals(), later()}, what, wordloom.Output{Path: path})).Words)
	// Output: 4
}

func ExampleSpread() {
	m := must(wordloom.Train(ctx, pets(), wordloom.Options{Kind: "svd", Dim: 4, Runs: 5}))
	s := must(m.Similarity(ctx, "cat", "bus"))
	fmt.Println(m.Runs(), s.Interval[1] < 0.9)
	// Output: 5 true
}
