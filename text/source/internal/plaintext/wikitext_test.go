package plaintext

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/wordloom/wordloom/internal/testenv"
)

var wikitextCases = map[string]string{
	"'''Tea''' is a [[drink]] of [[Camellia|leaves]], in [[cup]]s.":               "Tea is a drink of leaves, in cups.",
	"A{{box|a={{b|c}}|d=[[e]]\n|f=g}} b":                                          "A b",
	`A<ref name="x">{{cite|y}}</ref><ref name=x/> b<!-- c --> <math>x^2</math>`:   "A b",
	"[[File:a.png|thumb|A [[cup]]]]Text[[분류:차]][[fr:Thé]] [[:Category:Tea|teas]]": "Text teas",
	"== History ==\n* one\n# two\n__NOTOC__":                                      "History one two",
	"Before\n{| class=\"wikitable\"\n! a !! b\n|-\n| c || d\n|}\nAfter":           "Before After",
	"See [https://example.org/a the site] and [1].":                               "See the site and [1].",
	"H<sub>2</sub>O&nbsp;is<br />wet if x <y and z> 0":                            "H2O is wet if x <y and z> 0",
	"An {{open template and <ref>an open note keep their text":                    "An open template and an open note keep their text",
	"[[Star Trek: Voyager]] aired":                                                "Star Trek: Voyager aired",
}

func TestWikitext(t *testing.T) {
	for markup, want := range wikitextCases {
		if got := strings.Join(strings.Fields(Wikitext(markup, []string{"분류"})), " "); got != want {
			t.Errorf("%q: got %q, want %q", markup, got, want)
		}
	}
}

func FuzzWikitext(f *testing.F) {
	for markup := range wikitextCases {
		f.Add(markup)
	}
	f.Fuzz(func(t *testing.T, markup string) {
		defer testenv.Frugal(t)()
		if got := Wikitext(markup, nil); utf8.ValidString(markup) && !utf8.ValidString(got) {
			t.Fatalf("%q is not UTF-8", got)
		}
	})
}
