package linear

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/tokenize"
)

func TestALongTextIsCountedWithoutHoldingItsFeatures(t *testing.T) {
	var text strings.Builder
	for i := range 30_000 {
		text.WriteString([]string{"word", "낱말"}[i/10_000%2] + strconv.Itoa(i%7000) + " ")
	}
	r := Reader{Tokenizer: &tokenize.Tokenizer{Kind: tokenize.Space}}
	bag := testenv.Must(r.Read(text.String()))(t)

	var keys [Groups][]uint32
	counts := [Groups]map[uint32]float64{{}, {}, {}, {}, {}, {}}
	r.extract(text.String(), r.tokens, func(g Group, features []feature) {
		if len(features) > 2*mostWaiting {
			t.Fatalf("%d features of group %d were held", len(features), g)
		}
		for _, f := range features {
			if counts[g][f.key]++; counts[g][f.key] == 1 {
				keys[g] = append(keys[g], f.key)
			}
		}
	})
	for g := range Groups {
		from, to := bag.Span(g)
		if !slices.Equal(bag.IDs[from:to], keys[g]) {
			t.Fatalf("group %d has %d keys, want %d in the order of the text", g, to-from, len(keys[g]))
		}
		for k, key := range keys[g] {
			if got, want := float64(bag.Values[from+k]), 1+math.Log(counts[g][key]); math.Abs(got-want) > 1e-5 {
				t.Fatalf("a feature of group %d has the value %v, want %v", g, got, want)
			}
		}
	}
}
