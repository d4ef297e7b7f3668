// Package plaintext takes the markup out of HTML, Markdown, subtitles and
// wikitext, and leaves the text that a reader would see.
package plaintext

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/dustin/go-humanize"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// longestToken is the limit on a tag, or on the text between two, in bytes.
const longestToken = 64 << 20

// HTML writes what a page of HTML or XHTML shows, a block a line.
func HTML(w io.Writer, page io.Reader) error {
	out := bufio.NewWriter(w)
	tokens := html.NewTokenizer(page)
	tokens.SetMaxBuf(longestToken)
	tokens.AllowCDATA(true)
	var hidden, preformatted bool
	for {
		switch kind := tokens.Next(); kind {
		case html.ErrorToken:
			switch err := tokens.Err(); {
			case errors.Is(err, io.EOF):
				return out.Flush()
			case errors.Is(err, html.ErrBufferExceeded):
				return fmt.Errorf("a tag, or the text between two, is longer than the limit of %s; give `format=text`", humanize.IBytes(longestToken))
			default:
				return err
			}
		case html.TextToken:
			if hidden {
				continue
			}
			text := tokens.Text()
			if !preformatted {
				text = bytes.ReplaceAll(text, []byte{'\n'}, []byte{' '})
			}
			if _, err := out.Write(text); err != nil {
				return err
			}
		case html.StartTagToken, html.EndTagToken, html.SelfClosingTagToken:
			if kind == html.SelfClosingTagToken {
				tokens.NextIsNotRawText() // in XHTML, <title/> and <script/> are empty
			}
			name, _ := tokens.TagName()
			switch element := atom.Lookup(name); {
			case isInline(element):
			case isHidden(element):
				hidden = kind == html.StartTagToken
			case element == atom.Ruby, element == atom.Rb: // they end a reading that has no end tag
				hidden = false
			case element == atom.Img:
				_ = out.WriteByte(' ') // Flush reports errors
			default:
				if element == atom.Pre {
					preformatted = kind == html.StartTagToken
				}
				_ = out.WriteByte('\n') // Flush reports errors
			}
		default:
		}
	}
}

// isHidden reports whether an element's content is no part of the text. Rt is
// the reading that Japanese prints above a word.
func isHidden(element atom.Atom) bool {
	switch element {
	case atom.Script, atom.Style, atom.Noscript, atom.Iframe, atom.Template, atom.Rt, atom.Rp:
		return true
	default:
		return false
	}
}

// isInline reports whether an element can lie within a sentence.
func isInline(element atom.Atom) bool {
	switch element {
	case atom.A, atom.Abbr, atom.B, atom.Bdi, atom.Big, atom.Cite, atom.Code, atom.Del, atom.Dfn, atom.Em, atom.Font, atom.I,
		atom.Ins, atom.Kbd, atom.Mark, atom.Q, atom.S, atom.Samp, atom.Small, atom.Span, atom.Strong, atom.Sub, atom.Sup,
		atom.Time, atom.Tt, atom.U, atom.Var, atom.Wbr:
		return true
	default:
		return false
	}
}
