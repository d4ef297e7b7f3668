package wordloom_test

import (
	"fmt"
	"os"
	"strings"

	"github.com/wordloom/wordloom"
)

// purchases is an event log in which a stove follows a tent and a mat, and ink a pen.
func purchases() wordloom.Source {
	var log strings.Builder
	log.WriteString("user,item\n")
	for user := range 50 {
		fmt.Fprintf(&log, "a%d,tent\na%[1]d,mat\na%[1]d,stove\nb%[1]d,pen\nb%[1]d,ink\n", user)
	}
	return wordloom.Reader(strings.NewReader(log.String()))
}

var byUser = wordloom.Options{Column: []string{"item"}, GroupBy: "user"}

func ExampleModel_Recommend() {
	m := must(wordloom.Train(ctx, purchases(), byUser))
	next := must(m.Recommend(ctx, wordloom.History{Items: []string{"tent", "kayak", "mat"}, N: 1}))
	fmt.Println(next[0].Word, next[0].Unknown)
	// Output: stove [kayak]
}

func ExampleModel_RecommendBatch() {
	m := must(wordloom.Train(ctx, purchases(), byUser))
	for _, answer := range must(m.RecommendBatch(ctx, []wordloom.History{{Items: []string{"pen"}}, {Items: []string{"tent", "mat"}}})) {
		fmt.Println(answer.Neighbors[0].Word)
	}
	// Output:
	// ink
	// stove
}

func ExampleWriteRecommendations() {
	path, remove := scratch("next.csv")
	defer remove()
	m := must(wordloom.Train(ctx, purchases(), byUser))
	today := wordloom.Reader(strings.NewReader("user,item\nann,pen\n"))
	check(wordloom.WriteRecommendations(ctx, m, today, byUser, wordloom.History{N: 1}, wordloom.Output{Path: path}))
	fmt.Println(strings.Split(strings.Fields(string(must(os.ReadFile(path))))[1], ",")[:3])
	// Output: [ann 1 ink]
}
