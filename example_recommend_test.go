package wordloom_test

import (
	"fmt"
	"strings"

	"github.com/wordloom/wordloom"
)

func ExampleModel_Recommend() {
	log := "user,item\n"
	for user := range 50 {
		log += fmt.Sprintf("a%d,tent\na%[1]d,mat\na%[1]d,stove\nb%[1]d,pen\nb%[1]d,ink\n", user)
	}
	m := must(wordloom.Train(ctx, wordloom.Reader(strings.NewReader(log)), wordloom.Options{Column: []string{"item"}, GroupBy: "user"}))
	next := must(m.Recommend(ctx, wordloom.History{Items: []string{"tent", "kayak", "mat"}, N: 1}))
	fmt.Println(next[0].Word, next[0].Unknown)
	// Output: stove [kayak]
}
