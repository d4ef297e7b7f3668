package tokenize

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/vocab"
)

func TestAnEntryStaysWholeInARun(t *testing.T) {
	tokenizer := Tokenizer{}
	tokenizer.Keep("연기최고", "김고은")
	text := strings.Repeat("연기 연기를 연기가 최고 최고의 최고를 정말 정말 좋다 좋고 좋았다 김고를 김고가 ", 20)
	testenv.Check(t, tokenizer.Learn(t.Context(), vocab.Of(strings.Fields(text)...)))
	got := strings.Join(tokenizer.Tokens("정말연기최고를 정말김고은좋다 연기 최고"), " ")
	if want := "정말 연기최고 를 정말 김고은 좋 다 연기최고"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// A corpus is joined by the list of phrases, and a query by joinSpellings.
func TestSpellingsAreListedAsTheyAreJoined(t *testing.T) {
	tokenizer := Tokenizer{}
	tokenizer.Keep("이 사과", "가방", "사과가방사과방")
	testenv.Check(t, tokenizer.Learn(t.Context(), vocab.Of("사과를")))
	phrases := tokenizer.Phrases(0)
	token := rapid.SampledFrom(strings.Fields("이 사 과 사과 가 방 가방 이사과 사과가"))
	rapid.Check(t, func(t *rapid.T) {
		tokens := rapid.SliceOfN(token, 1, 8).Draw(t, "tokens")
		want := Phrase{Token: tokens[0]}
		for _, p := range phrases {
			if n := len(p.Words); n > len(want.Words) && n <= len(tokens) && slices.Equal(p.Words, tokens[:n]) {
				want = p
			}
		}
		if got := tokenizer.joinSpellings(tokens)[0]; got != want.Token {
			t.Fatalf("got %q, want %q", got, want.Token)
		}
	})
}
