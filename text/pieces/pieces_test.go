package pieces

import (
	"strings"
	"testing"

	"github.com/wordloom/wordloom/internal/testenv"
)

// The Python package's tests compare whole models with the model2vec package.
const (
	wordPieceFile = `{"added_tokens": [{"id": 0, "content": "[UNK]"}, {"id": 1, "content": "[CLS]"}],
		"normalizer": {"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "lowercase": true},
		"pre_tokenizer": {"type": "BertPreTokenizer"},
		"model": {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100,
			"vocab": {"[UNK]": 0, "[CLS]": 1, "play": 2, "##ing": 3, "##i": 4, "cafe": 5, "!": 6, "中": 7}}}`
	unigramFile = `{"added_tokens": [{"id": 7, "content": "new york", "normalized": true, "lstrip": true, "rstrip": true}],
		"normalizer": {"type": "Sequence", "normalizers": [{"type": "Lowercase"}, {"type": "Replace", "pattern": {"Regex": "\\s+"}, "content": " "}]},
		"pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always", "split": false},
		"model": {"type": "Unigram", "unk_id": 0, "vocab": [["<unk>", 0], ["▁", -2], ["▁ab", -5], ["▁a", -2], ["bc", -2], ["c", -2], ["b", -4]]}}`
)

func cutUp(t *testing.T, file, text string, maxCharacters, maxPieces int) (string, bool) {
	settings, pieces, err := Parse([]byte(file))
	testenv.Check(t, err)
	ids, truncated := testenv.Must(New(settings, pieces))(t).AppendIDs(nil, text, maxCharacters, maxPieces)
	var spelled []string
	for _, id := range ids {
		spelled = append(spelled, pieces.Word(int(id)))
	}
	return strings.Join(spelled, "|"), truncated
}

func TestPieces(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{wordPieceFile, "Playing  CAFÉ!", "play|##ing|cafe|!"},
		{wordPieceFile, "playx play[CLS]中中\u00a0pl\u200bay", "play|[CLS]|中|中|play"},
		{unigramFile, "ABC \u2003 ab", "▁a|bc|▁ab"},
		{unigramFile, "a☃☃c New  York ab", "▁a|c|new york|▁ab"},
	} {
		if got, _ := cutUp(t, c.file, c.text, 0, 0); got != c.want {
			t.Errorf("%q gives %s, want %s", c.text, got, c.want)
		}
	}
}

func TestTruncationIsReported(t *testing.T) {
	for _, c := range []struct {
		characters, pieces int
		want               string
		truncated          bool
	}{{11, 3, "cafe|play", false}, {4, 0, "cafe", true}, {0, 2, "cafe", true}} {
		if got, truncated := cutUp(t, wordPieceFile, "café ☃ play", c.characters, c.pieces); got != c.want || truncated != c.truncated {
			t.Errorf("%+v: got %s, %v", c, got, truncated)
		}
	}
}

func TestOtherTokenizersAreRefused(t *testing.T) {
	for old, other := range map[string]string{"WordPiece": "BPE", "BertPreTokenizer": "ByteLevel", "BertNormalizer": "Nmt"} {
		if _, _, err := Parse([]byte(strings.Replace(wordPieceFile, old, other, 1))); err == nil || !strings.Contains(err.Error(), other) {
			t.Errorf("%s: got %v", other, err)
		}
	}
}

func FuzzTokenizers(f *testing.F) {
	f.Add(wordPieceFile, "Playing\xff [CLS]")
	f.Add(unigramFile, "abc\xe2\x96 new york")
	f.Add(strings.Replace(unigramFile, `"Lowercase"`, `"Precompiled", "precompiled_charsmap": "CAAAAAAEAABhBQAAeAA="`, 1), "abc")
	f.Fuzz(func(t *testing.T, file, text string) {
		settings, pieces, err := Parse([]byte(file))
		if err != nil {
			return
		}
		ids, _ := testenv.Must(New(settings, pieces))(t).AppendIDs(nil, text, 100, 20)
		for _, id := range ids {
			if int(id) >= pieces.Len() || len(ids) > 20 {
				t.Fatalf("got %v of %d pieces", ids, pieces.Len())
			}
		}
	})
}
