package corpus

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/tokenize"
)

func withStopPhrases() Config {
	cfg := Config{Tokenizer: tokenize.Tokenizer{Kind: tokenize.Words}, MinCount: 2}
	cfg.Tokenizer.Stop("a b", "a b c d", "b-c", "d")
	return cfg
}

func TestStopPhrasesAndTagsAreReadAsInQueries(t *testing.T) {
	piece := rapid.SampledFrom([]string{" ", " ", "\n", "a", "b", "c", "d ", "-", ". ", "<br />", `<a href="b c">`, `\n`, "www.a.org"})
	rapid.Check(t, func(t *rapid.T) {
		text, cfg := strings.Join(rapid.SliceOfN(piece, 0, 100).Draw(t, "text"), "")+" x x", withStopPhrases()
		cfg.MinCount, cfg.Memory = 1, minMemory
		got := slices.DeleteFunc(strings.Fields(spell(t, text, cfg)), func(s string) bool { return strings.Trim(s, "/¶§.") == "" })
		if want := cfg.Tokenizer.Tokens(text); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestStopPhrasesAndTagsSpanNoBlocks(t *testing.T) {
	const unit, times = `a b c d x <img alt="y y y y"> a x `, blockSize / 4
	c := testenv.Must(loadText(strings.Repeat(unit, times), withStopPhrases()))(t)
	defer c.Close()
	if !slices.Equal(c.Vocab.Counts, []uint64{2 * times, times}) || c.Stats.Dropped != 0 || c.Stats.Stopped != times {
		t.Errorf("got the counts %v and %+v", c.Vocab.Counts, c.Stats)
	}
}

func TestStopPhrasesInGivenSentences(t *testing.T) {
	c := testenv.Must(FromSentences(t.Context(), slices.Values([][]string{{"a", "a", "b", "a"}}), withStopPhrases()))(t)
	if got := strings.Join(decode(t, c), " "); got != "a a §" {
		t.Errorf("got %q", got)
	}
}
