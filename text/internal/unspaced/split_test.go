package unspaced

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"
)

func lexiconOf(words string) Lexicon {
	l := NewLexicon()
	for script := HanKana; script < Scripts; script++ {
		l.Enable(script, 10, 10)
	}
	for word := range strings.FieldsSeq(words) {
		l.Offer(word, 3)
	}
	return l
}

func TestSplit(t *testing.T) {
	l := lexiconOf("研究 研究生 生命 起源 の データ ベース ผม กิน ข้าว การ")
	for _, want := range []string{"研究 生命 起源", "データ ベース の 研究", "データマイニング の gpu", "ผม กิน ข้าว", "การกิน ข้าว"} {
		if got := strings.Join(l.Split(nil, strings.ReplaceAll(want, " ", "")), " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWordsAddUpAndStartWithNoMark(t *testing.T) {
	letters := rapid.StringOfN(rapid.RuneFrom([]rune("研究のデータャー々aเกิน้าว์ັກខ្ញុំမြန်\u0301\u3099")), 1, 80, -1)
	rapid.Check(t, func(t *rapid.T) {
		text := "ก" + letters.Draw(t, "text")
		words := lexiconOf("研究 データ กิน ก ခ ន").Split(nil, text)
		startsWithMark := func(word string) bool { return word == "" || unicode.IsMark(firstRune(word)) }
		if strings.Join(words, "") != text || slices.ContainsFunc(words, startsWithMark) {
			t.Fatalf("got %q", words)
		}
	})
}
