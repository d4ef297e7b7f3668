package source

import (
	"bytes"
	"io"
	"strings"
)

// labelPrefix marks a label in fastText's supervised format, anywhere in a line.
const labelPrefix = "__label__"

// isLabelledLine reports whether the first line of text starts or ends with a label.
func isLabelledLine(text []byte) bool {
	if !bytes.Contains(text, []byte(labelPrefix)) {
		return false
	}
	_, line, _ := splitLines(text, true)
	words := strings.Fields(string(line))
	return len(words) > 0 && (strings.HasPrefix(words[0], labelPrefix) || strings.HasPrefix(words[len(words)-1], labelPrefix))
}

// openFastText gives each line's text, and its labels with spaces between.
func openFastText(r io.Reader) *Table {
	return fixedTable([]string{"text", "label"}, func(visit visitRow) error {
		var words, labels []string
		return eachLine(r, func(at Place, line string) error {
			words, labels = words[:0], labels[:0]
			for word := range strings.FieldsSeq(line) {
				if label, ok := strings.CutPrefix(word, labelPrefix); ok {
					labels = append(labels, label)
				} else {
					words = append(words, word)
				}
			}
			if len(words)+len(labels) == 0 {
				return nil
			}
			return visit(at, strings.Join(words, " "), strings.Join(labels, " "))
		})
	})
}
