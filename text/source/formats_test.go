package source

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"

	"github.com/wordloom/wordloom/internal/testenv"
)

// documentsAt returns the documents that have text, and the notes.
func documentsAt(t *testing.T, opts Options, paths ...string) (docs []Document, notes string, err error) {
	t.Helper()
	listing, err := List(paths, opts)
	if err != nil {
		return nil, "", err
	}
	for doc, err := range listing.Documents(t.Context(), opts) {
		if err != nil {
			return nil, "", err
		}
		if strings.TrimSpace(doc.Text) != "" {
			docs = append(docs, doc)
		}
	}
	return docs, strings.Join(listing.Notes(), "\n"), nil
}

// textAt joins the documents with slashes, and makes each run of white space one space.
func textAt(t *testing.T, opts Options, paths ...string) (text, notes string, err error) {
	t.Helper()
	docs, notes, err := documentsAt(t, opts, paths...)
	var texts []string
	for _, doc := range docs {
		texts = append(texts, strings.Join(strings.Fields(doc.Text), " "))
	}
	return strings.Join(texts, "/"), notes, err
}

const (
	sampleDump = `<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="ko">
<siteinfo><namespaces><namespace key="6" case="first-letter">파일</namespace><namespace key="14">분류</namespace></namespaces></siteinfo>
<page><title>Tea &amp; milk</title><ns>0</ns><id>7</id>
<revision><id>90</id><text bytes="9" xml:space="preserve">{{box|a=b}}'''Tea''' is a [[drink]].&lt;ref&gt;A book&lt;/ref&gt; [[분류:Drinks]]</text></revision></page>
<page><title>Cha</title><ns>0</ns><id>8</id><redirect title="Tea" /><revision><text>#넘겨주기 [[Tea]]</text></revision></page>
<page><title>Talk:Tea</title><ns>1</ns><id>9</id><revision><text>I disagree.</text></revision></page>
</mediawiki>
`
	sampleCoNLLU = "# sent_id = s1\n# text = Voy al mar\n1\tVoy\tir\tVERB\t_\t_\t0\troot\t_\t_\n2-3\tal\t_\t_\t_\t_\t_\t_\t_\t_\n" +
		"2\ta\ta\tADP\t_\t_\t4\tcase\t_\t_\n3\tel\tel\tDET\t_\t_\t4\tdet\t_\t_\n3.1\tgap\t_\t_\t_\t_\t_\t_\t_\t_\n4\tmar\tmar\tNOUN\t_\t_\t1\tobl\t_\t_\n" +
		"\n1\tSí\tsí\tINTJ\t_\t_\t0\troot\t_\t_\n"
	sampleExtract = "<doc id=\"1\" url=\"https://example.org/?curid=1\" title=\"The \"A\"\">\nTea is a drink.\n</doc>\n<doc id=\"2\" url=\"\" title=\"B\">\n1 < 2\n</doc>\n"
	sampleSubRip  = "1\n00:00:01,000 --> 00:00:03,500\n{\\an8}<i>The train</i> leaves\nat noon,\n\n2\n00:00:04,000 --> 00:00:05,000\nor later.\n\n3\n00:00:06,000 --> 00:00:07,000\nRun!\n"
	sampleChat    = "Saved on 2024-03-02\n[Mina] [3:02] lunch today\n[Joon] [3:03] yes please\n"
)

