package pairs

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train"
)

// baskets returns lines of random items: two on every so many lines, and else one.
func baskets(lines, items, pairEvery int) string {
	r := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	for line := range lines {
		if line%pairEvery == 0 {
			fmt.Fprintf(&text, "w%d ", r.IntN(items))
		}
		fmt.Fprintf(&text, "w%d\n", r.IntN(items))
	}
	return text.String()
}

func TestCheck(t *testing.T) {
	var rare, repeats strings.Builder
	for i := range 100 {
		fmt.Fprintf(&rare, "once%d w%d\n", i, i%10)
		repeats.WriteString(strings.Repeat(fmt.Sprint("w", i, " "), 6) + "\n")
	}
	words, items := corpus.Config{MinCount: 1}, corpus.Config{MinCount: 1, Items: true}
	for name, test := range map[string]struct {
		text    string
		cfg     corpus.Config
		refusal string
	}{
		"two words":                   {"hello world", words, ""},
		"one word, repeated":          {"a a a", words, ""},
		"a long line":                 {strings.Repeat("a ", 200_000) + strings.Repeat("b c ", 20), words, ""},
		"pairs across a rare word":    {"a x b\na y b", corpus.Config{MinCount: 2}, ""},
		"short baskets":               {baskets(2000, 500, 10), words, ""},
		"few pairs, but of all words": {baskets(20_000, 20, 100), words, ""},
		"users who seldom return":     {baskets(2000, 500, 50), items, ""},
		"text after a word list":      {baskets(2000, 500, 2000) + testenv.Topics(100), words, ""},

		"a word a line":           {strings.Repeat("a\nb\n", 9), words, "18 of the 18 sentences have only one word; put a sentence on each line"},
		"and some hyphens":        {baskets(2000, 500, 50), words, "1,960 of the 2,000 sentences have only one word"},
		"few words, and one pair": {baskets(2000, 2, 2000), words, "only one word"},
		"an event for each user":  {baskets(2000, 500, 2000), items, "only one item; give `group_by`"},
		"a min count too high":    {rare.String(), corpus.Config{MinCount: 2}, "100 of the 100 sentences keep no two words once the rare ones are left out; lower `min_count`"},
		"grouped by the item":     {repeats.String(), items, "repeat one item"},
	} {
		c := testenv.Must(corpus.Read(t.Context(), strings.NewReader(test.text), test.cfg))(t)
		err := Check(t.Context(), c)
		if errors.Is(err, train.ErrNoPairs) != (test.refusal != "") || !strings.Contains(fmt.Sprint(err), test.refusal) {
			t.Errorf("%s: got %v, want %q", name, err, test.refusal)
		}
		testenv.Check(t, c.Close())
	}
}
