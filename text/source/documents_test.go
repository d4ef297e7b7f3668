package source

import (
	"fmt"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/wordloom/wordloom/internal/testenv"
)

func documentsIn(t *testing.T, content string, opts Options) (docs []Document, notes string, err error) {
	opts.Stdin = strings.NewReader(content)
	listing := testenv.Must(List([]string{Stdin}, opts))(t)
	for doc, err := range listing.Documents(t.Context(), opts) {
		if err != nil {
			return nil, "", err
		}
		docs = append(docs, doc)
	}
	return docs, strings.Join(listing.Notes(), "\n"), nil
}

func TestRowsAreDocuments(t *testing.T) {
	const table = "key,title,body,tag\n007,Tea,\"hot\nand sweet\", drink \nb,,,\nc,Caf\xe9,,x\n"
	opts := Options{Columns: []string{"title", "body"}, ID: "key", Label: "tag", ReplaceInvalid: true}
	at := func(line int64) Place { return Place{"line", line, "standard input"} }
	want := []Document{
		{"007", "Tea\n\fhot\nand sweet", []string{"drink"}, at(2)},
		{"b", "\n\f", nil, at(4)},
		{"c", "Caf\ufffd\n\f", []string{"x"}, at(5)},
	}
	got, notes, err := documentsIn(t, table, opts)
	if !reflect.DeepEqual(got, want) || !strings.Contains(notes, "replaced invalid bytes: 1 in standard input") {
		t.Errorf("got %#v, the notes %q and %v", got, notes, err)
	}
	opts.ID, opts.Label = "", ""
	if got, notes, _ = documentsIn(t, table, opts); got[2].ID != "3" || !strings.Contains(notes, "numbering the rows") {
		t.Errorf("got %#v and the notes %q", got, notes)
	}
	opts.Label = "class"
	if _, _, err = documentsIn(t, table, opts); !strings.Contains(fmt.Sprint(err), `standard input: there is no column "class"`) {
		t.Errorf("got %v", err)
	}
}

func FuzzLines(f *testing.F) {
	f.Add("a\r\n\r\rb\n\nc")
	f.Add("\n\ra\r")
	f.Fuzz(func(t *testing.T, text string) {
		want := regexp.MustCompile("\r\n|\r|\n").Split(text, -1)
		if want[len(want)-1] == "" {
			want = want[:len(want)-1]
		}
		for _, r := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
			var got []string
			testenv.Check(t, eachLine(r, func(_ Place, line string) error {
				got = append(got, strings.Clone(line))
				return nil
			}))
			if !slices.Equal(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	})
}
