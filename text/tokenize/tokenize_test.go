package tokenize

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/wordloom/wordloom/internal/testenv"
)

func TestTokens(t *testing.T) {
	for _, c := range []struct {
		kind       Kind
		text, want string
	}{
		{Words, `"Don’t," said O'Neil: it's 3.14 (well-known)…`, "don't|said|o'neil|it's|3.14|well|known"},
		{Words, "Cafe\u0301 CAFÉ ΟΔΟΣ co\u00adoperate\u00a0now\u202f!", "café|café|οδος|cooperate|now"},
		{Words, "\u1112\u1161\u11ab글 ㅋㅋ 中文", "한글|ㅋㅋ|中|文"},
		{Words, "good👍🏽 ❤\ufe0f → ___ $", "good|👍🏽|❤"},
		{Space, "<unk> </s>\tÉ\u00a0x\v\xff\r\n", "<unk>|</s>|É\u00a0x|\xff"},
	} {
		if got := strings.Join((&Tokenizer{Kind: c.kind}).Tokens(c.text), "|"); got != c.want {
			t.Errorf("%s %q: got %q, want %q", c.kind, c.text, got, c.want)
		}
	}
}

func TestCuttingAChunkKeepsItsTokens(t *testing.T) {
	words := &Tokenizer{Kind: Words}
	rapid.Check(t, func(t *rapid.T) {
		chunk := rapid.StringOfN(rapid.RuneFrom([]rune("aZ1.,'’_中文カ。、-(한\u0301\u200d\u00a0👍")), 1, 12, -1).Draw(t, "chunk")
		cut := words.Cut(chunk)
		if got, want := slices.Concat(words.Tokens(chunk[:cut]), words.Tokens(chunk[cut:])), words.Tokens(chunk); !slices.Equal(got, want) {
			t.Fatalf("cut at %d: %q, whole: %q", cut, got, want)
		}
	})
}
