package thesaurus

import (
	"reflect"
	"strings"
	"testing"

	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/source"
)

func TestLexiconsAsPeopleSaveThem(t *testing.T) {
	want := List{}
	want.Add("sofa", "couch", "settee")
	want.Add("café", "bistro")
	for _, c := range []struct {
		name, content string
		opts          source.Options
	}{
		{"a.txt", "# furniture\nsofa couch settee\ncafé bistro\n", source.Options{}},
		{"a.txt", "sofa: couch, settee\ncafé: bistro\n", source.Options{}},
		{"a.txt", "sofa => couch, settee\ncafé bistro\n", source.Options{}},
		{"a.tsv", "sofa\tcouch,settee\ncafé\tbistro\n", source.Options{}},
		{"a.csv", "sep=;\nsofa;couch;settee\ncafé;bistro;\n", source.Options{}},
		{"a.csv", "My synonyms\n\nword,synonyms\nsofa,\"couch, settee\"\ncafé,bistro\n", source.Options{}},
		{"a.csv", ",word,synonym,note\n0,sofa,couch,x\n1,sofa,settee,y\n2,café,bistro,z\n", source.Options{}},
		{"a.csv", "from,to,weight\nsofa,couch,0.9\nsofa,settee,0.5\ncafé,bistro,1\n", source.Options{}},
		{"a.csv", "from,to\nsofa,couch\nsofa,settee\ncafé,bistro\n", source.Options{Header: 1}},
		{"a.csv", "kind,to,from\nn,couch,sofa\nn,settee,sofa\nn,bistro,café\n", source.Options{Columns: []string{"from", "to"}}},
		{"a.txt", "sofa/couch/settee\ncafé/bistro\n", source.Options{Separator: "/"}},
		{"a.jsonl", `{"a":"sofa","b":"couch"}` + "\n" + `{"a":"sofa","b":"settee"}` + "\n" + `{"a":"café","b":"bistro"}`, source.Options{}},
	} {
		got, _, err := ReadList(t.Context(), testenv.WriteFile(t, t.TempDir(), c.name, c.content), c.opts)
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %v, %v", c.content, got, err)
		}
	}
	if links := testenv.Must(want.Links("Cafe\u0301"))(t); len(links) != 1 {
		t.Errorf("a decomposed word has the links %v", links)
	}
}

func TestALexiconWithoutPairsIsAnError(t *testing.T) {
	for _, content := range []string{"", "sofa\ncouch\n", "word,synonym\n"} {
		_, _, err := ReadList(t.Context(), testenv.WriteFile(t, t.TempDir(), "a.csv", content), source.Options{})
		if err == nil || !strings.Contains(err.Error(), "no line has two words") {
			t.Errorf("%q: got %v", content, err)
		}
	}
}

func FuzzReadList(f *testing.F) {
	f.Add("Title\n\nword,synonym,n\na,\"b; c\",1\nd e\n")
	f.Fuzz(func(t *testing.T, content string) {
		defer testenv.Frugal(t)()
		list, _, err := ReadList(t.Context(), testenv.WriteFile(t, t.TempDir(), "a.txt", content), source.Options{})
		if err == nil && len(list) == 0 {
			t.Fatal("an empty lexicon was accepted")
		}
	})
}
