package corpus

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/tokenize"
)

var markNames = map[uint32]string{Rare: "?", sentenceEnd: ".", lineEnd: "/", blankLine: "¶", FileEnd: "§"}

// decode spells out a corpus's stream, and closes it.
func decode(t testenv.Fataler, c *Corpus) []string {
	defer c.Close()
	ids := make([]uint32, c.Len())
	half := len(ids) / 2
	testenv.Check(t, errors.Join(c.ReadAt(ids[:half], 0), c.ReadAt(ids[half:], int64(half))))
	words := make([]string, len(ids))
	for i, id := range ids {
		if words[i] = markNames[id]; words[i] == "" {
			words[i] = c.Vocab.Word(int(id))
		}
	}
	return words
}

func loadText(text string, cfg Config) (*Corpus, error) {
	return Read(context.Background(), strings.NewReader(text), cfg)
}

func spell(t testenv.Fataler, text string, cfg Config) string {
	t.Helper()
	return strings.Join(decode(t, testenv.Must(loadText(text, cfg))(t)), " ")
}

// checkAgainstTokenizer compares a corpus with its tokenizer's plain output.
func checkAgainstTokenizer(t testenv.Fataler, text string, cfg Config) {
	t.Helper()
	want, counts := cfg.Tokenizer.Tokens(text), map[string]uint64{}
	for _, token := range want {
		counts[token]++
	}
	distinct := len(counts)
	maps.DeleteFunc(counts, func(_ string, n uint64) bool { return n < uint64(cfg.MinCount) })
	c, err := loadText(text, cfg)
	if err != nil && len(counts) == 0 {
		return
	}
	testenv.Check(t, err)
	got := slices.DeleteFunc(decode(t, c), func(s string) bool { return s == "/" || s == "¶" || s == "§" || s == "." })
	for i, token := range want {
		if counts[token] == 0 {
			want[i] = "?"
		}
	}
	if !slices.Equal(got, want) || c.Stats.Tokens != int64(len(want)) || c.Stats.Distinct != int64(distinct) || c.Vocab.Len() != len(counts) {
		t.Fatal(fmt.Sprintf("got %.200q and %+v, want %.200q", got[:min(len(got), 30)], c.Stats, want[:min(len(want), 30)]))
	}
	for id, n := range c.Vocab.Counts {
		if counts[c.Vocab.Word(id)] != n || id > 0 && n > c.Vocab.Counts[id-1] {
			t.Fatal("a wrong or misplaced count for ", c.Vocab.Word(id))
		}
	}
}

func TestTheStreamIsTheTokenizersOutput(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		piece := rapid.SampledFrom([]string{" ", " ", "\n", "\r\n", "\t", "a", "B", "abcdefg", "x-y", "x-y-z", "\x01", "!", "é", "中", "<unk>"})
		checkAgainstTokenizer(t, strings.Join(rapid.SliceOfN(piece, 0, 200).Draw(t, "text"), ""), Config{
			Tokenizer: tokenize.Tokenizer{Kind: rapid.SampledFrom([]tokenize.Kind{tokenize.Words, tokenize.Space}).Draw(t, "kind")},
			MinCount:  rapid.IntRange(1, 3).Draw(t, "min count"), Memory: minMemory,
		})
	})
}

func TestCountsAreExactWhenTheySpill(t *testing.T) {
	var text strings.Builder
	for i := range 400_000 { // a word's occurrences lie far apart, on one endless line
		fmt.Fprintf(&text, "w%d ", i*7919%150_001)
	}
	for _, memory := range []int64{minMemory, 2 * minMemory, 0} {
		checkAgainstTokenizer(t, text.String(), Config{Tokenizer: tokenize.Tokenizer{Kind: tokenize.Words}, MinCount: 3, Memory: memory})
	}
}

func TestTextWithoutSpaces(t *testing.T) {
	words := Config{Tokenizer: tokenize.Tokenizer{Kind: tokenize.Words}, MinCount: 1}
	checkAgainstTokenizer(t, strings.Repeat("中文abc。", blockSize/4), words)
	checkAgainstTokenizer(t, "a "+strings.Repeat("x", 3*blockSize)+" b", words)
	if _, err := loadText("a\n"+strings.Repeat("x", 3*maxToken), words); err == nil || !strings.Contains(err.Error(), "line 2: a token is longer") {
		t.Errorf("got %v", err)
	}
}

func TestLineEndsAndMarksDoNotMatter(t *testing.T) {
	clean := strings.Repeat("one two\nthree\n***\n\nfour five six\n", blockSize/8)
	want := strings.TrimSuffix(strings.Repeat("one two / three ¶ four five six / ", blockSize/8), "/ ") + "§"
	for name, text := range map[string]string{
		"clean":  clean,
		"CRLF":   "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":     strings.ReplaceAll(clean, "\n", "\r"),
		"padded": "\n\n " + strings.ReplaceAll(clean, "\n\n", " \n\t\n\n") + strings.Repeat("\n", 2*blockSize),
		"UTF-16": testenv.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean))(t),
	} {
		if got := spell(t, text, Config{}); got != want {
			t.Errorf("%s: got %.80q…", name, got)
		}
	}
}

