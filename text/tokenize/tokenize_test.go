package tokenize

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/vocab"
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
		{Words, "좋다ㅋㅋㅋㅋㅋㅋ ㅠㅠ 최고.정말 soooooooo 1000000 0xffff 😂😂😂", "좋다|ㅋㅋㅋ|ㅠㅠ|최고|정말|sooooo|1000000|0xffff|😂"},
		{Words, "<b>fish</b>&amp;chips<br/>caf&eacute; \x1b[32mok\x1b[0m <unk>", "fish|chips|café|ok|unk"},
		{Words, `king <a href="queen">man</a>`, "king|man"},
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

func TestSentenceEnds(t *testing.T) {
	var words []string
	for chunk := range Chunks(`Dr. J. Smith paid 3.50 in the U.S. today. "Really?" Yes! 좋다.정말 他走了。好 etc., ok`) {
		words = (&Tokenizer{Kind: Words}).AppendChunk(words, chunk)
	}
	want := "dr j smith paid 3.50 in the u.s today / really / yes / 좋다 / 정말 他 走 了 / 好 etc ok"
	if got := strings.ReplaceAll(strings.Join(words, " "), SentenceEnd, "/"); got != want {
		t.Errorf("got %q", got)
	}
}

func TestAGermanOrdinalEndsNoSentence(t *testing.T) {
	var tokenizer Tokenizer
	text := "Seit 3. Oktober 1990. Der 2. Versuch, im 19.\u00a0Jahrhundert. Es waren 3. Dann kam sie. I am 30. Up 2.5. August came"
	words := tokenizer.appendLine(nil, tokenizer.Prepare(text))
	want := "seit 3 oktober 1990 / der 2 versuch im 19 jahrhundert / es waren 3 / dann kam sie / i am 30 / up 2.5 / august came"
	if got := strings.ReplaceAll(strings.Join(words, " "), SentenceEnd, "/"); got != want {
		t.Errorf("got %q", got)
	}
	for end := range len(text) {
		cut := tokenizer.Cut(text[:end])
		if got := tokenizer.Prepare(text[:cut]) + tokenizer.Prepare(text[cut:]); got != tokenizer.Prepare(text) {
			t.Errorf("cut at %d: %q", cut, got)
		}
	}
}

func TestListsSurviveAFile(t *testing.T) {
	tokenizer := Tokenizer{}
	tokenizer.Keep("C++", "COVID-19", "New York City", "김고은")
	tokenizer.Stop("The", "그리고")
	tokenizer.AddPhrases([][]string{{"new_york_city", "hall"}})
	testenv.Check(t, tokenizer.Learn(t.Context(), vocab.Of("김고를", "김고가", "김고에", "김고의")))
	clone := tokenizer.Clone()
	got := clone.Tokens("The (C++), covid-19를 covid-190 new york, New York City hall 그리고 김고은 김고은이 김고도")
	if want := "c++ covid-19 를 covid 190 new york new_york_city_hall 김고은 김고은 이 김고 도"; strings.Join(got, " ") != want {
		t.Errorf("got %q", got)
	}
}

func TestSplittingKeepsEverySyllable(t *testing.T) {
	syllables := rapid.StringOfN(rapid.RuneFrom([]rune("사과를먹었다이은들에서하고a1")), 1, 60, -1)
	for _, kind := range []Kind{Korean, Cohesion, MaxScore} {
		tokenizer := Tokenizer{Kind: kind}
		testenv.Check(t, tokenizer.Learn(t.Context(), vocab.Of("사과를", "사과를", "먹었다", "먹었다", "사과들에서")))
		rapid.Check(t, func(t *rapid.T) {
			word := syllables.Draw(t, "word")
			if parts := tokenizer.AppendParts(nil, word); strings.Join(parts, "") != word || slices.Contains(parts, "") {
				t.Fatalf("%s: %q", kind, parts)
			}
		})
	}
}

func FuzzTokens(f *testing.F) {
	f.Add("<b>C++</b>를 İstanbul's 사과들에서ㅋㅋㅋㅋ 他走了。👍🏽", "C++")
	var learned []Tokenizer
	for _, kind := range []Kind{Words, Space, Korean, Cohesion, MaxScore} {
		tokenizer := Tokenizer{Kind: kind}
		if tokenizer.NeedsLearning() {
			testenv.Check(f, tokenizer.Learn(f.Context(), vocab.Of("사과를", "사과를", "사과들에서")))
		}
		learned = append(learned, tokenizer)
	}
	f.Fuzz(func(t *testing.T, text, kept string) {
		for _, tokenizer := range learned {
			tokenizer.Keep(kept)
			if tokens := tokenizer.Tokens(text); slices.Contains(tokens, "") || utf8.ValidString(text) && !utf8.ValidString(strings.Join(tokens, " ")) {
				t.Fatalf("%s: %q", tokenizer.Kind, tokens)
			}
		}
	})
}
