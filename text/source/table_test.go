package source

import (
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"
)

func TestHeadersSeparatorsAndQuotes(t *testing.T) {
	second := Options{Columns: []string{"2"}}
	for _, c := range []struct {
		what, name, content string
		opts                Options
		want                string
	}{
		{"a last cell that is often empty", "a.csv", "1,10,5\n1,11,\n2,12,\n2,13,4\n", second, "10|11|12|13|"},
		{"Excel's hint", "a.csv", "sep=;\nu;text\n1;a, b\n2;c, d\n", Options{}, "a, b|c, d|"},
		{"double colons", "", "1::10::5\n1::11::3\n2::12::4\n", second, "10|11|12|"},
		{"stray quotes", "a.tsv", "user\titem\na\t\"x\na\ty\nb\t5\"\nb\tz\n", second, `"x|y|5"|z|`},
		{"quotes within quotes", "a.csv", "id,text\n1,\"a \"b\" c\"\n2,d e\n", Options{}, `"a "b" c"|d e|`},
		{"backslashed quotes", "a.csv", `id,text,n` + "\n" + `1,"say \"hi\", then go",` + "\n", Options{}, `say "hi", then go|`},
		{"a backslash before the closing quote", "a.csv", "id,text\n1,\"see C:\\\"\n2,\"d e\"\n", Options{}, `see C:\|d e|`},
		{"a first row that recurs", "a.csv", "ann,home\nbob,p12\nbob,p13\nann,p14\n", second, "home|p12|p13|p14|"},
		{"a first row with a bad number", "a.csv", "war,about 9.5\ncity,8.5\ntown,3\n", second, "about 9.5|8.5|3|"},
		{"a short first text", "a.csv", "ham,ok\nspam,win a prize\nham,see you there\n", second, "ok|win a prize|see you there|"},
		{"comments above the header", "a.csv", "# exported\n# on Monday\nid,text\n1,a b\n2,c d\n", Options{}, "a b|c d|"},
		{"a given header", "a.csv", "Survey\nMay\n\nWho,What they said\nann,a b\nbob,c d\n", Options{Header: 4}, "a b|c d|"},
		{"no header, as given", "a.csv", "id,text\n1,a b\n", Options{Header: NoHeader, Columns: []string{"2"}}, "text|a b|"},
		{"a given separator", "", "u i\n1  a\n1\tb\n", Options{Separator: "space", Columns: []string{"i"}}, "a|b|"},
	} {
		if got, err := read(c.name, c.content, c.opts); got != c.want || err != nil {
			t.Errorf("%s: got %q, %v", c.what, got, err)
		}
	}
}

func TestADoubtfulHeaderIsAnError(t *testing.T) {
	for content, want := range map[string]string{
		"ann,home\nbob,p12\nbob,p13\ncy,p14\ncy,p15\n":          "`header=1` or `header=none`",
		"Survey\nMay\n\nWho,What they said\nann,a b\nbob,c d\n": "`header=4` or `header=none`",
	} {
		if _, err := read("a.csv", content, Options{Columns: []string{"2"}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
}

func TestIndentedProseIsNoTable(t *testing.T) {
	for _, text := range []string{
		"\tChapter One\n" + strings.Repeat("\tIt was dark, and it rained.\n", 30) + "The End\n",
		"ANN\tIs it you\n\tat the gate\n\tso late\nBOB\tIt is I\n\tand the dog\n",
	} {
		if got, err := read("", text, Options{}); got != text {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}

func TestRecordsDoNotDependOnHowBytesArrive(t *testing.T) {
	all := func(r io.Reader, separator string) (rows []Row, failed bool) {
		rs := newRecords(r, separator)
		for {
			row, err := rs.next()
			if err != nil {
				return rows, !errors.Is(err, io.EOF)
			}
			rows = append(rows, row.clone())
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		separator := rapid.SampledFrom([]string{",", "\t", "::", spaces}).Draw(t, "separator")
		piece := rapid.SampledFrom([]string{"a", " ", `"`, `"`, `\`, "\n", "\r\n", separator})
		text := strings.Join(rapid.SliceOfN(piece, 0, 30).Draw(t, "text"), "")
		want, wantFailed := all(strings.NewReader(text), separator)
		got, failed := all(iotest.OneByteReader(strings.NewReader(text)), separator)
		if !reflect.DeepEqual(got, want) || failed != wantFailed {
			t.Fatalf("%q: got %v, want %v", text, got, want)
		}
	})
}

func TestRecordsReadWhatSparkWrites(t *testing.T) {
	escape := strings.NewReplacer(`"`, `\"`)
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[ab ,"]{0,8}`).Draw(t, "text")
		row, err := newRecords(strings.NewReader(`1,"`+escape.Replace(text)+"\",2\n"), ",").next()
		if want := []string{"1", text, "2"}; !slices.Equal(row.Cells, want) {
			t.Fatalf("got %q, %v; want %q", row.Cells, err, want)
		}
	})
}