func TestFolders(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"b.txt": "three", "a/2.txt": "two\n", "a/1.txt": "one", "empty": "", ".git/x": "hidden", "photo.png": "\x89PNG\x00", "old.vec": "output",
	} {
		testenv.WriteFile(t, dir, name, text)
	}
	_ = os.Symlink(dir, filepath.Join(dir, "a", "loop")) // Windows may refuse
	c := testenv.Must(Load(t.Context(), []string{dir}, Config{MinCount: 1, Outputs: []string{filepath.Join(dir, "old.vec")}}))(t)
	notes := strings.Join(c.Notes, "\n")
	if got := strings.Join(decode(t, c), " "); got != "one § two § three §" || !strings.Contains(notes, "photo.png") || !strings.Contains(notes, ".git") {
		t.Errorf("got %q with the notes %q", got, notes)
	}
}

func TestErrorsNameThePlace(t *testing.T) {
	long := strings.Repeat("some words\n", 100_000)
	for text, want := range map[string]string{
		" \n...\n":          "standard input: there are no words",
		"a b a":             "the highest count is 2",
		long + "caf\xe9 au": "standard input: line 100001: byte 0xe9",
		long + "\x00":       "standard input: line 100001: this is a binary file",
		"\x1f\x8b\x08\x00":  "standard input: the gzip archive is cut short",
	} {
		if _, err := loadText(text, Config{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCancellingEndsAWaitForInput(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	r, w := io.Pipe()
	defer w.Close()
	go func() {
		_, _ = w.Write([]byte("a few words"))
		cancel()
	}()
	if _, err := Load(ctx, []string{"-"}, Config{Stdin: r}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestFromSentencesKeepsTokensAsGiven(t *testing.T) {
	c := testenv.Must(FromSentences(t.Context(), slices.Values([][]string{{"New York", "", "A"}, {}, {"A"}}), Config{MinCount: 1}))(t)
	if got := decode(t, c); !slices.Equal(got, []string{"New York", "A", "/", "A", "§"}) {
		t.Errorf("got %q", got)
	}
}

func TestLayouts(t *testing.T) {
	const text = "One two. Three\nfour  five\n\nsix\n"
	for layout, want := range map[Layout]string{
		AutoLayout:  "one two . three / four five ¶ six §",
		Lines:       "one two three / four five ¶ six §",
		Wrapped:     "one two . three four five / six §",
		DoubleSpace: "one two . three / four . five ¶ six §",
	} {
		if got := spell(t, text, Config{Layout: layout, MinCount: 1}); got != want {
			t.Errorf("%s: got %q", layout, got)
		}
	}
	words := Config{MinCount: 1, Tokenizer: tokenize.Tokenizer{Kind: tokenize.Words}}
	if got := spell(t, "가 나 다 라 간다  마 바 사 아 온다  자 차 카 타\n", words); got != "가 나 다 라 간다 . 마 바 사 아 온다 . 자 차 카 타 §" {
		t.Errorf("the double-space layout gave %q", got)
	}
}

func TestPhrasesStopWordsAndCap(t *testing.T) {
	var text strings.Builder
	for i := range 30_000 {
		fmt.Fprintf(&text, "the w%d new york times x%d of the rare%d\n", i%97, i%89, i)
	}
	cfg := Config{Phrases: 2, MaxWords: 98, Memory: minMemory}
	cfg.Tokenizer.Stop("the", "of")
	c := testenv.Must(loadText(text.String(), cfg))(t)
	got := decode(t, c)
	if want := []string{"new_york_times", "x0", "?", "/"}; !slices.Equal(got[1:5], want) || c.Vocab.Counts[0] != 30_000 || c.Vocab.Len() != 98 {
		t.Errorf("got %q and the counts %v", got[:8], c.Vocab.Counts[:3])
	}
	if s := c.Stats; s.Tokens != 7*30_000 || s.Stopped != 3*30_000 || s.Tokens-s.Stopped-s.Dropped != int64(c.Vocab.Total()) {
		t.Errorf("the tokens do not add up: %+v", s)
	}
	if tokens := c.Tokenizer.Tokens("The New York Times"); !slices.Equal(tokens, []string{"new_york_times"}) {
		t.Errorf("new text gave %q", tokens)
	}
}

func TestKoreanDoesNotDependOnMemoryOrThreads(t *testing.T) {
	var text strings.Builder
	for i := range 150_000 {
		fmt.Fprintf(&text, "%c%c%s ", '가'+i*7%300*28, '가'+i%101*28, []string{"를", "가", "에서", "", "도", "이", "들은"}[i%7])
	}
	if spell(t, text.String(), Config{Memory: minMemory}) != spell(t, text.String(), Config{}) {
		t.Error("the tokens differ")
	}
}

func TestTextThatIsMostlyInvalidIsNotReplacedAway(t *testing.T) {
	cfg := Config{ReplaceInvalid: true}
	if _, err := Read(t.Context(), strings.NewReader(strings.Repeat("\xbb\xe7\xb0\xfa 1\n", 1000)), cfg); !strings.Contains(fmt.Sprint(err), "name its `encoding`") {
		t.Errorf("got %v", err)
	}
	c := testenv.Must(Read(t.Context(), strings.NewReader(strings.Repeat("un caf\xe9 noir\n", 2000)), cfg))(t)
	defer c.Close()
	if c.Stats.Replaced != 2000 {
		t.Errorf("got %+v", c.Stats)
	}
}
