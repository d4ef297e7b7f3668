package wordloom_test

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/wordloom/wordloom"
)

func ExampleModel_Atlas() {
	m := must(wordloom.New([]string{"cat", "oak", "dog", "elm", "cats"}, []float32{9, 1, 0, 9, 9, 0, 1, 8, 9, 3}, nil))
	for _, cluster := range must(m.Atlas(ctx, wordloom.Map{Clusters: 2})).Clusters {
		fmt.Println(cluster.Size, slices.Sorted(slices.Values([]string{cluster.Typical[0].Word, cluster.Typical[1].Word})))
	}
	// Output:
	// 3 [cat dog]
	// 2 [elm oak]
}

func ExampleModel_Text() {
	texts := []string{"The cat sat on the mat.", "A dog ran in the park.", "The dog and the cat slept."}
	m := must(wordloom.Index(ctx, wordloom.Texts(slices.Values(texts)), wordloom.Options{}))
	fmt.Println(must(m.Text(ctx, "2")))
	// Output: A dog ran in the park.
}

func ExampleModel_Where() {
	labels, remove := scratch("shop.csv")
	defer remove()
	check(os.WriteFile(labels, []byte("id,name,price\ntent,Tent,90\nmat,Mat,15\n"), 0o600))
	o := wordloom.Options{Kind: "ppmi", Labels: labels}
	m := must(wordloom.Train(ctx, wordloom.Reader(strings.NewReader(strings.Repeat("tent mat\n", 20))), o))
	fmt.Println(must(m.Where(ctx, "price<20")))
	// Output: [mat]
}
