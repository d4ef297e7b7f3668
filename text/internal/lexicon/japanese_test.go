package lexicon

import (
	"slices"
	"strings"
	"testing"

	kagomeIPA "github.com/ikawaha/kagome-dict/ipa"
	"github.com/ikawaha/kagome/v2/tokenizer"
	"pgregory.net/rapid"

	"github.com/wordloom/wordloom/internal/testenv"
)

// This also guards the layout of the dictionary's file, which kagome does not promise.
func TestJapaneseIsCutAsKagomeCutsIt(t *testing.T) {
	kagome := testenv.Must(tokenizer.New(kagomeIPA.DictShrink(), tokenizer.OmitBosEos()))(t)
	ours := japanese{ipa: testenv.Must(loadIPA())(t)}
	word := rapid.SampledFrom(strings.Fields("私 は 東京 都 に 行き まし た すもも も もも の うち データベース を 使っ て いる 日本語 が 難しい です"))
	rapid.Check(t, func(t *rapid.T) {
		run := strings.Join(rapid.SliceOfN(word, 1, 8).Draw(t, "words"), "")
		if got, want := ours.split(nil, run), kagome.Wakati(run); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
