package tokenize

import (
	"html"
	"strings"

	"github.com/wordloom/wordloom/internal/lazy"
)

// Only the common tags of HTML count: <unk> and </s> are words to some.
const (
	inlineTags = `a|b|i|u|em|strong|span|font|sub|sup|code|small`
	blockTags  = `br|hr|p|div|li|ul|ol|h[1-6]|img|table|tr|td|th|pre|blockquote`

	// longestTag bounds the search for a tag's end, in bytes.
	longestTag = 4096
	// lineSeparator ends a sentence, and is not the white space that ends a chunk.
	lineSeparator = "\u2028"
)

var (
	inlineMarkup = lazy.Regexp(`(?i)</?(` + inlineTags + `)(\s[^<>]*)?>|\x1b\[[0-9;]*[a-z]`) // or a terminal's colour code
	blockMarkup  = lazy.Regexp(`(?i)</?(` + blockTags + `)(\s[^<>]*)?/?>`)
	entity       = lazy.Regexp(`&#?\w+;`)
	// spacedTag wants an attribute with a value, or none, so that "i<p and j>q" is prose.
	spacedTag = lazy.Regexp(`(?i)^(</?(?:` + inlineTags + `|` + blockTags + `))[ \t\f]+(?:(?:[\w:-]+ +)?[\w:-]+=[^<>\r\n]*|/)?>`)

	// A link leaves the punctuation after it to the sentence.
	link           = lazy.Regexp(`(?i)\b((https?|ftp)://|www\.\w)([!#-;=?-Z_a-z~\p{Latin}]*[\w/=\p{Latin}])?`)
	writtenLineEnd = lazy.Regexp(`(\\r)?\\n(\\[nrt])*`)
	// pathOrTeX shows that \n starts a name, as in C:\Users\nina or $\nabla$.
	pathOrTeX = lazy.Regexp(`\\[A-Za-mo-qsv-z]|[${^_]\\`)
)

// dropAttributes shortens <a href="…"> to <a> and <br /> to <br>. That leaves
// each tag within one chunk, where [Tokenizer.AppendChunk] removes it.
func dropAttributes(text string) string {
	var out strings.Builder
	copied := 0
	for at := 0; ; at++ {
		skip := strings.IndexByte(text[at:], '<')
		if skip < 0 {
			break
		}
		at += skip
		rest := text[at:min(len(text), at+longestTag)]
		end := 1 + strings.IndexAny(rest[1:], "<>")
		if rest[end] != '>' || !strings.ContainsAny(rest[:end], " \t\f") {
			continue
		}
		if tag := spacedTag().FindStringSubmatch(rest[:end+1]); tag != nil {
			out.WriteString(text[copied : at+len(tag[1])])
			copied = at + end
		}
	}
	if copied == 0 {
		return text
	}
	out.WriteString(text[copied:])
	return out.String()
}

// unfinishedTag returns where a tag may start that text does not close, or len(text).
func unfinishedTag(text string) int {
	from := max(0, len(text)-longestTag)
	if at := strings.LastIndexAny(text[from:], "<>\r\n"); at >= 0 && text[from+at] == '<' {
		return from + at
	}
	return len(text)
}

// keepProse removes what scraping and exporting leave in a chunk: markup, links,
// and line ends that are written out as \n.
func keepProse(chunk string) string {
	chunk = stripMarkup(chunk, lineSeparator)
	if strings.Contains(chunk, `\n`) && !pathOrTeX().MatchString(chunk) {
		chunk = writtenLineEnd().ReplaceAllLiteralString(chunk, lineSeparator)
	}
	if strings.Contains(chunk, "://") || strings.Contains(chunk, "ww.") || strings.Contains(chunk, "WW.") {
		chunk = link().ReplaceAllLiteralString(chunk, " ")
	}
	return chunk
}

func blankMarkup(text string) string { return stripMarkup(text, " ") }

// stripMarkup removes tags and colour codes, and decodes references such as
// &amp;. A tag that starts a new line becomes lineEnd.
func stripMarkup(text, lineEnd string) string {
	if strings.IndexByte(text, '>') >= 0 || strings.IndexByte(text, '\x1b') >= 0 {
		text = inlineMarkup().ReplaceAllLiteralString(text, "")
		text = blockMarkup().ReplaceAllLiteralString(text, lineEnd)
	}
	if strings.IndexByte(text, '&') >= 0 {
		text = entity().ReplaceAllStringFunc(text, html.UnescapeString)
	}
	return text
}
