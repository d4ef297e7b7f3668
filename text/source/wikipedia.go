package source

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"html"
	"io"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/wordloom/wordloom/text/source/internal/plaintext"
)

var articleColumns = []string{"text", "title", "id"}

// openWikipedia gives a row for each article in a MediaWiki dump. A dump escapes
// every "<" that starts no tag, so a plain search finds its elements, and is
// several times as fast as a parser of XML. WikiExtractor's output is no XML at all.
func openWikipedia(e Entry, r io.Reader, head []byte) *Table {
	var hiddenNamespaces []string
	for _, key := range []string{"6", "14"} { // files and categories
		hiddenNamespaces = append(hiddenNamespaces, content(string(head), `<namespace key="`+key+`"`))
	}
	return fixedTable(articleColumns, func(visit visitRow) error {
		var others int64
		err := eachElement(r, "page", func(at Place, page string) error {
			namespace := content(page, "<ns>")
			latestRevision := page[max(0, strings.LastIndex(page, "<revision>")):]
			markup := content(latestRevision, "<text")
			isRedirect := strings.Contains(page, "<redirect") || strings.EqualFold(markup[:min(len(markup), len("#redirect"))], "#redirect")
			if namespace != "0" && namespace != "" || isRedirect {
				others++
				return nil
			}
			return visit(at, plaintext.Wikitext(markup, hiddenNamespaces), content(page, "<title>"), content(page, "<id>"))
		})
		e.noteCount("left out redirects and other pages that are not articles", others)
		return err
	})
}

// content returns the text of the first element whose start tag begins so.
func content(markup, startTag string) string {
	start := strings.Index(markup, startTag)
	if start < 0 {
		return ""
	}
	tag, rest, _ := strings.Cut(markup[start:], ">")
	if strings.HasSuffix(tag, "/") {
		return ""
	}
	text, _, _ := strings.Cut(rest, "<")
	return html.UnescapeString(text)
}

// openWikiExtractor gives a row for each <doc id="…" url="…" title="…">.
func openWikiExtractor(r io.Reader) *Table {
	return fixedTable(articleColumns, func(visit visitRow) error {
		return eachElement(r, "doc", func(at Place, doc string) error {
			tag, text, _ := strings.Cut(doc, `">`)
			_, id, _ := strings.Cut(tag, ` id="`)
			id, _, _ = strings.Cut(id, `"`)
			_, title, _ := strings.Cut(tag, ` title="`) // it is last, and its quotes may not be escaped
			return visit(at, strings.TrimSpace(text), html.UnescapeString(title), id)
		})
	})
}

// isWikiExtractorJSON knows the fields that WikiExtractor writes with --json.
func isWikiExtractorJSON(t *Table) bool {
	lacks := func(name string) bool { return !slices.Contains(t.Names, name) }
	return !slices.ContainsFunc([]string{"id", "url", "title", "text"}, lacks)
}

// eachElement visits the elements of a name, from the start tag up to the end tag.
func eachElement(r io.Reader, name string, visit func(at Place, element string) error) error {
	startTag, endTag := "<"+name, []byte("</"+name+">")
	at := Place{Unit: name, Number: 1}
	scanner := bufio.NewScanner(r)
	scanner.Buffer(make([]byte, headSize), longestRow)
	searched := 0 // bytes of the current element that hold no end tag
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		if i := bytes.Index(data[searched:], endTag); i >= 0 {
			end := searched + i
			searched = 0
			return end + len(endTag), data[:end], nil
		}
		if atEOF && bytes.Contains(data, []byte(startTag)) {
			return 0, nil, fmt.Errorf("%s has no %s, so the file is cut short; copy or download it again", at, endTag)
		}
		searched = max(0, len(data)-len(endTag))
		return 0, nil, nil
	})
	for ; scanner.Scan(); at.Number++ {
		element := scanner.Text()
		if err := visit(at, element[max(0, strings.Index(element, startTag)):]); err != nil {
			return err
		}
	}
	switch err := scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return fmt.Errorf("%s is longer than the limit of %s; give a dump of articles without their histories", at, humanize.IBytes(longestRow))
	case err == nil && at.Number == 1:
		return fmt.Errorf("there is no <%s> in it; give another `format`", name)
	default:
		return err
	}
}
