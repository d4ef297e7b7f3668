package source

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/wordloom/wordloom/internal/testenv"
)

func readJSON(content, columns string) string {
	got, err := read("", content, Options{Format: JSON, Columns: strings.Fields(columns)})
	if err != nil {
		return "error: " + err.Error()
	}
	return got
}

func TestJSONShapes(t *testing.T) {
	const (
		chat    = `{"messages":[{"role":"user","content":"hi there"},{"role":"bot","content":"good day"}]}` + "\n"
		rows    = `[{"text":"first doc"},{"text":"second doc"}]`
		titled  = `{"title":"my data set","data":` + rows + `,"n":2}`
		squad   = `{"version":"1.1","data":[{"paragraphs":[{"context":"a b"},{"context":"c d"}]},{"paragraphs":[{"context":"e f"}]}]}`
		twoDocs = "first doc|second doc|"
	)
	early := strings.Repeat(`{"id":1,"title":"a b"}`+"\n", sampleRows+1)
	blanks := strings.Repeat("|", sampleRows+1)
	for _, c := range []struct{ content, columns, want string }{
		{chat + chat, "messages.content", "hi there\ngood day|hi there\ngood day|"},
		{chat + chat, "", "hi there\ngood day|hi there\ngood day|"},
		{chat + chat, "messages", "error: line 1: \"messages\" holds an object; name the fields to read from it, as in `column=\"messages.role\"`"},
		{`{"text":["see",{"type":"bold","text":"this warning"}]}`, "text", "see this warning|"},
		{`{"text":["see",{"bold":"this"}]}`, "text", `error: line 1: "text" holds an object`},
		{`{"text":"a b"}{"text":{"en":"c d"}}`, "text", `error: line 1: "text" holds an object`},
		{`{"text":"a b"}{"text":{"en":"c d"}}`, "text text.en", "a b|||c d|"},
		{`{"text":[["a","b"],["c",null,1.50]]}`, "text", "a b\nc 1.50|"},
		{`{"a.b":"c d","a":{"c":"e"}}`, "a.b a.c", "c d|e|"},

		{`{"data":` + rows + `}`, "", twoDocs},
		{"{\r\n \"hits\": {\"n\": NaN, \"docs\":\r\n " + rows + "}\r\n}\r\n", "", twoDocs},
		{titled, "text", twoDocs},
		{titled, "Data.Text", twoDocs},
		{titled, "title", "my data set|"},
		{titled, "", "error: several columns hold text; choose with `column` from \"title\", \"data.text\""},
		{squad, "", "a b\nc d|e f|"},
		{`{"train":` + rows + `,"test":[{"text":"c d"}]}`, "text", `error: there is no column "text"; the columns are "train.text", "test.text"`},
		{`{"train":` + rows + `,"test":[{"text":"c d"}]}`, "test.text", "c d|"},
		{`{"data":` + rows, "", "error: line 1 is not a whole JSON object"},
		{`{"n":{"0":1,"1":2},"text":{"0":"a b","1":"c d"}}`, "text", "error: the JSON holds an object for each column"},
		{rows + "\n" + rows, "", twoDocs + twoDocs},

		{early + `{"Body":{"text":"late one"}}`, "body.text", blanks + "late one|"},
		{early + `{"body":"late one"}`, "", `error: line 202: "body" also holds text`},
		{early, "body", `error: no row has a field "body"; the columns are "id", "title"`},

		{`{"a":NaN,"text":"NaN \" Infinity","b":[-Infinity,Infinity]}` + "\n" + `{"text":NaN}`, "text", `NaN " Infinity||`},
		{`[{"a":NaN,"text":"still fine"}]`, "", "still fine|"},
		{"{\"data\":[\n{\"text\":\"a b\"},\n]}", "", "error: line 1 is not a whole JSON object (line 3: invalid character ']'"},
		{`{"a":None,"text":"b c"}`, "text", "error: line 1 is not a whole JSON object"},
	} {
		got := readJSON(c.content, c.columns)
		if got != c.want && (!strings.HasPrefix(c.want, "error") || !strings.HasPrefix(got, c.want)) {
			t.Errorf("%.80s, %q: got %q", c.content, c.columns, got)
		}
	}
}

func TestRowsUnderAKeyCanOutgrowARow(t *testing.T) {
	if testing.Short() {
		t.Skip("reads 80 MB")
	}
	row := fmt.Sprintf(`{"text":"a b","pad":"%s"},`, strings.Repeat("x", 1<<20))
	if got := readJSON(`{"data":[`+strings.Repeat(row, 80)+`{"text":"c d"}],"n":[81]}`, "text"); got != strings.Repeat("a b|", 80)+"c d|" {
		t.Errorf("got %.200q", got)
	}
}

func TestJSONReadsWhatTheStandardLibraryWrites(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(rapid.StringMatching(`([\\"{}\[\],\n é😀]|NaN){0,8}`), 1, 5).Draw(t, "texts")
		indent := rapid.SampledFrom([]string{"", " "}).Draw(t, "indent")
		pad := strings.Repeat("x", rapid.IntRange(0, headSize).Draw(t, "pad"))
		var rows []any
		for _, text := range texts {
			rows = append(rows, map[string]string{"pad": pad, "text": text})
		}
		var file strings.Builder
		encoder := json.NewEncoder(&file)
		encoder.SetIndent("", indent)
		for _, value := range rapid.SampledFrom([][]any{rows, {rows}, {map[string]any{"data": rows}}}).Draw(t, "layout") {
			testenv.Check(t, encoder.Encode(value))
		}
		if got := readJSON(file.String(), "text"); got != strings.Join(texts, "|")+"|" {
			t.Fatalf("got %q", got)
		}
	})
}

func FuzzJSON(f *testing.F) {
	f.Add(`{"a":{"b":[{"text":["c d",{"text":"e"}],"n":NaN}]}}`, "text")
	f.Add("{\"a\":[[\"b c\"]]}\n{\"a\":-Infinity}", "")
	f.Fuzz(func(t *testing.T, content, columns string) {
		defer testenv.Frugal(t)()
		if got := readJSON(content, columns); !utf8.ValidString(got) {
			t.Fatalf("%q is not UTF-8", got)
		}
	})
}

func TestAListGivesALabelForEachItem(t *testing.T) {
	opts := Options{Label: "tags", Columns: []string{"text"}, Stdin: strings.NewReader(`{"text":["a","b"],"tags":["science fiction","drama"]}`)}
	var got []string
	for doc, err := range testenv.Must(List([]string{Stdin}, opts))(t).Documents(t.Context(), opts) {
		testenv.Check(t, err)
		got = append(append(got, doc.Text), doc.Labels...)
	}
	if strings.Join(got, "|") != "a b|science fiction|drama" {
		t.Errorf("got %q", got)
	}
}
