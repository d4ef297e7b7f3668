package plaintext

import (
	"bytes"
	"io"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/renderer/html"
)

// Markdown writes what a Markdown document shows, a block a line.
func Markdown(w io.Writer, r io.Reader) error {
	document, err := readWhole(r)
	if err != nil {
		return err
	}
	// Each row of a table becomes a paragraph. Linking goldmark's extension
	// for tables instead would slow the start of every command.
	document = strings.ReplaceAll(withoutFrontMatter(document), "\n|", "\n\n|")

	var page bytes.Buffer
	keepInlineHTML := goldmark.WithRendererOptions(html.WithUnsafe())
	if err := goldmark.New(keepInlineHTML).Convert([]byte(document), &page); err != nil {
		return err
	}
	return HTML(w, &page)
}

// withoutFrontMatter drops the YAML or TOML that site generators put between two fences at the top.
func withoutFrontMatter(document string) string {
	for fence, assignment := range map[string]string{"---": ": ", "+++": "="} {
		rest, opened := strings.CutPrefix(document, fence+"\n")
		matter, body, closed := strings.Cut(rest, "\n"+fence)
		// A rule is spelled like the fence, but a blank line or prose follows it.
		firstLine, _, _ := strings.Cut(matter, "\n")
		if opened && closed && strings.Contains(firstLine+" ", assignment) {
			return body
		}
	}
	return document
}
