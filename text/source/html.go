package source

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// writeHTMLText writes what a page shows, a block a line.
func writeHTMLText(w io.Writer, page io.Reader) error {
	out, z := bufio.NewWriter(w), html.NewTokenizer(page)
	z.SetMaxBuf(longestRow)
	hidden := false
	for {
		switch kind := z.Next(); kind {
		case html.ErrorToken:
			if errors.Is(z.Err(), io.EOF) {
				return out.Flush()
			}
			return z.Err()
		case html.TextToken:
			if text := bytes.ReplaceAll(z.Text(), []byte{'\n'}, []byte{' '}); !hidden {
				if _, err := out.Write(text); err != nil {
					return err
				}
			}
		case html.StartTagToken, html.EndTagToken, html.SelfClosingTagToken:
			name, _ := z.TagName()
			switch atom.Lookup(name) {
			case atom.Script, atom.Style, atom.Noscript, atom.Iframe:
				hidden = kind == html.StartTagToken
			case atom.A, atom.Abbr, atom.B, atom.Cite, atom.Code, atom.Em, atom.Font, atom.I, atom.Mark, atom.Q, atom.S,
				atom.Small, atom.Span, atom.Strong, atom.Sub, atom.Sup, atom.Time, atom.U, atom.Wbr:
			default:
				_ = out.WriteByte('\n') // Flush reports errors
			}
		default:
		}
	}
}
