package source

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/wordloom/wordloom/internal/testenv"
)

func TestListsAsPeopleSaveThem(t *testing.T) {
	for _, c := range []struct {
		name, content, want string
		noted               bool
	}{
		{"a.txt", "\ufeff# my list\r\n\r\nthe \r\n\tas well\r\n#love\r\nc#\r\n", "the/as well/#love/c#", false},
		{"a.txt", "the\n,\n\"\n#\n;\n|\n's\n", "the/,/\"/#/;/|/'s", false},
		{"a.txt", "word\nthe\n", "word/the", false},
		{"a.txt", "Crime, Inc.\nHeat\nUp\n", "Crime, Inc./Heat/Up", false},
		{"a.txt", "me    | an object\nmy\n", "me/my", false},
		{"a.txt", "'the',\n'and',\n", "the/and", false},
		{"a.txt", `['the', "don't"]`, "the/don't", false},
		{"a.json", `["the", "a, b"]`, "the/a, b", false},
		{"a.txt", "the, and, of,\nis, a\n", "the/and/of/is/a", true},
		{"a.txt", "the\tand\tof\n", "the/and/of", true},
		{"a.txt", "the and of is a an it he she we\n", "the/and/of/is/a/an/it/he/she/we", true},
		{"a.txt", "  50 the\n  40 and\n   3 of\n", "the/and/of", true},
		{"a.txt", "갓생살기\tNNP\n서울 대공원\tNNP\t5.0\n", "갓생살기/서울 대공원", true},
		{"a.txt", "갓생살기/NNP\n먹방 NNG\n", "갓생살기/먹방", true},
		{"a.txt", "词向量 5 n\n近义词 2\n语料 n\n分词\n", "词向量/近义词/语料/分词", true},
		{"a.csv", "갓생살기,,,,NNP,*,F,갓생살기,*,*,*,*,*\n", "갓생살기", true},
		{"a.csv", "Stop words\n\nid,word,note\n1,the,article\n2,and,conjunction\n", "the/and", true},
		{"a.csv", "word\nthe\n", "the", true},
		{"a.csv", "item_id\r\nA1\r\nB2\r\n", "A1/B2", true},
		{"a.csv", "sep=;\nsku;stock\nA1;4\nB2;5\n", "A1/B2", true},
		{"a.csv", ",0\n0,the\n1,and\n", "the/and", true},
		{"a.jsonl", `{"n": 1, "word": "the"}` + "\n" + `{"n": 2, "word": "and"}`, "the/and", true},
		{"a.jsonl", `{"title": "Heat"}` + "\n" + `{"title": "Up"}`, "Heat/Up", false},
	} {
		entries, notes, err := ReadList(t.Context(), testenv.WriteFile(t, t.TempDir(), c.name, c.content), Options{})
		if got := strings.Join(entries, "/"); got != c.want || len(notes) > 0 != c.noted {
			t.Errorf("%q: got %q, %q, %v", c.content, got, notes, err)
		}
	}
}

func TestBadListsNameTheCause(t *testing.T) {
	for content, want := range map[string]string{
		"":                               "has no entries",
		"# only a comment\n\n":           "has no entries",
		"word,count\n":                   "has no entries",
		"the,article\nand,conjunction\n": "could all be entries",
		"Crime, Inc.\nEnd, The\nHeat\n":  "could all be entries",
		`{"en": ["the", "a"]}`:           "not an array of strings",
		"the\ncaf\xe9\n":                 "line 2",
	} {
		_, _, err := ReadList(t.Context(), testenv.WriteFile(t, t.TempDir(), "list.txt", content), Options{})
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "list.txt") {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
}

func TestAListMayBeInTheEncodingOfTheCorpus(t *testing.T) {
	for _, content := range []string{"café\n", "caf\xe9\n"} {
		entries, _, err := ReadList(t.Context(), testenv.WriteFile(t, t.TempDir(), "a.txt", content), Options{Encoding: "latin1"})
		if !slices.Equal(entries, []string{"café"}) {
			t.Errorf("%q: got %q, %v", content, entries, err)
		}
	}
}

func FuzzReadList(f *testing.F) {
	f.Add("# c\nthe\n\"a, b\"\n", false)
	f.Add(",word,n\n0,the,5\n1,and,4\n", true)
	f.Add("['a', \"b\"]", false)
	f.Fuzz(func(t *testing.T, content string, asCSV bool) {
		defer testenv.Frugal(t)()
		name := "a.txt"
		if asCSV {
			name = "a.csv"
		}
		entries, _, err := ReadList(t.Context(), testenv.WriteFile(t, t.TempDir(), name, content), Options{})
		if err == nil && (len(entries) == 0 || slices.Contains(entries, "")) {
			t.Fatalf("%q was accepted", entries)
		}
	})
}

func TestABareListReadsAsAnyOther(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	parts := strings.Split("a B 7 12 word 단어 NNG 中 é _ - . : / @ + = % & ? \n \n \n \n \r\n \r", " ")
	dir := t.TempDir()
	read := func(text string) string {
		entries, notes, err := ReadList(t.Context(), testenv.WriteFile(t, dir, "list.txt", text), Options{})
		return fmt.Sprintf("%q %q %v", entries, notes, err)
	}
	for range 500 {
		text := ""
		for range r.IntN(20) {
			text += parts[r.IntN(len(parts))]
		}
		if bare, other := read(text), read(text+"\n# a comment\n"); bare != other {
			t.Fatalf("%q gives %s, but with a comment %s", text, bare, other)
		}
	}
}
