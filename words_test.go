package wordloom_test

import (
	"context"
	"fmt"
	"log"

	"github.com/wordloom/wordloom"
)

// The scores agree with the formulas of Monroe et al. (2008), worked out apart.
func ExampleWords() {
	reviews := wordloom.Documents(func(yield func(wordloom.Document, error) bool) {
		_ = yield(wordloom.Document{Text: "a great film with a great cast", Labels: []string{"high"}}, nil) &&
			yield(wordloom.Document{Text: "a dull, dull, dull film", Labels: []string{"low"}}, nil)
	})
	words, err := wordloom.Words(context.Background(), reviews, wordloom.Options{}, wordloom.Ranking{By: "labels", N: 1})
	if err != nil {
		log.Fatal(err)
	}
	for _, w := range words {
		fmt.Printf("%s %s %d %.4f\n", w.Group, w.Word, w.Count, w.Score)
	}
	// Output:
	// high great 2 0.8004
	// low dull 3 1.5102
}
