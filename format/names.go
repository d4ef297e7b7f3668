package format

import (
	"slices"
	"strings"

	"github.com/wordloom/wordloom/internal/signature"
)

// The usual names of a table's column of keys and of its column of vectors, the likeliest first.
var (
	keyNames    = []string{"word", "token", "term", "key", "id", "item", "name", "label"}
	vectorNames = []string{"vector", "embedding", "embeddings", "vectors", "features"}
)

// chooseColumn returns the candidate that has the likeliest of some names, or −1.
func chooseColumn(names []string, candidates []int, likely []string) int {
	for _, want := range likely {
		for _, column := range candidates {
			if strings.EqualFold(strings.TrimSpace(names[column]), want) {
				return column
			}
		}
	}
	return -1
}

// chooseKey returns the column of keys: one that is named so, or else the first
// of text, or else the first of whole numbers. It returns −1 if there is none.
func chooseKey(names []string, text, whole []int) int {
	candidates := slices.Concat(text, whole)
	if len(candidates) == 0 {
		return -1
	}
	if column := chooseColumn(names, candidates, keyNames); column >= 0 {
		return column
	}
	return candidates[0]
}

// numberedSpan finds the names that count the dimensions, as v1, v2, v3 or 0, 1, 2
// do. A few other names may follow them. The span is empty if there are none.
func numberedSpan(names []string) (first, end int) {
	const mayFollow = 8
	for end = len(names); end > max(0, len(names)-mayFollow-1); end-- {
		if n := signature.Numbered(names[:end]); n >= 2 || n == 1 && len(names) == 2 && end == 2 {
			return end - n, end
		}
	}
	return 0, 0
}
