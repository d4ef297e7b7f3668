package source

import (
	"bytes"
	"path/filepath"
	"regexp"
	"strings"
)

// xml is recognised only to be refused.
const xml Format = "xml"

var (
	htmlStart = regexp.MustCompile(`(?is)^(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)*<(!doctype html|html|head|body)\b`)
	jsonStart = regexp.MustCompile(`^(\[\s*)?\{\s*"[^"\n]*"\s*:`)
)

// detect tells a file's format by its content where that is sure, and otherwise
// by its name. wanted says that the user has named a column.
func detect(e Entry, head []byte, whole, wanted bool) Format {
	name := strings.ToLower(e.Path)
	switch filepath.Ext(name) {
	case ".gz", ".bz2", ".xz", ".zst":
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	start := bytes.TrimSpace(head)
	start = start[:min(len(start), 1024)]
	switch ext := filepath.Ext(name); {
	case len(start) == 0:
		return Text
	case jsonStart.Match(start), ext == ".jsonl", ext == ".ndjson", ext == ".json":
		return JSON
	case htmlStart.Match(start), ext == ".html", ext == ".htm":
		return HTML
	case bytes.HasPrefix(start, []byte("<?xml")), ext == ".xml" && start[0] == '<':
		return xml
	case ext == ".tsv", ext == ".tab":
		return TSV
	case ext == ".csv", wanted && !e.Found, looksLikeTable(head, whole):
		return CSV
	}
	return Text
}
