package wordloom_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/wordloom/wordloom"
)

func ExampleModel_Nearest() {
	for _, near := range must(royals().Nearest(ctx, "King", 2)) {
		fmt.Printf("%s %.2f\n", near.Word, near.Score)
	}
	_, err := royals().Nearest(ctx, "quen", 2)
	if unknown, ok := errors.AsType[*wordloom.UnknownWordError](err); ok {
		fmt.Println(err, "but", unknown.Suggestions()[0].Word, "is")
	}
	// Output:
	// man 0.71
	// queen 0.50
	// "quen" is not in the model but queen is
}

// Man is to king as woman is to what?
func ExampleModel_Similar() {
	near := must(royals().Similar(ctx, wordloom.Query{Plus: []string{"king", "woman"}, Minus: []string{"man"}, N: 1}))
	fmt.Println(near[0].Word)
	// Output: queen
}

func ExampleModel_SimilarBatch() {
	answers := must(royals().SimilarBatch(ctx, []wordloom.Query{{Plus: []string{"knave"}}, {Plus: []string{"queen"}}}))
	fmt.Println(answers[0].Err)
	fmt.Println(answers[1].Neighbors[0].Word)
	// Output:
	// "knave" is not in the model
	// woman
}

func ExampleWriteNeighbors() {
	path, remove := scratch("neighbors.csv")
	defer remove()
	check(wordloom.WriteNeighbors(ctx, royals(), wordloom.Query{N: 1, Top: 2}, wordloom.Output{Path: path}))
	fmt.Print(string(must(os.ReadFile(path))))
	// Output:
	// word,rank,neighbor,score
	// man,1,woman,0.0000
	// woman,1,man,0.0000
}

func ExampleModel_Similarity() {
	fmt.Printf("%.2f\n", must(royals().Similarity(ctx, "king", "queen")).Score)
	// Output: 0.50
}

func ExampleModel_Odd() {
	fmt.Println(must(royals().Odd(ctx, "king", "queen", "fig"))[0].Word)
	// Output: fig
}

func ExampleModel_Axis() {
	for _, place := range must(royals().Axis(ctx, wordloom.Axis{From: []string{"man"}, To: []string{"woman"}, Word: []string{"man", "woman", "queen", "king"}})) {
		fmt.Printf("%s %.2f\n", place.Word, place.Score)
	}
	// Output:
	// man -1.00
	// king -0.71
	// queen 0.71
	// woman 1.00
}

func ExampleModel_Vector() {
	fmt.Println(must(royals().Vector(ctx, "King")).Vector)
	// Output: [1 0 1]
}

func ExampleModel_Lookup() {
	entry := must(royals().Lookup(ctx, "QUEEN"))
	fmt.Println(entry.Word, entry.Rank)
	// Output: queen 4
}

func ExampleModel_Tokenize() {
	m := must(wordloom.Train(ctx, pets(), wordloom.Options{Kind: "counts", Stop: []string{"the"}}))
	fmt.Println(must(m.Tokenize(ctx, "The cat, the DOG.")))
	// Output: [cat dog]
}

func ExampleModel_Embed() {
	texts := wordloom.Texts(slices.Values([]string{"A king and a queen", "Nothing known"}))
	for row, err := range royals().Embed(ctx, texts, wordloom.Options{}) {
		check(err)
		fmt.Println(row.ID, len(row.Vector))
	}
	// Output:
	// 1 3
	// 2 0
}

func ExampleWriteRows() {
	path, remove := scratch("rows.jsonl")
	defer remove()
	texts := wordloom.Texts(slices.Values([]string{"Nothing known"}))
	check(wordloom.WriteRows(ctx, royals(), texts, wordloom.Options{}, wordloom.Output{Path: path}))
	fmt.Print(string(must(os.ReadFile(path))))
	// Output: {"id":"1","vector":null}
}

func ExampleModel_Contexts() {
	m := must(wordloom.Train(ctx, pets(), wordloom.Options{Kind: "ppmi", Window: 1}))
	fmt.Println(must(m.Contexts(ctx, 1, "fuel"))[0].Word)
	// Output: needs
}

// Bank lies half way between forty words of rivers and forty of money.
func ExampleModel_Senses() {
	words, vectors := []string{"bank"}, []float32{1, 1, 0}
	for i := range 40 {
		words = append(words, fmt.Sprint("river", i), fmt.Sprint("money", i), fmt.Sprint("other", i))
		vectors = append(vectors, 1, 0, 0, 0, 1, 0, 0, 0, 1)
	}
	m := must(wordloom.New(words, vectors, nil))
	for _, sense := range must(m.Senses(ctx, "bank", "bank money1 money2")) {
		fmt.Println(strings.TrimRight(sense.Words[0], "0123456789"), sense.Chosen)
	}
	// Unordered output:
	// river false
	// money true
}

func ExampleEvaluate() {
	path, remove := scratch("pairs.csv")
	defer remove()
	check(os.WriteFile(path, []byte("man,king,9\nking,queen,7\nman,woman,5\nman,fig,1\n"), 0o644))

	score := must(wordloom.Evaluate(ctx, wordloom.Evaluation{Set: []string{path}}, royals()))[0]
	fmt.Println(score.Metric, score.Answered, "of", score.Total)
	// Output: spearman 4 of 4
}

// later is [royals] after queen has come to mean a fruit.
func later() *wordloom.Model {
	return must(wordloom.New([]string{"man", "woman", "king", "queen", "fig"}, []float32{1, 0, 0, 0, 1, 0, 1, 0, 1, -1, 0, 0.1, -1, 0, 0}, nil))
}

func ExampleCompare() {
	for _, side := range must(wordloom.Compare(ctx, wordloom.Comparison{Word: []string{"queen"}, N: 1}, royals(), later())) {
		fmt.Println(side.Neighbors[0].Word)
	}
	// Output:
	// woman
	// fig
}

func ExampleDifferences() {
	changed := must(wordloom.Differences(ctx, wordloom.Comparison{N: 1}, royals(), later()))
	fmt.Println(changed[0].Word, changed[len(changed)-1].Word)
	// Output: woman king
}

func ExampleWriteDifferences() {
	path, remove := scratch("changed.csv")
	defer remove()
	check(wordloom.WriteDifferences(ctx, wordloom.Comparison{N: 1}, royals(), later(), wordloom.Output{Path: path}))
	header, _, _ := strings.Cut(string(must(os.ReadFile(path))), "\n")
	fmt.Println(header)
	// Output: word,change,changed,low,high,overlap,lost,gained
}

func ExamplePlot() {
	path, remove := scratch("map.svg")
	defer remove()
	plotted := must(wordloom.Plot(ctx, royals(), wordloom.Map{Pair: [][2]string{{"man", "woman"}, {"king", "queen"}}}, wordloom.Output{Path: path}))
	fmt.Println(plotted.Words)
	// Output: 4
}

// It needs WordNet's files, such as Debian's wordnet-base.
func ExampleThesaurus_Related() {
	for _, meaning := range must(wordloom.Thesaurus{POS: "adj"}.Related(ctx, "antonyms", "hot")) {
		fmt.Println(meaning.Antonyms)
	}
}

// It needs WordNet's files, such as Debian's wordnet-base.
func ExampleThesaurus_Similarity() {
	fmt.Println(must(wordloom.Thesaurus{}.Similarity(ctx, "cat", "dog")).PathSenses)
}