func TestFormatsAsPeopleSaveThem(t *testing.T) {
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	for _, c := range []struct {
		name, content string
		opts          Options
		want          string
	}{
		{"dump", sampleDump, Options{}, "Tea is a drink."},
		{"dump", sampleDump, Options{Columns: []string{"title", "id"}}, "Tea & milk 7"},
		{"wiki_00", sampleExtract, Options{}, "Tea is a drink./1 < 2"},
		{"wiki_00", sampleExtract, Options{Columns: []string{"title"}}, `The "A"/B`},
		{"wiki_01", `{"id": "1", "revid": "5", "url": "u", "title": "Green tea", "text": "It is green."}` + "\n", Options{}, "It is green."},
		{"treebank", sampleCoNLLU, Options{}, "Voy al mar/Sí"},
		{"treebank", sampleCoNLLU, Options{Columns: []string{"lemma"}}, "ir a el mar/sí"},
		{"a.train", "__label__a __label__b\u00a0long beans\n\nshort peas\t__label__c\n", Options{}, "long beans/short peas"},
		{"a.train", "__label__a beans\n", Options{Format: Text}, "__label__a beans"},
		{"film", sampleSubRip, Options{}, "The train leaves at noon, or later./Run!"},
		{"auto.vtt", "WEBVTT\nKind: captions\n\nNOTE no speech\n\n00:00.000 --> 00:02.000 align:start\n<v Ann>We<00:00:01.000><c> sail</c>\n\n" +
			"00:02.000 --> 00:04.000\nWe sail\nat dawn\n", Options{}, "We sail at dawn"},
		{"a.ass", "[Script Info]\nTitle: x\n\n[V4+ Styles]\nStyle: odd\n\n[Events]\nFormat: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n" +
			`Dialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,{\i1}Wait,{\i0} not\Nyet` + "\n", Options{}, "Wait, not yet"},
		{"a.md", "--- \n# draft\ntitle: Post\n---\n# Tea\n\nA _very_ good [guide](https://example.org/a)\nto ![](a.png) <b>it</b>.\n\n- [x] done\n<!-- no -->\n", Options{}, "Tea/A very good guide to it./done"},
		{"a.md", "---\nAfter a rule: prose\n\n---\n", Options{}, "After a rule: prose"},
		{"page", `<?xml version="1.0"?>` + "\n" + `<html><head><title/><script src="a"/></head><p>A <ruby>茶<rp>(</rp><rt>cha</ruby> cup<br/>Two</p></html>`, Options{}, "A 茶 cup/Two"},
		{"chat", sampleChat, Options{Pattern: `^\[.+?\] \[.+?\] (.*)`}, "lunch today/yes please"},
		{"chat", sampleChat, Options{Pattern: `\d:\d\d`}, "3:02/3:03"},
		{"chat", sampleChat, Options{Pattern: `^\[(?P<who>.+?)\] \S+ (?P<text>.*)`, Columns: []string{"who"}}, "Mina/Joon"},
	} {
		for saved, content := range map[string]string{
			"as it is":    c.content,
			"on Windows":  "\ufeff" + strings.ReplaceAll(c.content, "\n", "\r\n"),
			"in UTF-16":   testenv.Must(utf16.NewEncoder().String(c.content))(t),
			"with CR":     strings.ReplaceAll(c.content, "\n", "\r"),
			"with no end": strings.TrimSpace(c.content),
		} {
			if got, _, err := textAt(t, c.opts, testenv.WriteFile(t, t.TempDir(), c.name, content)); got != c.want {
				t.Errorf("%s %s: got %q, %v; want %q", c.name, saved, got, err, c.want)
			}
		}
	}
}

func TestFormatsGiveIDsAndLabels(t *testing.T) {
	dir := t.TempDir()
	docs, _, err := documentsAt(t, Options{},
		testenv.WriteFile(t, dir, "a", sampleDump), testenv.WriteFile(t, dir, "b", "__label__slow-cooker __label__beans how long\nno label\n"))
	if err != nil || len(docs) != 3 || docs[0].ID != "7" || !slices.Equal(docs[1].Labels, []string{"slow-cooker", "beans"}) || len(docs[2].Labels) > 0 {
		t.Errorf("got %+v, %v", docs, err)
	}
}

func TestFaultyFormatsAreNamed(t *testing.T) {
	for _, c := range []struct {
		name, content string
		opts          Options
		want          string
	}{
		{"dump", strings.Split(sampleDump, "I disagree")[0], Options{}, "page 3 has no </page>, so the file is cut short"},
		{"a.conllu", strings.Replace(sampleCoNLLU, "\n\n", "\n", 1), Options{}, "line 9: word 1 follows word 4"},
		{"a.conllu", "1 Voy ir VERB\n", Options{}, "line 1 is not a word in CoNLL-U"},
		{"a.srt", "only prose\n", Options{}, "no cue has times"},
		{"a.md", strings.Repeat("> - ", 60) + "deep\n", Options{}, "line 1 nests quotes or lists beyond the limit of 100"},
		{"a.md", strings.Repeat("[a](", 3000), Options{}, "line 1 has more links than the limit"},
		{"a.md", strings.Repeat("[a]: b\n", 30_000), Options{}, "defines more links than the limit"},
		{"chat", sampleChat, Options{Pattern: "^x"}, "no line matches `pattern`"},
		{"a.txt", "plain text\n", Options{Sheet: "1"}, "`sheet` chooses from a workbook"},
		{"a.txt", "2 2\ncat 0.1 0.2\ndog 0.3 0.4\n", Options{}, "this is a file of vectors"},
	} {
		if _, _, err := textAt(t, c.opts, testenv.WriteFile(t, t.TempDir(), c.name, c.content)); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: got %v, want %s", c.name, err, c.want)
		}
	}
}

