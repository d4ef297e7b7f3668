package plaintext

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/wordloom/wordloom/internal/machine"
)

// Markdown writes what a Markdown document shows, a block a line.
func Markdown(w io.Writer, r io.Reader) error {
	document, err := readWhole(r)
	if err != nil {
		return err
	}
	if err := checkMarkdownLimits(document); err != nil {
		return fmt.Errorf("%w; give `format=text`", err)
	}
	// Each row of a table becomes a paragraph, and tasks lose their boxes. Linking
	// goldmark's extensions for these instead would slow the start of every command.
	document = strings.NewReplacer("\n|", "\n\n|", "- [x] ", "- ").Replace(withoutFrontMatter(document))

	var page bytes.Buffer
	keepInlineHTML := goldmark.WithRendererOptions(html.WithUnsafe())
	if err := goldmark.New(keepInlineHTML).Convert([]byte(document), &page); err != nil {
		return err
	}
	return HTML(w, &page)
}

// The parser's time grows with the square of each of these.
const (
	deepestBlock    = 100
	mostLinksInLine = 2000
	mostLinkTargets = 20_000
)

func checkMarkdownLimits(document string) error {
	number, targets, marks := 0, 0, 0
	for line := range strings.Lines(document) {
		number++
		start := leading(line, func(c byte) bool { return strings.IndexByte(">-+*.) \t0123456789", c) >= 0 })
		depth := strings.Count(start, ">")
		for field := range strings.FieldsSeq(start) {
			if len(field) <= 10 && strings.ContainsAny(field[len(field)-1:], "-+*.)") {
				depth++
			}
		}
		if strings.HasPrefix(line[len(start):], "[") && strings.Contains(line, "]:") {
			targets++
		}
		switch {
		case depth > deepestBlock:
			return fmt.Errorf("line %d nests quotes or lists beyond the limit of %d", number, deepestBlock)
		case strings.Count(line, "](") > mostLinksInLine:
			return fmt.Errorf("line %d has more links than the limit of %d", number, mostLinksInLine)
		case targets > mostLinkTargets:
			return fmt.Errorf("line %d defines more links than the limit of %d", number, mostLinkTargets)
		}
		marks += 1 + strings.Count(line, "[") + strings.Count(line, "*") + strings.Count(line, "_")
	}
	const bytesPerMark, copies = 450, 8 // as measured: a mark or a line makes nodes of the tree
	if need := uint64(bytesPerMark*marks + copies*len(document)); need > 1<<24 {
		return machine.Need(need, "parsing the Markdown", "split the file")
	}
	return nil
}

// withoutFrontMatter drops the YAML or TOML that site generators put between two fences at the top.
func withoutFrontMatter(document string) string {
	fence, rest, _ := strings.Cut(document, "\n")
	fence = strings.TrimSpace(fence)
	assignment, opened := map[string]string{"---": ":", "+++": "="}[fence]
	if !opened {
		return document
	}
	matter, body, closed := strings.Cut(rest, "\n"+fence)
	if !closed || !startsWithSetting(matter, assignment) {
		return document
	}
	return body
}

// startsWithSetting tells front matter from the prose after a rule, which is
// spelled like the fence: past any comments, its first line gives a value to one word.
func startsWithSetting(matter, assignment string) bool {
	for line := range strings.Lines(matter) {
		if !strings.HasPrefix(line, "#") && strings.TrimSpace(line) != "" {
			key, _, found := strings.Cut(line, assignment)
			return found && len(strings.Fields(key)) == 1
		}
	}
	return false
}
