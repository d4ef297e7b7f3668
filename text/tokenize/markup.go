package tokenize

import (
	"html"
	"regexp"
	"strings"
)

var (
	// Only the common tags of HTML: <unk> and </s> are words to some.
	inlineMarkup = regexp.MustCompile(`(?i)</?(a|b|i|u|em|strong|span|font|sub|sup|code|small)(\s[^<>]*)?>|\x1b\[[0-9;]*[a-z]`)
	blockMarkup  = regexp.MustCompile(`(?i)</?(br|hr|p|div|li|ul|ol|h[1-6]|img|table|tr|td|th|pre|blockquote)(\s[^<>]*)?/?>`)
	entity       = regexp.MustCompile(`&#?\w+;`)
)

// StripMarkup removes what scraping leaves in text: HTML tags, character
// references such as &amp;, and a terminal's colour codes.
func StripMarkup(text string) string {
	if strings.IndexByte(text, '>') >= 0 || strings.IndexByte(text, '\x1b') >= 0 {
		text = blockMarkup.ReplaceAllLiteralString(inlineMarkup.ReplaceAllLiteralString(text, ""), " ")
	}
	if strings.IndexByte(text, '&') >= 0 {
		text = entity.ReplaceAllStringFunc(text, html.UnescapeString)
	}
	return text
}