func TestReplaceInvalidMendsDamageButLosesNoText(t *testing.T) {
	opts := Options{ReplaceInvalid: true}
	for content, want := range map[string]string{
		"one\x00two": "one two",
		"before" + strings.Repeat("\x00", 900) + "after": "before after",
		"잘린 글자\xea\xb0 뒤":                                "잘린 글자\ufffd\ufffd 뒤",
		"un caf\xe9":                                     "un caf\ufffd",
	} {
		if got, err := read("", content, opts); got != want {
			t.Errorf("%.20q: got %q, %v", content, got, err)
		}
	}
	for content, want := range map[string]string{
		testenv.Must(korean.EUCKR.NewEncoder().String("안녕"))(t):                                                       "name its `encoding`",
		testenv.Must(korean.EUCKR.NewEncoder().String("order 12 was sent on 2024-01-02: 배송이 정말 빨라요\n"))(t):            "name its `encoding`",
		testenv.Must(japanese.ShiftJIS.NewEncoder().String("今日はよい天気ですね\n"))(t):                                        "name its `encoding`",
		testenv.Must(charmap.Windows1251.NewEncoder().String("добрый день\n"))(t):                                     "name its `encoding`",
		testenv.Must(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String("no mark here\n"))(t): "`encoding=utf-16le`",
		"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x01\x00\x00\x00\x01\x00\x08\x06":                                 "binary file",
	} {
		if _, err := read("", content, opts); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
}

func TestAdvice(t *testing.T) {
	const wrapped = "The ferry left the harbour before the sun was up, and nobody\nwaved from the pier. By noon the wind had turned against us and\n" +
		"the captain, who had said little, ordered the sails taken in at\nonce.\n\n"
	for text, want := range map[string]string{
		"[김민수] [오후 3:02] 오늘 뭐 먹을까\n":                     "`pattern`",
		"2024년 3월 1일 오후 3:02, 김민수 : 오늘 뭐 먹을까\n":          "`pattern`",
		"Jan  5 10:00:01 web sshd[12]: session opened\n": "`pattern`",
		"level=info msg=started port=80\n":               "`pattern`",
		wrapped:                                          "`layout=wrapped`",
		"whole milk,soda\ntea\nrice,oats,jam\na,b,c,d\n": "`format=baskets`",
		strings.ReplaceAll(wrapped, "\n", " ") + "\n":    "",
		"In 1990 the town had 12 shops and by the end of that century it had 40 more and 3 inns\n": "",
		"Well, yes.\nNo, never!\nIs it so?\n":                                                      "",
		"17 42 5 8\n":                                                                              "",
	} {
		for _, copies := range []int{8, 5000} {
			l := testenv.Must(List([]string{testenv.WriteFile(t, t.TempDir(), "a.txt", strings.Repeat(text, copies))}, Options{}))(t)
			f := testenv.Must(Open(t.Context(), l.Entries[0], Options{}, new(atomic.Int64)))(t)
			l.Advise(l.Entries[0], f, Options{}, false)
			f.Close()
			if got := strings.Join(l.Notes(), ""); !strings.Contains(got, want) || want == "" && got != "" {
				t.Errorf("%d of %q: got %q, want %q", copies, text, got, want)
			}
		}
	}
}

// readBaskets returns the items with | between them, and / after each basket.
func readBaskets(t *testing.T, content string, header int) (string, error) {
	opts := Options{Format: Baskets, Header: header, Stdin: strings.NewReader(content)}
	f, err := Open(t.Context(), Entry{Path: Stdin}, opts, new(atomic.Int64))
	if err != nil {
		return "", err
	}
	defer f.Close()
	var got strings.Builder
	err = f.EachBasket(t.Context(), opts, func(items []string) error {
		got.WriteString(strings.Join(items, "|") + "/")
		return nil
	})
	return got.String(), err
}

func FuzzBaskets(f *testing.F) {
	f.Add("Orders,,\n,,\n\"whole milk\",soda\ntea,jam\n", uint8(1))
	f.Add("```\n# a\nCount\tItem 1\tItem 2\n2\ta\tb\n```", uint8(4))
	f.Fuzz(func(t *testing.T, content string, header uint8) {
		defer testenv.Frugal(t)()
		if got, err := readBaskets(t, content, int(header%8)+NoHeader); err == nil && got != strings.ToValidUTF8(got, "") {
			t.Fatalf("%q is not UTF-8", got)
		}
	})
}

func TestBaskets(t *testing.T) {
	const want = "whole milk|soda/tea/rice|5\" pie|jam/"
	for _, c := range []struct {
		content string
		header  int
		want    string
	}{
		{"whole milk,soda\ntea\nrice, 5\" pie,jam\n", 0, want},
		{"whole milk;soda;\r\n;;\r\ntea;;\r\nrice;\"5\"\" pie\";jam\r\n", 0, want},
		{"Count\tItem 1\tItem 2\tItem 3\n2\twhole milk\tsoda\n1\ttea\n3\trice\t5\" pie\tjam\n", 1, want},
		{"whole milk\ngreen tea\nsoda\nrice,jam\n", 0, "whole milk/green tea/soda/rice|jam/"},
		{"0 1 2 \n30  7\n", NoHeader, "0|1|2/30|7/"},
		{"0,1,2\ntea,jam,\n", 0, "give `header=1` or `header=none`"},
		{"Orders of May,,\n,,\nwhole milk,soda,\ntea,,\nrice,5\" pie,jam\n", 0, want},
		{"# Exported: May 3, 2024\n# Shop 7\nwhole milk,soda\ntea\nrice,5\" pie,jam\n", 0, want},
		{"```csv\nwhole milk,soda\ntea\nrice,5\" pie,jam\n```\n", 0, want},
		{"Orders\nItem 1,Item 2\ntea,jam\n", 0, "give `header=2` or `header=none`"},
		{"tea\n\nrice,jam\n\noats,jam\n", 0, "tea/rice|jam/oats|jam/"},
		{"tea\n\nrice,jam\noats,jam\n", NoHeader, "tea/rice|jam/oats|jam/"},
		{"tea,\"whole\nmilk\"\nrice,jam\n", 0, "tea|whole\nmilk/rice|jam/"},
		{"tea \"whole\nmilk\"\nrice jam\n", 0, "tea|whole\nmilk/rice|jam/"},
		{"\"whole\r\nmilk\"\r\nrice,jam\r\noats,jam\r\n", 0, "whole\r\nmilk/rice|jam/oats|jam/"},
		{"tea,\"Weird Al\nrice,\"green tea\"\n", 0, "tea|\"Weird Al/rice|green tea/"},
		{`["tea", "jam"]`, 0, "lists in brackets"},
	} {
		got, err := readBaskets(t, c.content, c.header)
		if got != c.want && !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%q: got %q, %v", c.content, got, err)
		}
	}
}

func FuzzFormats(f *testing.F) {
	fuzzed := []Format{wikipedia, wikiExtractor, conllu, subtitles, fastText, markdown, htmlPage}
	for i, content := range []string{sampleDump, sampleExtract, sampleCoNLLU, sampleSubRip, "__label__a b\n", "---\na: b\n---\n> - [c](d)\n", "<p>a<rt>b"} {
		f.Add(content, uint8(i))
	}
	f.Fuzz(func(t *testing.T, content string, format uint8) {
		defer testenv.Frugal(t)()
		got, err := read("", content, Options{Format: fuzzed[int(format)%len(fuzzed)]})
		if err == nil && got != strings.ToValidUTF8(got, "") {
			t.Fatalf("%q is not UTF-8", got)
		}
	})
}
