package wordloom_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"slices"

	"github.com/wordloom/wordloom"
)

func helpPages() *wordloom.Model {
	pages := []string{"Resetting a forgotten password", "Refunds take five days", "Changing the delivery address"}
	return must(wordloom.Index(ctx, wordloom.Texts(slices.Values(pages)), wordloom.Options{}))
}

// The keys of an index are the ids of its documents, which here count from 1.
func ExampleIndex() {
	notes := []string{"The train to Oslo was late again", "Bake the bread for an hour", "the train to Oslo was late again!"}
	m := must(wordloom.Index(ctx, wordloom.Texts(slices.Values(notes)), wordloom.Options{}))
	for _, twin := range must(m.Similar(ctx, wordloom.Query{Plus: []string{"1"}, MinScore: new(0.9)})) {
		fmt.Println(twin.Word, twin.Label)
	}
	// Output: 3 the train to Oslo was late again!
}

func ExampleModel_Search() {
	best := must(helpPages().Search(ctx, wordloom.Search{Text: "How do I reset my passwords?"}))[0]
	fmt.Println(best.ID, best.Text)
	// Output: 1 Resetting a forgotten password
}

func ExampleModel_SearchBatch() {
	for _, hits := range must(helpPages().SearchBatch(ctx, []string{"refund", "zebra"}, wordloom.Search{N: 1})) {
		fmt.Println(len(hits))
	}
	// Output:
	// 1
	// 0
}

func ExampleWriteHits() {
	queries := wordloom.Texts(slices.Values([]string{"refunds take five days"}))
	path, remove := scratch("found.csv")
	defer remove()
	check(wordloom.WriteHits(ctx, helpPages(), queries, wordloom.Options{}, wordloom.Search{N: 1}, wordloom.Output{Path: path}))
	for _, row := range must(csv.NewReader(bytes.NewReader(must(os.ReadFile(path)))).ReadAll()) {
		fmt.Println(row[0], row[1], row[3])
	}
	// Output:
	// query id text
	// 1 2 Refunds take five days
}

func ExampleModel_WithPooling() {
	plain := must(royals().WithPooling("mean"))
	fmt.Println(must(plain.Vector(ctx, "man and woman")).Vector)
	// Output: [0.5 0.5 0]
}
