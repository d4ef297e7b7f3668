package wordloom_test

import (
	"fmt"
	"os"
	"slices"

	"github.com/wordloom/wordloom"
)

// reviews is a few texts with their labels.
func reviews(yield func(wordloom.Document, error) bool) {
	for _, thing := range []string{"film", "plot", "cast", "score", "ending"} {
		for _, verdict := range [][2]string{{"lovely", "good"}, {"superb", "good"}, {"dull", "bad"}, {"awful", "bad"}} {
			if !yield(wordloom.Document{Text: "The " + thing + " was " + verdict[0], Labels: verdict[1:]}, nil) {
				return
			}
		}
	}
}

func critic() *wordloom.Model {
	return must(wordloom.Train(ctx, wordloom.Documents(reviews), wordloom.Options{Kind: "classifier"}))
}

func ExampleModel_Predict() {
	m := must(wordloom.Train(ctx, wordloom.Documents(reviews), wordloom.Options{Kind: "classifier"}))
	heldOut := m.Summary().Classification
	fmt.Println("precision", heldOut.Precision, "on", heldOut.Rows, "rows")

	best := must(m.Predict(ctx, "What a dull film", wordloom.Labelling{Explain: true}))[0]
	fmt.Println(best.Label, best.Probability > 0.5, best.Words[0].Word)
	// Output:
	// precision 1 on 20 rows
	// bad true dull
}

func ExampleModel_PredictRows() {
	texts := wordloom.Texts(slices.Values([]string{"A superb cast", "¿Qué?", "Awful."}))
	for row, err := range critic().PredictRows(ctx, texts, wordloom.Options{}, wordloom.Labelling{}) {
		check(err)
		if row.Unknown {
			fmt.Println(row.ID, "has no known word")
		} else {
			fmt.Println(row.ID, row.Predictions[0].Label)
		}
	}
	// Output:
	// 1 good
	// 2 has no known word
	// 3 bad
}

func ExampleWritePredictions() {
	path, remove := scratch("guesses.csv")
	defer remove()
	texts := wordloom.Texts(slices.Values([]string{"", "A superb cast"}))
	check(wordloom.WritePredictions(ctx, critic(), texts, wordloom.Options{}, wordloom.Labelling{}, wordloom.Output{Path: path}))
	fmt.Printf("%.31s\n", must(os.ReadFile(path)))
	// Output:
	// id,label,probability
	// 1,,
	// 2,good
}
