package plaintext

import (
	"bytes"
	"html"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

// Wikitext returns the text of a MediaWiki page, a paragraph a line. Templates,
// tables, references, formulas, images and categories are left out. A link gives
// its label. hiddenNamespaces are the wiki's own names for files and categories.
func Wikitext(markup string, hiddenNamespaces []string) string {
	p := wikiParser{hiddenNamespaces: hiddenNamespaces, out: make([]byte, 0, len(markup))}
	for markup != "" {
		plain := strings.IndexAny(markup, "{}[]<'_")
		if plain < 0 {
			plain = len(markup)
		}
		p.out = append(p.out, markup[:plain]...)
		markup = p.takeMarkup(markup[plain:])
	}
	return html.UnescapeString(proseLines(string(p.out)))
}

// deepestNesting bounds the brackets that are open at once, and so the work for each.
const deepestNesting = 100

// wikiParser copies a page in one pass. When brackets close, it rewrites what it
// has copied since they opened, so the text after those that never close is kept.
type wikiParser struct {
	hiddenNamespaces []string
	out              []byte
	open             []bracket
	unclosed         []string // the elements that the rest of the page has no end tag for
}

// bracket is the "{{" of a template, the "[[" of a link or the "[" of an external link,
// and its place in the output.
type bracket struct {
	opener string
	at     int
}

// takeMarkup handles the markup at the start of s, and returns the rest.
func (p *wikiParser) takeMarkup(s string) string {
	if len(s) < 2 {
		p.out = append(p.out, s...)
		return ""
	}
	switch pair := s[:2]; {
	case s[0] == ']' && len(p.open) > 0 && p.open[len(p.open)-1].opener == "[":
		p.open = p.open[:len(p.open)-1] // the label stays
		return s[1:]
	case pair == "{{", pair == "[[":
		p.push(pair)
		return s[2:]
	case pair == "}}":
		p.close("{{")
		return s[2:]
	case pair == "]]":
		label := p.linkLabel(p.close("[["))
		p.out = append(p.out, label...)
		return s[2:]
	case pair == "''": // italic or bold
		return strings.TrimLeft(s, "'")
	case pair == "__": // a switch, such as __NOTOC__
		name := leading(s[2:], isUpper)
		if rest, ok := strings.CutPrefix(s[2+len(name):], "__"); ok && name != "" {
			return rest
		}
	case strings.HasPrefix(s, "[http"), strings.HasPrefix(s, "[//"), strings.HasPrefix(s, "[ftp:"): // [address label]
		address := leading(s, func(c byte) bool { return c > ' ' && c != ']' && c != '}' && c != '<' })
		p.push("[")
		return s[len(address):]
	case strings.HasPrefix(s, "<!--"):
		_, rest, _ := strings.Cut(s, "-->")
		return rest
	case s[0] == '<':
		if rest, ok := p.takeTag(s); ok {
			return rest
		}
	}
	p.out = append(p.out, s[0])
	return s[1:]
}

func (p *wikiParser) push(opener string) {
	if len(p.open) == deepestNesting {
		p.open = slices.Delete(p.open, 0, 1)
	}
	p.open = append(p.open, bracket{opener, len(p.out)})
}

// close takes back and returns what was copied since the last opener.
func (p *wikiParser) close(opener string) []byte {
	for i, b := range slices.Backward(p.open) {
		if b.opener == opener {
			within := p.out[b.at:]
			p.out = p.out[:b.at]
			p.open = p.open[:i]
			return within
		}
	}
	return nil
}

// linkLabel returns what [[target|label]] or [[target]] shows within a sentence.
func (p *wikiParser) linkLabel(link []byte) []byte {
	target, label, labelled := bytes.Cut(link, []byte{'|'})
	if prefix, _, found := strings.Cut(string(target), ":"); found {
		isPrefix := func(namespace string) bool { return strings.EqualFold(namespace, strings.TrimSpace(prefix)) }
		// A dump does not list a namespace's other names, so an image is also known by its type.
		switch extension := strings.ToLower(path.Ext(strings.TrimSpace(string(target)))); {
		case slices.ContainsFunc(p.hiddenNamespaces, isPrefix), slices.ContainsFunc([]string{"File", "Image", "Category"}, isPrefix),
			slices.Contains([]string{".jpg", ".jpeg", ".png", ".gif", ".svg"}, extension),
			!labelled && isLanguageCode(prefix):
			return nil
		}
	}
	if len(label) > 0 {
		return label
	}
	return bytes.TrimPrefix(target, []byte{':'})
}

// isLanguageCode knows the prefixes of links to other languages, such as fr and zh-yue.
func isLanguageCode(prefix string) bool {
	language, _, _ := strings.Cut(prefix, "-")
	return len(language) >= 2 && len(language) <= 3 && leading(language, isLower) == language
}

// takeTag passes the tag at the start of s, and the element's content if that is not prose.
func (p *wikiParser) takeTag(s string) (rest string, ok bool) {
	end := 1 + strings.IndexAny(s[1:], "<>")
	if s[end] != '>' {
		return "", false
	}
	tag, isEndTag := strings.CutPrefix(strings.ToLower(s[1:end]), "/")
	name := leading(tag, isLower)
	rest = s[end+1:]
	switch name {
	case "ref", "references", "math", "chem", "ce", "gallery", "imagemap", "timeline", "score", "graph", "mapframe", "maplink",
		"hiero", "source", "syntaxhighlight", "templatestyles", "includeonly", "table":
		if !isEndTag && !strings.HasSuffix(tag, "/") {
			rest = p.afterElement(rest, name)
		}
	case "nowiki", "noinclude", "onlyinclude", "poem", "section":
	default:
		element := atom.Lookup([]byte(name))
		if element == 0 { // as in "x <y and z> 0"
			return "", false
		}
		if !isInline(element) {
			p.out = append(p.out, ' ')
		}
	}
	return rest, true
}

// afterElement returns what follows the element's end tag in s, or all of s if there is none.
func (p *wikiParser) afterElement(s, name string) string {
	if slices.Contains(p.unclosed, name) {
		return s
	}
	for rest := s; rest != ""; {
		_, rest, _ = strings.Cut(rest, "</")
		if strings.EqualFold(leading(rest, isLetter), name) {
			_, rest, _ = strings.Cut(rest, ">")
			return rest
		}
	}
	p.unclosed = append(p.unclosed, name)
	return s
}

// proseLines drops the rows of tables, and the marks of headings and lists.
func proseLines(text string) string {
	var prose strings.Builder
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(strings.TrimLeft(line, "*#:; \t"))
		if line == "" || line[0] == '|' || line[0] == '!' || strings.HasPrefix(line, "{|") {
			continue
		}
		if line[0] == '=' {
			line = strings.Trim(line, "= ")
		}
		prose.WriteString(line)
		prose.WriteByte('\n')
	}
	return prose.String()
}

// leading returns the start of s, as far as its bytes pass the test.
func leading(s string, test func(byte) bool) string {
	n := 0
	for n < len(s) && test(s[n]) {
		n++
	}
	return s[:n]
}

func isLetter(c byte) bool { return isLower(c) || isUpper(c) }
func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
